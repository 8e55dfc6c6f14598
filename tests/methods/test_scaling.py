import numpy as np
from hypothesis import given
from numpy.testing import assert_allclose
from tables import ordinary_table, rngs

import course_lib as cl


@given(rngs)
def test_new_rows_use_the_training_mean_and_population_sd(rng):
    X, new = ordinary_table(rng)[0], rng.normal(size=(4, 3))
    assert_allclose(cl.standardize(X).transform(new), (new - X.mean(axis=0)) / X.std(axis=0, ddof=0))


def test_a_tiny_column_is_not_a_constant_one():
    X = np.c_[[0.1, 0.1, 0.1], [1e-20, 2e-20, 3e-20]]
    assert_allclose(cl.standardize(X).transform(X), np.c_[[0, 0, 0], [-(1.5**0.5), 0, 1.5**0.5]], atol=1e-12)


def test_a_column_constant_up_to_rounding_is_zeros_in_new_rows_too():
    assert cl.standardize([0.3, 0.1 + 0.2]).transform([0.3, 9]).tolist() == [[0], [0]]
