"""How the rows of a table have been arranged: in groups, by a measurement, or in time."""

from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from evteach.numerics.arrays import Array, Counts

if TYPE_CHECKING:
    import pandas as pd

FEW_GROUPS = 4  # more may be sites or subjects that were sampled whole
_NEIGHBORS = 4  # rows that have nearly the same value of a measurement by which they are sorted


class Level(NamedTuple):
    """Each row's group by a `key` column and by all those outside it.

    Groups that `are_many` may have been sampled whole. Along a key that `is_measured` they may
    trend with no series behind it.
    """

    key: Hashable
    groups: Counts
    are_many: bool = False
    is_measured: bool = False


def levels_of(frame: "pd.DataFrame", outermost: Counts, *, in_time: bool) -> list[Level]:
    """How the rows are arranged, from the outside in. Whatever grows `in_time` is no sort key."""
    codes = {name: _numbered(column) for name, column in frame.items()}
    levels, n = [Level(None, outermost)], len(frame)
    for name in sorted(codes, key=lambda name: np.count_nonzero(np.diff(codes[name]))):
        outer, column = levels[-1].groups, frame[name]
        groups = _numbered(outer * n + codes[name])
        if (np.diff(groups) < 0).any():
            continue
        is_measured = not in_time and _is_measured(column)
        are_many = bool(FEW_GROUPS * (outer[-1] + 1) <= groups[-1] < n / 2)
        if is_measured and 2 * groups[-1] >= n and is_sorted(column.to_numpy(float), outer):
            groups = _numbered(outer * n + np.arange(n) // _NEIGHBORS)
        if outer[-1] < groups[-1] < n / 2:
            levels.append(Level(name, groups, are_many, is_measured))
    return levels


def is_sorted(values: Array, groups: Counts) -> bool:
    steps = np.diff(values)[np.diff(groups) == 0]
    return not ((steps > 0).any() and (steps < 0).any())


def _is_measured(column: "pd.Series") -> bool:
    """Whether these are numbers that, unlike times, are unevenly spaced or recur unevenly."""
    if column.dtype.kind not in "iuf":
        return False
    values, counts = np.unique(column.dropna().to_numpy(float), return_counts=True)
    return len(values) > 2 and any(
        np.isclose(x, np.median(x), rtol=0.05, atol=0).mean() < 0.5
        for x in (np.diff(values), counts)
    )


def is_clock(column: "pd.Series") -> bool:
    """Whether the rows are in order of dates, or of even steps that are not just their numbers."""
    if column.dtype.kind not in "iufM" or not _numbered(column)[-1] > 1:
        return False
    in_order = column.is_monotonic_increasing or column.is_monotonic_decreasing
    counts_rows = column.is_unique and column.iloc[0] in (0, 1)
    return in_order and not counts_rows and not _is_measured(column)


def like_rows_together(columns: Iterable["pd.Series"]) -> bool:
    """Whether most rows repeat the one before, and none comes back later: a table written out."""
    kinds = np.zeros(1, np.int64)
    for column in columns:
        kinds = _numbered(kinds * len(kinds) + _numbered(column))
        if 2 * kinds.max() >= len(kinds):
            return False
    return bool((np.diff(kinds) >= 0).all())


def _numbered(values: "pd.Series | Counts") -> Counts:
    """The different values as 0, 1, 2, ... in the order in which they first appear."""
    import pandas as pd

    hashable = values.astype(str) if values.dtype == object else values
    return pd.factorize(hashable, use_na_sentinel=False)[0]
