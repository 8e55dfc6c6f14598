"""Read a table of your own, as people save it."""

import warnings
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd

from .reading.columns import Options, tidy, type_columns
from .reading.delimited import cut_lines, read_lines
from .reading.grid import Grid, Row, check_limit, is_blank
from .reading.layout import split_header
from .reading.shortcut import read_quickly
from .reading.totals import refuse_totals

_OTHER_FORMATS = (".xls", ".xlsb", ".ods", ".numbers", ".zip", ".gz", ".json", ".html", ".rtf", ".docx", ".pdf")


def read_table(
    path: str | PathLike[str],
    *,
    sep: str | None = None,
    decimal: Literal[".", ","] | None = None,
    header: bool | Literal["auto"] | None = "auto",
    skip_lines: int | Iterable[int] = (),
    sheet: str | None = None,
    encoding: str = "utf-8",
    text: str | Iterable[str] = (),
    missing: str | Iterable[str] = (),
    units: str | Iterable[str] = (),
    dayfirst: bool | None = None,
) -> pd.DataFrame:
    """Read a CSV, TSV, space-separated or .xlsx file of up to 100 MB.

    Start with the path alone. Where the file could mean two things, a ValueError names the line and the argument that
    settles it. Only a title above the header and wholly empty rows are skipped. An empty cell stays missing.

    Parameters
    ----------
    path : str or Path
        The file.
    sep : str, optional
        The character between cells, or " " for runs of spaces.
    decimal : "." or ",", optional
        The decimal mark. The other one may group thousands.
    header : True, False or "auto"
        Whether a line names the columns. Unnamed columns are called column_1, column_2 and so on.
    skip_lines : list of int
        Lines to leave out, such as units or a footer, numbered from 1 as in an editor or a spreadsheet.
    sheet : str, optional
        The name of a workbook's sheet.
    encoding : str
        A text file's encoding, such as "cp1252" or "gb18030".
    text : list of str
        Columns to keep as text.
    missing : list of str
        Cells that mean "no value", such as -999, which covers -999.0 too. Among numbers, "NA" and the like already do.
    units : list of str
        Units to remove from numbers, such as "kg" or "%".
    dayfirst : bool, optional
        Whether 01/02/2024 is the first of February.

    Returns
    -------
    DataFrame
        Columns of numbers, dates, booleans or text, with text for names.

    Notes
    -----
    Turns off pandas' option ``display.html.use_mathjax``, so that a notebook shows a header such as $x$ as it is.

    Examples
    --------
    >>> from course_lib.data.datasets import data_path
    >>> read_table(data_path("mcycle")).head(2)
       time  acceleration
    0   2.4           0.0
    1   2.6          -1.3
    """
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ','. Got {decimal!r}.")
    if not (header is None or isinstance(header, bool) or header == "auto"):
        raise ValueError(f"header must be True or False. Got {header!r}. To leave lines out, use skip_lines=[1, 2].")
    options = Options(decimal, dayfirst, _as_set(text), _as_set(missing), _as_set(units))
    has_header = None if header == "auto" else bool(header)
    file, skipped = _check_file(path), _line_numbers(skip_lines)

    def interpret(grid: Grid) -> tuple[pd.DataFrame, list[int]]:
        if not grid.rows:
            raise ValueError(f"{file.name} is empty. Save or export it again.")
        names, body = split_header(grid, has_header, options.missing)
        return type_columns(_name_columns(names, body.rows), body.lines, body.sep, options), body.lines

    if file.suffix.lower() in (".xlsx", ".xlsm"):
        from .reading.workbook import read_workbook  # Text files never pay for importing openpyxl.

        table, line_numbers = interpret(read_workbook(file, sheet, skipped))
    else:
        lines, sep = read_lines(file, sep, encoding, skipped)
        table, line_numbers = read_quickly(lines, sep, interpret, options) or interpret(cut_lines(lines, sep))
    if unknown := set(options.text) - set(table.columns):
        raise ValueError(f"text= names {sorted(unknown)}, but the columns are {list(table.columns)}.")
    refuse_totals(table, line_numbers)
    pd.set_option("display.html.use_mathjax", False)
    return table


def _as_set(values: object) -> set[str]:
    """One value or several, as text."""
    if isinstance(values, Mapping):
        raise ValueError(
            f"Pass a list in place of {values!r}. Marks for missing values and units hold in every column."
        )
    several = values if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    return {tidy(str(value)) for value in several}


def _line_numbers(skip_lines: object) -> set[int]:
    lines = _as_set(skip_lines)
    if not all(line.isdecimal() and int(line) > 0 for line in lines):
        raise ValueError(f"skip_lines must list line numbers, counted from 1 as in an editor. Got {skip_lines!r}.")
    return set(map(int, lines))


def _check_file(name: str | PathLike[str]) -> Path:
    if not isinstance(name, str | PathLike):
        raise ValueError(f"path must be a file's name, such as 'houses.csv', not a {type(name).__name__}.")
    if "://" in str(name):
        raise ValueError("read_table opens files on this computer. Download the table, and pass the file's name.")
    if not str(name).isprintable() and not Path(name).exists():  # Python reads the \t of "C:\temp" as a tab.
        raise FileNotFoundError(f"There is no file at {name!r}. Write the path with / in place of each backslash.")
    path = Path(name).expanduser()
    if not path.is_file():
        raise FileNotFoundError(f"There is no file at {path.resolve()}. Check the name, its ending and the folder.")
    check_limit(path.stat().st_size, "bytes")
    suffix = path.suffix.lower()
    if suffix in _OTHER_FORMATS:
        raise ValueError(
            f"read_table does not open {suffix} files. Open {path.name} and save it as .xlsx or CSV UTF-8."
        )
    return path


def _name_columns(names: Row, rows: list[Row]) -> dict[str, list[str]]:
    """The cells of each column that has a name or a value, under a name of its own."""
    check_limit(len(rows[0]), "columns")
    columns = np.array(rows, dtype=object).T.tolist()
    tidied = [" ".join(tidy(name).split()) for name in names] or [""] * len(columns)
    used = [j for j, cells in enumerate(columns) if tidied[j] or not is_blank(cells)]
    # Without a header a column is known by its place, so an empty one in the middle keeps that place.
    kept = [(tidied[j], columns[j]) for j in (used if names else range(used[0], used[-1] + 1))]
    named: dict[str, list[str]] = {}
    for position, (name, cells) in enumerate(kept, start=1):
        unique = name or f"column_{position}"
        while unique in named:
            unique = f"{unique}_{position}"
        if name and unique != name:
            warnings.warn(f"Two columns are named {name!r}. The later one is now {unique!r}.", stacklevel=4)
        named[unique] = cells
    return named
