"""The model check of a table's column, whose rows may have been arranged after they arose."""

from dataclasses import replace

import numpy as np

from evteach import belief
from evteach.analysis.observations import Observations
from evteach.belief.checks.arrangement import like_rows_together
from evteach.belief.checks.model_check import LEVEL
from evteach.belief.checks.sorted_rows import BY_PLACE, as_sorted
from evteach.data import Table


def check_column(model: belief.BeliefModel, table: Table, seen: Observations) -> belief.ModelCheck:
    """`check_model`, in which an order that the table itself explains is no sign of dependence."""
    check = belief.check_model(model, seen.data)
    others = {k: p for k, p in check.probabilities.items() if k not in BY_PLACE}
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
    if min(check.probabilities.get(part, 1) for part in BY_PLACE) > LEVEL:
        return check
    sides = ~seen.groups.in_first if seen.groups else np.zeros(len(seen.rows), bool)
    columns = table.frame.drop(columns=seen.column).iloc[seen.rows]
    return as_sorted(check, seen.values, columns, sides.argsort(kind="stable"))
