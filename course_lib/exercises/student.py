"""The three calls that a student makes."""

from collections import Counter
from typing import Any

from .catalogue import find
from .feedback import Feedback, Note
from .judging import judge
from .running import run

_hints_given: Counter[str] = Counter()


def check(id: str, answer: Any) -> Feedback:
    """Check your answer to an exercise and, if it is wrong, say what went wrong.

    A function is run on several inputs and judged by what it returns, so any correct way of writing it passes.

    Parameters
    ----------
    id : str
        The exercise's name.
    answer : function, number or str
        Your function (not its result), the value asked for, or the letter of your choice.

    Examples
    --------
    >>> check("mse", lambda y, y_hat: sum((y - y_hat) ** 2)).mistake
    'sum_for_mean'
    >>> check("mse", lambda y, y_hat: sum((y - y_hat) ** 2) / len(y))
    Correct (mse). It is right on every test input.
    """
    key = find(id).key(lazy=True)
    return judge(key, run(key.task, answer))


def hint(id: str, number: int | None = None) -> Note:
    """Give the next hint for an exercise, or hint `number`. After the last, the hints start again.

    Examples
    --------
    >>> hint("mse", 1).startswith("**Hint 1 of ")
    True
    """
    hints = find(id).hints
    if number is None:
        number = _hints_given[id] % len(hints) + 1
    if number not in range(1, len(hints) + 1):
        raise ValueError(f"{id} has hints 1 to {len(hints)}, and no hint {number!r}.")
    _hints_given[id] = number
    next_step = (
        f'Run `hint("{id}")` again for the next.' if number < len(hints) else f'Still stuck? `solution("{id}")`.'
    )
    return Note(f"**Hint {number} of {len(hints)}.** {hints[number - 1]}\n\n{next_step}")


def solution(id: str) -> Note:
    """Show a solution to an exercise, and why it works.

    Examples
    --------
    >>> "def mse(y, y_hat):" in solution("mse")
    True
    """
    exercise = find(id)
    return Note(f"```python\n{exercise.solution}\n```\n\n**Why it works.** {exercise.why}")
