"""A normal mean, with the variance unknown too."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from evteach import checks, words
from evteach.belief.checks import goodness_of_fit
from evteach.belief.model import LOCATION, HasTest, Statistic
from evteach.belief.models.normal_gamma import NormalFit, NormalGamma
from evteach.belief.regions import precisely
from evteach.errors import InputError
from evteach.numerics.arrays import Array, Numbers
from evteach.numerics.continuous import StudentT


@dataclass(frozen=True)
class Moments(NormalFit):
    """The fit of one mean."""

    @property
    def mean(self) -> Numbers:
        return self.estimate

    @property
    def total(self) -> Numbers:
        return self.n * self.estimate


class NormalMeanVariance(NormalGamma, HasTest):
    """Observations from N(mean, σ²), for inference on the mean, with the normal-gamma prior.

    Given σ the mean is N(prior_mean, prior_variance σ²), and 1/σ² is gamma(shape, rate). If `rate`
    is left at its default, which puts σ near 1, `infer` refuses data that contradict that.

    >>> import evteach as ev
    >>> model = ev.NormalMeanVariance(prior_mean=0, prior_variance=0.25, shape=3, rate=2)
    >>> print(ev.infer(model, model.summary(n=10, mean=0, sum_of_squares=81)).plausible)
    -2.957 to -0.464 and 0.464 to 2.957
    """

    parameter: ClassVar[str] = "mean"
    estimate_name: ClassVar[str] = "Sample mean"
    summary_type: ClassVar[type[NormalFit]] = Moments

    def layout(self, n: Numbers) -> tuple[Numbers, Numbers]:
        return n, n - 1

    def summary(self, *, n: int, mean: float, sum_of_squares: float) -> Moments:
        """The summary of `n` observations with this mean and sum of squares about it."""
        n = checks.count("n", n)
        squares = checks.number("sum_of_squares", sum_of_squares, at_least=0)
        if n == 1 and squares:
            raise InputError(f"sum_of_squares must be 0 for one observation; got {squares:g}.")
        return Moments(n, checks.number("mean", mean, **LOCATION), squares, *self.layout(n))

    def summarize(self, observations: Array) -> Moments:
        n = len(observations)
        return Moments(n, observations.mean(), n * observations.var(), *self.layout(n))

    def describe(self, summary: Any) -> str:
        mean = precisely(summary.estimate, 4 * summary.sum_of_squares**0.5 / summary.n)
        return f"{words.counted(summary.n, 'observation')} with mean {mean}"

    def misfit(self, observations: Array) -> dict[str, float]:
        return goodness_of_fit.shape(observations - observations.mean())

    def test(self, observations: Array, value: float) -> Statistic:
        n, spread = len(observations), observations.std(ddof=1)
        error = (observations.mean() - value) * np.sqrt(n)
        return Statistic("t test", StudentT(n - 1, 0, spread), error)

    @np.errstate(all="ignore")  # a resample of one repeated value is fitted perfectly
    def deviance(self, value: float, mean: Array, variance: Array) -> Array:
        return np.log1p((mean - value) ** 2 / variance)
