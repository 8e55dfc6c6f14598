"""Least squares in as many digits as it takes, sharing no code with the library."""

from fractions import Fraction

import mpmath
import numpy as np


def fractions(values):
    return np.vectorize(lambda value: Fraction(value), otypes=[object])(np.asarray(values).astype(object))


def solve(A, b):
    """Gauss-Jordan elimination of a positive definite system, in whatever numbers it holds."""
    table = np.column_stack([A, b])
    for j in range(len(table)):
        pivot_row = table[j] / table[j, j]
        table = table - np.outer(table[:, j], pivot_row)
        table[j] = pivot_row
    return table[:, -1]


def ridge(X, y, lam, *, standardize):
    """Intercept and slopes from the normal equations, in fractions. A tiny `lam` gives least squares' tie rule."""
    X, y = fractions(X).reshape(len(y), -1), fractions(y)
    centred = X - X.sum(axis=0) / len(y)
    variances = [value or 1 for value in (centred**2).sum(axis=0) / len(y)]
    penalty = Fraction(lam) * np.diag(np.array(variances if standardize else [1] * len(variances), dtype=object))
    slopes = solve(centred.T @ centred + penalty, centred.T @ y)
    return (y - X @ slopes).sum() / len(y), slopes


def lwlr(X, y, k, at):
    """Weighted least squares at each query. Pass fractions for values that floats would round."""
    X, y = fractions(X).reshape(len(y), -1), fractions(y)
    n, p = X.shape
    variances = [value or 1 for value in ((X - X.sum(axis=0) / n) ** 2).sum(axis=0) / n]
    to_mp = np.vectorize(lambda value: mpmath.mpf(value.numerator) / value.denominator, otypes=[object])
    values = []
    for query in fractions(at).reshape(-1, p):
        exponents = (((X - query) / fractions(k)) ** 2).sum(axis=1) / 2
        order = np.argsort(exponents)
        # A step in weight of e^-300 is as good as any larger one, and needs fewer digits.
        steps = np.cumsum([0, *np.minimum(np.diff(exponents[order]), 300)])
        with mpmath.workdps(int(steps[-1] / 2.3) + 250):
            with mpmath.workdps(40):
                weights = np.array([mpmath.exp(-step) for step in to_mp(fractions(steps))])
            design = to_mp(np.column_stack([fractions(np.ones(n)), X[order] - query]))
            tie_break = np.diag(to_mp(fractions([0, *variances]))) * weights[-1] * mpmath.mpf(10) ** -100
            weighted = design.T * weights
            values.append(float(solve(weighted @ design + tie_break, weighted @ to_mp(y[order]))[0]))
    return np.array(values)
