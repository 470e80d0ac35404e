"""The difference between the means of two normal groups that each have their own variance."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from evteach import checks
from evteach.belief.model import Examined
from evteach.belief.models.two_groups import pair
from evteach.belief.models.two_means import MeanPair, TwoMeans
from evteach.numerics.arrays import Array, Numbers
from evteach.numerics.search import cubic_roots


@dataclass(frozen=True)
class WelchPair(MeanPair):
    """The fit of two means, with the first group's variance over the second's."""

    variance_ratio: float


@dataclass(frozen=True)
class WelchMeans(TwoMeans):
    """Two means by Welch's approximation, as the seven steps take them.

    Here σ² is the mean of the two variances, each weighted by 1/n, which gives the difference its
    true variance. Its estimate has Satterthwaite's degrees of freedom, and in a bias those are
    for the `variance_ratio` of the first group to the second.
    """

    variance_ratio: float = field(default=1.0, kw_only=True)

    summary_type = WelchPair
    test_name = "Welch's t test"

    def layout(self, n: Numbers) -> tuple[Numbers, Numbers]:
        return super().layout(n)[0], _satterthwaite(*self.sizes(n), self.variance_ratio)

    def like(self, data: Any) -> Self:
        fit: Any = self.read(data)
        return replace(super().like(fit), variance_ratio=fit.variance_ratio)

    def summary(self, *, n: Any, mean: Any, sum_of_squares: Any) -> WelchPair:
        """The summary of two groups, from a pair of each."""
        squares = pair("sum_of_squares", checks.numbers("sum_of_squares", sum_of_squares, above=0))
        fit = super().summary(n=n, mean=mean, sum_of_squares=squares)
        sizes = checks.counts("n", fit.sizes, at_least=2)
        first, second = squares / (sizes - 1)
        df = _satterthwaite(*fit.sizes, first / second)
        variance = np.average([first, second], weights=1 / sizes)
        own = {"sum_of_squares": df * variance, "df": df, "variance_ratio": first / second}
        return WelchPair(**vars(fit) | own)

    def examine(self, data: Any) -> Examined:
        """As for one σ, once the groups have been brought to the same spread."""
        found = super().examine(evened(self.sample(data)))
        del found.misfit["variance ratio"]
        return found

    def deviance(self, value: float, sizes: Array, means: Array, squares: Array) -> Array:
        """Under the hypothesis, the first mean gives up a part x of the gap and the second the
        rest, and each variance grows by the square of its part. The best x solves a cubic."""
        (n, m), gap = sizes, means[0] - means[1] - value
        v, w = squares / np.maximum(sizes, 1) + 1e-24 * gap**2 + 1e-300  # a resample may not vary
        terms = np.array([(2 * n + m) * gap, -n * (w + gap**2) - m * v, m * v * gap]) / (n + m)
        x = cubic_roots(terms)
        return (n * np.log1p(x**2 / v) + m * np.log1p((gap - x) ** 2 / w)).min(axis=0)


def weighted_spread(groups: tuple[Array, Array]) -> float:
    """The estimate of that model's σ."""
    variances, sizes = np.transpose([(group.var(ddof=1), len(group)) for group in groups])
    return float(np.average(variances, weights=1 / sizes) ** 0.5)


def evened(groups: tuple[Array, Array]) -> list[Array]:
    """Each group stretched about its mean to that σ, so that their pooled t is Welch's."""
    spread = weighted_spread(groups)
    return [x.mean() + (x - x.mean()) * (spread / x.std(ddof=1)) for x in groups]


@np.errstate(divide="ignore")  # a group of one leaves no degrees of freedom
def _satterthwaite(first: Numbers, second: Numbers, variance_ratio: float) -> Numbers:
    odds = variance_ratio * second / first
    return (odds + 1) ** 2 / (np.divide(odds**2, first - 1) + np.divide(1, second - 1))
