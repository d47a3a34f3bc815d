"""The front's two matrix operations, in explicit vector instructions.

Its rows are too short for the compiler's own vector loops or for BLAS, which would spend their time setting up. Arrays
are contiguous, and their width is a multiple of LANES.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from whyfore.common.arrays import FloatArray, inner_kernel

LANES = 8
_VECTOR = ir.VectorType(ir.DoubleType(), LANES)
_FUSED = ["contract"]


@inner_kernel
def subtract_outer(square: FloatArray, left: FloatArray, right: FloatArray) -> None:
    """square −= left ⊗ right, on the diagonal and above it. Below it, entries are left meaningless."""
    for block in range(len(right) // LANES):
        _subtract_block(square, left, right, block, (block + 1) * LANES)


@inner_kernel
def negative_product(square: FloatArray, left: FloatArray, result: FloatArray) -> None:
    """result = −left · square."""
    for block in range(len(result) // LANES):
        _product_block(square, left, result, block, len(left))


class _Block:
    """Emits instructions on one block of columns, for the arguments (square, left, vector, block, rows)."""

    def __init__(self, context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        self._square, self._left, vector = (
            context.make_array(signature.args[i])(context, builder, arguments[i]) for i in range(3)
        )
        self._builder, self._block, self.rows = builder, arguments[3], arguments[4]
        self.of_vector = self._within(vector.data)

    def of_row(self, row: Any) -> Any:
        return self._within(self._builder.gep(self._square.data, [self._builder.mul(row, self._left.nitems)]))

    def minus_product(self, total: Any, row: Any, values: Any) -> Any:
        """total − left[row] · values."""
        builder, factors = self._builder, ir.Constant(_VECTOR, None)
        factor = builder.load(builder.gep(self._left.data, [row]))
        for lane in range(LANES):
            factors = builder.insert_element(factors, factor, ir.IntType(32)(lane))
        return builder.fsub(total, builder.fmul(factors, values, flags=_FUSED), flags=_FUSED)

    def _within(self, data: Any) -> Any:
        return self._builder.gep(self._builder.bitcast(data, _VECTOR.as_pointer()), [self._block])


@intrinsic  # type: ignore[untyped-decorator]
def _subtract_block(_: Any, square: Any, left: Any, right: Any, block: Any, rows: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        here = _Block(context, builder, signature, arguments)
        values = builder.load(here.of_vector, align=8)
        with cgutils.for_range(builder, here.rows) as loop:
            place = here.of_row(loop.index)
            builder.store(here.minus_product(builder.load(place, align=8), loop.index, values), place, align=8)

    return types.void(square, left, right, block, rows), generate


@intrinsic  # type: ignore[untyped-decorator]
def _product_block(_: Any, square: Any, left: Any, result: Any, block: Any, rows: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        here = _Block(context, builder, signature, arguments)
        total = cgutils.alloca_once_value(builder, ir.Constant(_VECTOR, None))
        with cgutils.for_range(builder, here.rows) as loop:
            values = builder.load(here.of_row(loop.index), align=8)
            builder.store(here.minus_product(builder.load(total), loop.index, values), total)
        builder.store(builder.load(total), here.of_vector, align=8)

    return types.void(square, left, result, block, rows), generate
