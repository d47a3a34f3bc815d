"""Monotone learning."""
