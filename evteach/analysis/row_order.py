"""The model check of a table's column, whose rows may have been arranged after they arose."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from evteach import belief, words
from evteach.analysis.arrangement import Level, is_clock, is_sorted, levels_of, like_rows_together
from evteach.analysis.observations import Observations
from evteach.belief.checks.goodness_of_fit import explained, serial_correlation
from evteach.belief.checks.model_check import LEVEL
from evteach.data import Table
from evteach.data.cells import quoted
from evteach.numerics.arrays import Array, Counts

_BY_PLACE = ("order", "pairing")  # the checks that depend on how the rows are arranged
_SERIES = 10  # groups in a row, which are enough to show a series of their own


def check_column(model: belief.BeliefModel, table: Table, seen: Observations) -> belief.ModelCheck:
    """`check_model`, in which an order that the table itself explains is no sign of dependence."""
    check = belief.check_model(model, seen.data)
    others = {k: p for k, p in check.probabilities.items() if k not in _BY_PLACE}
    if seen.frequency:
        remark = "A frequency table has no order to check."
        return replace(check, probabilities=others, remark=remark)
    if "order" not in check.probabilities:
        return check
    names = dict.fromkeys([seen.column, *table.frame])
    if like_rows_together(table.frame[name].iloc[seen.rows] for name in names):
        remark = (
            "Like rows are listed together, so their order cannot be checked. If they arose in "
            "that order, they are not independent."
        )
        return replace(check, probabilities=others, remark=remark)
    least = min(check.probabilities.get(part, 1) for part in _BY_PLACE)
    return check if least > LEVEL else _as_sorted(check, table, seen)


def _as_sorted(check: belief.ModelCheck, table: Table, seen: Observations) -> belief.ModelCheck:
    """Check again, within any groups of rows that stand together."""
    sides = ~seen.groups.in_first if seen.groups else np.zeros(len(seen.rows), bool)
    places = sides.argsort(kind="stable")
    others = table.frame.drop(columns=seen.column).iloc[seen.rows]
    clocks = [name for name, column in others.items() if is_clock(column)]
    levels = levels_of(others.iloc[places], sides[places].astype(np.int64), in_time=bool(clocks))
    if keys := [level.key for level in levels[1:]]:
        found = {part: p for part, p in check.probabilities.items() if part not in _BY_PLACE}
        if "pairing" in check.probabilities:
            found |= _pairing(seen.values[places], levels[-1].groups)
        check = replace(check, probabilities=found | _order(seen.values[places], levels))
    by = words.listed(map(quoted, keys or clocks[:1]))
    if check.probabilities.get("order", 1) <= LEVEL:
        remark = (
            f"The rows are in order of {by}. If they were only sorted so, their order says "
            "nothing. If they arose in that order, they are not independent."
        )
        return replace(check, remark=remark) if keys or clocks else check
    how = "was checked among like rows" if "order" in check.probabilities else "cannot be checked"
    remark = f"The rows are arranged by {by}, so their order {how}."
    if any(level.are_many for level in levels):
        remark += " If those groups were sampled whole, compare models with a random intercept."
    return replace(check, remark=remark) if keys else check


def _order(values: Array, levels: list[Level]) -> dict[str, float]:
    """The order of the values within their groups, and that of the groups where they are many."""
    groups = levels[-1].groups
    found = [] if is_sorted(values, groups) else [*serial_correlation(values, groups).values()]
    for outer, inner in pairwise(levels):
        means, firsts = _means(values, inner.groups), np.diff(inner.groups, prepend=-1) > 0
        if len(means) >= _SERIES * (outer.groups[-1] + 1) and not inner.is_measured:
            found += serial_correlation(means, outer.groups[firsts]).values()
    return {"order": min(1.0, len(found) * min(found))} if found else {}


def _pairing(values: Array, groups: Counts) -> dict[str, float]:
    """Whether the two halves of the values go together, beyond what their groups explain."""
    if is_sorted(values, groups):
        return {}
    first, second = np.split(values - _means(values, groups)[groups], 2)
    return explained("pairing", first, [second], len(first) - (groups[-1] + 1) // 2)


def _means(values: Array, groups: Counts) -> Array:
    return np.bincount(groups, values) / np.bincount(groups)
