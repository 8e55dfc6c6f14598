"""Tell the title, the header and the rows of data apart."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from statistics import mode

import numpy as np

from .grid import SAMPLE_ROWS, Grid, Row
from .numerals import MISSING, PLACEHOLDER, has_number_shape, plain, shape


def split_header(grid: Grid, header: bool | None, missing: Collection[str]) -> tuple[Row, Grid]:
    """The column names (empty without a header) and the rows below them, all of one length. None means find out."""
    top = _Top.of(grid, missing)
    position = None if header is False else top.find_header(certain=header is True)
    start = 0 if position is None else position + 1
    names, rows, lines = grid.rows[start - 1] if start else (), grid.rows[start:], grid.lines[start:]
    if not rows:
        raise ValueError("The file has a header but no rows below it. If that one line is data, pass header=False.")
    usual = mode(map(len, rows))
    if names[:1] == ("#",) and len(names) == usual + 1:  # As np.savetxt writes a header.
        names = names[1:]
    width = len(names) if start and not _fits(names, usual) else usual
    if not any(_fits(row, width) for row in rows):
        raise _uneven(grid.lines[start - 1], names, usual, grid.sep)
    for i, row in enumerate(rows):
        if len(row) != width:
            if not _fits(row, width):
                raise _uneven(lines[i], row, width, grid.sep)
            rows[i] = row[:width]
    return names[:width], Grid(rows, lines, grid.sep)


def _fits(row: Row, width: int) -> bool:
    """Whether a row has `width` cells, apart from empty ones after them."""
    return len(row) >= width and not "".join(row[width:]).strip()


def _uneven(line: int, row: Row, width: int, sep: str | None) -> ValueError:
    return ValueError(
        f"Line {line}, which starts {row[0][:40]!r}, has {len(row)} cell(s) where the table has {width}. Correct it, "
        f"or leave it out with skip_lines=[{line}] if it is a note. If the separator is not {sep!r}, name it with sep=."
    )


def _kind(cell: str, missing: Collection[str]) -> str:
    cell = plain(cell).strip()
    return "blank" if not cell else "gap" if cell in missing else _kind_of_shape(shape(cell))


@lru_cache(maxsize=1024)  # Thousands of cells share a few shapes.
def _kind_of_shape(form: str) -> str:
    if form.lower() in MISSING or PLACEHOLDER.fullmatch(form):
        return "gap"
    return "value" if has_number_shape(form) or re.fullmatch(r"[9O]9*([-/.])9+\1[9]+([ T][9:.+Z-]+)?", form) else "word"


@dataclass(frozen=True)
class _Top:
    """The first rows of a grid. A header shows itself by having words where the rows below have numbers or dates."""

    grid: Grid
    filled: list[int]  # For each row: how many cells are not blank,
    words: list[int]  # how many of the numeric columns hold a word,
    values: list[int]  # and how many of them hold a number or a date.
    numeric: list[int]
    width: int

    @classmethod
    def of(cls, grid: Grid, missing: Collection[str]) -> "_Top":
        sample = [row[:100] for row in grid.rows[:SAMPLE_ROWS]]
        kinds = np.full((len(sample), max(map(len, sample))), "blank")
        for i, row in enumerate(sample):
            kinds[i, : len(row)] = [_kind(cell, missing) for cell in row]
        lower = kinds[len(kinds) // 2 :]
        values, words = (lower == "value").sum(axis=0), (lower == "word").sum(axis=0)
        numeric = np.flatnonzero((values > 0) & (values >= words))
        return cls(
            grid,
            filled=(kinds != "blank").sum(axis=1).tolist(),
            words=(kinds[:, numeric] == "word").sum(axis=1).tolist(),
            values=(kinds[:, numeric] == "value").sum(axis=1).tolist(),
            numeric=numeric.tolist(),
            width=int((lower != "blank").any(axis=0).sum()),
        )

    def find_header(self, *, certain: bool) -> int | None:
        """The header's position among the rows. Whatever stands above it is a title."""
        rows, lines = range(len(self.filled)), self.grid.lines
        # A title, or a note such as "Rows: 12", is too narrow to pass for the first row of data.
        wide = [i for i in rows if self.filled[i] >= min(self.width, max(3, self.width // 2 + 1))] or [0]
        first = next((i for i in wide if self.values[i]), wide[0])
        named = [i for i in range(first) if 2 * self.words[i] > len(self.numeric) or i in wide and self.words[i]]
        named = named or [i for i in range(first) if self.words[i] and not self.grid.rows[i][0].strip()]
        if named:
            self._refuse_rival(named[:-1], named[-1])
            return named[-1]
        first = wide[0]
        if certain or not self.numeric or self.words[first] > self.values[first]:
            return first
        labels = self._looks_like_labels(first)
        if labels and self.words[first]:
            return first
        if labels or self.words[first] or not self.values[first]:
            raise ValueError(
                f"Line {lines[first]}, which starts {list(self.grid.rows[first][:4])}, could be data or column names, "
                "such as years or wavelengths. Pass header=True if it names the columns, or header=False if it is data."
            )
        return None

    def _refuse_rival(self, earlier: list[int], header: int) -> None:
        """Stop if a row above the header could as well be the header, so that it is not dropped as a title."""
        rows, lines = self.grid.rows, self.grid.lines
        for i in reversed(earlier):
            size = self.filled[i] + (not rows[i][0].strip())  # A column of row names often has no name.
            set_apart = lines[header] - lines[i] > header - i and self.words[header] > 1  # By a blank line.
            if self.filled[header] <= size <= len(rows[header]) and not set_apart:
                raise ValueError(
                    f"Lines {lines[i]} and {lines[header]} both look like column names. Pass skip_lines=[{lines[i]}] "
                    f"if the first is a title, or skip_lines=[{lines[header]}] if the second holds units. If it "
                    "is data, name its words for 'no value', as in missing=['unknown']."
                )

    def _looks_like_labels(self, position: int) -> bool:
        """Whether a row's numbers run in order as years or wavelengths do, unlike those of the rows below."""
        head, *below = (self._numbers(row) for row in self.grid.rows[position : position + 20])
        known = np.isfinite(head)
        head, below = head[known], [row[known] for row in below]
        if not below or not len(head):
            return False
        if head.tolist() == [0, 1] and all((row % 1).any() for row in below):  # As pandas names two columns.
            return True
        if _is_series(head):
            return 2 * sum(map(_is_series, below)) < len(below)
        low, high = np.fmin.reduce(below), np.fmax.reduce(below)
        far = (high > low) & (np.abs(head - (low + high) / 2) > 5 * (high - low))
        return len(head) > 1 and abs(np.sign(np.diff(head)).sum()) == len(head) - 1 and bool(far.all())

    def _numbers(self, row: Row) -> np.ndarray:
        cells = (row[j].strip().replace(",", ".") if j < len(row) else "" for j in self.numeric)
        return np.array([float(cell) if re.fullmatch(r"-?\d+\.?\d*", cell) else np.nan for cell in cells])


def _is_series(numbers: np.ndarray) -> bool:
    """Whether numbers are rising years, or at least three that rise or fall by equal steps."""
    steps = np.diff(numbers)
    years = np.isin(numbers, range(1900, 2101)).all() and (steps > 0).all()
    return bool(years or len(steps) > 1 and steps[0] != 0 and np.allclose(steps, steps[0]))
