"""Array types, and the one way that numeric kernels are compiled."""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

FloatArray: TypeAlias = NDArray[np.float64]
IntArray: TypeAlias = NDArray[np.int64]
BoolArray: TypeAlias = NDArray[np.bool_]
Seed: TypeAlias = int | np.random.Generator | None

_Function = TypeVar("_Function", bound=Callable[..., Any])


def kernel(function: _Function) -> _Function:
    """Compile with numba: cached on disk, free of the GIL, and dividing by zero as numpy does."""
    return _compile(function)


def fast_kernel(function: _Function) -> _Function:
    """Like `kernel`, but sums may be reordered so that loops vectorise. NaN and infinity keep their meaning."""
    return _compile(function, fastmath={"reassoc", "contract", "arcp", "nsz"})


def _compile(function: _Function, **options: Any) -> _Function:
    import numba

    return cast(_Function, numba.njit(cache=True, nogil=True, error_model="numpy", **options)(function))
