"""A user's table, with its rows numbered as in the spreadsheet and what to know about it."""

import difflib
import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from evteach import words
from evteach.data.cells import quoted, tidy
from evteach.data.kinds import spellings
from evteach.errors import InputError

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Columns of data, and notes on how they were read.

    A column that could not be read safely keeps its cells as they were, and has a message in
    `problems`. It stops only the analyses that use it.
    """

    name: str
    columns: "pd.DataFrame | dict[str, Any]"  # arrays by name need no pandas, until `frame` is used
    notes: tuple[str, ...] = ()
    problems: dict[str, str] = field(default_factory=dict)
    credit: str = ""
    options: dict[str, Any] = field(default_factory=dict)  # those given to `load_table`
    sheets: tuple[str, ...] = ()  # of a workbook, with the one that was read first
    row_names: "pd.Series | None" = None  # from a first column that does nothing else
    reread: "Callable[..., Table] | None" = None
    _labels: "dict[str, pd.Series]" = field(default_factory=dict, init=False)

    def __repr__(self) -> str:
        rows, columns = self.frame.shape
        return f"{self.name}: {words.counted(rows, 'row')}, {words.counted(columns, 'column')}"

    @cached_property
    def frame(self) -> "pd.DataFrame":
        """The columns as a DataFrame."""
        import pandas as pd

        try:
            return pd.DataFrame(self.columns, copy=False)
        except ValueError as error:
            raise InputError(f"The columns must make a table: {error}.") from None

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The columns' names, which a DataFrame is slow to list."""
        return tuple(map(str, self.columns))

    def find(self, name: str) -> str | None:
        """The column called `name`, or the only one that differs just in case and spacing."""
        return find_name(name, self.names)

    def column(self, name: str) -> "pd.Series":
        """The column that `find` finds, if it could be read."""
        return self.frame[self.usable(name, quoted)]

    def usable(self, name: str, quote: Callable[[object], str] = repr) -> str:
        """The name of that column."""
        if (found := self._known(name, quote)) in self.problems:
            raise InputError(self.problems[found])
        return found

    def labels(self, name: str) -> "pd.Series":
        """Any column as categories of what was typed, so that 1.1 and 1.10 differ."""
        if (found := self._known(name)) not in self._labels:
            column = self.frame[found]
            if self.reread and (column.dtype.kind != "O" or found in self.problems):
                column = self.reread(labels=[found]).frame[found].reindex(column.index)
            elif column.dtype != "category":
                column = column.astype(object).map(tidy, na_action="ignore")
                usual = spellings(column.value_counts().to_dict())
                column = column.replace({t: other for t, (other, same) in usual.items() if same})
            self._labels[found] = column.astype("category").cat.rename_categories(str)
        return self._labels[found].copy()

    def _known(self, name: str, quote: Callable[[object], str] = quoted) -> str:
        if (found := self.find(name)) is None:
            names = {name_key(column): column for column in self.columns}
            near = difflib.get_close_matches(name_key(name), names, n=1)
            first = ", ".join(map(quote, [*self.columns][:12])) or "none"
            hint = f"Its columns are: {first}{', ...' if len(self.columns) > 12 else '.'}"
            hint = f"Did you mean {quote(names[near[0]])}?" if near else hint
            if len(self.names) == 1 and name in re.split(r"[\s,;]+", self.names[0]):
                hint = (
                    "It has one only: put a comma or a tab between cells, and quote no whole row."
                )
            raise InputError(f"{self.name} has no column {quote(name)}. {hint}")
        return found


def some(items: Iterable[object]) -> str:
    """The first few of `items`, for a message."""
    names = [quoted(item) for item in items]
    return words.listed(names if len(names) <= 8 else [*names[:7], f"{len(names) - 7:,} more"])


def find_name(name: str, names: Collection[Any]) -> str | None:
    """`name` itself if it is among `names`, or else the only one with the same key."""
    alike = [name] if name in names else [own for own in names if name_key(own) == name_key(name)]
    return alike[0] if len(alike) == 1 else None


def name_key(name: object) -> str:
    """What is left of a name without its case and spacing."""
    return re.sub(r"[\s_]+", "", tidy(name).casefold())
