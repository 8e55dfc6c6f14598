import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import course_lib as cl


def test_without_noise_the_rows_lie_on_the_curve():
    x, y = cl.make_wave(noise=0)
    assert_allclose(y, 3 + 1.7 * x + 0.1 * np.sin(30 * x))


def test_x_is_uniform_and_noise_has_its_stated_size():
    x, y = cl.make_wave(100_000)
    assert_allclose(np.quantile(x, [0, 0.25, 0.5, 1]), [0, 0.25, 0.5, 1], atol=0.01)
    assert np.std(y - cl.wave_truth(x)) == pytest.approx(0.03, rel=0.01)


def test_the_seed_decides_the_rows():
    assert_array_equal(cl.make_wave(seed=3), cl.make_wave(seed=3))
    assert not np.array_equal(cl.make_wave(seed=3), cl.make_wave(seed=4))


@pytest.mark.parametrize(("name", "value"), [("n", 0), ("n", 2.5), ("noise", -1), ("noise", np.nan)])
def test_bad_arguments_are_named(name, value):
    with pytest.raises(ValueError, match=f"^{name} is"):
        cl.make_wave(**{name: value})
