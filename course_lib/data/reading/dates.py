"""The ways in which people write a date."""

import re
from contextlib import suppress
from datetime import datetime
from itertools import product

import pandas as pd

_YEAR_FIRST = re.compile(r"\d{4}([-/.])\d\d?\1\d\d?(?:[ T].+)?")
_YEAR_LAST = re.compile(r"(?:\d\d?/\d\d?/\d\d|\d\d?([-/.])\d\d?\1\d{4}|\w+[- ]\w+[-, ]+\d{2,4})(?: [\d:]+(?: [AP]M)?)?")
_GAPS = r"[-/., ]+"


def date_readings(cells: pd.Series, dayfirst: bool | None) -> list[pd.Series]:
    """The readings of a column as dates that leave the fewest cells unread. Empty unless most cells are dates."""
    known = cells.dropna()
    example = next((cell for cell in known.head(20) if _YEAR_FIRST.fullmatch(cell) or _YEAR_LAST.fullmatch(cell)), "")
    if _YEAR_FIRST.fullmatch(example):
        readings = [pd.to_datetime(cells, format="ISO8601", errors="coerce", utc=True).dt.tz_localize(None)]
    elif _YEAR_LAST.fullmatch(example) and (formats := _formats(re.sub(_GAPS, "-", example), dayfirst)):
        dashed = cells.str.replace(_GAPS, "-", regex=True)
        readings = [pd.to_datetime(dashed, format=form, errors="coerce") for form in formats]
    else:
        return []
    most = max(reading.count() for reading in readings)
    return [reading.dt.as_unit("us") for reading in readings if reading.count() == most and 2 * most > len(known)]


def _formats(example: str, dayfirst: bool | None) -> list[str]:
    """The formats, with the year last, that can read `example`."""
    days = ["%d-%m"] * (dayfirst is not False) + ["%m-%d"] * (not dayfirst) + ["%d-%b", "%d-%B", "%b-%d", "%B-%d"]
    formats = []
    for parts in product(days, ["-%Y", "-%y"], ["", "-%H:%M", "-%H:%M:%S", "-%I:%M-%p", "-%I:%M:%S-%p"]):
        with suppress(ValueError):
            datetime.strptime(example, "".join(parts))
            formats.append("".join(parts))
    return formats
