"""The model check of a table's column, whose rows may have been arranged after they arose."""

from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from evteach import belief, words
from evteach.analysis.observations import Observations
from evteach.belief.checks.goodness_of_fit import serial_correlation
from evteach.belief.checks.model_check import LEVEL
from evteach.data import Table
from evteach.data.cells import quoted
from evteach.numerics.arrays import Array, Counts

if TYPE_CHECKING:
    import pandas as pd

_FEW_GROUPS = 4  # more may be sites or subjects that were sampled whole
_SERIES = 10  # groups in a row, which are enough to show a series of their own


def check_column(model: belief.BeliefModel, table: Table, seen: Observations) -> belief.ModelCheck:
    """`check_model`, in which an order that the table itself explains is no sign of dependence."""
    check = belief.check_model(model, seen.data)
    others = {k: p for k, p in check.probabilities.items() if k not in ("order", "pairing")}
    if seen.frequency:
        remark = "A frequency table has no order to check."
        return replace(check, probabilities=others, remark=remark)
    if "order" not in check.probabilities:
        return check
    if _like_rows_together(table, seen):
        remark = (
            "Like rows are listed together, so their order cannot be checked. If they arose in "
            "that order, they are not independent."
        )
        return replace(check, probabilities=others, remark=remark)
    return check if check.probabilities["order"] > LEVEL else _as_sorted(check, table, seen)


def _as_sorted(check: belief.ModelCheck, table: Table, seen: Observations) -> belief.ModelCheck:
    """The order is checked again within any groups that stand together."""
    sides = ~seen.groups.in_first if seen.groups else np.zeros(len(seen.rows), bool)
    places = sides.argsort(kind="stable")
    others = table.frame.drop(columns=seen.column).iloc[seen.rows]
    keys, levels = _sort_keys(others.iloc[places], sides[places].astype(np.int64))
    by = words.listed(map(quoted, keys))
    if keys:
        unordered = {part: p for part, p in check.probabilities.items() if part != "order"}
        check = replace(check, probabilities=unordered | _order(seen.values[places], levels))
    if keys and check.probabilities.get("order", 1) > LEVEL:
        remark = (
            f"The rows are grouped by {by}, so their order was checked within each group. "
            "The result is about these groups together, in the shares that they have here."
        )
        if levels[-1][-1] >= _FEW_GROUPS * (levels[0][-1] + 1):
            remark += " If the groups were sampled whole, compare models with a random intercept."
        return replace(check, remark=remark)
    keys = keys or [name for name, column in others.items() if _is_sorted(column)][:1]
    remark = (
        f"The rows are in order of {words.listed(map(quoted, keys))}. If they were only sorted so, "
        "their order says nothing. If they arose in that order, they are not independent."
    )
    return replace(check, remark=remark) if keys else check


def _sort_keys(frame: "pd.DataFrame", outermost: Counts) -> tuple[list, list[Counts]]:
    """The columns by which the rows are grouped, each within the last, and every level's groups."""
    codes = {name: _numbered(column) for name, column in frame.items()}
    keys, levels = [], [outermost]
    for name in sorted(codes, key=lambda name: np.count_nonzero(np.diff(codes[name]))):
        groups = _numbered(levels[-1] * len(frame) + codes[name])
        if (np.diff(groups) >= 0).all() and levels[-1][-1] < groups[-1] < len(frame) / 2:
            keys.append(name)
            levels.append(groups)
    return keys, levels


def _order(values: Array, levels: list[Counts]) -> dict[str, float]:
    """The order of the values within their groups, and that of the groups where they are many."""
    steps = np.diff(values)[np.diff(levels[-1]) == 0]
    found: list[float] = []
    if (steps > 0).any() and (steps < 0).any():  # or else they were sorted within each
        found += serial_correlation(values, levels[-1]).values()
    for outer, inner in pairwise(levels):
        means, firsts = np.bincount(inner, values) / np.bincount(inner), np.diff(inner, prepend=-1)
        if len(means) >= _SERIES * (outer[-1] + 1):
            found += serial_correlation(means, outer[firsts > 0]).values()
    return {"order": min(1.0, len(found) * min(found))} if found else {}


def _is_sorted(column: "pd.Series") -> bool:
    only_one_way = column.is_monotonic_increasing or column.is_monotonic_decreasing
    return only_one_way and bool(_numbered(column)[-1] > 1)


def _like_rows_together(table: Table, seen: Observations) -> bool:
    """Whether most rows repeat the one before, and none comes back later: a table written out."""
    kinds = np.zeros(len(seen.rows), np.int64)
    for name in dict.fromkeys([seen.column, *table.frame]):
        kinds = _numbered(kinds * len(kinds) + _numbered(table.frame[name].iloc[seen.rows]))
        if 2 * kinds.max() >= len(kinds):
            return False
    return bool((np.diff(kinds) >= 0).all())


def _numbered(values: "pd.Series | Counts") -> Counts:
    """The different values as 0, 1, 2, ... in the order in which they first appear."""
    import pandas as pd

    hashable = values.astype(str) if values.dtype == object else values
    return pd.factorize(hashable, use_na_sentinel=False)[0]
