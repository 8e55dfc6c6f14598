import exact
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from tables import awkward_tables, ordinary_table

import course_lib as cl


@settings(max_examples=60)
@given(awkward_tables(min_rows=4), st.sampled_from([0.02, 0.3, 10.0]))
def test_the_error_equals_exact_refitting(table, k):
    X, y = table[0][:12], table[1][:12]
    errors = [y[i] - exact.lwlr(np.delete(X, i, 0), np.delete(y, i), k, X[i])[0] for i in range(len(y))]
    assert_allclose(cl.choose_k(X.astype(float), y, [k]).errors, np.mean(np.square(errors)), rtol=1e-7)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("unit", [1e-6, 1.0, 1e6])
def test_the_search_finds_the_minimum_in_any_unit(seed, unit):
    x, y = cl.make_wave(seed=seed)
    fine = cl.choose_k(x, y, np.geomspace(0.005, 0.05, 200))
    found = cl.choose_k(x * unit, y)
    assert isinstance(found.best, float)
    assert found.best == pytest.approx(fine.best * unit, rel=0.02)


def test_a_far_outlier_does_not_hide_the_minimum():
    x, y = cl.make_wave()
    x, y = np.r_[x, 1e5, 1e5 + 0.01, 1e5 + 0.02], np.r_[y, 3, 3, 3]
    assert 0.008 < cl.choose_k(x, y).best < 0.02


def test_several_features_get_one_multiple_of_their_spreads():
    X, y = ordinary_table(np.random.default_rng(0), n=60)
    X = np.c_[np.ones(60), X * [1, 1e4, 1e-3]]
    y += 5 * np.sin(X[:, 1])
    choice = cl.choose_k(X, y)
    assert choice.best[0] > 0
    assert_allclose(choice.best[1:] / X[:, 1:].std(axis=0), choice.best[1] / X[:, 1].std())
    assert_allclose(cl.choose_k(X, y, choice.grid).errors, choice.errors)
    assert cl.choose_k(X, y, [1, 2]).best.shape == (4,)


def test_of_equally_good_widths_it_takes_the_largest():
    assert cl.choose_k([0, 1, 2, 5], [1, 3, 5, 11], [1, 9, 3]).best == 9


def test_constant_features_and_wide_tables_still_give_a_width():
    assert cl.choose_k([2, 2, 2], [1, 2, 4]).best > 0
    assert (cl.choose_k(*ordinary_table(np.random.default_rng(0), n=5, p=9)).best > 0).all()
