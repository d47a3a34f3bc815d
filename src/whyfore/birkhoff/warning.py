"""Saying that a result is less accurate than was asked."""

import warnings


class ConvergenceWarning(UserWarning):
    """A solver missed its tolerance, or a chain mixed too slowly. The result carries the measured figure."""


def warn_unconverged(message: str) -> None:
    warnings.warn(message, ConvergenceWarning, stacklevel=3)
