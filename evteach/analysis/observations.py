"""One column of a table as observations, and the models that could describe it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from evteach import checks, naming
from evteach.analysis.groups import GroupSplit, chosen_groups, group_labels
from evteach.analysis.outcomes import counted, outcomes, spelled
from evteach.belief.models.welch import weighted_spread
from evteach.data import Table
from evteach.data.cells import quoted
from evteach.errors import InputError
from evteach.frequencies import Frequency, checked_counts, checked_frequency, refuse_unstated
from evteach.numerics.arrays import Counts

if TYPE_CHECKING:
    import pandas as pd

MODELS = {
    "normal": "Normal measurements",
    "proportion": "Successes and failures",
    "rate": "Poisson counts",
}
_LARGEST = 1e100  # squares and their sums stay finite


@dataclass(frozen=True)
class Observations:
    """A value for each individual that has one, and the position of the row that it came from.

    For a proportion, 1 marks the `success` and 0 any of the `others`.
    """

    column: str
    model: str
    values: NDArray[np.float64]
    rows: NDArray[np.intp]
    dropped: int
    frequency: Frequency
    groups: GroupSplit | None
    success: str | None = None
    others: tuple[str, ...] = ()

    @property
    def data(self) -> Any:
        """The values as the model takes them: for two groups, a pair."""
        if self.groups is None:
            return self.values
        return self.values[self.groups.in_first], self.values[~self.groups.in_first]

    @property
    def spread(self) -> float:
        """The standard deviation, or for two groups the σ of their model."""
        return weighted_spread(self.data) if self.groups else float(self.values.std(ddof=1))


def models_for(column: "pd.Series") -> list[str]:
    """The models under which the column's values are possible, with the usual one first."""
    few = len(outcomes(spelled(column).values()))
    if column.dtype.kind not in "iuf":
        return ["proportion"] if few else []
    values = column.dropna()
    counts = ["rate"] if ((values >= 0) & (values == values.round())).all() else []
    if len(values) and values.isin([0, 1]).all():
        return ["proportion", "normal", *counts]
    return ["normal", *counts, *(["proportion"] if few else [])]


def observe(
    table: Table,
    name: str,
    model: str | None,
    success: object,
    frequency: Frequency,
    by: str | None = None,
    groups: Any = None,
) -> Observations:
    """The column as the model takes it. By default 0 and 1, or labels, make a proportion."""
    column = table.column(name).infer_objects()
    name, where = str(column.name), f"Column {quoted(column.name)}"
    if model is None and success is None:
        model = next(iter(models_for(column)), "normal")
    model = checks.one_of("model", model or "proportion", MODELS)
    if model != "proportion" and success is not None:
        option = naming.called("success")
        raise InputError(f"{option} is only for the proportion model; got model {model!r}.")
    labels = spelled(column) if model == "proportion" else {}
    present = column.notna() & ~column.isin([value for value in labels if not labels[value]])
    grouping = _grouping(table, name, model, by, groups)
    counts = _individuals(table, [name] if grouping is None else [name, grouping.name], frequency)
    rows, split = np.arange(len(column)).repeat(counts * present.to_numpy()), None
    if grouping is not None:
        rows, split = _split(where, grouping, groups, rows, counts)
    if len(rows) < 2:
        raise InputError(f"{where} must hold at least 2 values; got {len(rows)}.")
    found = rows, int(counts.sum()) - len(rows) - (split.others if split else 0), frequency, split
    if model != "proportion":
        return Observations(name, model, _numbers(where, column.iloc[rows], model), *found)
    known = outcomes(labels.values())
    success = counted(where, known, success)
    hits = column.isin([value for value in labels if labels[value] == success])
    others = tuple(outcome for outcome in known if outcome != success)
    return Observations(name, model, np.asarray(hits, float)[rows], *found, success, others)


def _grouping(table: Table, name: str, model: str, by: Any, groups: Any) -> "pd.Series | None":
    """The column that names the groups, if there is one."""
    option = naming.called("by")
    if by is None and groups is not None:
        raise InputError(f"{naming.called('groups')} needs {option}, the column that names them.")
    if by is None:
        return None
    if not isinstance(by, str) or table.find(by) == name:
        raise InputError(f"{option} must name another column than the one analyzed; got {by!r}.")
    if model == "rate":
        raise InputError(
            "Two groups are compared by their means or their proportions. For two rates, compare "
            "models in the Poisson or the negative binomial family."
        )
    return table.column(by)


def _split(
    where: str, grouping: "pd.Series", groups: Any, rows: NDArray[np.intp], counts: Counts
) -> tuple[NDArray[np.intp], GroupSplit]:
    """Those of the `rows` that are in the two groups, and which each is in."""
    labels, known = group_labels(grouping)
    names = chosen_groups(grouping, known, groups)
    first, second = (
        grouping.isin([value for value in labels if labels[value] == name]).to_numpy()
        for name in names
    )
    for name, member in zip(names, (first, second), strict=True):
        if (size := int(member[rows].sum())) < 2:
            rule = f"at least 2 values in each group; {quoted(name)} has {size or 'none'}"
            raise InputError(f"{where} must hold {rule}.")
    others = counts[grouping.isin([*labels]).to_numpy() & ~first & ~second].sum()
    rows = rows[(first | second)[rows]]
    return rows, GroupSplit(str(grouping.name), names, first[rows], int(others))


def _individuals(table: Table, used: list[Any], frequency: Frequency) -> Counts:
    """How many each row stands for."""
    if frequency is None:
        refuse_unstated(table.frame, used[0], used)
    if (given := checked_frequency(frequency)) is None:
        return np.ones(len(table.frame), np.int64)
    counts = table.column(given)
    if counts.name in used:
        rule = f"another column than the {'ones' if used[1:] else 'one'} analyzed"
        raise InputError(f"{naming.called('frequency')} must be {rule}; got {given!r}.")
    return checked_counts(given, counts, table.frame.index)  # type: ignore[arg-type]


def _numbers(where: str, column: "pd.Series", model: str) -> NDArray[np.float64]:
    if column.dtype.kind not in "iufb":
        first = quoted(column.iloc[0])
        raise InputError(f"{where} must hold numbers for the {model} model; got {first}.")
    values = column.to_numpy(float)
    bad, rule = ~(np.abs(values) < _LARGEST), f"finite numbers under {_LARGEST:g}"
    if model == "rate" and not bad.any():
        bad, rule = (values < 0) | (values != values.round()), "counts 0, 1, 2, ... for a rate"
    if bad.any():
        got = f"{values[bad][0]:.15g} in row {column.index[bad][0]}"
        raise InputError(f"{where} must hold {rule}; got {got}.")
    return values
