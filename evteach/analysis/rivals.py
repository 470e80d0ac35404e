"""The rival readings of a hypothesis: those that `compare` finds for its two models."""

from dataclasses import replace

import numpy as np
from scipy import special

from evteach.analysis.observations import Observations
from evteach.belief.models.two_by_two import fitted
from evteach.belief.models.welch import evened
from evteach.data import Table
from evteach.errors import InputError
from evteach.evidence import Regression
from evteach.evidence.fitting import Fitted, fit
from evteach.evidence.rivals import Rival, rival_readings
from evteach.numerics.arrays import Array

_FAMILIES = {"normal": "normal", "proportion": "binomial", "rate": "poisson"}


def rivals(table: Table, seen: Observations, hypothesis: float, strong: float) -> tuple[Rival, ...]:
    """The hypothesis is taken from a normal response, and is an offset for any other."""
    rows, firsts = np.unique(seen.rows, return_index=True)
    frame, shift = table.frame.iloc[rows].copy(), _shift(seen, hypothesis)[firsts]
    values = seen.values.copy()
    if seen.groups and seen.model == "normal":  # a regression has one σ
        values[seen.groups.in_first], values[~seen.groups.in_first] = evened(seen.data)
    frame[seen.column], offset, terms = values[firsts], None, []
    if seen.model == "normal":
        frame[seen.column] -= shift
    else:
        frame[offset := f"{seen.column} by the hypothesis"] = shift
    if seen.groups:
        frame[seen.groups.by], terms = seen.groups.in_first[firsts].astype(float), [seen.groups.by]
    models = {
        "fixed": Regression(seen.column, intercept=bool(terms), offset=offset),
        "free": Regression(seen.column, terms, offset=offset),
    }
    own = replace(table, columns=frame, problems={}, reread=None)
    try:
        both = fit(own, models, _FAMILIES[seen.model], seen.frequency or False)
    except InputError:  # such as when all values are the same
        return ()
    assert isinstance(both, Fitted)
    # Beside an offset and no intercept, a lag would move the mean away from the hypothesis.
    unfit = "series" if offset and not terms else ""
    return tuple(rival for rival in rival_readings(both, strong) if rival.kind != unfit)


def _shift(seen: Observations, hypothesis: float) -> Array:
    """What the hypothesis adds to each observation's mean, or to its log odds or its log."""
    moved = seen.groups.in_first.astype(np.float64) if seen.groups else np.ones(len(seen.values))
    if seen.model == "normal":
        return moved * hypothesis
    if seen.model == "rate":
        return moved * np.log(hypothesis)
    if not seen.groups:
        return moved * special.logit(hypothesis)
    sizes, means = np.transpose([(len(group), group.mean()) for group in seen.data])
    first, second = special.logit(fitted(hypothesis, sizes, means).clip(1e-6, 1 - 1e-6))
    return moved * (first - second)
