"""Small tables full of ties for the selection methods, and the z-scores that their tests reason about."""

import numpy as np
from hypothesis import strategies as st

SQUARE = np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])


def z_scores(X):
    """The standardized columns and their scales. A constant column becomes zeros."""
    X = np.asarray(X, dtype=float)
    scales = np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), np.inf)
    return (X - X.mean(axis=0)) / scales, np.where(np.isinf(scales), 1, scales)


def correlated(n, p, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, p)) + rng.normal(size=(n, 1))
    return X, X[:, :3] @ [3, -2, 1] + rng.normal(size=n)


def orthogonal(n, p, seed=0):
    """Uncorrelated columns that are already standardized."""
    X = np.random.default_rng(seed).normal(size=(n, p))
    return np.linalg.qr(X - X.mean(axis=0)).Q * np.sqrt(n)


@st.composite
def tied_tables(draw, most_columns=10):
    """Small whole numbers: binary, balanced or of low rank, often wide, with copied columns and exact fits."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    n, p = rng.integers(2, 10), rng.integers(1, most_columns - 1)
    kinds = [
        rng.integers(0, 2, (n, p)),
        rng.integers(-2, 3, (n, p)),
        np.column_stack([rng.permutation(n) % 2 for _ in range(p)]),
        rng.integers(-1, 2, (n, 3)) @ rng.integers(-1, 2, (3, p)),
    ]
    X = kinds[draw(st.integers(0, 3))]
    for factor in draw(st.lists(st.sampled_from([1, -1, 3]), max_size=2)):
        X = np.column_stack([X, factor * X[:, rng.integers(p)]])
    return X, X @ rng.integers(-1, 2, X.shape[1]) if draw(st.booleans()) else rng.integers(-2, 3, n)
