"""Give each column of text its type: numbers, dates, true and false, or text."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .dates import date_readings
from .grid import StoredNumber
from .numerals import CURRENCIES, MISSING, NUMBER, PLACEHOLDER, has_number_shape, plain, shape


@dataclass(frozen=True)
class Options:
    """What the caller of `read_table` has said about the cells."""

    decimal: str | None
    dayfirst: bool | None
    text: Collection[str]
    missing: Collection[str]
    units: Collection[str]


def tidy(cell: str) -> str:
    """Remove the differences that a reader cannot see: outer spaces, no-break spaces and how accents are stored."""
    return unicodedata.normalize("NFC", cell).replace("\xa0", " ").strip()


def type_columns(cells: dict[str, list[str]], lines: list[int], sep: str | None, options: Options) -> pd.DataFrame:
    """The table whose columns hold these cells."""
    columns = [_Column(name, column, lines, options, workbook=sep is None) for name, column in cells.items()]
    # A column that fits only one decimal mark settles what 1,234 means in the others.
    proven = {column.marks[0] for column in columns if len(column.marks) == 1}
    decimal = proven.pop() if len(proven) == 1 else None
    return pd.DataFrame({column.name: column.values(decimal, sep) for column in columns})


class _Column:
    """One column. `marks` lists the decimal marks with which all its cells are numbers; it is empty for the rest."""

    def __init__(self, name: str, cells: list[str], lines: list[int], options: Options, *, workbook: bool) -> None:
        self.name, self.cells, self.lines, self.options = name, cells, lines, options
        self.marks: list[str] = []
        if name in options.text:
            return
        self.text = self._bare_text([_without_point(cell) for cell in cells] if workbook else cells)
        self.shapes = shape(self.text).split("\n")
        self.counts = Counter(self.shapes)
        self.gaps = {form for form in self.counts if form.strip().lower() in MISSING}
        self.forms = {form: form.strip() for form in self.counts if form not in self.gaps}
        if not self._mostly_numbers():
            return
        self.marks = [options.decimal] if options.decimal else list(NUMBER)
        misfits = {
            mark: {f for f, bare in self.forms.items() if not NUMBER[mark].fullmatch(bare)} for mark in self.marks
        }
        self.marks = [mark for mark in self.marks if not misfits[mark]]
        if not self.marks:
            fewest = min(misfits.values(), key=lambda forms: sum(self.counts[form] for form in forms))
            raise self._odd_cell(self._first(fewest), "numbers")

    def values(self, decimal: str | None, sep: str | None) -> "pd.Series | NDArray[np.generic]":
        """The typed values. `decimal` is the mark that the file's other columns use, if they show it."""
        if not self.marks:
            return self._not_numbers()
        marked = {form for form in self.forms if "." in form or "," in form}
        if len(self.marks) == 1 or not marked:
            return self._numbers(self.marks[0])
        if decimal is None and sep in (",", " ", "  ") and not any("," in form for form in marked):
            decimal = "."  # Programs that separate with commas or spaces do not group thousands with points.
        if decimal is None:
            i = self._first(marked)
            raise ValueError(
                f"In column {self.name!r}, {self.cells[i]!r} (line {self.lines[i]}) could have a decimal mark or a "
                "thousands mark. Pass decimal='.' if the file writes a half as 0.5, or decimal=',' if it writes 0,5."
            )
        return self._numbers(decimal)

    def _bare_text(self, cells: list[str]) -> str:
        """The cells, one a line, without their units or their one currency, and empty where the user says missing."""
        if self.options.missing:
            cells = [
                "" if tidy(old) in self.options.missing else new for old, new in zip(self.cells, cells, strict=True)
            ]
        text = "\n".join(cells)
        if text.count("\n") >= len(cells):
            text = "\n".join(cell.replace("\n", " ") for cell in cells)
        text = plain(text)
        currencies = [sign for sign in CURRENCIES if sign in text]
        for unit in sorted([*self.options.units, *currencies * (len(currencies) == 1)], key=len, reverse=True):
            if unit in text:
                text = re.sub(rf"(?m)^(-?){re.escape(unit)} *(?=[-\d.])|(?<=\d) *{re.escape(unit)} *$", r"\1", text)
        return text

    def _mostly_numbers(self) -> bool:
        if not self.forms:
            return not self.text.strip()  # An empty column is missing numbers, but one of "None" is text.
        telling = {form: bare for form, bare in self.forms.items() if not PLACEHOLDER.fullmatch(bare)}
        numbers = sum(self.counts[form] for form, bare in telling.items() if has_number_shape(bare))
        if any(re.fullmatch("O9+", bare) for bare in telling.values()):
            return False  # Codes such as 007 would lose their zeros.
        return numbers > 0 and 2 * numbers >= sum(self.counts[form] for form in telling)

    def _numbers(self, decimal: str) -> "pd.Series | NDArray[np.generic]":
        text = self.text
        for grouping in {".", ",", " ", "'"} - {decimal}:
            text = text.replace(grouping, "")
        cells = self.cells if text == "\n".join(self.cells) and decimal == "." else text.replace(",", ".").split("\n")
        if self.gaps:
            cells = ["nan" if form in self.gaps else cell for cell, form in zip(cells, self.shapes, strict=True)]
        numbers = np.array(cells, dtype=np.float64)
        codes = [float(code) for code in self.options.missing if re.fullmatch(r"-?\d+(\.\d+)?", code)]
        if codes and (coded := np.isin(numbers, codes)).any():  # -999 may be written -999.0 or -999,00.
            return np.where(coded, np.nan, numbers)
        if any(mark in form for form in self.forms for mark in (decimal, "e", "E", "n", "N")):
            return numbers
        if np.any(np.abs(numbers) >= 2**53):  # Floats would merge long identifiers.
            return self._text() if self.gaps or np.any(np.abs(numbers) >= 2**63) else np.array(cells, dtype=np.int64)
        return numbers if self.gaps else numbers.astype(np.int64)

    def _not_numbers(self) -> pd.Series:
        text = self._text()
        if self.name in self.options.text or not self.forms:
            return text
        if not self.gaps and {bare.lower() for bare in self.forms.values()} <= {"true", "false"}:
            return text.str.lower() == "true"
        self._refuse_unit()
        known = text.mask(pd.Series(self.shapes).isin(self.gaps)) if self.gaps else text
        readings = date_readings(known, self.options.dayfirst)
        if not readings:
            return text
        dates = readings[0]
        if (unread := dates.isna() & known.notna()).any():
            raise self._odd_cell(int(unread.argmax()), "dates")
        if not dates.equals(readings[-1]):
            i = int(((dates != readings[-1]) & dates.notna()).argmax())
            raise ValueError(
                f"In column {self.name!r}, {self.cells[i]!r} (line {self.lines[i]}) could have the day or the month "
                "first. Pass dayfirst=True or dayfirst=False."
            )
        for i in np.flatnonzero(dates.dt.year.between(2050, 2068)).tolist():  # Python reads 50 to 68 as these.
            if str(dates[i].year) not in self.cells[i]:
                raise ValueError(
                    f"In column {self.name!r}, {self.cells[i]!r} (line {self.lines[i]}) could be in either century. "
                    f"Save the years with four digits, or pass text=[{self.name!r}] to keep the column as text."
                )
        return dates

    def _text(self) -> pd.Series:
        tidied = {cell: tidy(cell) for cell in set(self.cells)}
        kept = {cell: new if new and new not in self.options.missing else np.nan for cell, new in tidied.items()}
        return pd.Series([kept[cell] for cell in self.cells])

    def _refuse_unit(self) -> None:
        """Stop at a column such as 12 kg, 15 kg, which would otherwise pass for categories."""
        matches = (re.fullmatch(r"[-+]?[9O][9., ]*([^\W\d]\S{0,9}|°\w?)", bare) for bare in self.forms.values())
        units = {match and match[1] for match in matches}
        if len(units) == 1 and None not in units:
            i = self._first(self.forms)
            unit = self.cells[i].strip()[-len(units.pop() or "") :]
            raise ValueError(
                f"Column {self.name!r} has a unit in its cells, as in {self.cells[i]!r} (line {self.lines[i]}). Pass "
                f"units=[{unit!r}] to read the numbers, or text=[{self.name!r}] to keep the column as text."
            )

    def _first(self, forms: Collection[str]) -> int:
        return next(i for i, form in enumerate(self.shapes) if form in forms)

    def _odd_cell(self, i: int, kind: str) -> ValueError:
        cell, line = tidy(self.cells[i]), self.lines[i]
        unit = re.fullmatch(r"[-+]?[\d., ]+([^\d.,()-]+)", cell)
        fixes = [f"units=[{unit[1]!r}] to drop the unit"] if unit else []
        fixes += [f"missing=[{cell!r}] if it means no value", f"skip_lines=[{line}] if the line is not data"]
        if self.options.decimal and has_number_shape(shape(cell)):
            fixes.insert(0, f"another mark than decimal={self.options.decimal!r}")
        return ValueError(
            f"Column {self.name!r} holds {kind}, but line {line} has {cell!r}, which is not written like the others. "
            f"Correct the cell, or pass {', '.join(fixes)}, or text=[{self.name!r}] to keep the column as text."
        )


def _without_point(cell: str) -> str:
    """Write a stored 1.25 as 125e-2, which means the same whichever decimal mark the typed cells use."""
    if not isinstance(cell, StoredNumber):
        return cell.strip()
    digits, _, exponent = cell.partition("e")
    whole, _, fraction = digits.partition(".")
    return f"{whole}{fraction}e{int(exponent or 0) - len(fraction)}"
