"""Run an answer on a task's inputs and record what happens. Nothing here knows the right outputs."""

import copy
import hashlib
import inspect
import io
import linecache
import traceback
import warnings
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import replace
from typing import Any

import numpy as np

from . import reading
from .ready_made import watching
from .records import Attempt, Outcome, Task
from .values import MAX_TEXT, plain, same


def run(task: Task, answer: Any) -> Attempt:
    """Record what `answer`, a function or a value, does on `task`. Only KeyboardInterrupt gets through."""
    if answer is ... or (answer is None and not task.wants_function):
        return Attempt(untouched=True)
    if not task.wants_function:
        return Attempt([call(lambda: answer, [], ())])
    if not callable(answer):
        return Attempt(not_a_function=True)
    if reading.is_stub(answer, task.id, task.stub):
        return Attempt(untouched=True)
    if not _accepts(answer, len(task.parameters)):
        return Attempt(wrong_signature=True)
    with watching(task, _namespace(answer)) as ready_made:
        outcomes = [call(answer, task.parameters, arguments) for arguments in task.inputs]
    return Attempt(
        outcomes,
        has_blank=reading.has_blank(answer),
        ready_made=ready_made[0] if ready_made else "",
        outside_names=reading.outside_names(answer),
    )


def call(function: Callable[..., Any], parameters: list[str], arguments: tuple[Any, ...]) -> Outcome:
    """Call `function` on copies of `arguments`, keeping its warnings and printing off the screen."""
    copies = copy.deepcopy(arguments)
    printed = _FirstLines()
    with redirect_stdout(printed), warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        try:
            outcome = Outcome(plain(function(*copies)))
        except (Exception, SystemExit) as error:
            line = _last_line(error, _namespace(function))
            outcome = Outcome(error=type(error).__name__, error_text=str(error).strip()[:MAX_TEXT], line=line)
    changed = [
        name
        for name, before, after in zip(parameters, arguments, copies, strict=True)
        if not same(plain(after), plain(before), 0.0)
    ]
    return replace(outcome, printed=printed.getvalue(), changed=changed)


def execute(source: str, namespace: dict[str, Any]) -> None:
    """Run `source` as a notebook runs a cell, so that its lines can be quoted later."""
    filename = f"<cell {hashlib.sha256(source.encode()).hexdigest()[:12]}>"
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    exec(compile(source, filename, "exec"), namespace)


class _FirstLines(io.StringIO):
    """Keeps only the start of what is printed, so that a loop that prints for ever cannot fill the memory."""

    def write(self, text: str) -> int:
        super().write(text[: MAX_TEXT - self.tell()])
        return len(text)


def _namespace(function: Any) -> dict[str, Any] | None:
    return getattr(inspect.unwrap(function), "__globals__", None)


def _accepts(function: Callable[..., Any], count: int) -> bool:
    try:
        inspect.signature(function).bind(*range(count))
    except TypeError:
        return False
    except ValueError:  # some built-in functions have no signature to read
        pass
    return True


def _last_line(error: BaseException, namespace: dict[str, Any] | None) -> str:
    """Quote the last of the student's own lines that ran."""
    own = [step for step in traceback.walk_tb(error.__traceback__) if step[0].f_globals is namespace]
    if not own:
        return ""
    frame, number = own[-1]
    return f"line {number}: {linecache.getline(frame.f_code.co_filename, number).strip()[:MAX_TEXT]}".rstrip(": ")
