"""What lessons 1 and 2 tell the reader that they should see."""

import itertools

import pytest

from course_lib.figures.explorers import find


def test_the_sliders_reach_the_least_squares_line():
    explorer = find("squared_errors")
    assert 30 in explorer.controls["intercept"].values and 100 in explorer.controls["slope"].values
    scene = explorer.draw(intercept=30, slope=100)
    assert scene.readout.startswith("RSS = 4,000;")
    assert scene.panels[1].marks[0].lengths == pytest.approx([4000, 4000])


def test_the_residual_is_shortest_at_a_right_angle():
    assert find("projection").draw(intercept=2).readout == "RSS = 2.00; angle between the residual and the line = 90°"


@pytest.mark.parametrize(("angle", "r"), [(0, "1.00"), (60, "0.50"), (90, "0.00"), (180, "−1.00")])
def test_the_cloud_has_the_cosine_as_its_correlation(angle, r):
    assert find("cloud_and_angle").draw(angle=angle).readout.startswith(f"r = {r},")


def test_one_point_decides_the_correlation():
    expected = {1: "0.90", 0: "0.00", -1: "−0.90"}
    for across, up in itertools.product((-1, 0, 1), repeat=2):
        scene = find("stray_point").draw(stray_x=14 * across, stray_y=14 * up)
        assert scene.readout.startswith(f"r = {expected[across * up]} ")
