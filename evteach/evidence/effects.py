"""Coefficients with their intervals, on the scale that people report."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from evteach import words
from evteach.evidence.intervals import quantiles
from evteach.evidence.sample import Sample
from evteach.formulas.coefficients import INTERCEPT, Parameter
from evteach.numerics.arrays import Array

if TYPE_CHECKING:
    import pandas as pd

SCALES = {
    "normal": "difference",
    "binomial": "odds ratio",
    "poisson": "rate ratio",
    "negative_binomial": "rate ratio",
}
_LONE = 0.28  # of resamples: about 0.37 lack a given unit, and 0.25 one of two given pairs
_SPREADS = {"sd": "standard deviation of the groups' intercepts", "theta": "θ"}


class Effect(NamedTuple):
    """One parameter of a model. `linear` has its three figures as logs if they are ratios."""

    model: str
    of: Parameter
    scale: str
    estimate: float
    low: float
    high: float
    linear: tuple[float, float, float]

    @property
    def is_coefficient(self) -> bool:
        return self.of.kind not in _SPREADS

    @property
    def is_ratio(self) -> bool:
        return "ratio" in self.scale

    @property
    def name(self) -> str:
        """The term, or else the parameter in words."""
        return _SPREADS.get(self.of.kind, self.of.name)

    @property
    def is_endless(self) -> bool:
        """Whether it is a coefficient with no finite estimate, as under separation."""
        return self.is_coefficient and math.isinf(self.linear[0])

    @property
    def is_unbounded(self) -> bool:
        """Whether its interval rules out nothing, as when it rests on one row or group."""
        return self.linear[1:] == (-math.inf, math.inf)

    @property
    def clarity(self) -> float:
        """Its distance from no effect, in lengths of its interval."""
        value, low, high = self.linear
        if self.is_endless or (value and low == high):
            return math.inf
        return abs(value) / (high - low) if high > low else 0

    @property
    def printed(self) -> tuple[str, str, str]:
        """The estimate and its interval's ends. A ratio near 1 has the digits that follow."""
        if not self.is_ratio:
            value, low, high = map(words.number, self.linear)
        else:
            reach = max((abs(x) for x in self.linear if math.isfinite(x)), default=0)
            digits = min(max(3, 2 - math.floor(math.log10(reach or 1))), 12)
            value, low, high = (words.from_log(x, digits, apart_from=[1]) for x in self.linear)
        return value, low, high

    def per(self, units: float) -> "Effect":
        """The effect of so many units of its term."""
        return _effect(self.model, self.of, self.scale, np.multiply(units, self.linear))


def effects(sample: Sample, models: Sequence[str], resampled: Array, levels: Array) -> list[Effect]:
    """Each parameter with its quantiles, over the resamples that could estimate it.

    One that rests on a single row or group is the same in all that have it, so nothing bounds it.
    """
    found = []
    for model in models:
        own = [each for each in sample.estimates.get(model, ()) if each.is_known]
        values = resampled[[each.row for each in own]]
        ends = quantiles(values, levels)
        ends[np.isnan(values).sum(axis=1) > _LONE * values.shape[1]] = -np.inf, np.inf
        for (of, value, _), (low, high) in zip(own, ends, strict=True):
            scale = "" if of.kind in _SPREADS else SCALES.get(sample.families.get(model, ""), "")
            found.append(_effect(model, of, scale, np.array([value, low, high])))
    return found


def _effect(model: str, of: Parameter, scale: str, linear: Array) -> Effect:
    with np.errstate(over="ignore"):
        value, low, high = (np.exp(linear) if "ratio" in scale else linear).tolist()
    return Effect(model, of, scale, value, low, high, (*linear.tolist(),))


def effects_table(found: Sequence[Effect]) -> "pd.DataFrame":
    """A row for each coefficient."""
    import pandas as pd

    rows = [(e.model, e.name, e.estimate, e.low, e.high) for e in found if e.is_coefficient]
    return pd.DataFrame(rows, columns=["model", "term", "estimate", "low", "high"])


def separating(found: Sequence[Effect]) -> list[Effect]:
    """The parameters that only one of two models has."""
    uses = Counter(each.of.name for each in found)
    return [each for each in found if uses[each.of.name] == 1]


def what_separates(
    found: Sequence[Effect], sample: Sample, names: Mapping[str, str], favored: str, level: float
) -> str:
    """A sentence on the clearest of those, in which each model goes by one of `names`."""
    stated = (each for model in names for each in sample.estimates.get(model, ()))
    lost = {each.of.name for each in stated if not each.is_known}
    if not (own := [each for each in separating(found) if each.of.name not in lost]):
        return ""
    lead = max(own, key=lambda each: (each.is_coefficient, each.model == favored, each.clarity))
    size, low, high = lead.printed
    if lead.is_endless:
        figures = "has no finite estimate" if size == "infinity" else "is estimated as 0"
        figures += ", since some rows are fitted perfectly"
    elif lead.is_unbounded:
        figures = f"is {size}, from too few {'groups' if sample.n_groups else 'rows'} to bound it"
    else:
        figures = f"is {size} ({100 * level:.6g}% interval {low} to {high})"
    others = sum(each.model == lead.model and each.is_coefficient for each in own)
    among = f" That is the clearest of its {others} extra terms." if others > 1 else ""
    return f"In {names[lead.model]}, {_reading(lead, sample)} {figures}.{among}"


def _reading(effect: Effect, sample: Sample) -> str:
    """All that comes before the figure."""
    if not effect.is_coefficient:
        return "the dispersion parameter θ" if effect.name == "θ" else f"the {effect.name}"
    if effect.name == INTERCEPT:
        return "the intercept"
    if not effect.of.case:
        return f"the {effect.scale if effect.is_ratio else 'coefficient'} for {effect.name}"
    subject = {
        "difference": f"{sample.response} is",
        "odds ratio": f"the odds {sample.outcome} are",
        "rate ratio": f"the rate of {sample.response} is",
    }[effect.scale]
    way = "higher" if effect.linear[0] > 0 else "lower" if effect.linear[0] else "no higher"
    return f"{subject} {way} {effect.of.case}: the {effect.scale}"
