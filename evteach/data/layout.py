"""Where the table lies on a sheet: below any title, and above any totals and notes."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product, zip_longest
from statistics import median_high

import numpy as np
import pandas as pd

from evteach.data.cells import ANSWERS, UNIT, is_value, lacks_number, parse_number, tidy
from evteach.data.kinds import UNMEASURED
from evteach.errors import InputError

HEAD_ROWS = 200  # so many rows from each end show how a sheet is laid out
NO_ROWS = "The table has names for its columns, but no rows of data below them."
_SETTLE = "If it is a summary, delete it. If it is data, move it to the top."

_TOTAL = "(?:grand |sub-?)?totals?|sum|summe|gesamt|totale|totaal"
_SUMMARY = re.compile(rf"(?:{_TOTAL}|mean|average|avg|median):?", re.I)
# These are also states, countries and people, so they count only below one of the others.
_LESSER = re.compile(r"(?:n|s[de]|std?\.? ?(?:dev)?|min|max|minimum|maximum|count):?", re.I)
_REMARK = re.compile(r"[#*†©]\s|```|(?:sources?|notes?)\b|[^\W\d][\w ]*:\s", re.I)
_RULE = re.compile(r"[:+]?--[-:+]*")
_SURVEYMONKEY = {"Respondent ID", "Response", "Open-Ended Response"}


@dataclass(frozen=True)
class Grid:
    """A table's cells, with columns counted from 0 and rows as the spreadsheet numbers them."""

    names: list[str]
    body: pd.DataFrame
    notes: list[str]
    mark: str | None  # the decimal mark that the file's numbers show
    separator: str | None = None
    sheets: tuple[str, ...] = ()


def find_heading(head: list[list[str]]) -> range:
    """The rows from the names down to the data, counted from 0. Without names there are none."""
    if not any(map(any, head)):
        raise InputError(f"The file or sheet is empty, or its first {HEAD_ROWS} rows are.")
    parts = head[1] if head[1:] and all(head[0][:2]) and not any(map(is_value, head[1])) else []
    if parts[:1] == [""] and _SURVEYMONKEY & {*head[0][:1], *parts}:
        return range(2)
    filled = [sum(map(bool, row)) for row in head]
    filled[0] += head[0][:1] == [""] and any(head[0][1:2])  # row numbers need no name
    usual = median_high([count for count in filled if count][-HEAD_ROWS // 2 :])
    full = [at for at, count in enumerate(filled) if 2 * count > usual]
    columns = zip_longest(*(head[at] for at in full[1:51] or full), fillvalue="")
    numeric = {j for j, column in enumerate(columns) if _holds_values(column)}

    def held(at: int) -> list[str]:
        return [cell for j, cell in enumerate(head[at]) if j in numeric and not lacks_number(cell)]

    def words(at: int) -> int:
        return sum(not is_value(cell) for cell in held(at))

    def merit(at: int) -> tuple[int, ...]:
        fits = len(head[at]) == len(head[data]) and not head[at][0].startswith(("# ", "`", "sep="))
        return words(at), min(len({*head[at]} - {""}), usual), fits, filled[at + 1] > 0

    # The names are the best row with words where the data have numbers, or else the first row.
    data = next((at for at in full if filled[at] >= usual and len(held(at)) > 2 * words(at)), 0)
    worded = [at for at in range(data) if words(at) and (at in full or 2 * words(at) >= usual)]
    top = max(worded, key=merit) if worded else min(full, key=lambda at: _is_title(head[at:]))
    if _are_values(held(top)) if held(top) else _are_answers(head[top:]):
        return range(top, top)
    stop = top + 1
    while stop < min(len(head), top + 3) and _describes(head[stop:], numeric):
        stop += 1
    return range(top, stop)


def column_names(head: list[list[str]], heading: range, width: int, notes: list[str]) -> list[str]:
    """A distinct name for each column, from the first heading that gives one, or else ""."""
    if not heading:
        notes.append(f"Row {heading.stop + 1} holds data, not names, so the columns are numbered.")
    elif len(heading) > 1:
        notes.append(f"The data start in row {heading.stop + 1}, below units or further headings.")
    names: list[str] = []
    for cells in zip_longest([""] * width, *(head[at] for at in heading)):
        given = next(filter(None, cells), "")
        name, copy = given, 1
        while name and name in names:
            name = f"{given} ({(copy := copy + 1)})"
        if copy > 1:
            notes.append(f"Column {len(names) + 1} repeats a name, so it is “{name}” here.")
        names.append(name)
    return names


def find_end(tail: Iterable[tuple[int, Sequence[object]]], notes: list[str]) -> int:
    """The number of the last row above any totals and remarks, given the last rows by number."""
    kept = {number: texts for number, row in tail if any(texts := [*map(tidy, row)])}
    if not kept:
        raise InputError(NO_ROWS)
    numbers, rows, end = [*kept], [*kept.values()], len(kept)
    width = max(sum(map(bool, row)) for row in rows)
    for at in range(len(rows) - 1, 0, -1):
        label, *others = filter(None, row := rows[at])
        short, worded = len(others) + 1 < width, not any(map(is_value, row))
        remark = (short or worded) and _REMARK.match(label)
        summary = (short or not worded) and _SUMMARY.fullmatch(label)
        alone = short and worded and not others and not lacks_number(label)
        if (remark or summary or alone) and sum(label in other for other in rows) == 1:
            end, first = at, f"{numbers[at]} (“{label[:60]}”)"
            like_data = summary and [*map(is_value, row)] == [*map(is_value, rows[at - 1])]
        elif not _LESSER.fullmatch(label):
            break
    if end < len(rows):
        if like_data and len(rows) < HEAD_ROWS and not _sums_up(rows[: end + 1]):
            raise InputError(f"Row {first} could be data or a summary that does not fit. {_SETTLE}")
        notes.append(f"Row {first} and any below it were left out, as totals or notes.")
    return numbers[end - 1]


def refuse_totals(frame: pd.DataFrame) -> None:
    """Refuse a last row that sums or averages the others, and a "Subtotal" that does so."""
    numbers = frame.select_dtypes("number", exclude="timedelta")
    labels = frame.head(2000)[frame.columns.difference(numbers.columns)[:5]].to_numpy()
    named = [at for at, row in enumerate(labels.tolist()) if "total" in str(row).lower()][:1]
    for at in (*named, len(frame) - 1):
        signs = []
        for column in numbers.to_numpy(float).T:
            above, value = column[:at][abs(column[:at]) < 1e300], column[at].item()
            if np.isfinite(value) and np.count_nonzero(above) >= (1 if at in named else 5):
                by_chance = len(str(value)) < 6 and abs(value) <= abs(above).max()
                total = np.isclose([above.sum(), above.mean()], value, atol=0).any()
                signs.append(total and (at in named or not (by_chance or value in above)))
        if signs and sum(signs) >= min(len(signs), 2):
            raise InputError(f"Row {frame.index[at]} could be data or a total. {_SETTLE}")


def _sums_up(rows: list[list[str]]) -> bool:
    """Whether some number in the last row is near the sum, mean or median of its column."""
    for column, mark in product(zip_longest(*rows, fillvalue=""), ".,"):
        numbers = pd.Series([parse_number(cell.strip("%$€£¥₹ "), mark) for cell in column])
        if np.isclose(numbers[:-1].agg(["sum", "mean", "median"]), numbers.iat[-1], 0.02).any():
            return True
    return False


def _describes(rows: list[list[str]], numeric: set[int]) -> bool:
    """Whether the first row holds a rule, units, a question, or words foreign to those below."""
    if any(rows[0]) and all(map(_RULE.fullmatch, filter(None, rows[0]))):
        return True
    units = [bool(UNIT.fullmatch(cell)) for cell in rows[0] if cell]
    qualtrics = any('{"ImportId"' in "".join(row) for row in rows[:2])  # in its last heading
    if qualtrics or (numeric and 2 * sum(units) > len(units) and not any(map(is_value, rows[0]))):
        return True
    foreign, asks = set(), False
    for j, (cell, *below) in enumerate(zip_longest(*rows, fillvalue="")):
        unmeasured = j in numeric and (lacks_number(cell) or UNMEASURED.fullmatch(cell))
        if unmeasured or is_value(cell) or (cell and cell in below):
            return False
        asks |= cell.endswith("?") and " " in cell and not any(c.endswith("?") for c in below)
        if j in numeric or (2 * len({*below}) <= len(below) and (numeric or " " in cell)):
            foreign.add(cell)
    return asks or len(foreign - {""}) > 1


def _is_title(rows: list[list[str]]) -> bool:
    """Whether the first row is a comment, or a phrase that an empty row parts from the names."""
    first, *others = rows[0]
    apart = " " in first and [*map(any, rows[1:4])] == [False, True, True]
    titled = re.match(r"# \w+:|```|sep=", first) or (apart and not _are_answers(rows[2:]))
    return bool(titled) and not any(others)


def _are_answers(rows: list[list[str]]) -> bool:
    """Whether a first row of words is data: each is yes or no, or recurs but for its digits."""
    columns = zip_longest(*([re.sub(r"\d+", "0", c) for c in row] for row in rows), fillvalue="")
    return len(rows) > 1 and all(
        cell in below
        or cell.lower() in (*ANSWERS.values(), "", "na", "n/a")
        or {cell, *below} - {""} == {"Y", "N"}
        for cell, *below in columns
    )


def _are_values(cells: list[str]) -> bool:
    """Whether these are numbers or dates, but not 0, 1, 2 or rising years, which serve as names."""
    years = cells == sorted({cell for cell in cells if re.fullmatch(r"(18|19|20)\d\d", cell)})
    counting = cells == [str(n) for n in range(len(cells))]
    return all(map(is_value, cells)) and (len(cells) == 1 or not (years or counting))


def _holds_values(column: Sequence[str]) -> bool:
    return sum(2 if is_value(cell) else -1 for cell in column if not lacks_number(cell)) > 0
