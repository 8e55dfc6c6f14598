"""Live explorers: pictures that follow their sliders. Each lesson's are in its ``lessonNN.py``."""

import importlib
import re
from pathlib import Path

from .controls import Explorer, IntSlider, Options, Slider, explorer
from .scene import Bars, HLine, Line, Panel, Points, Rectangles, Scene, Segments, Squares, Text, VLine

__all__ = [
    "Bars",
    "Explorer",
    "HLine",
    "IntSlider",
    "Line",
    "Options",
    "Panel",
    "Points",
    "Rectangles",
    "Scene",
    "Segments",
    "Slider",
    "Squares",
    "Text",
    "VLine",
    "catalogue",
    "explore",
    "explorer",
    "find",
]

_DECLARATION = re.compile(r"^@explorer\(.*?^def (\w+)", re.MULTILINE | re.DOTALL)


def catalogue() -> dict[str, str]:
    """Return each explorer's name and the module that declares it, without importing every lesson's mathematics."""
    return {
        name: file.stem
        for file in sorted(Path(__file__).parent.glob("lesson[0-9][0-9].py"))
        for name in _DECLARATION.findall(file.read_text(encoding="utf-8"))
    }


def find(name: str) -> Explorer:
    """Return the explorer with this name."""
    modules = catalogue()
    if name not in modules:
        raise ValueError(f"There is no explorer named {name!r}. Choose one of: {', '.join(modules)}.")
    found: Explorer = getattr(importlib.import_module(f"{__name__}.{modules[name]}"), name)
    return found


def explore(name: str) -> None:
    """Show an explorer: a picture that follows its sliders, by mouse or by arrow keys.

    Where no kernel is running, a still picture of the starting position stands in its place.

    Parameters
    ----------
    name : str
        The explorer's name, as given in its lesson. A wrong name lists the right ones.

    Examples
    --------
    >>> explore("squared_errors")  # doctest: +ELLIPSIS
    {...'text/plain': 'Figure: ...
    """
    from .widget import show_explorer

    show_explorer(find(name))
