"""The training rows and the query points, arranged for local fits."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from ..checking import ROUNDING, Array
from ..decomposition import decompose_z_scores, rounding_noise
from ..scaling import z_scores

if TYPE_CHECKING:
    from scipy.spatial import KDTree

Index = NDArray[np.intp]


@dataclass(frozen=True)
class Queries:
    """Query points in a sample's units. With one feature they are sorted."""

    position: Array  # (m, p): where the kernel is centred
    read_at: Array  # (m, p): where the line is read, which is nearly always the same place
    skip: Index | None = None  # (m,): a row that each query must leave out

    def __len__(self) -> int:
        return len(self.position)

    def __getitem__(self, which: Any) -> Self:
        return type(self)(self.position[which], self.read_at[which], None if self.skip is None else self.skip[which])


class Sample:
    """The distinct rows of X, sorted, each with its count and its mean y.

    Constant columns are dropped. The others, and y, are divided by powers of two near their size, which is exact.
    """

    def __init__(self, X: Array, y: Array) -> None:
        low, high = X.min(axis=0), X.max(axis=0)
        self.columns = np.flatnonzero(high - low > ROUNDING * np.maximum(-low, high))
        if len(self.columns) == 0:  # Keep one column of zeros, so that the fit is the mean.
            X, self.columns = np.zeros_like(X), np.zeros(1, dtype=np.intp)
        self.unit = _power_of_two((high - low)[self.columns])
        self.y_unit = float(_power_of_two(np.ptp(y)))
        self.n = len(y)

        if len(self.columns) == 1:
            self.order, x = sort(X[:, self.columns[0]])
            rows = _tie(x)[:, None]
        else:
            rows = X[:, self.columns]
            for column in rows.T:
                order, values = sort(column)
                column[order] = _tie(values)
            self.order = np.lexsort(rows.T[::-1])
            rows = rows[self.order]
        rows /= self.unit
        self.X, self.y, self.count = rows, y[self.order] / self.y_unit, np.ones(self.n)
        self.y_mean, self.y_sd = float(self.y.mean()), float(self.y.std())
        self.y_reach = max(self.y.max() - self.y_mean, self.y_mean - self.y.min())

        is_new = (rows[1:] != rows[:-1]).any(axis=1)
        if not is_new.all():
            starts = np.flatnonzero(np.append(True, is_new))
            count = np.diff(starts, append=self.n)
            first = self.y[starts]
            self.y = first + np.add.reduceat(self.y - first.repeat(count), starts) / count
            self.X, self.count = rows[starts], count.astype(float)
        self._find_collinear_columns()

    def _find_collinear_columns(self) -> None:
        """Choose `basis`, columns that give every line. All weights are positive, so it serves every query."""
        p = self.X.shape[1]
        self.basis, self._span = np.arange(p), None
        if p > 1:
            Z, scaler = z_scores(self.X.repeat(self.count.astype(int), axis=0))
            Vt = decompose_z_scores(Z, scaler).Vt
            if len(Vt) < p:
                from scipy.linalg import qr

                self.basis, self._span = np.sort(qr(Vt, mode="r", pivoting=True)[1][: len(Vt)]), (Vt, scaler)

    def queries(self, position: Array, read_at: Array) -> Queries:
        """Points in the data's units, as queries."""
        position, read_at = position[:, self.columns] / self.unit, read_at[:, self.columns] / self.unit
        if len(self.X) == 1:
            read_at[:] = self.X
        elif self._span:
            # The line with the smallest standardized slopes is flat across the directions in which no row varies.
            Vt, scaler = self._span
            z = scaler.transform(read_at)
            outside = z - z @ Vt.T @ Vt
            noise = np.linalg.norm(rounding_noise(scaler)) + 1e-12 * np.linalg.norm(z, axis=1)
            outside[np.linalg.norm(outside, axis=1) <= noise] = 0
            read_at -= outside * scaler.scale
        return Queries(position, read_at)

    def for_each_row(self, values: Array) -> Array:
        """Values for the distinct rows, spread back over the rows as they were given."""
        result = np.empty(self.n)
        result[self.order] = values if len(values) == self.n else values.repeat(self.count.astype(int))
        return result

    def distance_range(self, spread: Array) -> tuple[float, float]:
        """A typical distance to the next row, and the width of the data, in multiples of `spread`."""
        if len(self.X) == 1:
            return 1.0, 1.0
        radius = spread[self.columns] / self.unit
        some = self.X[:: 1 + len(self.X) // 1000]
        offsets = (self.X[Neighbours(self, radius).around(some, 2)] - some[:, None]) / radius
        spacing = np.median(np.sort(np.linalg.norm(offsets, axis=2))[:, 1])
        return float(spacing), float(np.linalg.norm(np.ptp(self.X, axis=0) / radius))


@dataclass
class Neighbours:
    """Finds the rows near a point, with each feature measured against its radius."""

    sample: Sample
    radius: Array

    @cached_property
    def stretch(self) -> Array:
        """Offsets times this are all measured against the smallest radius. It is safe however small that is."""
        return self.radius.min() / self.radius

    @cached_property
    def _tree(self) -> "KDTree":
        from scipy.spatial import KDTree

        return KDTree(self._stretched(self.sample.X))

    def _stretched(self, points: Array) -> Array:
        return np.asarray((points - self.sample.X[0]) * self.stretch)

    def around(self, points: Array, count: int) -> Index:
        """For each point, some rows among which are its `count` nearest."""
        X = self.sample.X
        n, p = X.shape
        if 4 * count >= n:
            return np.broadcast_to(np.arange(n), (len(points), n))
        if p == 1:
            first = np.clip(np.searchsorted(X[:, 0], points[:, 0]) - count, 0, n - 2 * count)
            return first[:, None] + np.arange(2 * count)
        return np.reshape(self._tree.query(self._stretched(points), count)[1], (len(points), count))


def sort(x: Array) -> tuple[Index, Array]:
    """The order that sorts `x`, and `x` in that order."""
    order = np.argsort(x)
    return order, x[order]


def _tie(x: Array) -> Array:
    """Make the sorted values that differ only by rounding equal, in place.

    Timestamps can be really that close, so a run is tied only if it stands well clear of the values on both sides.
    """
    gaps = np.diff(x)
    if not np.any((gaps > 0) & (gaps <= ROUNDING * max(-x[0], x[-1]))):
        return x
    distinct = np.unique(np.abs(x))
    rounding = ROUNDING * np.maximum(np.abs(x), distinct[3 * len(distinct) // 4])  # So 0.1 + 0.2 − 0.3 ties with 0.
    starts = np.flatnonzero(np.append(True, gaps > rounding[1:]))
    lengths = np.diff(starts, append=len(x))
    clearance = np.concatenate([[np.inf], gaps[starts[1:] - 1], [np.inf]])
    is_tie = 1e6 * (x[starts + lengths - 1] - x[starts]) <= np.minimum(clearance[:-1], clearance[1:])
    np.copyto(x, x[starts].repeat(lengths), where=is_tie.repeat(lengths) & (len(starts) > 1))
    return x


def _power_of_two(size: Array) -> Array:
    return np.ldexp(1.0, np.frexp(size)[1])
