"""Weighted least squares when the weights span more orders of magnitude than a sum can hold.

In a sum, a light row vanishes beside a heavy one, though it may be all that fixes some slope. So take the rows one at
a time, heaviest first, with Gentleman's square-root-free Givens updates (1973). They keep XᵀWX = RᵀDR, where R is
triangular with ones on its diagonal. Each entry of D is held relative to the weight of the row that started it.
"""

import numpy as np

from ..checking import ROUNDING, Array
from .nearby_sums import Nearby, relative_weight
from .sample import Neighbours

CANCELLED = 1e-11  # an entry this small beside its column is what is left of an exact 0
NEGLIGIBLE = 1e-32  # a weight this small beside every entry of D changes nothing


def fit_by_rotations(neighbours: Neighbours, nearby: Nearby) -> Array:
    """Each query's value, and the leverage of its nearest row. Both are NaN if more rows are needed."""
    sample = neighbours.sample
    m, p, width = nearby.offsets.shape
    d, every = p + 1, np.arange(m)
    origin = np.abs(np.vstack([np.zeros(m), sample.X[nearby.nearest][:, sample.basis].T]))
    R, D, anchor = np.zeros((d, d + 2, m)), np.zeros((d, m)), np.zeros((d, m))
    reach = np.zeros((d, m))

    def settled(farther: Array) -> Array:
        outweighed = sample.n * relative_weight(farther - anchor, neighbours) < NEGLIGIBLE * D
        return np.asarray(outweighed.all(axis=0) | (farther == np.inf))

    for i in nearby.farther.argsort(axis=1).T:
        farther, index = nearby.farther[every, i], nearby.rows[every, i]
        if settled(farther).all():
            break
        # The last column marks the nearest row: its fitted value is that row's share of the prediction.
        y, mark = sample.y[index] - sample.y[nearby.nearest], index == nearby.nearest
        row = np.vstack([np.ones(m), nearby.offsets[every, :, i].T, y, mark])
        reach = np.maximum(reach, np.abs(row[:d]))
        noise = CANCELLED * reach + ROUNDING * np.einsum("ijm,im->jm", np.abs(R[:, :d]), origin + reach)
        weight = sample.count[index] * (farther < np.inf)
        farther = np.minimum(farther, 1e300)
        for j in range(d):
            entry = np.where((D[j] > 0) | (np.abs(row[j]) > noise[j]), row[j], 0)  # Rounding must not start a slope.
            anchor[j] = np.where(D[j] > 0, anchor[j], farther)
            pull = weight * relative_weight(farther - anchor[j], neighbours) * entry
            grown = D[j] + pull * entry
            keep, gain = np.where(grown > 0, [D[j] / grown, pull / grown], [[1], [0]])
            R[j, j:], row[j:] = keep * R[j, j:] + gain * row[j:], row[j:] - entry * R[j, j:]
            D[j], weight = grown, weight * keep

    x0 = np.vstack([np.ones(m), nearby.x0.T, np.zeros((2, m))])
    for j in range(d):  # Eliminating the query like a row with y = 0 leaves minus its prediction.
        x0[j:] -= x0[j] * R[j, j:]
    fitted = np.array([sample.y[nearby.nearest] - x0[d], -x0[d + 1] / sample.count[nearby.nearest]])
    return np.where(settled(nearby.rest), fitted, np.nan)
