"""Errors, files, tables, progress and executors that every layer shares."""
