"""The wave: generated data whose true curve is known."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def wave_truth(x: ArrayLike) -> NDArray[np.float64]:
    """The wave's true curve, f(x) = 3 + 1.7x + 0.1 sin 30x.

    Examples
    --------
    >>> wave_truth([0.0, 1.0]).round(2)
    array([3. , 4.6])
    """
    points = np.asarray(x, dtype=np.float64)
    return 3 + 1.7 * points + 0.1 * np.sin(30 * points)


def make_wave(n: int = 200, *, noise: float = 0.03, seed: int = 0) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Draw y = f(x) + ε at uniform random x in [0, 1], where f is `wave_truth`.

    Parameters
    ----------
    n : int
        The number of rows.
    noise : float
        The standard deviation σ of the normal noise ε.
    seed : int
        The same seed gives the same rows.

    Returns
    -------
    x, y : (n,) arrays
        In the order drawn, so x is not sorted.

    Examples
    --------
    >>> x, y = make_wave()
    >>> x.shape, y.shape
    ((200,), (200,))
    """
    if not isinstance(n, int | np.integer) or n < 1:
        raise ValueError(f"n is the number of rows, so it must be a whole number from 1 up, such as 200. Got {n!r}.")
    if not 0 <= noise < np.inf:
        raise ValueError(f"noise is a standard deviation, so it must be 0 or more, such as 0.03. Got {noise!r}.")
    rng = np.random.default_rng(seed)
    x = rng.uniform(size=n)
    return x, wave_truth(x) + rng.normal(scale=noise, size=n)
