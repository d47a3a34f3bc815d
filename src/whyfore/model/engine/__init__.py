"""Inference on a `System` of equations: its compiled density, the mode, and NUTS."""
