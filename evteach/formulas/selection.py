"""The rows of the user's table that a set of models can use, and the groups that they are in."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from operator import length_hint
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evteach import words
from evteach.data.limits import MAX_ROWS
from evteach.data.table import Table
from evteach.errors import InputError
from evteach.formulas.columns import Column, read_column, row_name
from evteach.formulas.regression import Expression, Factor, Lag, Name, sources, unlagged
from evteach.numerics.arrays import Flags

Places = NDArray[np.intp]
EACH_ROW = "each_row"
"""A grouping that needs no column: every row is a group of its own."""


class Selection:
    """The `columns` behind some factors, and the rows that are `kept`: those with none missing.

    A row of a frequency table is kept as many times as its `counts` say. If the columns `group` are
    given, `groups` numbers each kept row's group from 0, and those are the `units` to resample.
    """

    def __init__(
        self, table: Table, factors: Sequence[Factor], group: Sequence[str], counts: Places | None
    ) -> None:
        self.table, self.group, self.labels = table, group, getattr(table.columns, "index", None)
        typed = {f: f.labels_of for f in factors if isinstance(f, Expression) and f.labels_of}
        names = dict.fromkeys(name for f in factors if f not in typed for name in sources(f))
        self._given = {own: table.columns[table.usable(own)] for own in map(unlagged, names)}
        named = [*typed.values(), *(name for name in group if name != EACH_ROW or table.find(name))]
        labels = {name: _as_categories(table, name) for name in named}
        labelled = {name: column.values for name, column in labels.items()}
        counted = {} if counts is None else {"frequency": counts}
        self.size = _common_length(self._given | labelled | counted)
        if EACH_ROW in group and EACH_ROW not in labels:
            labels[EACH_ROW] = self._each_row(counts)

        plain = {n: read_column(n, c, self.labels, strict=True) for n, c in self._given.items()}
        codes = _combined([labels[name] for name in group], self.size)
        self._earlier = {n: earlier_rows(codes, n.by) for n in names if isinstance(n, Lag)}
        if self._earlier and counts is not None:
            raise InputError("A frequency table has no order, so a model of it can have no lag.")
        self.columns: dict[Factor, Column] = {
            name: _shifted(plain[name.column], self._earlier[name])
            if isinstance(name, Lag)
            else plain[name]
            for name in names
        }
        self.columns |= {factor: labels[name] for factor, name in typed.items()}
        self._keep({str(name): self.columns[name] for name in names} | labels, counts)

        self.groups: Places | None = None
        self.group_names: list[str] = []
        if group:
            self._number_groups(codes, [labels[name] for name in group])
        self.units = len(self.group_names) or self.n

    def given(self, name: Name) -> Any:
        """A column as it was given, as a Series over the kept rows."""
        import pandas as pd

        series = pd.Series(self._given[unlagged(name)])
        if self.kept is not None:
            rows = self._earlier[name][self.kept] if isinstance(name, Lag) else self.kept
            series = series.iloc[rows]
        return series.reset_index(drop=True)

    def too_few(self, what: str, needed: int) -> InputError:
        """The error for too few rows, with what became of the others."""
        problem = f"Too few rows: {what} needs at least {needed:,}; got {self.n:,}."
        return InputError(" ".join([problem, *self.dropped_note()]))

    def dropped_note(self) -> list[str]:
        """A sentence on the rows left out for missing values, if there are any."""
        counts = words.listed(f"{count:,} in {name}" for name, count in self.missing.items())
        dropped = f"{self.dropped:,} of {words.counted(self.n + self.dropped, 'row')}"
        note = f"Missing values ({counts}) dropped {dropped} from every model."
        return [note] if self.dropped else []

    def row(self, flags: Flags) -> str:
        """The first flagged row among the complete ones, and how many more there are."""
        first, more = int(flags.argmax()), int(flags.sum()) - 1
        name = row_name(self.labels, first if self.kept is None else self.kept[first])
        return name + (f" and {more:,} more" if more else "")

    def _each_row(self, counts: Places | None) -> Column:
        if counts is not None:
            raise InputError(f"(1 | {EACH_ROW}) is not for a frequency table: write its rows out.")
        rows = range(self.size) if self.labels is None else self.labels
        return Column(np.arange(self.size), None, [*map(str, rows)])

    def _keep(self, columns: Mapping[str, Column], counts: Places | None) -> None:
        self.missing: dict[str, int] = {}
        incomplete = np.zeros(self.size, dtype=bool)
        for name, column in columns.items():
            if column.missing is not None:
                lost = column.missing if counts is None else counts[column.missing]
                self.missing[name] = int(lost.sum())
                incomplete |= column.missing
        self.dropped = int((incomplete if counts is None else counts[incomplete]).sum())
        self.kept = np.flatnonzero(~incomplete) if self.missing else None
        if counts is not None:
            self.kept = np.flatnonzero(~incomplete).repeat(counts[~incomplete])
        self.n = self.size if self.kept is None else len(self.kept)
        if self.n < 2:
            raise self.too_few("data", 2)

    def _number_groups(self, codes: Places, columns: list[Column]) -> None:
        rows = np.arange(self.size) if self.kept is None else self.kept
        _, firsts, self.groups = np.unique(codes[rows], return_index=True, return_inverse=True)
        parts = [[(c.levels or ())[code] for code in c.values[rows[firsts]]] for c in columns]
        self.group_names = [*map(":".join, zip(*parts, strict=True))]
        if len(firsts) < 2:
            raise InputError(
                f"(1 | {':'.join(self.group)}) needs several groups, but every row is in the single"
                f" group {self.group_names[0]!r}."
            )


def _combined(columns: list[Column], size: int) -> Places:
    """A number for each combination of labels."""
    codes = np.zeros(size, dtype=np.intp)
    for column in columns:
        codes = codes * (size + 1) + column.values + 1
        codes = np.unique(codes, return_inverse=True)[1]
    return codes


def earlier_rows(codes: Places, by: int) -> Places:
    """For each row, the one that came `by` rows earlier in its group, or -1."""
    order, earlier = np.argsort(codes, kind="stable"), np.full(len(codes), -1)
    earlier[order[by:]] = np.where(codes[order[by:]] == codes[order[:-by]], order[:-by], -1)
    return earlier


def _shifted(column: Column, earlier: Places) -> Column:
    missing = earlier < 0 if column.missing is None else (earlier < 0) | column.missing[earlier]
    return replace(column, values=column.values[earlier], missing=missing)


def _as_categories(table: Table, name: str) -> Column:
    """A file's column as it was typed, and any other as it is."""
    if table.reread:
        return read_column(name, table.labels(name), None, strict=False)
    given = table.columns[table.find(name) or table.usable(name)]
    values = read_column(name, given, None, strict=False).values  # it refuses what is no column
    if values.dtype.kind == getattr(getattr(given, "dtype", None), "kind", "") == "i":
        levels, codes = np.unique(values, return_inverse=True)  # with no need to load pandas
        return Column(codes, None, [*map(str, levels.tolist())])
    import pandas as pd

    return read_column(name, pd.Series(given).astype("category"), None, strict=False)


def _common_length(columns: Mapping[str, Any]) -> int:
    lengths = {name: length_hint(values) for name, values in columns.items()}
    size = max(lengths.values(), default=0)
    if size > MAX_ROWS:
        raise InputError(f"data can have at most {MAX_ROWS:,} rows; got {size:,}.")
    for name, length in lengths.items():
        if length != size:
            rule = f"have {size:,} values, as the other columns do"
            raise InputError(f"Column {name!r} must {rule}; got {length:,}.")
    return size
