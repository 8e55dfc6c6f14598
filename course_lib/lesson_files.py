"""Where the course's own notebooks are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

# A wheel carries the notebooks inside the package; a checkout keeps them beside it.
LESSON_FOLDER = _PACKAGE / "notebooks" if (_PACKAGE / "notebooks").is_dir() else _PACKAGE.parent / "notebooks"


def lesson_paths() -> list[Path]:
    """The lessons, ``NN_topic.ipynb``, in the order in which they are taken."""
    return sorted(LESSON_FOLDER.glob("[0-9][0-9]_*.ipynb"))
