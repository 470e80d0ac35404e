"""One model for a mean, a difference of means or a coefficient, when σ is unknown."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar, Self

import numpy as np
from scipy import special

from evteach import checks, words
from evteach.belief.model import LOCATION, SCALE, VARIANCE, BeliefModel, Statistic
from evteach.belief.models.elicitation import (
    CERTAINTY,
    MOST_WEIGHT,
    NO_CREDIT,
    Unstated,
    checked_range,
)
from evteach.belief.models.favoring_fits import chance_in_favor
from evteach.errors import InputError
from evteach.numerics.arrays import Array, Flags, Numbers, stack
from evteach.numerics.continuous import RootSquares, StudentT
from evteach.numerics.quadrature import nodes
from evteach.numerics.search import boundary, cubic_roots, maximize

_FINE, _COARSE = 128, 24  # nodes for a bias, and for the search for the worst truth


@dataclass(frozen=True)
class NormalFit:
    """A least-squares `estimate`, whose variance is σ² / `information`, and the residuals' sum of
    squares, on `df` degrees of freedom. For one mean the last two are n and n - 1."""

    n: int
    estimate: Numbers
    sum_of_squares: Numbers
    information: Any
    df: Any


@dataclass(frozen=True)
class NormalGamma(BeliefModel[NormalFit]):
    """Given σ the parameter is N(prior_mean, prior_variance σ²), and 1/σ² is gamma(shape, rate).

    Any other coefficients of the linear model have flat priors.
    """

    prior_mean: float = 0.0
    prior_variance: float = 1.0
    shape: float = 1.0
    rate: float = Unstated(1)

    prior_family: ClassVar[str] = "normal-gamma"
    estimate_name: ClassVar[str]
    summary_type: ClassVar[type[NormalFit]]
    error: ClassVar[float] = 0.003
    batch: ClassVar[int] = 10

    def __post_init__(self) -> None:
        checks.number("prior_mean", self.prior_mean, **LOCATION)
        least = {"at_least": 1 / MOST_WEIGHT}
        checks.number("prior_variance", self.prior_variance, **VARIANCE | least)
        checks.number("shape", self.shape, at_least=0.1, at_most=MOST_WEIGHT)
        checks.number("rate", self.rate, **VARIANCE)

    @classmethod
    def elicit(
        cls,
        low: float,
        high: float,
        *,
        sigma_low: float,
        sigma_high: float,
        certainty: float = CERTAINTY,
        **others: Any,
    ) -> Self:
        """The prior that is sure of one range for the parameter and one for σ, with equal tails.

        The `others` are the model's remaining arguments, if it has any.
        """
        low, high, doubt = checked_range(low, high, certainty, **LOCATION)
        least, most, _ = checked_range(sigma_low, sigma_high, certainty, "sigma_", **SCALE)

        def sure(shape: Array) -> Flags:
            ends = special.gammainccinv(shape, doubt / 2), special.gammaincinv(shape, doubt / 2)
            return np.sqrt(ends[0] / ends[1]) <= most / least

        shape = float(boundary(sure, MOST_WEIGHT, 0.1))
        rate = float(special.gammaincinv(shape, doubt / 2)) * most**2
        scale = (high - low) / 2 / float(special.stdtrit(2 * shape, 1 - doubt / 2))
        prior = {"prior_mean": (low + high) / 2, "prior_variance": scale**2 * shape / rate}
        return cls(**prior, shape=shape, rate=rate, **others)

    @abstractmethod
    def layout(self, n: Numbers) -> tuple[Numbers, Numbers]:
        """The information and the degrees of freedom of a `NormalFit` to a sample of size `n`."""

    def accepts(self, summary: Any) -> bool:
        ours = type(summary) in (NormalFit, self.summary_type)
        return ours and bool(np.isfinite(summary.sum_of_squares).all())

    def check_defaults(self, summary: NormalFit) -> None:
        if isinstance(self.rate, Unstated) and self.conflict(summary).get("spread", 1) <= NO_CREDIT:
            found = words.number(np.sqrt(summary.sum_of_squares / summary.df))
            raise InputError(
                "rate was not given, and the data contradict the prior on σ that its default "
                f"makes: their standard deviation is {found}. State a range for σ with "
                f"{type(self).__name__}.elicit."
            )

    # Beliefs.

    @property
    def prior(self) -> StudentT:
        scale = np.sqrt(self.prior_variance * self.rate / self.shape)
        return StudentT(2 * self.shape, self.prior_mean, scale)

    def posterior(self, summary: NormalFit) -> StudentT:
        weight, gap = summary.information, summary.estimate - self.prior_mean
        shrink = 1 / (1 + weight * self.prior_variance)
        shape = self.shape + (summary.df + 1) / 2
        rate = self.rate + (summary.sum_of_squares + weight * shrink * gap**2) / 2
        center = shrink * self.prior_mean + shrink * weight * self.prior_variance * summary.estimate
        scale = np.sqrt(self.prior_variance * shrink * rate / shape)
        return StudentT(2 * shape, center, scale)

    def rate_given(self, value: Numbers) -> Numbers:
        """Given the parameter, 1/σ² is gamma with half a unit more shape, and this rate."""
        return self.rate + (value - self.prior_mean) ** 2 / (2 * self.prior_variance)

    def log_ratio(self, value: Numbers, summary: NormalFit) -> Array:
        """Posterior over prior density, which loses fewer digits at large n."""
        return self.posterior(summary).logpdf(value) - self.prior.logpdf(value)

    def widened(self, factor: float) -> Self:
        """Wider for σ about the same center, and so much wider for the mean given σ."""
        shape = max(self.shape / factor, min(self.shape, 0.1))
        rate = self.rate * shape / self.shape
        return replace(self, prior_variance=self.prior_variance * factor, shape=shape, rate=rate)

    def turns(self, summary: NormalFit) -> Array:
        """The ratio of two t densities turns at the roots of a cubic, so it can peak twice."""
        before, after = self.prior, self.posterior(summary)
        # In the posterior's standard units x: (x - c)(df + x²) share = x (w + (x - c)²).
        c = (before.center - after.center) / after.scale
        w, share = before.df * (before.scale / after.scale) ** 2, (before.df + 1) / (after.df + 1)
        terms = stack((2 - share) * c, share * after.df - w - c**2, -share * after.df * c)
        roots = cubic_roots(terms / (1 - share))
        return stack(-np.inf, *(after.center + after.scale * roots), np.inf)

    # What the prior expects of the data.

    def log_predictive(self, summary: NormalFit, value: Numbers | None = None) -> Array:
        """The density of any one sample that has this summary, less the other coefficients."""
        half, shape, weight = (summary.df + 1) / 2, self.shape, summary.information
        inflation = 1 + weight * self.prior_variance
        center, inflation, rate = stack(self.prior_mean, inflation, self.rate)
        if value is not None:
            center, inflation, shape, rate = value, 1, shape + 0.5, self.rate_given(value)
        squares = summary.sum_of_squares + weight * (summary.estimate - center) ** 2 / inflation
        constant = special.gammaln(shape + half) - special.gammaln(shape) - np.log(inflation) / 2
        kernel = half * np.log(2 * np.pi * rate) + (shape + half) * np.log1p(squares / (2 * rate))
        return constant - kernel

    def summaries(self, n: int) -> tuple[NormalFit, Array]:
        """A Fibonacci lattice of quantiles: of the spread, and of the estimate given the spread."""
        count, stride, (information, df) = 2584, 1597, self.layout(n)
        steps = np.arange(count)
        squares = self._spread(df).ppf((steps + 0.5) / count) ** 2 if df else np.zeros(count)
        given = self._estimate_given(NormalFit(n, np.nan, squares, information, df))
        estimates = given.ppf((steps * stride % count + 0.5) / count)
        return NormalFit(n, estimates, squares, information, df), np.full(count, 1 / count)

    def statistics(self, summary: NormalFit) -> dict[str, Statistic]:
        """The spread first, ranked by the density of s, and then the estimate given the spread."""
        df, root = summary.df, summary.sum_of_squares**0.5
        spread = {"spread": Statistic("Standard deviation", self._spread(df), root, df**0.5)}
        estimate = Statistic(self.estimate_name, self._estimate_given(summary), summary.estimate)
        return (spread if df else {}) | {self.parameter: estimate}

    def _spread(self, df: Any) -> RootSquares:
        return RootSquares(df / 2, self.shape, np.sqrt(2 * self.rate))

    def _estimate_given(self, fit: NormalFit) -> StudentT:
        df, variance = 2 * self.shape + fit.df, self.prior_variance + 1 / fit.information
        scale = np.sqrt((2 * self.rate + fit.sum_of_squares) / df * variance)
        return StudentT(df, self.prior_mean, scale)

    # The biases, which have no closed form.

    def prior_nodes(self, n: int, *breaks: float) -> tuple[Array, Array]:
        return nodes(self.prior.ppf, 61)

    def chance(self, value: Numbers, truth: Numbers, n: Numbers, *, in_favor: bool) -> Array:
        favoring = chance_in_favor(self, value, truth, n, _FINE)
        return favoring if in_favor else 1 - favoring

    def rivals(self, value: Numbers, n: Numbers, delta: Numbers) -> Array:
        """On each side, the most favoring truth from `delta` outward, by a coarse search."""
        value, n, delta, sides = stack(
            value, n, delta, np.reshape([-1, 1], (2, *[1] * np.ndim(value)))
        )
        # The peak is near where it would be for a known σ, give or take some standard errors.
        information, _ = self.layout(n)
        error = np.sqrt(self.rate_given(value) / (self.shape + 0.5) / information)
        r = information * self.prior_variance
        step = error * np.sqrt(1 + 1 / r) + np.abs(value - self.prior_mean) / r

        def truth(rung: Array, at: Any = ...) -> Array:
            return value[at] + sides[at] * (delta[at] + step[at] * np.expm1(rung) / 20)

        def chance(rung: Array, at: Any = ...) -> Array:
            return chance_in_favor(self, value[at], truth(rung, at), n[at], _COARSE)

        best = np.zeros(value.shape)
        rungs = np.add.outer(np.arange(6.0), best)
        if (far := chance(rungs).argmax(axis=0) > 0).any():  # most often the nearest is the worst
            best[far] = maximize(partial(chance, at=far), rungs[:, far], rounds=4, parts=2)
        return truth(best)
