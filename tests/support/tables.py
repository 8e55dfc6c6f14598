"""Awkward tables for property tests: skewed, clustered, tied, binary, offset, constant and collinear columns."""

from fractions import Fraction

import exact
import numpy as np
from hypothesis import strategies as st

rngs = st.integers(0, 2**32).map(np.random.default_rng)

COLUMNS = {
    "uniform": lambda rng, n: rng.random(n),
    "skewed": lambda rng, n: rng.lognormal(0, 2, n),
    "clustered": lambda rng, n: rng.integers(0, 3, n) + 1e-3 * rng.normal(size=n),
    "binary": lambda rng, n: rng.integers(0, 2, n),
    "tenths": lambda rng, n: exact.fractions(rng.integers(0, 30, n)) / 10,
    "timestamps": lambda rng, n: 1.7e9 + rng.integers(0, 40, n) / 8,
    "ones": lambda rng, n: np.ones(n),
}


@st.composite
def awkward_tables(draw, min_rows=3):
    """X as exact fractions (a computer would round them), y, and a generator for whatever else the test needs."""
    rng, n = draw(rngs), draw(st.sampled_from([min_rows, 8, 15, 30]))
    kinds = draw(st.lists(st.sampled_from(sorted(COLUMNS)), min_size=1, max_size=4))
    columns = [exact.fractions(COLUMNS[kind](rng, n)) for kind in kinds]
    if kinds[0] != "timestamps" and draw(st.booleans()):
        columns.append(columns[0] * Fraction(254, 100))
    X = np.column_stack(columns)
    if draw(st.booleans()):
        X = X[rng.integers(0, n, n)]
    return X, rng.normal(size=n), rng


def ordinary_table(rng, n=30, p=3):
    X = rng.normal(size=(n, p)) @ (np.eye(p) + 0.3) * rng.uniform(0.5, 5, p) + rng.uniform(-5, 5, p)
    return X, X @ rng.normal(size=p) + rng.normal(size=n)
