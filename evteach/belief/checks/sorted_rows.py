"""A second check of order, for a table whose rows may have been sorted after they arose."""

from collections.abc import Set
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from evteach import words
from evteach.belief.checks.arrangement import FEW_GROUPS, Level, is_clock, is_sorted, levels_of
from evteach.belief.checks.goodness_of_fit import explained, serial_correlation
from evteach.belief.checks.model_check import LEVEL, ModelCheck
from evteach.data.cells import quoted
from evteach.numerics.arrays import Array, Counts

if TYPE_CHECKING:
    import pandas as pd

BY_PLACE = ("order", "pairing")  # the checks that depend on how the rows are arranged
_SERIES = 10  # groups in a row, which are enough to show a series of their own
_IF_SAMPLED = "If those groups were sampled whole, compare models with a random intercept."


def as_sorted(
    check: ModelCheck,
    response: Array,
    others: "pd.DataFrame",
    places: Counts,
    predictors: Set[str] = frozenset(),
) -> ModelCheck:
    """Check again, within any groups of rows that the `others` columns show to stand together.

    The check's observations are from these `places` in those columns and the `response`. In a
    regression the failure stands if the sort is by its `predictors`, which leaves the residuals
    independent, or by many groups that it omits, since nothing else there looks for clusters.
    """
    sides = np.arange(len(check.sizes)).repeat(check.sizes)
    clocks = [name for name, column in others.items() if is_clock(column)]
    levels = levels_of(others.iloc[places], sides, in_time=bool(clocks))
    keys, lost = [level.key for level in levels[1:]], is_sorted(response[places], levels[-1].groups)
    by = words.listed(map(quoted, keys or clocks[:1]))
    if check.fits is not None and not lost:  # a regression
        if {*keys, *clocks} <= predictors:
            remark = f"The model allows for {by}, so sorting does not explain the residuals' order."
            return replace(check, remark=remark) if by else check
        sizes = (others[key].nunique() for key in keys if key not in predictors)
        if any(FEW_GROUPS < size <= len(others) / 2 for size in sizes):
            return replace(check, remark=f"The rows are in groups by {by}. {_IF_SAMPLED}")
    if keys:
        found = {part: p for part, p in check.probabilities.items() if part not in BY_PLACE}
        if "pairing" in check.probabilities and not lost:
            found |= _pairing(check.observations, levels[-1].groups)
        check = replace(check, probabilities=found | _order(check.observations, levels, lost))
    if check.probabilities.get("order", 1) <= LEVEL:
        remark = (
            f"The rows are in order of {by}. If they were only sorted so, their order says "
            "nothing. If they arose in that order, they are not independent."
        )
        return replace(check, remark=remark) if keys or clocks else check
    how = "was checked among like rows" if "order" in check.probabilities else "cannot be checked"
    remark = f"The rows are arranged by {by}, so their order {how}."
    if any(level.are_many for level in levels):
        remark += f" {_IF_SAMPLED}"
    return replace(check, remark=remark) if keys else check


def _order(values: Array, levels: list[Level], lost: bool) -> dict[str, float]:
    """The order within groups, unless it is `lost`, and that of the groups where they are many."""
    groups = levels[-1].groups
    found = [] if lost else [*serial_correlation(values, groups).values()]
    for outer, inner in pairwise(levels):
        means, firsts = _means(values, inner.groups), np.diff(inner.groups, prepend=-1) > 0
        if len(means) >= _SERIES * (outer.groups[-1] + 1) and not inner.is_measured:
            found += serial_correlation(means, outer.groups[firsts]).values()
    return {"order": min(1.0, len(found) * min(found))} if found else {}


def _pairing(values: Array, groups: Counts) -> dict[str, float]:
    """Whether the two halves of the values go together, beyond what their groups explain."""
    first, second = np.split(values - _means(values, groups)[groups], 2)
    return explained("pairing", first, [second], len(first) - (groups[-1] + 1) // 2)


def _means(values: Array, groups: Counts) -> Array:
    return np.bincount(groups, values) / np.bincount(groups)
