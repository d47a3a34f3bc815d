"""A study folder: its settings, stages, cache and saved results."""
