"""The build follows good links and stops at bad ones, shown on a course of two tiny lessons."""

import base64
import io
import shutil

import nbformat
import pytest
from build_site import missing_tool
from checkout import ROOT, run_python
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image

needs_tools = pytest.mark.skipif(missing_tool() is not None, reason=str(missing_tool()))


def write_lesson(course, name, text, *cells):
    notebook = new_notebook(cells=[new_markdown_cell(f"# Lesson\n\n{text}\n\n## Why is it so?"), *cells])
    notebook.metadata.language_info = {"name": "python"}
    nbformat.write(notebook, course / "notebooks" / name)


@pytest.fixture
def course(tmp_path):
    for folder in ("tools", "website"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("reference.rst"))
    (tmp_path / "notebooks").mkdir()
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/getting-started.md").write_text("# Getting started\n", encoding="utf-8")
    (tmp_path / "README.md").write_text("# Course\n\n[Start](notebooks/00_a.ipynb#Why-is-it-so?)\n", encoding="utf-8")
    write_lesson(tmp_path, "00_a.ipynb", "[Here](#Why-is-it-so?) and [there](01_b.ipynb#Why-is-it-so?).")
    write_lesson(tmp_path, "01_b.ipynb", "Text.")
    return tmp_path


@needs_tools
def test_jupyterlab_anchors_work_and_an_old_build_is_replaced(course):
    site = course / "build/site"
    (site / "_static/mathjax").mkdir(parents=True)
    (site / "old.html").touch()
    build = run_python(course, "tools/build_site.py")
    assert build.returncode == 0, build.stderr
    assert 'href="notebooks/00_a.html#why-is-it-so"' in (site / "index.html").read_text(encoding="utf-8")
    assert 'href="01_b.html#why-is-it-so"' in (site / "notebooks/00_a.html").read_text(encoding="utf-8")
    assert not (site / "old.html").exists()


@needs_tools
@pytest.mark.parametrize(
    ("text", "messages"),
    [
        ("[a](02_gone.ipynb) [b](00_a.ipynb#Renamed) [c](#Nowhere)", ["02_gone.ipynb", "renamed", "nowhere"]),
        (
            '<a href="gone.html">a</a> <a href="00_a.html#lost">b</a> <img alt="c" src="https://example.invalid/c.png">',
            ["missing file: gone.html", "missing anchor: 00_a.html#lost", "from another host"],
        ),
    ],
)
def test_bad_links_stop_the_build(course, text, messages):
    write_lesson(course, "01_b.ipynb", text)
    build = run_python(course, "tools/build_site.py")
    assert build.returncode == 1
    assert [message for message in messages if message not in build.stderr] == []
    assert not (course / "build/site").exists()


@needs_tools
def test_a_figure_without_alt_text_stops_the_build(course):
    png = io.BytesIO()
    Image.new("RGB", (2, 2)).save(png, "png")
    data = {"image/png": base64.b64encode(png.getvalue()).decode(), "text/plain": "<Figure size 2x2>"}
    write_lesson(course, "01_b.ipynb", "Text.", new_code_cell("plt.show()", outputs=[new_output("display_data", data)]))
    build = run_python(course, "tools/build_site.py")
    assert build.returncode == 1
    assert "no alt text" in build.stderr


def test_a_folder_of_other_files_is_not_replaced(course):
    build = run_python(course, "tools/build_site.py", "--output", "notebooks")
    assert build.returncode == 2
    assert "new or empty folder" in build.stderr
    assert (course / "notebooks/00_a.ipynb").exists()
