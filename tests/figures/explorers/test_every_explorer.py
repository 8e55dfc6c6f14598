import re
from itertools import product
from xml.etree import ElementTree

import nbformat
import pytest

from course_lib.figures.explorers import catalogue, find
from course_lib.figures.explorers.svg import scene_as_html
from course_lib.lesson_files import LESSON_FOLDER


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", catalogue())
def test_explorer_draws_at_its_extremes_and_every_control_matters(name):
    explorer = find(name)
    ends = [
        {0, at, len(control.values) - 1} for control, at in zip(explorer.controls.values(), explorer.start, strict=True)
    ]
    pictures = {}
    for positions in product(*ends):
        scene = explorer.scene_at(positions)
        pictures[positions] = scene_as_html(scene)
        assert ElementTree.fromstring(f"<div>{pictures[positions]}</div>").findall(".//g/path")
        assert len(scene.alt.split()) >= 6
        assert not re.search(r"\b(nan|inf)\b", f"{scene.alt} {scene.readout} {pictures[positions]}")
    for i, control in enumerate(explorer.controls):
        moved = ((at, (*at[:i], 0, *at[i + 1 :])) for at in pictures)
        assert any(pictures[before] != pictures[after] for before, after in moved), f"{control} changes nothing"


@pytest.mark.parametrize("number", [f"{number:02}_" for number in range(1, 12)])
def test_lesson_uses_its_explorers(number):
    (path,) = LESSON_FOLDER.glob(f"{number}*.ipynb")
    code = "\n".join(cell.source for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code")
    declared = {name for name, module in catalogue().items() if module == f"lesson{number[:2]}"}
    assert declared
    assert declared <= set(re.findall(r'explore\("(\w+)"\)', code))
