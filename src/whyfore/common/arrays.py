"""Array types, and the one way that numeric kernels are compiled."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from whyfore.common.files import cache_folder

type FloatArray = NDArray[np.float64]
type IntArray = NDArray[np.int64]
type BoolArray = NDArray[np.bool_]
type Seed = int | np.random.Generator | None

_REORDERING = {"reassoc", "contract", "arcp", "nsz"}


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile with numba: cached on disk, free of the GIL, and dividing by zero as numpy does."""
    return _compile(function)


def fast_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Like `kernel`, but sums may be reordered so that loops vectorise. NaN and infinity keep their meaning."""
    return _compile(function, fastmath=_REORDERING)


def inner_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """A `fast_kernel` that only kernels call and that makes no array. It counts no references, which is quicker.

    It is always inlined. A call would reach one copy of it in the run that compiles and another in later runs, and the
    two may round differently.
    """
    options = {"forceinline": True, "_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return _compile(function, cache=False, fastmath=_REORDERING, **options)


def _compile[Function: Callable[..., Any]](function: Function, cache: bool = True, **options: Any) -> Function:
    import numba

    compiled = numba.njit(cache=cache, nogil=True, error_model="numpy", **options)
    try:
        return cast(Function, compiled(function))
    except RuntimeError:  # a read-only install, and no home folder for numba's cache
        vars(numba.config)["CACHE_DIR"] = str(cache_folder() / "numba")
        return cast(Function, compiled(function))
