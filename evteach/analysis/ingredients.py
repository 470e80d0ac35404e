"""Evans's first three steps: a model, an elicited prior, and the difference that matters."""

import math
import reprlib
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from evteach import checks, naming, words
from evteach.analysis.observations import Observations
from evteach.belief import NormalMean, NormalMeanVariance, Proportion, Rate, TwoProportions
from evteach.belief.model import HasTest
from evteach.belief.models.two_groups import TwoGroups
from evteach.belief.models.welch import WelchMeans
from evteach.data.cells import quoted
from evteach.errors import InputError

Range = tuple[float, float]

_SPACES = {"normal": (-math.inf, math.inf), "proportion": (0, 1), "rate": (0, math.inf)}


@dataclass(frozen=True)
class Ingredients:
    """What the analyst states before seeing the data. `stand_ins` names what was not stated.

    `prior` is a range for the parameter and `sigma` one for the standard deviation of normal data.
    For two proportions it is a range for each. Nothing stands in for a `hypothesis`, but for two
    groups it is no difference unless another is stated.
    """

    model: str
    prior: Range
    sigma: Range | None
    hypothesis: float | None
    delta: float
    stand_ins: tuple[str, ...]

    @classmethod
    def of(cls, seen: Observations, prior: Any, sigma: Any, hypothesis: Any, delta: Any) -> Self:
        """The checked ingredients, with round numbers in the data's units for those left out."""
        stated = {"prior": prior, "delta": delta}
        if seen.model == "normal":
            stated["sigma"] = sigma
            _refuse_constant(seen, None if sigma is None else checked_range("sigma", sigma))
            sigma = (_round(seen.spread / 3), _round(3 * seen.spread)) if sigma is None else sigma
            sigma = checked_range("sigma", sigma, above=0)
        elif sigma is not None:
            option = naming.called("sigma")
            raise InputError(f"{option} is only for the normal model; got model {seen.model!r}.")
        first, last = _SPACES[seen.model]
        prior = usual_range(seen) if prior is None else prior
        if seen.groups and (low := checked_range("prior", prior)[0]) < first:
            rule = "a range for each group's proportion, within 0 to 1, not for their difference"
            raise InputError(f"{naming.called('prior')} must be {rule}; got {words.stated(low)}.")
        low, high = checked_range("prior", prior, at_least=first, at_most=last)
        if low == high:
            got = f"got only {words.stated(low)}"
            raise InputError(f"{naming.called('prior')} must be a range, low and high; {got}.")
        if seen.groups:
            first, hypothesis = -last, 0 if hypothesis is None else hypothesis
        if hypothesis is not None:
            hypothesis = checks.number("hypothesis", hypothesis, above=first, below=last)
        delta = _round((high - low) / 20) if delta is None else delta
        delta = checks.number("delta", delta, above=0)
        stand_ins = tuple(name for name, value in stated.items() if value is None)
        return cls(seen.model, (low, high), sigma, hypothesis, delta, stand_ins)

    @property
    def stated_delta(self) -> float | None:
        """δ if it was stated. A stand-in serves to measure a bias, but changes no hypothesis."""
        return None if "delta" in self.stand_ins else self.delta

    def elicit(self, seen: Observations) -> HasTest | TwoGroups:
        """The model, with a prior that is virtually certain of the ranges."""
        counted = "" if seen.success is None else quoted(seen.success)
        if seen.groups:
            first, second = map(len, seen.data)
            own: Any = {"groups": seen.groups.labels, "allocation": second / first}
            if self.sigma is None:
                return TwoProportions.elicit(*self.prior, counted=counted, **own)
            least, most = self.sigma
            model = WelchMeans.elicit(*self.prior, sigma_low=least, sigma_high=most, **own)
            return model.like(seen.data)
        if counted:
            return replace(Proportion.elicit(*self.prior), counted=counted)
        if self.sigma is None:
            return Rate.elicit(*self.prior)
        least, most = self.sigma
        if least == most:
            return NormalMean.elicit(*self.prior, sigma=least)
        return NormalMeanVariance.elicit(*self.prior, sigma_low=least, sigma_high=most)


def usual_range(seen: Observations) -> Range:
    """Round numbers that take in any value of the parameter that the data could support."""
    mean = float(seen.values.mean())
    if seen.model == "proportion":
        return 0.0, 1.0
    if seen.model == "rate":
        return 0.0, _round(3 * mean or 1)
    if seen.groups:
        first, second = seen.data
        reach = _round(max(3 * seen.spread, 2 * abs(first.mean() - second.mean())))
        return -reach, reach
    reach = _round(3 * seen.spread or abs(mean) or 1)
    places = -math.floor(math.log10(reach))
    return round(mean - reach, places) + 0, round(mean + reach, places) + 0


def checked_range(name: str, value: Any, **bounds: float) -> Range:
    """A low and a high number, or one number for both."""
    ends = checks.numbers(name, value, **bounds).ravel()
    if len(ends) not in (1, 2) or ends[0] > ends[-1]:
        rule = "a low and then a high number"
        raise InputError(f"{naming.called(name)} must be {rule}; got {reprlib.repr(value)}.")
    return float(ends[0]), float(ends[-1])


def _refuse_constant(seen: Observations, sigma: Range | None) -> None:
    """Normal values must vary, unless they are one column whose σ is known."""
    where, option = f"Column {quoted(seen.column)}", naming.called("sigma")
    known = sigma is not None and sigma[0] == sigma[1]
    if seen.groups and known:
        raise InputError(f"For two groups {option} must be a range, low and high; got only one.")
    if not seen.groups and not known and not np.ptp(seen.values):
        always = words.stated(seen.values[0])
        raise InputError(f"{where} must vary, unless {option} is known; every value is {always}.")
    for name, values in zip(seen.groups.names, seen.data, strict=True) if seen.groups else ():
        if not np.ptp(values):
            always = f"every value in {quoted(name)} is {words.stated(values[0])}"
            raise InputError(f"{where} must vary within each group; {always}.")


def _round(value: float) -> float:
    return float(f"{value:.1g}")
