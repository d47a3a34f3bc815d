"""The vector loops that the other kernels are made of. They run over the first argument's length."""

from whyfore.common.arrays import FloatArray, inner_kernel


@inner_kernel
def dot(left: FloatArray, right: FloatArray) -> float:
    total = 0.0
    for i in range(len(left)):
        total += left[i] * right[i]
    return total


@inner_kernel
def add_scaled(target: FloatArray, factor: float, source: FloatArray) -> None:
    for i in range(len(target)):
        target[i] += factor * source[i]


@inner_kernel
def copy(target: FloatArray, source: FloatArray) -> None:
    for i in range(len(target)):
        target[i] = source[i]


@inner_kernel
def clear(target: FloatArray) -> None:
    for i in range(len(target)):
        target[i] = 0.0
