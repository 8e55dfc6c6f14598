from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from designs import SQUARE, correlated, orthogonal, tied_tables, z_scores
from hypothesis import given
from numpy.testing import assert_allclose

import course_lib as cl
from course_lib.methods.machinery import subset_search

every_method = pytest.mark.parametrize("method", [cl.best_subsets, cl.forward_stepwise, cl.backward_stepwise])


def winner(X, y, subsets):
    """Refit every independent subset, and rank them by RSS, then size of slopes, then column order."""
    Z, scales = z_scores(X)
    ranked = []
    for subset in map(sorted, subsets):
        slopes = np.zeros(len(scales))
        slopes[subset], _, rank, _ = np.linalg.lstsq(Z[:, subset], y - y.mean(), rcond=1e-9)
        scores = np.array([np.sum((y - y.mean() - Z @ slopes) ** 2), slopes @ slopes])
        if rank == len(subset):
            # Adding π keeps simple fractions away from the edge where they could round either way.
            ranked.append((*(scores + np.pi).round(7), subset, slopes / scales))
    *_, subset, coef = min(ranked, key=lambda entry: entry[:3])
    return set(subset), coef


def assert_best(X, y):
    fits = cl.best_subsets(X, y)
    assert len(fits) == np.linalg.matrix_rank(z_scores(X)[0], 1e-9)
    for size, fit in enumerate(fits, start=1):
        assert_allclose(fit.coef, winner(X, y, combinations(range(X.shape[1]), size))[1], atol=1e-8)


def rss(fits, X, y):
    return np.array([np.sum((y - fit.predict(X)) ** 2) for fit in fits])


@given(tied_tables(most_columns=8))
def test_best_subsets_is_brute_force_despite_ties(table):
    assert_best(*table)


@pytest.mark.parametrize("memory", [2**20, 500], ids=["at once", "in batches"])
@pytest.mark.parametrize("seed", range(3))
def test_best_subsets_is_brute_force_on_correlated_noise(seed, memory, monkeypatch):
    monkeypatch.setattr(subset_search, "MEMORY_SIZE", memory)
    rng = np.random.default_rng(seed)
    assert_best(rng.normal(size=(16, 10)).cumsum(axis=1), rng.normal(size=16))


@given(tied_tables())
def test_forward_adds_the_best_feature(table):
    X, y = table
    fits, chosen = cl.forward_stepwise(X, y), set()
    assert len(fits) == np.linalg.matrix_rank(z_scores(X)[0], 1e-9)
    for fit in fits:
        chosen, coef = winner(X, y, [chosen | {j} for j in range(X.shape[1]) if j not in chosen])
        assert_allclose(fit.coef, coef, atol=1e-8)


@pytest.mark.parametrize("seed", range(5))
def test_backward_drops_the_least_useful_feature(seed):
    X, y = correlated(15, 8, seed)
    X = np.column_stack([X, X[:, 0] + X[:, 4]])
    fits, chosen = cl.backward_stepwise(X, y), set(range(9))
    assert len(fits) == 8
    for fit in reversed(fits):
        chosen, coef = winner(X, y, [chosen - {j} for j in chosen])
        assert_allclose(fit.coef, coef, atol=1e-8)


def test_at_the_limit_it_finds_a_pair_that_only_works_together():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(100, 30)), rng.normal(size=100)
    X[:, 29] = X[:, 3] + 0.01 * (y + 0.1 * rng.normal(size=100))
    fits = cl.best_subsets(np.column_stack([X, np.ones(100)]), y)
    assert len(fits) == 30
    assert np.flatnonzero(fits[1].coef).tolist() == [3, 29]
    assert not cl.forward_stepwise(X, y)[1].coef[29]


def test_thirty_offset_random_walks_with_a_copy():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(200, 29)).cumsum(axis=1), rng.normal(size=200)
    moved = np.column_stack([X, X[:, 0]]) + 1e7
    assert_allclose(rss(cl.best_subsets(moved, y), moved, y), rss(cl.best_subsets(X, y), X, y), rtol=1e-6)


def test_past_the_limit_it_names_forward_stepwise():
    with pytest.raises(ValueError, match="31 features.*at most 30.*forward_stepwise"):
        cl.best_subsets(*correlated(40, 31))


def test_wide_tables():
    X, y = correlated(10, 300)
    fits = cl.forward_stepwise(X, y)
    assert [np.count_nonzero(fit.coef) for fit in fits] == list(range(1, 10))
    assert_allclose(fits[-1].predict(X), y)
    with pytest.raises(ValueError, match="only 10 rows.*forward_stepwise"):
        cl.backward_stepwise(X, y)


@every_method
def test_an_exact_fit_stays_exact(method):
    X = orthogonal(40, 25)
    coefs = [fit.coef for fit in method(X, 2 * X[:, 7] + X[:, 20])]
    assert_allclose(coefs[1:], np.tile(2 * np.eye(25)[7] + np.eye(25)[20], (24, 1)), atol=1e-10)


@every_method
def test_constants_and_later_copies_are_never_chosen(method):
    X, y = correlated(20, 4)
    fits = method(np.column_stack([np.ones(20), X, 2.54 * X[:, 0]]), y)
    assert_allclose([fit.coef for fit in fits], [[0, *fit.coef, 0] for fit in method(X, y)])


@every_method
def test_start_end_and_duration_are_two_features(method):
    rng = np.random.default_rng(0)
    start, duration = 1.7e9 + rng.integers(10**7, size=30), rng.integers(1000, size=30)
    X, y = np.column_stack([start, start + duration, duration]), duration / 300 + rng.normal(size=30)
    _, both = method(X, y)
    assert_allclose(both.predict(X), cl.ols(X[:, [0, 2]], y).predict(X[:, [0, 2]]), atol=1e-6)


@every_method
def test_shifts_units_and_order_change_nothing(method):
    X, y = correlated(30, 4)
    units = np.array([1, 1e-120, 1e120, -1])
    moved = pd.DataFrame((X * units + [1e6, 0, 0, 0])[::-1], columns=list("abcd"))
    for fit, plain in zip(method(moved, 1e-30 * y[::-1]), method(X, y), strict=True):
        assert_allclose(1e30 * fit.predict(moved[list("dcba")])[::-1], plain.predict(X), atol=1e-7)


@every_method
def test_nothing_to_explain_and_nothing_to_choose(method):
    assert [(fit.intercept, *fit.coef) for fit in method(SQUARE, [5, 5, 5, 5])] == [(5, 0, 0), (5, 0, 0)]
    assert method(np.ones((4, 2)), [1, 2, 3, 4]) == []


@every_method
def test_rows_that_do_not_match_are_refused(method):
    with pytest.raises(ValueError, match="X has 4 rows but y has 3"):
        method(SQUARE, [1, 2, 3])
