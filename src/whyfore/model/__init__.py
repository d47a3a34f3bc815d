"""The dynamic model: equations, likelihood, sampling and simulation."""
