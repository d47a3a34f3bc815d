"""Doubly stochastic matrices."""
