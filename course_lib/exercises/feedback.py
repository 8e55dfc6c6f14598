"""What `check`, `hint` and `solution` return, and how it looks in a notebook or a terminal."""

import html
import re
from dataclasses import dataclass
from typing import Literal

Status = Literal["correct", "wrong", "not attempted", "error"]

# Only the border is coloured. The text keeps the theme's own colour, so it reads in light and dark themes.
_LOOKS = {
    "correct": ("Correct", "✓", "#009e73"),
    "wrong": ("Not yet", "✗", "#d55e00"),
    "error": ("Error", "!", "#d55e00"),
    "not attempted": ("Not attempted", "○", "#888888"),
}


@dataclass(frozen=True, repr=False)
class Feedback:
    """The verdict on one answer.

    Attributes
    ----------
    exercise : str
        The exercise's id.
    status : {"correct", "wrong", "not attempted", "error"}
    summary : str
        What happened, in a few sentences.
    mistake : str or None
        A short id for the mistake, or None where no specific mistake fits.
    detail : str
        The line that failed, or a small input with what was expected and what came back.

    Examples
    --------
    >>> Feedback("mse", "wrong", "You never divide by n.", "sum_for_mean")
    Not yet (mse). You never divide by n.
    """

    exercise: str
    status: Status
    summary: str
    mistake: str | None = None
    detail: str = ""

    @property
    def passed(self) -> bool:
        """Whether the answer is right."""
        return self.status == "correct"

    @property
    def message(self) -> str:
        """The summary and the detail, as plain text."""
        return f"{self.summary}\n\n{self.detail}".rstrip()

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return f"{_LOOKS[self.status][0]} ({self.exercise}). {self.message}"

    def _repr_html_(self) -> str:
        label, sign, colour = _LOOKS[self.status]
        summary = re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(self.summary)).replace("\n", "<br>")
        style = "margin:0.6em 0 0;white-space:pre-wrap;font-family:monospace;background-color:transparent"
        detail = f'<pre style="{style}">{html.escape(self.detail)}</pre>'
        return (
            f'<div class="tex2jax_ignore mathjax_ignore" style="border-left:4px solid {colour};padding:0.5em 0.9em;'
            f'background-color:rgba(128,128,128,0.08)"><strong><span aria-hidden="true">{sign}</span> {label}</strong> '
            f"({html.escape(self.exercise)}). {summary}{detail if self.detail else ''}</div>"
        )


class Note(str):
    """Markdown text that a notebook renders and a terminal prints as it is."""

    def __repr__(self) -> str:
        return str(self)

    def _repr_markdown_(self) -> str:
        return str(self)
