"""Array types, and the one way that numeric kernels are compiled."""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from whyfore.common.files import cache_folder

FloatArray: TypeAlias = NDArray[np.float64]
IntArray: TypeAlias = NDArray[np.int64]
BoolArray: TypeAlias = NDArray[np.bool_]
Seed: TypeAlias = int | np.random.Generator | None

_Function = TypeVar("_Function", bound=Callable[..., Any])
_REORDERING = {"reassoc", "contract", "arcp", "nsz"}


def kernel(function: _Function) -> _Function:
    """Compile with numba: cached on disk, free of the GIL, and dividing by zero as numpy does."""
    return _compile(function)


def fast_kernel(function: _Function) -> _Function:
    """Like `kernel`, but sums may be reordered so that loops vectorise. NaN and infinity keep their meaning."""
    return _compile(function, fastmath=_REORDERING)


def inner_kernel(function: _Function) -> _Function:
    """A `fast_kernel` that only kernels call and that makes no array. It counts no references, which is quicker."""
    options = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return _compile(function, cache=False, fastmath=_REORDERING, **options)


def _compile(function: _Function, cache: bool = True, **options: Any) -> _Function:
    import numba

    compiled = numba.njit(cache=cache, nogil=True, error_model="numpy", **options)
    try:
        return cast(_Function, compiled(function))
    except RuntimeError:  # a read-only install, and no home folder for numba's cache
        vars(numba.config)["CACHE_DIR"] = str(cache_folder() / "numba")
        return cast(_Function, compiled(function))
