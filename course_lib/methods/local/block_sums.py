"""Weighted sums for a block of queries at once: one matrix product makes the weights, and another the sums.

All queries in a block measure from one origin, so digits cancel when a query is many kernel widths away from it.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from ..checking import Array
from ..chunks import CACHE_SIZE, slices
from .sample import Index, Queries, Sample
from .solve import NO_WEIGHT, SUM_ROUNDING, Sums, solve

BLOCK = 128  # queries
WINDOW = 7.75  # radii; a row that much further away than another has under 1e-26 of its weight
LOWEST_EXPONENT = -500.0  # the processor is slow on numbers that underflow


@dataclass(frozen=True)
class Rows:
    """Rows to sum over: a sample's own, or stand-ins whose counts may be fractional or negative."""

    X: Array
    count: Array
    y_total: Array  # the sum of y minus the sample's mean


def fit_blocks(sample: Sample, rows: Rows, radius: Array, queries: Queries) -> tuple[Array, Array]:
    """The value and leverage of each query, with shape (2, m), and a bound on the value's error."""
    m, d = len(queries), len(sample.basis) + 1
    a, b, pair = _pairs(d)
    totals, origins = np.empty((len(a) + 2 * d, m)), np.empty_like(queries.position)
    top, unseen = np.empty(m), np.zeros((d, m))
    for block in slices(m, BLOCK if m > 2 * BLOCK else m):
        origin, window = _origin_and_window(rows.X, radius, queries.position[block])
        totals[:, block], top[block] = _sum_block(rows, window, sample.basis, radius, origin, queries[block])
        origins[block] = origin
        if window.stop - window.start < len(rows.X):
            extent = np.abs(rows.X[[window.start, window.stop - 1], 0] - origin).max() + WINDOW * radius[0]
            unseen[:, block] = sample.n * np.exp(-(WINDOW**2)) * np.array([[1], [extent**2]])

    squares = SUM_ROUNDING * totals[-d:] + unseen + NO_WEIGHT
    noise = np.sqrt(np.vstack([squares, squares[0] * sample.y_reach**2]))
    x0 = np.vstack([np.ones(m), (queries.read_at - origins).T[sample.basis]])
    solution = solve(Sums(totals[pair], totals[len(a) : -d], x0, noise))

    # The exponents were differences of squared distances from the origin, so the weights carry their rounding.
    from_origin = np.sum(((queries.position - origins) / radius) ** 2, axis=1)
    drift = SUM_ROUNDING * from_origin * np.sqrt(np.abs(solution.leverage * totals[0])) * sample.y_reach
    leverage = solution.leverage * np.exp(from_origin - top)
    return np.array([solution.value + sample.y_mean, leverage]), solution.error + drift


def _sum_block(
    rows: Rows, window: slice, basis: Index, radius: Array, origin: Array, queries: Queries
) -> tuple[Array, Array]:
    """Each query's sums, with its largest weight scaled to 1, and the exponent of that weight."""
    d = len(basis) + 1
    a, b, _ = _pairs(d)
    # −‖u − q‖² = 2 q·u − ‖u‖² − ‖q‖², and the last term is the same for every row.
    q = np.column_stack([2 * (queries.position - origin) / radius, np.full(len(queries), -1.0)])
    totals, top = np.zeros((len(queries), len(a) + 2 * d)), np.full(len(queries), -1e300)
    for tile in slices(window.stop, 4 * CACHE_SIZE // len(queries), window.start):
        offsets = np.subtract(rows.X[tile].T, origin[:, None], order="C")
        u = offsets / radius[:, None]
        weights = q @ np.vstack([u, np.einsum("ji,ji->i", u, u)])
        if queries.skip is not None:
            inside = np.flatnonzero((tile.start <= queries.skip) & (queries.skip < tile.stop))
            weights[inside, queries.skip[inside] - tile.start] = -np.inf
        previous, top = top, np.maximum(top, weights.max(axis=1))
        weights -= top[:, None]
        np.exp(np.maximum(weights, LOWEST_EXPONENT, out=weights), out=weights)

        x, count = np.vstack([np.ones(u.shape[1]), offsets[basis]]), rows.count[tile]
        terms = np.vstack([(count * x)[a] * x[b], rows.y_total[tile] * x, np.abs(count) * x**2])
        totals = totals * np.exp(previous - top)[:, None] + weights @ terms.T
    return totals.T, top


def _origin_and_window(X: Array, radius: Array, positions: Array) -> tuple[Array, slice]:
    """A point in the middle of the block, and the rows that can matter to any of its queries."""
    if X.shape[1] > 1:
        # A median is a value that occurs, so a 0/1 feature shared by most of the block becomes exactly 0.
        return np.sort(positions, axis=0)[len(positions) // 2], slice(0, len(X))
    x, (first, last) = X[:, 0], positions[[0, -1], 0]
    before, after = np.searchsorted(x, [first, last])
    low = min(first, x[max(before - 1, 0)]) - WINDOW * radius[0]
    high = max(last, x[min(after + 1, len(x) - 1)]) + WINDOW * radius[0]
    window = slice(
        min(np.searchsorted(x, low), max(before - 2, 0)), max(np.searchsorted(x, high), min(after + 2, len(x)))
    )
    return positions[len(positions) // 2], window


@cache
def _pairs(d: int) -> tuple[Index, Index, Index]:
    """The pairs of columns a ≤ b, and the place of each entry of a symmetric d × d matrix among them."""
    a, b = np.triu_indices(d)
    pair = np.empty((d, d), dtype=np.intp)
    pair[a, b] = pair[b, a] = np.arange(len(a))
    return a, b, pair
