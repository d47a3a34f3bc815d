"""Many passes over a vector at once. Four are fused into one loop, which saves most of their loads and stores.

Pass k reads the stretch of `source` that starts at first + k·stride: −1 steps by lags, and a row's length by rows.
"""

from whyfore.common.arrays import FloatArray, inner_kernel
from whyfore.common.loops import add_scaled, dot


@inner_kernel
def add_passes(
    target: FloatArray, sign: float, factors: FloatArray, source: FloatArray, first: int, stride: int
) -> None:
    """target += sign · Σ_k factors[k] · (stretch k)."""
    fused = len(factors) // 4 * 4
    for k in range(0, fused, 4):
        at = first + k * stride
        a, b, c, d = source[at:], source[at + stride :], source[at + 2 * stride :], source[at + 3 * stride :]
        p, q, r, s = sign * factors[k], sign * factors[k + 1], sign * factors[k + 2], sign * factors[k + 3]
        for t in range(len(target)):
            target[t] += p * a[t] + q * b[t] + r * c[t] + s * d[t]
    for k in range(fused, len(factors)):
        add_scaled(target, sign * factors[k], source[first + k * stride :])


@inner_kernel
def dot_passes(totals: FloatArray, sign: float, left: FloatArray, source: FloatArray, first: int, stride: int) -> None:
    """totals[k] += sign · left · (stretch k)."""
    fused = len(totals) // 4 * 4
    for k in range(0, fused, 4):
        at = first + k * stride
        a, b, c, d = source[at:], source[at + stride :], source[at + 2 * stride :], source[at + 3 * stride :]
        p = q = r = s = 0.0
        for t in range(len(left)):
            p, q, r, s = p + left[t] * a[t], q + left[t] * b[t], r + left[t] * c[t], s + left[t] * d[t]
        totals[k] += sign * p
        totals[k + 1] += sign * q
        totals[k + 2] += sign * r
        totals[k + 3] += sign * s
    for k in range(fused, len(totals)):
        totals[k] += sign * dot(left, source[first + k * stride :])
