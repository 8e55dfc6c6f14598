"""With one feature, cut the axis into boxes half a kernel width wide.

Across a box the kernel is so smooth that a polynomial through a few Chebyshev nodes matches it to rounding. That is
used twice. The rows in a box are replaced by its nodes, with counts that give the same sum for every such polynomial.
And the curve is computed only at the nodes, and interpolated to all the queries in the box.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.polynomial import chebyshev
from numpy.typing import NDArray

from ..checking import Array, Index
from ..chunks import CACHE_SIZE, slices
from .block_sums import Rows

BOX_WIDTH = 0.35  # radii
N_NODES = 14
CROWD = 2 * N_NODES  # a box with fewer points than this saves nothing
NODES = np.asarray(chebyshev.chebpts2(N_NODES))
_AS_POWERS = np.array([np.pad(chebyshev.cheb2poly([0] * j + [1]), (0, N_NODES - 1 - j)) for j in range(N_NODES)])


@dataclass(frozen=True)
class Boxes:
    """The crowded boxes of some sorted points. Each is shrunk to fit, so a tight cluster keeps its digits."""

    crowded: NDArray[np.bool_]  # which points are in one
    x: Array  # those points
    starts: Index  # where each box starts in `x`, and then where the last one ends
    middle: Array
    half_width: Array
    nodes: Array  # (boxes, N_NODES)
    to_series: Array  # (boxes, N_NODES, N_NODES): from values at the nodes to Chebyshev coefficients

    def pieces(self) -> list[tuple[slice, slice, Index]]:
        """Cache-sized runs of points, each with the boxes that it meets and the number of its points in each."""
        pieces: list[tuple[slice, slice, Any]] = []
        for points in slices(len(self.x), CACHE_SIZE):
            first, last = np.searchsorted(self.starts, [points.start, points.stop - 1], side="right") - 1
            sizes = np.diff(np.clip(self.starts[first : last + 2], points.start, points.stop))
            pieces.append((points, slice(first, last + 1), sizes))
        return pieces

    def places(self, points: slice, boxes: slice, sizes: Index) -> Array:
        """Where the points of a piece are in their boxes, from −1 to 1."""
        return (self.x[points] - self.middle[boxes].repeat(sizes)) / self.half_width[boxes].repeat(sizes)


def find_boxes(x: Array, radius: float) -> Boxes | None:
    """The crowded boxes of the sorted points `x`, or None if they would not repay the work."""
    if len(x) < 1000:
        return None
    width = BOX_WIDTH * radius
    # Every crowded box holds one of these probes, so the points need not be visited one by one.
    cells = np.unique(np.floor((x[::CROWD] - x[0]) / width))
    first, stop = np.searchsorted(x, x[0] + np.array([cells, cells + 1]) * width)
    first, stop = first[stop - first >= CROWD], stop[stop - first >= CROWD]
    half_width = (x[stop - 1] - x[first]) / 2
    # The nodes must be distinct floats, which fails in a box that is hardly wider than the rounding of x.
    usable = (half_width > 1e-12 * np.abs(x[first])) & (half_width <= width)
    first, stop, half_width = first[usable], stop[usable], half_width[usable]
    if np.sum(stop - first) < 500:
        return None
    runs = np.diff(np.column_stack([first, stop]).ravel(), prepend=0, append=len(x))
    crowded = (np.arange(len(runs)) % 2 == 1).repeat(runs)
    middle = x[first] + half_width
    nodes = middle[:, None] + half_width[:, None] * NODES
    # Use the places where the nodes really are: rounding moves them when x has a large offset.
    to_series = np.linalg.inv(chebyshev.chebvander((nodes - middle[:, None]) / half_width[:, None], N_NODES - 1))
    starts = np.append(0, np.cumsum(stop - first))
    return Boxes(crowded, x if crowded.all() else x[crowded], starts, middle, half_width, nodes, to_series)


def stand_ins(rows: Rows, boxes: Boxes) -> Rows:
    """`rows`, with those in each crowded box replaced by the box's nodes."""
    masses = (rows.count, rows.y_total)
    inside = masses if len(boxes.x) == len(rows.X) else [mass[boxes.crowded] for mass in masses]
    moments = np.zeros((N_NODES, 2, len(boxes.middle)))
    for points, which, sizes in boxes.pieces():
        place, starts = boxes.places(points, which, sizes), np.cumsum(sizes) - sizes
        terms = np.array([mass[points] for mass in inside])
        for moment in moments:
            moment[:, which] += np.add.reduceat(terms, starts, axis=1)
            terms *= place
    at_nodes = np.einsum("jsb,bjn->sbn", np.tensordot(_AS_POWERS, moments, 1), boxes.to_series).reshape(2, -1)
    alone = np.flatnonzero(~boxes.crowded)
    table = np.hstack([[rows.X[alone, 0], *(mass[alone] for mass in masses)], [boxes.nodes.ravel(), *at_nodes]])
    x, count, y_total = table[:, table[0].argsort(kind="stable")]
    return Rows(x[:, None], count, y_total)


def interpolate(boxes: Boxes, at_nodes: Array, tolerance: float) -> Array:
    """A curve at the boxes' points. It is NaN in a box where the series has not died away below `tolerance`."""
    series = np.einsum("bjn,bn->bj", boxes.to_series, at_nodes - at_nodes[:, :1])
    series[~(np.abs(series[:, -3:]).sum(axis=1) <= tolerance + 1e-14 * np.abs(at_nodes).min(axis=1))] = np.nan
    powers = (series @ _AS_POWERS).T
    powers[0] += at_nodes[:, 0]
    curve = np.zeros(len(boxes.x))
    for points, which, sizes in boxes.pieces():
        place, value = boxes.places(points, which, sizes), curve[points]
        for coefficient in powers[::-1, which]:
            value *= place
            value += coefficient.repeat(sizes)
    return curve
