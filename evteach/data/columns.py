"""A column's type: numbers, dates or labels. Each distinct cell is looked at once."""

import datetime
from collections import Counter, defaultdict

import numpy as np
import pandas as pd

from evteach import words
from evteach.data import numbers
from evteach.data.cells import (
    CLOCK,
    DATE,
    ERROR,
    MISSING,
    is_bound,
    is_number,
    lacks_number,
    quoted,
    tidy,
)
from evteach.data.dates import date_readings
from evteach.data.numbers import Marks
from evteach.errors import InputError

_SAMPLE = 1000
_FEW = 12  # different times of day may be categories
_CODES_FOR_MISSING = (-99, -999, -9999)


def typed(cells: pd.Series, marks: Marks, notes: list[str]) -> pd.Series:
    """The column in its own type, or an `InputError` that names the cell in the way."""
    column = cells if cells.dtype.kind in "iufbMm" else _Written(cells, notes).read(marks)
    if column.dtype.kind not in "if":
        return column
    if (low := column.min()) in _CODES_FOR_MISSING and column[column > low].min() > low / 10:
        notes.append(
            f"Column {quoted(cells.name)}, row {column.idxmin()}: {low:g} was kept as a number. "
            "If it stands for a missing value, leave such cells blank."
        )
    whole = column.abs().max() < 2**53 and (column == column.round()).all()
    return column.astype(np.int64) if whole else column


class _Written:
    """A column with text in it, as its distinct cells and where each occurs."""

    def __init__(self, cells: pd.Series, notes: list[str]) -> None:
        self.cells, self.notes = cells, notes
        self.codes, distinct = pd.factorize(cells)
        self.distinct = distinct.tolist()
        self.texts = [tidy(cell) for cell in self.distinct]
        self.counts = np.bincount(self.codes + 1, minlength=len(distinct) + 1)[1:]
        self.present = np.array([not lacks_number(text) for text in self.texts], dtype=bool)

    def read(self, marks: Marks) -> pd.Series:
        """Numbers or dates if many cells are, and otherwise labels."""
        failed = np.array([bool(ERROR.fullmatch(text)) for text in self.texts], dtype=bool)
        self.refuse_strays(failed, "a value, but the error of a formula")
        held = np.flatnonzero(self.present)
        sample = held[:: len(held) // _SAMPLE + 1]
        texts = [self.texts[i] for i in sample]

        def many(flags: list[bool]) -> bool:
            by_cell = 2 * self.counts[sample] @ flags >= self.counts[sample].sum()
            return any(flags) and (by_cell or 2 * sum(flags) >= max(len(flags), 6))

        if many([bool(DATE.fullmatch(text)) for text in texts]):
            return self.dates()
        if many([is_bound(text) for text in texts]) and any(map(is_number, texts)):
            return self.numbers(self.texts, marks)
        units = [parts[1] if (parts := numbers.split_unit(text)) else "" for text in texts]
        # 1a, 1b and 2nd are labels: letters make a unit if they stand apart or are all the same.
        if many([bool(unit) and (not unit.isalpha() or len({*units}) == 1) for unit in units]):
            return self.measures(Counter(filter(None, units)).most_common(1)[0][0].strip(), marks)
        if len(texts) > _FEW and many([bool(CLOCK.fullmatch(text)) for text in texts]):
            raise InputError(
                f"{self.where(sample[0])}: {quoted(texts[0])} is a time without a date. "
                "Write times as numbers, such as minutes."
            )
        return self.labels()

    def numbers(self, texts: list[str], marks: Marks) -> pd.Series:
        """The column as numbers. Those that a workbook stores as numbers need no decimal mark."""
        stored = [type(cell) in (int, float) for cell in self.distinct]
        written = ["" if is_stored else t for t, is_stored in zip(texts, stored, strict=True)]
        mark = self.decimal_mark(written, marks)
        values = np.array(
            [
                cell if is_stored else numbers.parse_number(text, mark)
                for cell, text, is_stored in zip(self.distinct, written, stored, strict=True)
            ],
            dtype=float,
        )
        self.refuse_strays(
            np.isnan(values),
            f"a number{' with a decimal comma' if mark == ',' else ''}",
            " If the column holds categories, start each one with a letter.",
        )
        return self.spread(pd.Series(values))

    def decimal_mark(self, texts: list[str], marks: Marks) -> str:
        """The mark that the user gave, or else that the column shows, or else the file."""
        if marks.given:
            return marks.given
        votes = numbers.mark_votes(texts[:_SAMPLE]) or numbers.mark_votes(texts)
        if votes or marks.shown:
            return votes.most_common(1)[0][0] if votes else str(marks.shown)
        doubtful = [i for i, text in enumerate(texts) if numbers.is_ambiguous(text)]
        unusual = [i for i in doubtful if marks.usual not in texts[i]]
        # No format for decimals gives both 950 and 1,200: it would give 950,000 or 1,2.
        grouped = any(map(str.isdecimal, texts)) and any(texts[i][-1] == "0" for i in unusual)
        for i in (unusual or doubtful)[:1]:
            doubt = f"{self.where(i)}: {numbers.both_readings(texts[i])}."
            if unusual and not grouped:
                raise InputError(f"{doubt} {numbers.HOW_TO_SETTLE}")
            taken = f"It was read as {numbers.parse_number(texts[i], marks.usual):g}."
            self.notes.append(f"{doubt} {taken} {numbers.HOW_TO_SETTLE}")
        return marks.usual

    def measures(self, unit: str, marks: Marks) -> pd.Series:
        """The column as numbers, if all have the same unit beside them."""
        parts = [numbers.split_unit(text) or ("", "") for text in self.texts]
        self.refuse_strays(np.array([u.strip() != unit for _, u in parts]), f"a number in {unit}")
        column = self.numbers([number for number, _ in parts], marks)
        self.notes.append(
            f"Column {quoted(self.cells.name)} was read as numbers, without the {quoted(unit)}."
        )
        return column

    def dates(self) -> pd.Series:
        """The column as dates, if it shows whether the day or the month comes first."""
        readings = date_readings(self.texts)
        best = max(readings, key=pd.Series.count)
        self.refuse_strays(best.isna().to_numpy(), "a date like the others")
        day_first, month_first = readings
        differ = np.flatnonzero((day_first != month_first) & self.present)
        if day_first.count() == month_first.count() and len(differ):
            i = differ[0]
            raise InputError(
                f"{self.where(i)}: {quoted(self.texts[i])} could mean {_day(day_first[i])} or "
                f"{_day(month_first[i])}. Write dates with the year first, as in 2024-01-31."
            )
        return self.spread(best)

    def labels(self) -> pd.Series:
        """The column as labels, with "adelie" and "Adelie." counted as "Adelie"."""
        labels = [None if text in MISSING else text for text in self.texts]
        if {text.lower() for text in labels if text} <= {"true", "false"}:
            truth = [text.lower() == "true" if text else np.nan for text in labels]
            column = self.spread(pd.Series(truth, dtype=float))
            return column if column.hasnans else column.astype(bool)
        if len(labels) <= _SAMPLE:
            spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
            for label, count in zip(labels, self.counts, strict=True):
                if label:
                    spellings[label.casefold().rstrip(".")][label] += count
            merged = self.merge([group for group in spellings.values() if len(group) > 1])
            labels = [merged.get(label or "", label) for label in labels]
        return self.spread(pd.Series(labels))

    def merge(self, groups: list[Counter[str]]) -> dict[str, str]:
        """Each rarer spelling's usual one. Codes such as Aa and aa may differ, and stay apart."""
        merged: dict[str, str] = {}
        for number, group in enumerate(groups):
            usual, *others = (label for label, _ in group.most_common())
            bare = usual.rstrip(".")
            forms = {bare.lower(), bare.upper(), bare.title(), bare.capitalize()}
            word = len(bare) > 2 or bare.lower() == "no"
            if same := word and all(label.rstrip(".") in forms for label in group):
                merged |= dict.fromkeys(others, usual)
            if number < 3:
                self.notes.append(
                    f"{self.where(self.texts.index(others[0]))}: {quoted(others[0])} was "
                    f"{'counted as' if same else 'kept apart from'} {quoted(usual)}."
                )
        return merged

    def refuse_strays(self, unread: np.ndarray, kind: str, advice: str = "") -> None:
        """Name the first cell that holds something else than the rest, and the next few rows."""
        strays = np.flatnonzero(unread & self.present)
        if len(strays):
            rows = self.cells.index[np.isin(self.codes, strays)][1:]
            more = [*map(str, rows[:3]), *([f"{len(rows) - 3:,} more"] if len(rows) > 3 else [])]
            also = f" (see also row{'s' * (len(rows) > 1)} {words.listed(more)})" if more else ""
            raise InputError(
                f"{self.where(strays[0])}: {quoted(self.texts[strays[0]])} is not {kind}{also}. "
                f"Correct it, or leave the cell blank if the value is missing.{advice}"
            )

    def where(self, i: int) -> str:
        """The column and first row of the i-th distinct cell."""
        row = self.cells.index[self.codes == i][0]
        return f"Column {quoted(self.cells.name)}, row {row}"

    def spread(self, values: pd.Series) -> pd.Series:
        """A value for each distinct cell, spread over the rows."""
        return pd.Series(values.array.take(self.codes, allow_fill=True), index=self.cells.index)


def _day(date: datetime.date) -> str:
    return f"{date.day} {date:%B %Y}"
