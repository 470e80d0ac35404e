"""Where the table lies on a sheet: below any title, and above any totals and notes."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from statistics import median_high

import numpy as np
import pandas as pd

from evteach import words
from evteach.data.cells import is_value, lacks_number, quoted, tidy
from evteach.errors import InputError

HEAD_ROWS = 200
"""So many rows from each end are enough to see how a sheet is laid out."""

NO_ROWS = "The table has names for its columns, but no rows of data below them."

Head = Sequence[Sequence[str]]

_UNIT = re.compile(
    r"[(\[].*[)\]]|-|%|[$€£¥]|°[CF]?|units?|(?:[kcdmµμn]?(?:[gmlLsNJWVK]|Pa|Hz|mol)|h|min|d|ha|ppm"
    r"|days?|years?|yrs?|in|ft|lbs?|count|USD|EUR|GBP)[²³23]?(?:/\w+)?"
)
_TOTAL = re.compile(r"(?:grand |sub-?)?totals?:?", re.IGNORECASE)
_SUMMARY = re.compile(
    rf"{_TOTAL.pattern}|(?:sum|summe|gesamt|totale|totaal|mean|average|avg|median):?", re.IGNORECASE
)
# These are also states, countries and people, so they count only below one of the others.
_LESSER = re.compile(
    r"(?:n|s[de]|std?\.? ?(?:dev)?|min|max|minimum|maximum|count):?", re.IGNORECASE
)
_REMARK = re.compile(r"[#*†©]\s|```|(?:sources?|notes?)\b|[^\W\d][\w ]*:\s", re.IGNORECASE)


@dataclass(frozen=True)
class Top:
    """The top of a table: the row of names, if any, and the first row of data, both from 0."""

    header: int | None
    start: int


def find_top(head: Head) -> Top:
    """The names are the fullest row of words above the first row of numbers."""
    filled = [sum(map(bool, row)) for row in head]
    usual = median_high([count for count in filled if count][-HEAD_ROWS // 2 :])
    full = [at for at, count in enumerate(filled) if 2 * count > usual]
    numeric = _numeric_columns([head[at] for at in full[1:] or full])
    if not numeric:
        return Top(full[0], full[0] + 1)

    def held(at: int) -> list[str]:
        return [cell for j, cell in enumerate(head[at]) if j in numeric and not lacks_number(cell)]

    def worded(at: int) -> int:
        return sum(not is_value(cell) for cell in held(at))

    # Lines such as "Trial, 2024" may pass for data, but they are narrower than the names.
    wide = next(at for at, count in enumerate(filled) if count >= usual)
    rest = [at for at in full if at >= wide or worded(wide) < len(numeric)]
    first = next((at for at in rest if len(held(at)) > 2 * worded(at)), full[-1])
    above = [at for at in range(first) if worded(at) and (at in full or 2 * worded(at) >= usual)]
    if not above:
        named = worded(first) or _is_sequence(held(first))
        return Top(first, first + 1) if named else Top(None, first)
    named_rows = [at for at in above if not (at - 1 in above and _is_units(head[at]))]

    def merit(at: int) -> tuple[int, ...]:
        row = head[at]
        fits = len(row) == len(head[first]) and not row[0].startswith("# ")
        return worded(at), min(len({*row} - {""}), usual), fits, filled[at + 1] > 0

    header = max(named_rows, key=merit)
    return Top(header, header + 1 + (header + 1 < first and _is_units(head[header + 1])))


def column_names(head: Head, top: Top, width: int, notes: list[str]) -> list[str]:
    """A distinct name for each column, or "" where the sheet gives none."""
    if top.header is None:
        notes.append(f"Row {top.start + 1} holds data, not names, so the columns are numbered.")
        return [""] * width
    if top.start > top.header + 1:
        notes.append(f"Row {top.start} was taken for units, and left out.")
    names: list[str] = []
    taken: set[str] = set()
    for given in [*head[top.header], *[""] * width][:width]:
        name, copy = given, 1
        while name and name in taken:
            name = f"{given} ({(copy := copy + 1)})"
        if copy > 1:
            notes.append(f"Column {len(names) + 1} repeats a name, so it is {quoted(name)} here.")
        names.append(name)
        taken.add(name)
    return names


def find_end(tail: Iterable[tuple[int, Sequence[object]]], notes: list[str]) -> int:
    """The number of the last row above any totals and remarks, given the last rows by number."""
    tidied = ((number, [tidy(cell) for cell in row]) for number, row in tail)
    rows = [(number, row) for number, row in tidied if any(row)]
    if not rows:
        raise InputError(NO_ROWS)
    columns = [Counter(filter(None, c)) for c in zip_longest(*(row for _, row in rows))]
    width = sum(map(bool, columns))
    end, first = len(rows), ""
    for at in range(len(rows) - 1, 0, -1):
        row = rows[at][1]
        place, label = next((j, cell) for j, cell in enumerate(row) if cell)
        count = sum(map(bool, row))
        remark = _REMARK.match(label) and (count < width or not any(map(is_value, row)))
        alone = count == 1 < width and not is_value(label) and not lacks_number(label)
        if (remark or alone or _SUMMARY.fullmatch(label)) and columns[place][label] == 1:
            end, first = at, f"{rows[at][0]} ({quoted(label)})"
        elif not _LESSER.fullmatch(label):
            break
    if first:
        where = "Row" if end == len(rows) - 1 else "Everything from row"
        notes.append(f"{where} {first} was taken for a total or a note, and left out.")
    return rows[end - 1][0]


def suspect_totals(frame: pd.DataFrame) -> list[str]:
    """Notes on rows that may be totals, but not so surely that they can be left out."""
    numbers = frame.select_dtypes("number")
    ends = numbers.iloc[-1].dropna()
    rest = numbers.iloc[:-1][ends.index]
    with np.errstate(invalid="ignore", over="ignore"):
        sums = np.isclose(rest.sum(), ends, rtol=1e-4, atol=0) & ((rest != 0).sum() >= 5)
    rows = [frame.index[-1]] if len(ends) and sums.all() else []
    for name in frame.columns.difference(numbers.columns)[:5]:
        labels = [label for label in frame[name].unique()[:1000] if _TOTAL.fullmatch(str(label))]
        rows += list(frame.index[frame[name].isin(labels)][:3]) if labels else []
    if not rows:
        return []
    listed = words.listed(map(str, sorted({*rows})))
    return [f"Check row {listed}: it looks like a total, but was kept. If it is one, delete it."]


def _numeric_columns(rows: Head) -> set[int]:
    votes: Counter[int] = Counter()
    for row in rows[:50]:
        for j, cell in enumerate(row):
            if not lacks_number(cell):
                votes[j] += 2 if is_value(cell) else -1
    return {j for j, vote in votes.items() if vote > 0}


def _is_units(row: Sequence[str]) -> bool:
    units = [bool(_UNIT.fullmatch(cell)) for cell in row if cell]
    return 2 * sum(units) > len(units) and not any(map(is_value, row))


def _is_sequence(cells: list[str]) -> bool:
    """Whether these are 0, 1, 2 or rising years, which do serve as names."""
    if len(cells) < 2 or not all(cell.isdecimal() and len(cell) < 5 for cell in cells):
        return False
    values = [int(cell) for cell in cells]
    years = all(1800 <= a < b <= 2100 for a, b in pairwise(values))
    return years or values == list(range(len(values)))
