"""Correlated latent features."""
