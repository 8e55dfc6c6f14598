"""Take the cells from one sheet of an .xlsx workbook."""

import warnings
import zlib
from collections.abc import Container, Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO
from zipfile import BadZipFile, ZipFile

from openpyxl import load_workbook

from ...progress import track
from .grid import SAMPLE_ROWS, Grid, Row, StoredNumber, check_limit, is_blank
from .numerals import is_number


def read_workbook(path: Path, sheet: str | None, skip_lines: Container[int]) -> Grid:
    """The cells of the sheet named, or else of the only sheet that holds a table."""
    try:
        with ZipFile(path) as archive:  # zipfile never unpacks more than the sizes declared here.
            check_limit(sum(member.file_size for member in archive.infolist()), "bytes")
        sheet, rows = _read_sheet(path, sheet, results=False)
        formulas = [(line, j) for line, row in rows.items() for j, cell in enumerate(row) if cell.startswith("=")]
        if formulas:
            sheet, rows = _read_sheet(path, sheet, results=True)
    except (BadZipFile, zlib.error, KeyError, IndexError, SyntaxError) as error:
        raise ValueError(
            f"{path.name} is not a readable .xlsx workbook ({error}). It may be damaged or locked with a password. "
            "Open it in your spreadsheet program and save it again as .xlsx or as CSV UTF-8."
        ) from None
    if formulas and not any(any(rows.get(line, ())[j : j + 1]) for line, j in formulas):
        raise ValueError(
            f"The formulas in {path.name}, from line {formulas[0][0]} on, have no saved results. "
            "Open it in your spreadsheet program and save it again."
        )
    lines = [line for line in rows if line not in skip_lines]
    width = max(map(len, rows.values()), default=0)
    check_limit(width * len(lines), "cells")
    return Grid([rows[line] + ("",) * (width - len(rows[line])) for line in lines], lines, None)


def _read_sheet(path: Path, name: str | None, *, results: bool) -> tuple[str, dict[int, Row]]:
    """A sheet's name and its rows by line number, with either the formulas or their saved results."""
    with (
        warnings.catch_warnings(action="ignore", category=UserWarning),  # About styles and charts, never values.
        path.open("rb") as file,
        closing(_open(file, results=results)) as book,
    ):
        sheets = {sheet.title: sheet for sheet in book.worksheets}
        if name is None:
            visible = [title for title, sheet in sheets.items() if sheet.sheet_state == "visible"]
            tables = [title for title in visible if _holds_table(sheets[title])] or visible
            if len(tables) != 1:
                raise ValueError(f"{path.name} has several sheets, {tables}. Choose one, as in sheet={tables[0]!r}.")
            name = tables[0]
        if name not in sheets:
            raise ValueError(f"{path.name} has no sheet={name!r}. Its sheets are {list(sheets)}.")
        return name, dict(track(_rows(sheets[name]), "Reading rows"))


def _open(file: BinaryIO, *, results: bool) -> Any:
    try:  # With defusedxml installed, openpyxl refuses XML entities, which can expand without end.
        return load_workbook(file, read_only=True, data_only=results, keep_links=False)
    except (ValueError, OSError) as error:
        raise BadZipFile("its parts are missing or invalid") from error


def _holds_table(sheet: Any) -> bool:
    """Whether a sheet has rows of numbers, which a page of notes has not."""
    return sum(any(map(is_number, row)) for _, row in islice(_rows(sheet), SAMPLE_ROWS)) > 1


def _rows(sheet: Any) -> Iterator[tuple[int, Row]]:
    sheet.reset_dimensions()  # Some programs declare too small a size, and the rows past it would be lost.
    cells = 0
    for line, values in enumerate(sheet.values, start=1):
        cells += len(values)
        check_limit(cells, "cells")
        check_limit(line, "lines")
        if values and not is_blank(row := tuple(map(_as_text, values))):
            yield line, row


def _as_text(value: object) -> str:
    if value is None:
        return ""
    return StoredNumber(value) if isinstance(value, float) else str(value)
