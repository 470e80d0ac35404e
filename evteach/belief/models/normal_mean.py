"""A normal mean, with the standard deviation known."""

from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np
from scipy import special

from evteach import checks
from evteach.belief import surprise
from evteach.belief.conjugate import Conjugate
from evteach.belief.distributions import Normal
from evteach.belief.elicit import CERTAINTY, checked_range
from evteach.belief.model import LOCATION, SCALE, VARIANCE, Summary
from evteach.belief.search import Array


@dataclass(frozen=True)
class NormalMean(Conjugate):
    """Observations from N(mean, sigma²), with the prior mean ~ N(prior_mean, prior_variance).

    >>> model = NormalMean(prior_mean=0, prior_variance=1, sigma=1)
    >>> float(model.posterior(model.summary(n=3, mean=2)).center)
    1.5
    """

    prior_mean: float = 0.0
    prior_variance: float = 1.0
    sigma: float = 1.0

    parameter: ClassVar[str] = "mean"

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

    @property
    def prior(self) -> Normal:
        return Normal(self.prior_mean, self.prior_variance**0.5)

    def posterior(self, summary: Summary) -> Normal:
        r = self._information(summary.n)
        center = summary.mean + (self.prior_mean - summary.mean) / (1 + r)
        return Normal(center, np.sqrt(self.prior_variance / (1 + r)))

    def sampling(self, n: Array, value: Array) -> Normal:
        return Normal(n * value, self.sigma * np.sqrt(n))

    def predictive(self, n: Array) -> Normal:
        spread = self.sigma * np.sqrt(n * (1 + self._information(n)))
        return Normal(n * self.prior_mean, spread)

    def estimate(self, summary: Summary) -> Array:
        return summary.mean

    def widened(self, factor: float) -> Self:
        return replace(self, prior_variance=self.prior_variance * factor)

    def misfit(self, observations: Array) -> dict[str, float]:
        residuals = (observations - observations.mean()) / self.sigma
        return surprise.spread(residuals) | surprise.shape(residuals)

    # Closed forms, in place of the searches that `Conjugate` would make.

    def favorable(self, value: Array, n: Array, *, ties: bool) -> tuple[Array, Array]:
        low, high = self._favorable_scores(value, n)
        expected, spread = n * value, self.sigma * np.sqrt(n)
        return expected + low * spread, expected + high * spread

    def chance(self, value: Array, truth: Array, n: Array, *, in_favor: bool) -> Array:
        low, high = self._favorable_scores(value, n)
        shift = (truth - value) * np.sqrt(n) / self.sigma
        low, high = low - shift, high - shift
        if in_favor:  # mirrored into the lower tail, where small probabilities keep their digits
            return special.ndtr(np.minimum(high, -low)) - special.ndtr(np.minimum(low, -high))
        return special.ndtr(low) + special.ndtr(-high)

    def peak(self, n: Array, low: Array, high: Array) -> Array:
        return (low + high) / (2 * n)

    def conflict(self, summary: Summary) -> dict[str, Array]:
        predictive = self.predictive(summary.n)
        score = (summary.total - predictive.center) / predictive.scale
        return {self.parameter: 2 * special.ndtr(-abs(score))}

    @property
    def batch(self) -> int:
        return 40_000

    def _information(self, n: Array) -> Array:
        """r: the precision of the data as a multiple of the prior's."""
        return n * (self.prior_variance / self.sigma**2)

    def _favorable_scores(self, value: Array, n: Array) -> tuple[Array, Array]:
        """The z-scores of the sample mean, from `value`, between which the ratio is above 1.

        They are the roots of r z² - 2 d z - d² - (1 + r) ln(1 + r).
        """
        r = self._information(n)
        d = (value - self.prior_mean) * np.sqrt(n) / self.sigma
        gain = np.log1p(r)
        far = (d + np.copysign(np.sqrt(1 + r) * np.sqrt(d**2 + r * gain), d)) / r
        near = -(d**2 + (1 + r) * gain) / (r * far)
        return np.minimum(near, far), np.maximum(near, far)
