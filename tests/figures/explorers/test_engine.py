from xml.etree import ElementTree

import numpy as np
import pytest
from numpy.testing import assert_allclose

import course_lib as cl
from course_lib.figures.explorers import (
    Bars,
    HLine,
    IntSlider,
    Line,
    Options,
    Panel,
    Points,
    Rectangles,
    Scene,
    Segments,
    Slider,
    Squares,
    Text,
    VLine,
    explorer,
)
from course_lib.figures.explorers.layout import lay_out
from course_lib.figures.explorers.still import draw_still
from course_lib.figures.explorers.svg import scene_as_html
from course_lib.figures.explorers.widget import ExplorerWidget


def scene(*marks, **options):
    return Scene([Panel(marks, xlabel="x", ylabel="y", **options)], readout="", alt="")


def drawn(scene):
    return ElementTree.fromstring(scene_as_html(scene)).find(".//svg[@class='cl-marks']")


def test_live_and_still_pictures_put_a_line_in_the_same_place():
    line = scene(Line([1, 10, np.nan, 100], [0, 5, 0, 10]), xlim=(1, 100), ylim=(0, 10), xlog=True)
    assert drawn(line).find("g/path").get("d") == "M0.0 290.0L280.0 145.0M560.0 0.0"
    (ax,) = draw_still(line).axes
    assert_allclose(ax.transAxes.inverted().transform(ax.transData.transform([10, 5])), [0.5, 0.5])
    assert ax.lines[0].get_xydata()[1].tolist() == [10, 5]


def test_each_point_has_its_own_size_and_opacity():
    _, second = drawn(scene(Points([0, 1], 1, size=[4, 8], opacity=[1, 0.5]), xlim=(0, 2), ylim=(0, 2))).find("g")
    assert (second.get("transform"), second.get("opacity")) == ("translate(280.0 145.0)scale(8.0)", "0.50")


def test_squares_are_square_whatever_the_units():
    (frame,) = lay_out(scene(Squares([500, 900], [1, 3], [2, 1]), xlim=(0, 4000), ylim=(0, 5)))
    (box,) = frame.shapes
    assert_allclose(frame.x.pixels(box.x0) - frame.x.pixels(box.x1), frame.y.pixels(box.y1) - frame.y.pixels(box.y0))


def test_equal_panels_give_both_axes_the_same_scale():
    (frame,) = lay_out(scene(Points(0, 0), xlim=(0, 2), ylim=(0, 4), equal=True))
    assert frame.x.pixels(1) == pytest.approx(frame.y.pixels(1))


def test_named_bars_label_their_axis():
    (frame,) = lay_out(scene(Bars(["a", "b"], [3, -2], horizontal=True)))
    assert frame.y.ticks == {0: "a", 1: "b"}
    assert frame.x.low < -2 and frame.x.high > 3


@pytest.mark.filterwarnings("error")
def test_every_mark_draws_both_ways_and_text_stays_text():
    text = r"<b>$\x$ &"
    marks = [Points([], []), Points(1, 2, hollow=True), Segments(0, 0, [1, 2], 1), VLine(1), HLine(1, label=text)]
    everything = scene(*marks, Rectangles(0, 0, 1, 1), Bars([1, 2], [3, 4]), Text(1, 1, text), title=text)
    assert list(ElementTree.fromstring(scene_as_html(everything)).itertext()).count(text) == 3
    draw_still(everything).draw_without_rendering()


def test_widget_redraws_for_new_positions_and_reports_errors():
    @explorer(k=Slider("k", 0, 1, start=0.33, steps=10), m=IntSlider("m", 2, 5, start=3), unit=Options("u", "ab"))
    def example(k, m, unit):
        value = cl.lwlr([0, 1], [0, 1], k)[1]
        return Scene(scene(Points(k, value)).panels, readout=f"{k} {m} {unit}", alt="")

    widget = ExplorerWidget(example)
    assert widget.picture["readout"] == "0.33 3 a"
    widget.positions = [10, 3, 1]
    assert widget.picture["readout"] == "1.0 5 b"
    widget.positions = [0, 3, 1]
    assert "k must be above 0" in widget.picture["readout"]


def test_a_wrong_name_lists_the_right_ones():
    with pytest.raises(ValueError, match="Choose one of: .*squared_errors"):
        cl.explore("squares")
