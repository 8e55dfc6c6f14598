import exact
import numpy as np
import pytest
from hypothesis import given
from tables import ordinary_table, rngs

import course_lib as cl


@given(rngs)
def test_equals_the_exact_cosine(rng):
    a, b = 1.7e9 + rng.random(12), rng.normal(size=12)
    u, v = (exact.fractions(values) - exact.fractions(values).sum() / 12 for values in (a, b))
    assert cl.corrcoef(a, b) == pytest.approx(float(u @ v) / float((u @ u) * (v @ v)) ** 0.5, abs=1e-13)


@given(rngs)
def test_slope_is_r_times_the_ratio_of_spreads(rng):
    X, y = ordinary_table(rng, p=1)
    assert cl.ols(X, y).coef[0] == pytest.approx(cl.corrcoef(X, y) * y.std() / X.std())


@given(rngs)
def test_r_squared_is_the_explained_share_for_least_squares(rng):
    X, y = ordinary_table(rng)
    fitted = cl.ols(X, y).predict(X)
    assert cl.corrcoef(fitted, y) ** 2 == pytest.approx(1 - np.mean((y - fitted) ** 2) / y.var())


@given(rngs)
def test_ignores_shifts_and_units_and_never_passes_one(rng):
    a = rng.normal(size=7)
    assert -1 <= cl.corrcoef(a, 5 - 3e-7 * a) < -1 + 1e-12


@pytest.mark.parametrize("constant", [[0.1, 0.1, 0.1], [0.3, 0.1 + 0.2, 0.3]])
def test_a_constant_is_refused(constant):
    with pytest.raises(ValueError, match="b has the same value"):
        cl.corrcoef([1, 2, 4], constant)
