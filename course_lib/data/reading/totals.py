"""Notice a row of totals or means under a table, which would be fitted as one more row."""

import re

import numpy as np
import pandas as pd

_LABEL = re.compile(r"(?i)((grand |sub)?totals?|sum|summe|gesamt|mean|average|avg|合计|总计|平均):?")
_LAST_ROWS = 8  # Room for a block such as count, mean, sd, minimum, quartiles and maximum.


@np.errstate(over="ignore", invalid="ignore")
def refuse_totals(table: pd.DataFrame, lines: list[int]) -> None:
    """Stop at a row near the end that sums the rows above it, or that is labelled as their mean."""
    numbers = table.select_dtypes("number").to_numpy(dtype=np.float64)
    start = max(2, len(table) - _LAST_ROWS)
    sums = np.nansum(numbers[:start], axis=0)
    for i, cells in enumerate(table.iloc[start:].to_numpy(dtype=object), start=start):
        row, filled = numbers[i], np.isfinite(numbers[i])
        if any(isinstance(cell, str) and _LABEL.fullmatch(cell) for cell in cells):
            means = sums / np.isfinite(numbers[:i]).sum(axis=0)
            found = (np.isclose(row, sums, rtol=0.01) | np.isclose(row, means, rtol=0.01)).any()
        else:
            # One number may equal a sum by chance, so it counts only where it stands alone in its row.
            found = (
                (filled.sum() > 1 or pd.notna(cells).sum() == 1 < len(cells))
                and (np.abs(row - sums) <= 1e-5 * np.abs(sums))[filled].all()
                and _outgrows(row[filled], numbers[:i, filled])
            )
        if found:
            raise ValueError(
                f"Line {lines[i]} holds totals or means of the rows above it, not a row of data. "
                f"Leave it out with skip_lines={lines[i:]}."
            )
        sums += np.where(filled, row, 0)


def _outgrows(row: np.ndarray, above: np.ndarray) -> bool:
    """Whether some total has five or more terms and exceeds them all, unlike 0 below a column of zeros or of ±1."""
    sizes = np.abs(np.nan_to_num(above))
    return bool(((np.count_nonzero(sizes, axis=0) >= 5) & (np.abs(row) > sizes.max(axis=0))).any())
