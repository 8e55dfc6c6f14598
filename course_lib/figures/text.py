"""Put a user's own words on a figure."""

import unicodedata

from matplotlib.axes import Axes

from .style import FONTS

_LONGEST_LABEL = 70
_ZERO_WIDTH_SPACE = "\u200b"


def plain_text(text: object, *, width: int = _LONGEST_LABEL) -> str:
    r"""Return a label that matplotlib draws letter for letter, on one line of at most `width` characters.

    Left alone, matplotlib reads ``$...$`` as mathematics and leaves ``_names`` out of a legend.

    Examples
    --------
    >>> print(plain_text("price in $ per $1,000"))
    price in \$ per \$1,000
    """
    printable = "".join(" " if unicodedata.category(letter) == "Cc" else letter for letter in str(text))
    line = " ".join(printable.split())
    if len(line) > width:
        line = line[: width - 1] + "…"
    if line.startswith("_"):
        line = _ZERO_WIDTH_SPACE + line
    return line.replace("$", r"\$")


def label_axes(ax: Axes, xlabel: object, ylabel: object, title: object = None) -> None:
    """Label the axes with plain text, in fonts that cover Chinese where the computer has one."""
    ax.set_xlabel(plain_text(xlabel), fontfamily=FONTS)
    ax.set_ylabel(plain_text(ylabel, width=45), fontfamily=FONTS)
    if title:
        ax.set_title(plain_text(title), fontfamily=FONTS)
