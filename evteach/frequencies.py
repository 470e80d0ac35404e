"""Frequency tables, in which a row stands for as many individuals as one of its columns says."""

import math
import re
import reprlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from evteach.errors import InputError
from evteach.naming import called, option

if TYPE_CHECKING:
    import pandas as pd

Columns: TypeAlias = "Mapping[str, Any] | pd.DataFrame"
Column = NDArray[Any]
Frequency = str | Literal[False] | None
"""The column of counts; False if each row is one individual; None to refuse a plain table."""

MAX_INDIVIDUALS = 5_000_000

_COUNT = re.compile(
    r"(?:\w+[ _.])?(?:freq(?:uency|uencies|s)?|counts?|tally)|(?:n|no\.?|num(?:ber)?)(?:[ _]of .*)?"
    r"|count(?: of .*|\(.*\))|total|observed|anzahl|häufigkeit|effectifs?|frecuencia"
    r"|cases|people|persons|individuals|respondents|responses|students",
    re.IGNORECASE,
)
_MOST_ROWS, _MOST_COLUMNS = 20_000, 30  # of a table that is plainly one of frequencies
_SPARSEST = 5  # combinations of values for each row; by chance, some would then occur twice


def checked_frequency(frequency: object) -> str | None:
    """The name of the column of counts, if there is one."""
    if frequency is None or frequency is False:
        return None
    if not isinstance(frequency, str):
        rule = "the name of a column of counts, or False"
        raise InputError(f"frequency must be {rule}; got {reprlib.repr(frequency)}.")
    return frequency


def checked_counts(name: str, column: Any, rows: Sequence[Any] | None) -> NDArray[np.int64]:
    """The column `name` as numbers of individuals. `rows` name the rows in a message."""
    given = np.asarray(column)
    counts = np.array([*map(_number, given)]) if given.dtype.kind not in "iuf" else given
    with np.errstate(invalid="ignore"):
        bad = np.flatnonzero(~((counts >= 0) & (counts % 1 == 0)))
    if len(bad):
        raise InputError(
            f"The frequencies in {name!r} must be whole numbers from 0 up; got"
            f" {given[bad[0]]} in row {bad[0] if rows is None else rows[bad[0]]}."
        )
    if (total := counts.sum(dtype=float)) > MAX_INDIVIDUALS:
        raise InputError(
            f"The frequencies in {name!r} can add up to {MAX_INDIVIDUALS:,}; got {total:,.0f}."
        )
    return counts.astype(np.int64)


def could_be_counts(column: Any) -> bool:
    """Whether a column holds only whole numbers from 0 up."""
    values = np.asarray(column)
    if values.ndim != 1 or values.dtype.kind not in "iuf" or not np.isfinite(values).all():
        return False
    return bool(((values >= 0) & (values < 2**53) & (values == values.round())).all())


def refuse_unstated(columns: Columns, outcome: str, used: Collection[str]) -> None:
    """Refuse to take for individuals the rows of what is plainly a frequency table."""
    if (name := plain_counts(columns, outcome, used)) is not None:
        raise InputError(
            f"This looks like a frequency table: it has {len(columns[name]):,} rows, but {name!r}"
            f" adds up to {np.nansum(columns[name]):,.0f}. Set {option('frequency')} to {name!r}"
            " to count each row that many times. If each row is one individual, use"
            f" {called('frequency=False')}."
        )


def plain_counts(columns: Columns, outcome: str, used: Collection[str]) -> str | None:
    """The column of counts, if this is plainly a frequency table.

    Such a table lists combinations of values, the `outcome` among them, once each, beside a column
    of counts that the analysis has not `used`.
    """
    size, names = len(columns[outcome]), cast(list[str], [*columns])
    if size > _MOST_ROWS or len(names) > _MOST_COLUMNS:
        return None
    for name in (name for name in names if name not in used):
        counts = np.asarray(columns[name])
        if counts.dtype.kind == "f":  # an empty combination may be left blank
            counts = np.where(np.isnan(counts), 0, counts)
        if could_be_counts(counts) and len(counts) == size < counts.sum(dtype=float):
            others = (np.asarray(columns[own]) for own in names if own not in (name, outcome))
            if _is_tally(name, counts, np.asarray(columns[outcome]), others):
                return name
    return None


def _is_tally(name: str, counts: Column, outcome: Column, others: Iterable[Column]) -> bool:
    """Whether these count the combinations of the other columns, but for shares and row numbers."""
    named = bool(_COUNT.fullmatch(name))
    if _is_share(outcome, counts) or (not named and _numbers_rows(counts)):
        return False
    # Under R's name for counts, columns may have been derived from others, or dropped.
    from_r, keys, cells = name.casefold() == "freq", [], 1
    for key in chain([outcome], others):
        if key.shape != counts.shape:
            return False
        if key is outcome or not (_is_share(key, counts) or (named and _numbers_rows(key))):
            keys.append(key)
            cells *= int(_ranks(key).max()) + 1
            from_r = from_r and (_is_labels(key) or could_be_counts(key))
            if cells > _SPARSEST * len(counts) and not from_r:
                return False
    only_labels = from_r and all(map(_is_labels, keys))
    return only_labels or _lists_combinations(keys, cells, counts, named=named)


def _lists_combinations(keys: list[Column], cells: int, counts: Column, *, named: bool) -> bool:
    """Whether no two rows agree in all `keys`, the outcome first, by design and not by chance.

    Unless the counts are `named` as such, it takes labels alone or every one of the `cells`, and
    the outcome must be needed to tell the rows apart.
    """
    size, labels, codes = len(counts), all(map(_is_labels, keys)), [*map(_ranks, keys)]
    if not _all_differ(codes):
        return False
    if len(keys) == 1:
        return labels or (named and (could_be_counts(keys[0]) or _in_order(codes, counts)))
    if any(_all_differ([each]) for each in codes):  # it names the individuals
        return False
    if not (named or ((labels or cells == size) and not _all_differ(codes[1:]))):
        return False
    # A few individuals often differ by chance, but are then seldom in order. A tally in no order
    # lacks few combinations, unless they are so rare that it has some only once.
    rare = np.sum(counts == 1) if counts.all() else 0
    tallied = named and cells <= 1.6 * size + 10 * rare
    repeats_by_chance = math.comb(size, 2) / cells
    as_typed = [*map(_as_typed, keys)]
    return tallied or repeats_by_chance >= 3 or any(_in_order(c, counts) for c in (codes, as_typed))


def _ranks(key: Column) -> Column:
    return np.unique(key.astype(str) if _is_labels(key) else key, return_inverse=True)[1]


def _as_typed(key: Column) -> Column:
    """Ranks that put labels in the order of their first rows."""
    ranks = _ranks(key)
    return np.unique(ranks, return_index=True)[1][ranks] if _is_labels(key) else ranks


def _all_differ(codes: list[Column]) -> bool:
    return len({*zip(*codes, strict=True)}) == len(codes[0])


def _in_order(codes: list[Column], counts: Column) -> bool:
    """Whether the rows are sorted by one column, within that by another, and last by the counts."""
    steps, tied = [*np.diff(codes)], np.ones(len(counts) - 1, bool)
    while sorting := [at for at, step in enumerate(steps) if _is_one_way(step[tied])]:
        tied &= steps.pop(sorting[0]) == 0
    return _is_one_way(np.diff(counts.astype(float))[tied])


def _is_one_way(steps: Column) -> bool:
    return bool((steps >= 0).all() or (steps <= 0).all())


def _is_share(column: Column, counts: Column) -> bool:
    """Whether a column only restates the counts, as percentages or running totals do."""
    return column.dtype.kind in "iuf" and any(
        np.allclose(column, own * whole / counts.sum(), rtol=0, atol=slack)
        for own in (counts, counts.cumsum())
        for whole, slack in ((1, 0.006), (100, 0.51), (counts.sum(), 0))
    )


def _is_labels(column: Column) -> bool:
    return column.dtype.kind not in "iufmM"


def _numbers_rows(column: Column) -> bool:
    return could_be_counts(column) and bool((np.diff(column) == 1).all())


def _number(cell: object) -> float:
    return float(cell) if isinstance(cell, int | float | np.number) else math.nan
