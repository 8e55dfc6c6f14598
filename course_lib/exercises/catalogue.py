"""Find exercises: the course's own, by id or by lesson, and those in an instructor's file."""

import difflib
import importlib
import re
from collections import Counter
from pathlib import Path
from typing import Any

from .exercise import Exercise

_LESSONS = Path(__file__).with_name("lessons")


def find(id: str) -> Exercise:
    """Return the course's exercise called `id`, importing only the lesson files that could define it."""
    if not isinstance(id, str):
        raise ValueError('The exercise\'s name comes first, in quotes, as in check("mse", mse) or hint("mse").')
    definition = re.compile(rf'^def {re.escape(id)}\(|choice_question\(\s*"{re.escape(id)}"', re.MULTILINE)
    for number, path in _lesson_files().items():
        if definition.search(path.read_text(encoding="utf-8")):
            for exercise in lesson_exercises(number):
                if exercise.id == id:
                    return exercise
    near = difflib.get_close_matches(id.strip().lower(), [exercise.id for exercise in all_exercises()])
    advice = f"Did you mean {' or '.join(map(repr, near))}?" if near else "The command `course exercises` lists them."
    raise ValueError(f"There is no exercise called {id!r}. {advice}")


def lesson_numbers() -> list[int]:
    """Return the numbers of the lessons that have exercises."""
    return list(_lesson_files())


def lesson_exercises(number: int) -> list[Exercise]:
    """Return the exercises of one lesson, in the order of their file."""
    if number not in _lesson_files():
        raise ValueError(f"Lesson {number} has no exercises. These do: {', '.join(map(str, lesson_numbers()))}.")
    module = importlib.import_module(f"{__package__}.lessons.lesson{number:02}")
    return [exercise for exercise in _exercises_in(vars(module)) if exercise.lesson == number]


def all_exercises() -> list[Exercise]:
    """Return every exercise in the course, lesson by lesson."""
    return [exercise for number in lesson_numbers() for exercise in lesson_exercises(number)]


def load_file(path: str | Path) -> list[Exercise]:
    """Run an instructor's Python file and return the exercises that it defines."""
    variables: dict[str, Any] = {"__name__": "private_exercises", "__file__": str(path)}
    exec(compile(Path(path).read_bytes(), path, "exec"), variables)  # an import would cache a copy of the solutions
    defined = _exercises_in(variables)
    exercises = [exercise for exercise in defined if not exercise.solve.__module__.startswith(f"{__package__}.lessons")]
    for id, count in Counter(exercise.id for exercise in exercises).items():
        if count > 1:
            raise ValueError(f"{path} has {count} exercises called {id!r}. Give each its own name.")
    return exercises


def _lesson_files() -> dict[int, Path]:
    return {int(path.stem[-2:]): path for path in sorted(_LESSONS.glob("lesson[0-9][0-9].py"))}


def _exercises_in(variables: dict[str, Any]) -> list[Exercise]:
    return list(dict.fromkeys(value for value in variables.values() if isinstance(value, Exercise)))
