"""Shifts, units, row order and a column of ones change no method's predictions."""

import numpy as np
import pytest
from hypothesis import given, settings
from numpy.testing import assert_allclose
from tables import ordinary_table, rngs

import course_lib as cl

METHODS = {
    "ols": lambda X, y: cl.ols(X, y).predict(X),
    "ridge": lambda X, y: cl.ridge(X, y, 5).predict(X),
    "tuned ridge": lambda X, y: cl.ridge(X, y, cl.choose_lambda(X, y).best).predict(X),
    "lwlr": lambda X, y: cl.lwlr(X, y, cl.standardize(X).scale),
    "tuned lwlr": lambda X, y: cl.lwlr(X, y, cl.choose_k(X, y).best),
}


@pytest.mark.parametrize("name", METHODS)
@settings(max_examples=20)
@given(rngs)
def test_predictions_follow_the_data(name, rng):
    predict, (X, y) = METHODS[name], ordinary_table(rng)
    y += 3 * np.sin(X[:, 0])
    usual, order, units = predict(X, y), rng.permutation(len(y)), 10.0 ** rng.uniform(-8, 8, 3)
    assert_allclose(predict(X + 1e5, y - 1e4), usual - 1e4, rtol=0, atol=1e-6)
    assert_allclose(predict(X * units, y * 1e-9) * 1e9, usual, atol=1e-7)
    assert_allclose(predict(X[order], y[order]), usual[order], atol=1e-7)
    assert_allclose(predict(np.c_[np.ones(len(y)), X], y), usual, atol=1e-7)
