"""From a table and models, as the user gave them, to a family that can be resampled."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from evteach.data.reading import Data, load_table
from evteach.data.table import Table
from evteach.errors import InputError
from evteach.evidence.families.choice import (
    FAMILIES,
    FamilyChoice,
    Regressions,
    checked_families,
    family_for,
    usual_family,
)
from evteach.evidence.families.custom import Custom, is_custom
from evteach.evidence.families.foreign import nearest_built_in
from evteach.formulas.design import Model, Stated, design_for, read_model
from evteach.formulas.selection import Places
from evteach.frequencies import Frequency, checked_counts, checked_frequency, refuse_unstated
from evteach.workers import Workers

AnyModel = Model | Callable[..., Any]


@dataclass(frozen=True)
class Fitted:
    """Regressions on a table: as they were `given` and read, and in which `families`.

    `chosen` is whether the user named those, and `used` holds the columns that the models name.
    """

    table: Table
    given: Sequence[Any]
    stated: Sequence[Stated]
    counts: Places | None
    used: Sequence[str]
    families: Sequence[str]
    chosen: bool
    family: Regressions


def fit(
    data: Data,
    given: Mapping[str, AnyModel],
    family: FamilyChoice,
    frequency: Frequency,
    workers: Workers = 1,
) -> Fitted | Custom:
    """Fit the models in `given`, whose keys name them in messages."""
    table, column, counts = load_table(data), checked_frequency(frequency), None
    if column is not None:
        column = table.usable(column)
        labels = getattr(table.columns, "index", None)
        counts = checked_counts(column, table.columns[column], labels)
    if any(map(is_custom, given.values())):
        return _custom(table, given, family, counts, workers)

    families = checked_families(family, len(given))
    stated = [read_model(model, name, table, column) for name, model in given.items()]
    if families and len({*families}) > 1:
        stated = [
            Stated(f"{label} ({FAMILIES[kind]})", model, kind)
            for (label, model, _), kind in zip(stated, families, strict=True)
        ]
    names = [name for _, model, _ in stated for name in (*model.columns, *model.groups)]
    used = [table.find(name) or name for name in dict.fromkeys(names)]
    design = design_for(table, stated, counts)
    if frequency is None and used:
        refuse_unstated(table.columns, used[0], used)
    kinds = families or [usual_family(design)] * len(stated)
    used += [column] if column else []
    found = family_for(design, kinds)
    return Fitted(table, [*given.values()], stated, counts, used, kinds, bool(families), found)


def _custom(
    table: Table, given: Mapping[str, Any], family: object, counts: Places | None, workers: Workers
) -> Custom:
    if family is not None or not all(map(is_custom, given.values())):
        raise InputError(
            "If one model is a function of the rows or a statsmodels result, all must be, and they"
            " take no family: evteach cannot tell whether it has the same response as a formula."
        )
    names = [getattr(model, "__name__", "<lambda>") for model in given.values()]
    labels = names if len({*names} - {"<lambda>"}) == len(names) else [*given]
    rows = table.frame
    if counts is not None:
        rows = rows.iloc[np.arange(len(counts)).repeat(counts)]
    if len(rows) < 2:
        raise InputError(f"Too few rows: data needs at least 2; got {len(rows)}.")
    return Custom(rows, dict(zip(labels, given.values(), strict=True)), workers)


def as_formulas(custom: Custom) -> Fitted | None:
    """The same models as formulas, if they are statsmodels models that formulas fit alike."""
    if any(model is None for model in custom.models):
        return None
    nearest = (nearest_built_in(model, str(custom.group)) for model in custom.models)
    formulas, families = zip(*nearest, strict=True)
    try:
        found = fit(custom.rows, dict(zip(custom.labels, formulas, strict=True)), families, False)
    except InputError:
        return None
    alike = np.allclose(family_of(found).observed, custom.observed, rtol=0, atol=0.01)
    return found if alike and isinstance(found, Fitted) else None


def family_of(fitted: Fitted | Custom) -> Regressions | Custom:
    """What the bootstrap takes."""
    return fitted.family if isinstance(fitted, Fitted) else fitted
