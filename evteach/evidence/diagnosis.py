"""What lies behind the evidence: both fits, and the rows that matter most."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evteach import checks, words
from evteach.data.reading import Data
from evteach.evidence.bootstrap import evidence_from_sic
from evteach.evidence.families.choice import FamilyChoice
from evteach.evidence.families.custom import Custom
from evteach.evidence.families.family import RowFits
from evteach.evidence.fitting import AnyModel, Fitted, family_of, fit
from evteach.evidence.influence import without_each
from evteach.evidence.sample import Sample
from evteach.frequencies import Frequency
from evteach.numerics.arrays import Array
from evteach.result import Result
from evteach.workers import Workers

_MOST_BINS = 15


class Agreement(NamedTuple):
    """How one model's fitted values agree with those observed, by row or by bin of rows."""

    fitted: Array
    observed: Array
    residuals: Array


@dataclass(frozen=True, repr=False, eq=False)
class Diagnosis(Result):
    """Both models row by row. In `residuals` and `fitted` (2, n), the reference comes first.

    `rows` holds the data's own labels. `without` is the evidence when one of `units` is left out:
    infinite if one model then fits perfectly, and 0 if both do. Those are the rows, or with a
    random intercept the groups; of over 2,000 that each need a refit, the likeliest to matter.
    Of the `frequencies` that a row stands for, one individual is left out. `pearson` has the
    residuals over their standard deviations, for models of counts or of successes in `trials`.
    """

    reference: str
    alternative: str
    sample: Sample
    evidence: float
    rows: NDArray[Any]
    response: Array
    residuals: Array
    pearson: Array
    trials: Array
    frequencies: Array
    units: NDArray[Any]
    without: Array

    @property
    def response_name(self) -> str:
        return self.sample.response

    @property
    def unit(self) -> str:
        """What is left out: "row" or "group"."""
        return "group" if self.sample.is_grouped else "row"

    @property
    def fitted(self) -> Array:
        """Each model's fitted values."""
        return self.response - self.residuals

    @property
    def family(self) -> str:
        """That of the reference, or none for a likelihood of the user's own."""
        return self.sample.families.get(self.reference, "")

    @property
    def is_yes_or_no(self) -> bool:
        """Whether each row is one trial, which says too little to be looked at by itself."""
        return self.family == "binomial" and bool((self.trials == 1).all())

    @cached_property
    def agreements(self) -> list[Agreement]:
        """For each model. Successes are shares, and residuals Pearson's unless it is normal."""
        if self.is_yes_or_no:
            return [_pooled(fitted, self.response, self.frequencies) for fitted in self.fitted]
        trials = np.where(self.trials > 0, self.trials, np.nan)
        residuals = self.residuals if self.family == "normal" else self.pearson
        return [
            Agreement(fitted / trials, self.response / trials, own)
            for fitted, own in zip(self.fitted, residuals, strict=True)
        ]

    @cached_property
    def order(self) -> NDArray[np.intp]:
        """The positions in `units`, from the one whose removal changes the evidence most."""
        return np.argsort(-np.abs(self.without - self.evidence), kind="stable")

    def most_influential(self, count: int = 5) -> list[tuple[Any, float]]:
        """The labels of the units that matter most, each with the evidence without it."""
        places = self.order[: checks.count("count", count)]
        return list(zip(self.units[places].tolist(), self.without[places].tolist(), strict=True))

    def __str__(self) -> str:
        ((label, without),) = self.most_influential(1)
        turning = int(np.sum(np.sign(self.without) * np.sign(self.evidence) < 0))
        screened = len(self.units) < (self.sample.n_groups or len(self.rows))
        among = f"{'the likeliest ' if screened else ''}{len(self.units):,}"
        reversal = (
            f"{words.counted(turning, self.unit)} of {among} can reverse it alone."
            if turning
            else f"No single {self.unit}{f' of {among}' if screened else ''} reverses it."
        )
        return " ".join(
            [
                f"The evidence for {self.reference} over {self.alternative} is"
                f" {words.number(self.evidence)}. {self.unit.capitalize()} {label} matters most:"
                f" without it the evidence is {words.number(without)}. {reversal}",
                *self.sample.about([self.reference, self.alternative])[:1],
            ]
        )

    def facts(self) -> dict[str, str]:
        without = {
            f"Without {self.unit} {row}": words.number(value)
            for row, value in self.most_influential()
        }
        return {"With all rows": words.number(self.evidence), **without}


def diagnose(
    data: Data,
    reference: AnyModel,
    alternative: AnyModel,
    *,
    family: FamilyChoice = None,
    frequency: Frequency = None,
    workers: Workers = 1,
) -> Diagnosis:
    """Fit both models, and find the exact evidence without each row, or each group, in turn.

    >>> data = {"x": [1, 2, 3, 4, 5, 20], "y": [2.0, 1.1, 2.4, 1.3, 1.9, 9.0]}
    >>> result = diagnose(data, "y ~ x", "y ~ 1")
    >>> ((row, without),) = result.most_influential(1)
    >>> round(result.evidence, 1), row, round(without, 1)
    (14.7, 5, -1.6)
    """
    given = {"reference": reference, "alternative": alternative}
    fitted = fit(data, given, family, frequency, workers)
    models, sample = family_of(fitted), Sample.of(fitted)
    rows, first, (ours, theirs) = _by_row(fitted)
    source = fitted.family.design.variables if isinstance(fitted, Fitted) else fitted
    names = np.array(source.group_names) if sample.is_grouped else rows
    units, sic = without_each(models, np.arange(models.units) if sample.n_groups else first)
    (without,) = evidence_from_sic(sic, [(0, 1)])
    known = ~np.isnan(sic).any(axis=0)  # or a refit failed
    first_model, second_model = sample.fitted
    return Diagnosis(
        reference=first_model,
        alternative=second_model,
        sample=sample,
        evidence=float(models.observed[1] - models.observed[0]),
        rows=rows[first],
        response=ours.response[first],
        residuals=np.array([ours.residuals[first], theirs.residuals[first]]),
        pearson=np.array([ours.standardized[first], theirs.standardized[first]]),
        trials=np.broadcast_to(ours.trials, len(rows))[first],
        frequencies=np.diff(first, append=len(rows)).astype(float),
        units=names[units[known]],
        without=np.where(np.isnan(without), 0, without)[known],
    )


def _by_row(fitted: Fitted | Custom) -> tuple[NDArray[Any], NDArray[np.intp], list[RowFits]]:
    """The rows' labels, where each row of the table starts, and both models' fits."""
    if isinstance(fitted, Custom):
        unknown = RowFits(*np.full((3, fitted.n), np.nan))
        return np.asarray(fitted.rows.index, dtype=object), np.arange(fitted.n), [unknown] * 2
    table = fitted.family.design.variables
    kept = np.arange(table.n) if table.kept is None else table.kept
    rows = kept if table.labels is None else np.asarray(table.labels, dtype=object)[kept]
    first = np.flatnonzero(np.diff(kept, prepend=-1))
    return rows, first, [fitted.family.row_fits(place) for place in (0, 1)]


def _pooled(chances: Array, outcomes: Array, weights: Array) -> Agreement:
    """Bins of about equal size, in which the rows have about the same fitted chance."""
    _, level = np.unique(chances.round(9), return_inverse=True)
    sizes = np.bincount(level, weights)
    count = min(math.ceil(sizes.sum() ** 0.5 / 2), _MOST_BINS)
    if len(sizes) > count:
        places = (count * (sizes.cumsum() - sizes / 2) / sizes.sum()).astype(int)
        level = np.unique(places, return_inverse=True)[1][level]
    size, expected, seen, variance = (
        np.bincount(level, weights * each)
        for each in (1, chances, outcomes, chances * (1 - chances))
    )
    return Agreement(expected / size, seen / size, (seen - expected) / np.sqrt(variance + 1e-6))
