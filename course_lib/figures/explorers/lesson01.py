"""Lesson 1's explorers."""

import numpy as np

from ...methods.ols import ols
from ...methods.results import LinearFit
from . import Bars, Line, Panel, Points, Scene, Segments, Slider, Squares, explorer

_X = np.array([1.0, 2.0, 3.5, 4.5, 6.0, 7.0, 8.5])
_Y = np.array([2.4, 2.1, 4.6, 3.9, 6.3, 5.4, 7.6])


@explorer(
    intercept=Slider("intercept β₀", -1, 6, start=4, step=0.05),
    slope=Slider("slope β₁", -0.5, 1.5, start=0.2, step=0.01),
)
def squared_errors(intercept: float, slope: float) -> Scene:
    """Move a line, and watch the square on each residual."""
    line = LinearFit(np.array([slope]), intercept)
    y_hat = line.predict(_X)
    mse, least = (np.mean((_Y - fit.predict(_X)) ** 2) for fit in (line, ols(_X, _Y)))
    ends = [0, 10]
    data = [
        Squares(_X, _Y, y_hat, colour="orange", label="squared residual"),
        Segments(_X, _Y, _X, y_hat, colour="orange", dash="solid"),
        Line(ends, line.predict(ends), label="your line"),
        Points(_X, _Y, colour="ink", size=7),
    ]
    errors = Bars(["your line", "the best line"], [mse, least], colour="orange", opacity=0.5)
    return Scene(
        [
            Panel(data, xlabel="x", ylabel="y", xlim=(0, 10), ylim=(0, 9)),
            Panel([errors], xlabel="", ylabel="MSE: the mean area of a square", ylim=(0, 4)),
        ],
        readout=f"MSE = {mse:.3f}; the least possible is {least:.3f}",
        alt=f"Seven points and the line y = {intercept:g} {slope:+g}x, with a square drawn on each residual.",
    )
