"""A normal mean, with the standard deviation known."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
from scipy import special

from evteach import checks, words
from evteach.belief.checks import goodness_of_fit
from evteach.belief.conjugate import ConjugateMean
from evteach.belief.model import LOCATION, SCALE, VARIANCE, Statistic, Summary
from evteach.belief.models.elicitation import CERTAINTY, NO_CREDIT, Unstated, checked_range
from evteach.belief.regions import precisely
from evteach.errors import InputError
from evteach.numerics.arrays import Array, Numbers
from evteach.numerics.continuous import Normal


@dataclass(frozen=True)
class NormalMean(ConjugateMean):
    """Observations from N(mean, sigma²), with the prior mean ~ N(prior_mean, prior_variance).

    If `sigma` is left at its default of 1, raw data that contradict it are refused.

    >>> model = NormalMean(prior_mean=0, prior_variance=1, sigma=1)
    >>> float(model.posterior(model.summary(n=3, mean=2)).center)
    1.5
    """

    prior_mean: float = Unstated(0)
    prior_variance: float = Unstated(1)
    sigma: float = Unstated(1)

    parameter: ClassVar[str] = "mean"
    prior_family: ClassVar[str] = "normal"
    batch: ClassVar[int] = 40_000

    def __post_init__(self) -> None:
        checks.number("prior_mean", self.prior_mean, **LOCATION)
        checks.number("prior_variance", self.prior_variance, **VARIANCE)
        checks.number("sigma", self.sigma, **SCALE)

    @classmethod
    def elicit(cls, low: float, high: float, *, sigma: float, certainty: float = CERTAINTY) -> Self:
        """The prior that is centered on the range and sure of it."""
        low, high, doubt = checked_range(low, high, certainty, **LOCATION)
        scale = (high - low) / 2 / float(special.ndtri(1 - doubt / 2))
        return cls((low + high) / 2, scale**2, sigma)

    def summary(self, *, n: int, mean: float) -> Summary:
        """The summary of `n` observations with this mean."""
        n = checks.count("n", n)
        return Summary(n, n * checks.number("mean", mean, **LOCATION))

    def summarize(self, observations: Array) -> Summary:
        if (
            isinstance(self.sigma, Unstated)
            and self._spread(observations).get("spread", 1) <= NO_CREDIT
        ):
            found = words.number(observations.std(ddof=1), apart_from=[self.sigma])
            raise InputError(
                f"sigma was not given, and the data contradict its default of {self.sigma:g}: "
                f"their standard deviation is {found}. Give sigma if you know it, and "
                "otherwise use NormalMeanVariance.elicit."
            )
        return super().summarize(observations)

    def check_defaults(self, summary: Summary) -> None:
        unstated = all(isinstance(x, Unstated) for x in (self.prior_mean, self.prior_variance))
        if unstated and self.sigma != 1 and self.conflict(summary)["mean"] <= NO_CREDIT:
            raise InputError(
                "No prior was given, and the data contradict the default, N(0, 1): their mean is "
                f"{words.number(float(summary.mean))}. State a range with NormalMean.elicit."
            )

    @property
    def known_sigma(self) -> float:
        return self.sigma

    @property
    def assuming(self) -> str:
        return f" (assuming σ = {words.stated(self.sigma)})"

    def describe(self, summary: Any) -> str:
        mean = precisely(summary.mean, 4 * self.sigma / summary.n**0.5)
        return f"{words.counted(summary.n, 'observation')} with mean {mean}{self.assuming}"

    @property
    def prior(self) -> Normal:
        return Normal(self.prior_mean, self.prior_variance**0.5)

    def posterior(self, summary: Summary) -> Normal:
        r = self._information(summary.n)
        center = self.prior_mean / (1 + r) + summary.mean * (r / (1 + r))
        return Normal(center, np.sqrt(self.prior_variance / (1 + r)))

    def sampling(self, n: Numbers, value: Numbers) -> Normal:
        return Normal(n * value, self.sigma * np.sqrt(n))

    def predictive(self, n: Numbers) -> Normal:
        spread = self.sigma * np.sqrt(n * (1 + self._information(n)))
        return Normal(n * self.prior_mean, spread)

    def widened(self, factor: float) -> Self:
        return replace(self, prior_variance=self.prior_variance * factor)

    def misfit(self, observations: Array) -> dict[str, float]:
        residuals = (observations - observations.mean()) / self.sigma
        return self._spread(observations) | goodness_of_fit.shape(residuals)

    def test(self, observations: Array, value: float) -> Statistic:
        error = (observations.mean() - value) * np.sqrt(len(observations))
        return Statistic("z test", Normal(0, self.sigma), error)

    def deviance(self, value: float, mean: Array, variance: Array) -> Array:
        return ((mean - value) / self.sigma) ** 2

    # Closed forms, in place of the searches that `Conjugate` would make.

    def log_ratio(self, value: Numbers, summary: Summary) -> Array:
        """Half of ln(1 + r) + c² - z², for the z-scores of the mean under the prior and the value.

        Where the prior outweighs the data the two nearly cancel, so c - z is found directly.
        """
        r, error = self._information(summary.n), self.sigma / np.sqrt(summary.n)
        z, c = (summary.mean - value) / error, (summary.mean - self.prior_mean) / error
        gap = (value - self.prior_mean) / error + c * np.expm1(-np.log1p(r) / 2)
        c = c / np.sqrt(1 + r)
        return (np.log1p(r) + np.where(r < 1, gap, c - z) * (c + z)) / 2

    def favorable(self, value: Numbers, n: Numbers, *, ties: bool) -> tuple[Array, Array]:
        low, high = self._favorable_scores(value, n)
        expected, spread = n * value, self.sigma * np.sqrt(n)
        return expected + low * spread, expected + high * spread

    def chance(self, value: Numbers, truth: Numbers, n: Numbers, *, in_favor: bool) -> Array:
        low, high = self._favorable_scores(value, n)
        shift = (truth - value) * np.sqrt(n) / self.sigma
        low, high = low - shift, high - shift
        if in_favor:  # mirrored into the lower tail, where small probabilities keep their digits
            return special.ndtr(np.minimum(high, -low)) - special.ndtr(np.minimum(low, -high))
        return special.ndtr(low) + special.ndtr(-high)

    def peak(self, n: Numbers, low: Numbers, high: Numbers) -> Array:
        return np.add(low, high) / (2 * n)

    def _spread(self, observations: Array) -> dict[str, float]:
        return goodness_of_fit.spread((observations - observations.mean()) / self.sigma)

    def _information(self, n: Numbers) -> Numbers:
        """r: the precision of the data as a multiple of the prior's."""
        return n * (self.prior_variance / self.sigma**2)

    def _favorable_scores(self, value: Numbers, n: Numbers) -> tuple[Array, Array]:
        """The z-scores of the sample mean, from `value`, between which the ratio is above 1.

        They are the roots of r z² - 2 d z - d² - (1 + r) ln(1 + r).
        """
        r = self._information(n)
        d = (value - self.prior_mean) * np.sqrt(n) / self.sigma
        gain = np.log1p(r)
        far = (d + np.copysign(np.sqrt(1 + r) * np.sqrt(d**2 + r * gain), d)) / r
        near = -(d**2 + (1 + r) * gain) / (r * far)
        return np.minimum(near, far), np.maximum(near, far)
