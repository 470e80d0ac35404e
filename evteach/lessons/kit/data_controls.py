"""Controls for lessons on a user's own table, whose setting is called ``data``.

They only ever pick among the table's columns and values. No text from a page or a link is taken
for a formula or a path, and once the table is the user's own, none of these settings enters a link.
"""

import reprlib
from abc import abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product
from typing import Any, ClassVar

from evteach import checks, naming
from evteach.data import Table, load_table
from evteach.data.cells import quoted
from evteach.data.reading import bundled_table
from evteach.data.table import some
from evteach.errors import InputError
from evteach.frequencies import Frequency, could_be_counts, plain_counts
from evteach.lessons.kit import Control, State
from evteach.lessons.kit.column_roles import is_identifier, is_numeric

Term = tuple[str, ...]
Items = tuple[Term, ...]

ABSENT: Mapping[Any, str] = {None: ""}  # what a picker offers while it is hidden
_USUAL_COLUMN = {"stackloss": "stack_loss", "penguins": "body_mass_g"}
_KINDS = {"categories": "labels", "numbers": "numbers"}  # and the reader's option for each


def table_of(state: State) -> Table:
    """The table that is chosen."""
    return read_as(state["data"], state.get("kinds", ()))


def read_as(data: str | Table, kinds: Items) -> Table:
    """A table or a bundled set, with these columns read as "numbers" or as "categories"."""
    table = bundled_table(data) if isinstance(data, str) else data
    return _read_as(table, kinds) if kinds else table


@lru_cache(maxsize=1)
def _read_as(table: Table, kinds: Items) -> Table:
    assert table.reread
    given = {name: kind for kind, key in _KINDS.items() for name in table.options.get(key, ())}
    given |= {item[0]: item[1] for item in kinds}
    options = {key: [n for n in given if given[n] == kind] for kind, key in _KINDS.items()}
    return replace(table.reread(**options), name=table.name, credit=table.credit)


def subject_of(data: str | Table) -> Hashable:
    """What settings are about: a bundled set, or any table with these columns."""
    return data if isinstance(data, str) else tuple(data.columns)


@dataclass(frozen=True)
class AboutData(Control):
    """A setting that may reveal something of the table."""

    within: ClassVar[Sequence[str]] = ()
    """The settings that pick the part of the table that this one is about."""

    def linkable(self, state: State) -> bool:
        return isinstance(state["data"], str)

    def subject(self, state: State) -> tuple[Hashable, ...]:
        return (subject_of(state["data"]), *(state[name] for name in self.within))

    def parse(self, text: str) -> Any:
        return text or None

    def text(self, value: Any) -> str:
        return "" if value is None else str(value)


@dataclass(frozen=True)
class DataSource(AboutData):
    """One of the `bundled` data sets, or an upload with at least so many `columns` of data."""

    bundled: Sequence[str]
    columns: int = 1

    def check(self, value: Any, state: State) -> str | Table:
        if isinstance(value, str | None):
            return checks.one_of(self.label, str(value), self.bundled)
        return load_table(value)

    def values(self, state: State) -> Sequence[str]:
        return self.bundled

    def subject(self, state: State) -> tuple[Hashable, ...]:
        return ()

    def names(self, name: str) -> dict[str, str]:
        options = "sheet", "decimal", "encoding", "missing"
        return {option: quoted(naming.label(option)) for option in options}

    def source(self, value: str | Table) -> str:
        if isinstance(value, str):
            return repr(value)
        options = "".join(f", {name}={given!r}" for name, given in value.options.items())
        return f"ev.load_table({value.name!r}{options})"


@dataclass(frozen=True)
class Picker(AboutData):
    """One of some options that depend on the table."""

    @abstractmethod
    def offered(self, state: State) -> Mapping[Any, str]:
        """The values on offer, with their names on the page."""

    def usual(self, state: State) -> Any:
        """The value to fall back on."""
        return next(iter(self.offered(state)))

    def check(self, value: Any, state: State) -> Any:
        if value is None:
            return self.usual(state)
        if value not in (offered := self.offered(state)):
            allowed = some(self.text(option) for option in offered if option is not None)
            raise InputError(f"{self.label} must be one of {allowed}; got {reprlib.repr(value)}.")
        return value

    def values(self, state: State) -> Sequence[Any]:
        return list(self.offered(state))

    def follow(self, value: Any, state: State) -> Any:
        return value if value in self.offered(state) else self.usual(state)

    def lacking(self, wanted: Any, value: Any) -> str:
        return quoted(self.text(wanted)) if wanted and wanted != value else ""


@dataclass(frozen=True)
class ColumnPicker(Picker):
    """A column. It stays chosen when a corrected file is uploaded."""

    def offered(self, state: State) -> Mapping[str, str]:
        return {name: name for name in table_of(state).frame.columns}

    def usual(self, state: State) -> str:
        if state["data"] in _USUAL_COLUMN:
            return _USUAL_COLUMN[state["data"]]
        table, names = table_of(state), self.values(state)

        def merit(name: str) -> tuple[bool, ...]:
            telling = not is_identifier(table, name)
            return telling, is_numeric(table, name), name not in table.problems

        *others, best = sorted(names, key=merit)
        if others and best == plain_counts(table.frame, others[-1], others[-1:]):
            return others[-1]
        return best


@dataclass(frozen=True)
class FrequencyPicker(Picker):
    """The column that says how many each row stands for. It cannot be the one `analyzed`."""

    analyzed: str

    def offered(self, state: State) -> Mapping[Frequency, str]:
        own = [] if isinstance(state["data"], str) else count_columns(table_of(state))
        names: dict[Frequency, str] = {name: name for name in own if name != state[self.analyzed]}
        return {None: "Not given", **names, False: "Off: one individual a row"} if names else ABSENT

    def applies(self, state: State) -> bool:
        return len(self.offered(state)) > 1

    def names(self, name: str) -> dict[str, str]:
        return super().names(name) | {f"{name}=False": f"“Off” in {quoted(self.label)}"}


@dataclass(frozen=True)
class ListPicker(AboutData):
    """Some items that are added and taken out one by one. Each is a tuple of names."""

    adding: ClassVar[str]
    """What the list of further items says."""

    @abstractmethod
    def offers(self, value: Items, state: State) -> list[Term]:
        """The items to pick from. Those picked stay, so that a quick second pick finds its own."""

    @abstractmethod
    def spelled(self, item: Term) -> str:
        """An item's name on the page."""

    def lacking(self, wanted: Items, value: Items) -> str:
        return ", ".join(quoted(self.spelled(item)) for item in wanted if item not in value)

    def parse(self, text: str) -> list[list[str]]:
        return [item.split(":") for item in text.split(",") if item]

    def text(self, value: Items) -> str:
        return ",".join(map(":".join, value))


@dataclass(frozen=True)
class KindPicker(ListPicker):
    """The columns to read as numbers or as categories. Its setting is called ``kinds``."""

    adding = "Choose"

    def check(self, value: Any, state: State) -> Items:
        known = self.offers((), state)
        for item in map(tuple, value):
            if item not in known:
                rule = "a column and “numbers” or “categories”"
                raise InputError(f"{self.label} takes {rule}; got {reprlib.repr(':'.join(item))}.")
        return tuple(dict(value).items())

    def values(self, state: State) -> Sequence[Items]:
        return [()]

    def follow(self, value: Items | None, state: State) -> Items:
        return tuple(item for item in value or () if item in self.offers((), state))

    def offers(self, value: Items, state: State) -> list[Term]:
        table = read_as(state["data"], ())
        return [*product(map(str, table.columns), _KINDS)] if table.reread else []

    def spelled(self, item: Term) -> str:
        return ": ".join(item)

    def applies(self, state: State) -> bool:
        return bool(self.offers((), state))

    def names(self, name: str) -> dict[str, str]:
        return dict.fromkeys(_KINDS.values(), quoted(self.label))


@lru_cache(maxsize=1)  # the page asks again and again, and this goes through every row
def count_columns(table: Table) -> list[str]:
    """Those with a blank are offered too, so that the analysis can name its row."""
    return [name for name in table.frame.columns if could_be_counts(table.frame[name].dropna())]
