import tracemalloc

import exact
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from tables import awkward_tables, ordinary_table, rngs

import course_lib as cl
from course_lib.methods.kernel import kernel_weights
from course_lib.methods.lwlr import local_line

LINE = [0, 1, 2, 3], [1, 3, 5, 7]
widths = st.sampled_from([0.003, 0.03, 0.1, 0.3, 1.0, 100.0])


@settings(max_examples=300)
@given(awkward_tables(), widths)
def test_equals_exact_arithmetic(table, k):
    X, y, rng = table
    moved = X[:3].astype(float) + rng.normal(size=X[:3].shape) * rng.choice([0, 0.01, 1], size=X[:3].shape)
    at = np.vstack([X[:3], exact.fractions(moved)])
    got = cl.lwlr(X.astype(float), y, k, at=at.astype(float))
    assert_allclose(got, exact.lwlr(X, y, k, at), rtol=1e-12, atol=1e-8 * y.std())
    assert_allclose(cl.lwlr(X.astype(float), y, k)[:3], got[:3], atol=1e-8 * y.std())


@given(rngs, st.sampled_from([1e-300, 1e-9, 0.1, 3, 1e300]))
def test_reproduces_any_plane(rng, k):
    X, at, slopes = rng.normal(size=(25, 3)), 3 * rng.normal(size=(6, 3)), rng.normal(size=3)
    assert_allclose(cl.lwlr(X, 2 + X @ slopes, k, at=at), 2 + at @ slopes, atol=1e-8)


@given(rngs)
def test_tends_to_least_squares_as_k_grows(rng):
    X, y = ordinary_table(rng)
    assert_allclose(cl.lwlr(X, y, 1e7), cl.ols(X, y).predict(X), atol=1e-8)


@pytest.mark.parametrize(("at", "expected"), [(1.5, 4), (1.2, 3.4), (1, 3), (10, 21), (1e12, 2e12 + 1)])
def test_when_every_weight_underflows(at, expected):
    assert_allclose(cl.lwlr(*LINE, 0.01, at=[at]), [expected], rtol=1e-12)


def test_tied_x_gives_group_means():
    assert_allclose(cl.lwlr(np.repeat([0, 1, 2], 3), np.arange(1, 10), 0.01, at=[0, 1, 2]), [2, 5, 8])


def test_a_feature_that_is_constant_nearby():
    X = np.c_[[0, 1, 2, 100, 101, 102], [0, 0, 0, 1, 1, 1]]
    assert_allclose(cl.lwlr(X, X @ [1, 5], 1.0, at=[[1, 0], [101.5, 1], [1, 1]]), [1, 106.5, 6])


def test_repeated_rows_count_through_their_mean():
    X = [[0, 0], [0, 0], [1, 0], [1, 0], [0, 1], [0, 1], [1, 1], [3, 3]]
    assert_allclose(cl.lwlr(X, [0, 2, 2, 4, 5, 7, 50, -9], 0.05, at=[[0.2, 0.1]]), [1.9])


@pytest.mark.parametrize(("x", "at"), [([0.3, 0.1 + 0.2, 1.3], 0.4), ([0, 0.1 + 0.2 - 0.3, 1], 0.1)])
def test_values_equal_up_to_rounding_are_tied(x, at):
    assert_allclose(cl.lwlr(x, [1, 3, 4], 0.05, at=[at]), [2.2])
    assert_allclose(cl.lwlr([*x, 7], [1, 3, 4, 0], 0.05, at=[at]), [2.2])


def test_one_feature_in_two_units():
    inches, y = np.array([1.1, 2.3, 2.9, 4.7, 5.3, 6.1]), [2, 1, 4, 3, 6, 4]
    assert_allclose(cl.lwlr(np.c_[inches, inches * 2.54], y, [1.0, 2.54]), cl.lwlr(inches, y, 0.5**0.5))


@pytest.mark.parametrize("step", [1, 2**-20])
def test_timestamps(step):
    y = [3, 5, 7, 9, 11]
    assert_allclose(cl.lwlr(1.7e9 + step * np.arange(5), y, step), y)


def test_constant_features_give_the_mean_and_a_constant_target_itself():
    assert_allclose(cl.lwlr([5, 5, 5], [1, 2, 6], 0.1, at=[5, 80]), [3, 3])
    assert_allclose(cl.lwlr([0, 1, 5], [0.1, 0.1, 0.1], 0.1, at=[0.5, 80]), [0.1, 0.1])


def test_the_local_line_is_weighted_least_squares():
    X, y = ordinary_table(np.random.default_rng(0))
    roots = np.sqrt(kernel_weights(X, [3, 4, 5], X[0]))
    line = local_line(X, y, [3, 4, 5], X[0])
    assert_allclose([line.intercept, *line.coef], np.linalg.lstsq(np.c_[roots, roots[:, None] * X], roots * y)[0])


@pytest.mark.parametrize(("n", "p"), [(300_000, 1), (8_000, 3)])
def test_memory_is_nowhere_near_n_squared(n, p):
    X, y = ordinary_table(np.random.default_rng(0), n, p)
    cl.lwlr(X[:500], y[:500], 1.0)  # Imports are not the subject.
    tracemalloc.start()
    cl.lwlr(X, y, 1.0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 60e6
