"""One column of a table as observations, and the models that could describe it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from evteach import checks
from evteach.data import Table
from evteach.data.cells import quoted
from evteach.data.table import some
from evteach.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

MODELS = {
    "normal": "Normal measurements",
    "proportion": "Successes and failures",
    "rate": "Poisson counts",
}
MOST_OUTCOMES = 50
_LARGEST = 1e100  # squares and their sums stay finite


@dataclass(frozen=True)
class Observations:
    """A column's values without the missing ones. For a proportion, 1 marks the `success`."""

    column: str
    model: str
    values: NDArray[np.float64]
    dropped: int
    success: str | None = None


def outcomes(column: "pd.Series") -> list[str]:
    """The distinct values as text, if there are few. The usual one to count comes last."""
    distinct = column.dropna().unique()
    if len(distinct) > MOST_OUTCOMES:
        return []
    return sorted({*map(_label, distinct)}, key=lambda text: (text.casefold(), text))


def models_for(column: "pd.Series") -> list[str]:
    """The models under which the column's values are possible, with the usual one first."""
    few = len(outcomes(column))
    if column.dtype.kind not in "iuf":
        return ["proportion"] if few else []
    values = column.dropna()
    counts = ["rate"] if ((values >= 0) & (values == values.round())).all() else []
    if len(values) and values.isin([0, 1]).all():
        return ["proportion", "normal", *counts]
    return ["normal", *counts, *(["proportion"] if few else [])]


def observe(table: Table, name: str, model: str | None, success: object) -> Observations:
    """The column as the model takes it. By default 0 and 1, or labels, make a proportion."""
    whole = table.column(name).infer_objects()
    column, where = whole.dropna(), f"Column {quoted(whole.name)}"
    if len(column) < 2:
        raise InputError(f"{where} must hold at least 2 values; got {len(column)}.")
    if model is None and success is None:
        model = next(iter(models_for(column)), "normal")
    model = checks.one_of("model", model or "proportion", MODELS)
    dropped = len(whole) - len(column)
    if model == "proportion":
        success = _success(where, outcomes(column), success)
        hits = column.isin([value for value in column.unique() if _label(value) == success])
        return Observations(str(whole.name), model, np.asarray(hits, float), dropped, success)
    if success is not None:
        raise InputError(f"success is only for the proportion model; got model {model!r}.")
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
    return Observations(str(whole.name), model, values, dropped)


def _success(where: str, known: list[str], success: object) -> str:
    if not known:
        rule = f"at most {MOST_OUTCOMES} different values"
        raise InputError(f"{where} must hold {rule} for a proportion; it has more.")
    if {*known} <= {"0", "1"}:
        known = ["0", "1"]
    if success is None and len(known) <= 2:
        return known[-1]
    wanted = _label(success)
    alike = [text for text in known if text.casefold() == wanted.casefold()]
    if success is None or not alike:
        got = "none was given" if success is None else f"got {quoted(wanted)}"
        raise InputError(f"{where} holds {some(known)}. success must name one of them; {got}.")
    return wanted if wanted in alike else alike[0]


def _label(value: object) -> str:
    return f"{value:.15g}" if isinstance(value, float) else str(value)
