"""Cut a text file into cells."""

import csv
import re
from collections.abc import Container, Iterable, Iterator
from itertools import islice
from pathlib import Path
from statistics import mode

from .grid import SAMPLE_ROWS, Grid, Row, check_limit, is_blank
from .numerals import is_number

SEPARATORS = ("\t", ";", "|", ",", "，", " ", "  ")  # The last two mean runs of one or more, and two or more, spaces.


def read_lines(path: Path, sep: str | None, encoding: str, skip_lines: Container[int]) -> tuple[list[str], str]:
    """A text file's lines, with the skipped ones left blank, and `sep` or else the separator that fits them best."""
    if sep is not None and sep not in SEPARATORS and len(sep) != 1:
        raise ValueError(f"sep must be one character, such as ';' or '\\t', or ' ' for runs of spaces. Got {sep!r}.")
    text = _decode(path, encoding)
    check_limit(text.count("\n"), "lines")
    lines = ["\n" if number in skip_lines else line + "\n" for number, line in enumerate(text.split("\n"), start=1)]
    longest = max(map(len, lines))
    check_limit(longest // 50, "columns")  # Or one endless line would be cut in every way.
    sample = list(islice(filter(str.strip, lines), SAMPLE_ROWS if longest < 5000 else 20))
    sep = sep or _find_separator(sample)
    if not sep.startswith(" "):
        check_limit(text.count(sep), "cells")
    if _has_unnamed_row_names(lines[:SAMPLE_ROWS], sep):
        lines[0] = f'""{sep}{lines[0]}'
    return lines, sep


def _has_unnamed_row_names(lines: list[str], sep: str) -> bool:
    """Whether, as from R's write.table, each line starts with a quoted name and the header is one cell short."""
    if not lines[0].startswith('"') or not all(line.startswith('"') for line in filter(str.strip, lines)):
        return False
    rows = [row for _, row in _cut(lines, sep, strict=False)]
    named = len(rows) > 1 and lines[0].count('"') == 2 * len(rows[0]) > 2  # One quoted cell may be a title.
    return named and all(len(row) == len(rows[0]) + 1 and row[-1] for row in rows[1:])


def cut_lines(lines: list[str], sep: str) -> Grid:
    """The cells of these lines."""
    numbered = list(_cut(lines, sep, strict=True))
    return Grid([row for _, row in numbered], [line for line, _ in numbered], sep)


def _decode(path: Path, encoding: str) -> str:
    advice = (
        "Pass the encoding that it was saved with, such as encoding='cp1252' (Western European Windows), "
        "encoding='gb18030' (Chinese), encoding='utf-16' (Excel's Unicode Text). Or save it again as CSV UTF-8."
    )
    try:
        text = path.read_text(encoding=encoding)
    except (UnicodeError, LookupError) as error:
        raise ValueError(f"{path.name} cannot be read with encoding={encoding!r} ({error}). {advice}") from None
    if "\0" in text:
        raise ValueError(f"{path.name} has NUL characters, so it is not plain {encoding} text. {advice}")
    return text.removeprefix("\ufeff")


def _cut(lines: Iterable[str], sep: str, *, strict: bool) -> Iterator[tuple[int, Row]]:
    """Each row that is not blank, with the number of its first line."""
    if sep == " ":
        lines = (line.replace("\t", " ").replace("\xa0", " ").strip() + "\n" for line in lines)
    elif sep == "  ":
        lines, sep = (re.sub(r"\s{2,}", "\t", line.strip()) + "\n" for line in lines), "\t"
    reader = csv.reader(lines, delimiter=sep, skipinitialspace=True, strict=strict)
    start = 1
    try:
        for row in map(tuple, reader):
            if not is_blank(row):
                yield start, row
            start = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise ValueError(
                f"Line {start} cannot be cut into cells ({error}). Look there for a quotation mark that is not closed. "
                f"Correct it, leave the line out with skip_lines=[{start}], or name the separator with sep=."
            ) from None


def _find_separator(sample: list[str]) -> str:
    """The separator that gives rows of one length, made of numbers."""
    evenness, score = {}, {}
    for sep in SEPARATORS:
        rows = [row for _, row in _cut(sample, sep, strict=False)]
        lower = rows[len(rows) // 2 :]  # Below any title.
        widths = [len(row) for row in lower if len(row) > 1]
        if 3 * len(widths) > len(lower):
            width = mode(widths)
            check_limit(width, "columns")
            cells = [cell for row in lower[:10] for cell in row[:50] if cell.strip()]
            evenness[sep] = sum(len(row) == width for row in rows) / len(rows)
            score[sep] = evenness[sep] + sum(map(is_number, cells)) / max(len(cells), 1)
    for spaces in (" ", "  "):  # Between tabs or semicolons, "Room 12" is one cell, though half of it is a number.
        if any(evenness.get(sep, 0) >= evenness.get(spaces, 0) for sep in "\t;|"):
            score.pop(spaces, None)
    if evenness.get("  ", 0) > evenness.get(" ", 0):
        score.pop(" ", None)
    return max(score, key=score.__getitem__, default="\t")
