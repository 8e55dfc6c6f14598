"""Weighted sums for each query on its own, measured from its nearest row so that nothing cancels."""

from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np

from ..checking import Array
from .sample import Index, Neighbours, Queries, Sample
from .solve import NO_WEIGHT, SUM_ROUNDING, Sums


@dataclass(frozen=True)
class Nearby:
    """Some rows around each of m queries. Everything is measured from the query's nearest row."""

    rows: Index  # (m, w)
    nearest: Index  # (m,)
    offsets: Array  # (m, p, w)
    farther: Array  # (m, w): how much a row's squared distance exceeds the nearest row's
    rest: Array  # (m,): every row that is not listed is at least this much farther
    x0: Array  # (m, p)

    def __getitem__(self, which: Any) -> Self:
        return type(self)(*(getattr(self, field.name)[which] for field in fields(self)))


def relative_weight(farther: Array, neighbours: Neighbours) -> Array:
    """The weight of a row beside that of a nearer one. Dividing twice is safe where radius² would underflow."""
    radius = neighbours.radius.min()
    return np.exp(-farther / radius / radius)


def find_nearby(neighbours: Neighbours, queries: Queries, count: int) -> Nearby:
    """At least the `count` nearest rows of each query."""
    X, stretch = neighbours.sample.X, neighbours.stretch
    rows = neighbours.around(queries.position, count)
    complete = rows.shape[1] == len(X)
    points = np.ascontiguousarray(X.T)[None] if complete else X[rows].transpose(0, 2, 1).copy()

    def measured_from(origin: Array) -> tuple[Array, Array]:
        offsets = points - origin[:, :, None]
        # ‖x − q‖² − ‖o − q‖² = (x − o) · (x − o + 2(o − q)), which keeps its digits even when q is far away.
        farther = np.einsum("mjw,mjw,j->mw", offsets, offsets + 2 * (origin - queries.position)[:, :, None], stretch**2)
        if queries.skip is not None:
            farther[rows == queries.skip[:, None]] = np.inf
        return offsets, farther

    rough = measured_from(np.clip(queries.position, points.min(axis=2), points.max(axis=2)))[1]
    nearest = rows[np.arange(len(rows)), rough.argmin(axis=1)]
    offsets, farther = measured_from(X[nearest])
    farther -= farther.min(axis=1, keepdims=True)
    rest = np.full(len(rows), np.inf) if complete else np.partition(farther, count - 2, axis=1)[:, count - 2]
    basis = neighbours.sample.basis
    if len(basis) < X.shape[1]:
        offsets = offsets[:, basis]
    return Nearby(rows, nearest, offsets, farther, rest, (queries.read_at - X[nearest])[:, basis])


def nearby_sums(neighbours: Neighbours, nearby: Nearby) -> Sums:
    """The sums over the listed rows. The rows that are not listed count as noise."""
    sample: Sample = neighbours.sample
    m, _, width = nearby.offsets.shape
    weights = relative_weight(nearby.farther, neighbours) * sample.count[nearby.rows]
    weights[weights < NO_WEIGHT**1.4] = 0
    y = sample.y[nearby.rows] - sample.y[nearby.nearest, None]
    columns = np.concatenate([np.ones((m, 1, width)), nearby.offsets, y[:, None]], axis=1)
    totals = ((columns * weights[:, None]) @ columns.transpose(0, 2, 1)).transpose(1, 2, 0)
    unseen = sample.n * relative_weight(nearby.rest, neighbours) + NO_WEIGHT  # No offset in a sample exceeds 1.
    noise = np.sqrt(SUM_ROUNDING * np.einsum("jjm->jm", totals) + unseen)
    return Sums(totals[:-1, :-1], totals[:-1, -1], np.vstack([np.ones(m), nearby.x0.T]), noise)
