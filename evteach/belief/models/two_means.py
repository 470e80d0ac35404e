"""The difference between the means of two normal groups with one unknown variance."""

from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np

from evteach import checks, words
from evteach.belief.checks import goodness_of_fit
from evteach.belief.model import LOCATION, Examined
from evteach.belief.models.normal_gamma import NormalFit, NormalGamma
from evteach.belief.models.two_groups import UNNAMED, TwoGroups, pair
from evteach.belief.regions import precisely
from evteach.errors import InputError
from evteach.numerics.arrays import Array, Numbers
from evteach.numerics.continuous import StudentT
from evteach.numerics.probability import two_sided


@dataclass(frozen=True)
class MeanPair(NormalFit):
    """The fit of two means, whose difference is the estimate."""

    sizes: tuple[int, int]
    means: tuple[float, float]


@dataclass(frozen=True)
class TwoMeans(TwoGroups[NormalFit], NormalGamma):
    """Two independent normal groups with the same σ, for the first's mean minus the second's.

    Given σ that difference is N(prior_mean, prior_variance σ²), and 1/σ² is gamma(shape, rate).
    In a bias n is the size of the first group, and the second is `allocation` times as large.
    Paired data are not two groups: give their differences to `NormalMeanVariance`.

    >>> import evteach as ev
    >>> model = ev.TwoMeans.elicit(-5, 5, sigma_low=0.5, sigma_high=3, groups=("new", "old"))
    >>> print(ev.infer(model, ([5.1, 6.3, 4.9, 5.8], [4.2, 3.9, 5.0])).assess(0).hypothesis)
    a difference in means (new minus old) of 0
    """

    allocation: float = field(default=1.0, kw_only=True)
    groups: tuple[str, str] = field(default=UNNAMED, kw_only=True, repr=False)

    summary_type: ClassVar[type[NormalFit]] = MeanPair
    test_name: ClassVar[str] = "pooled t test"

    def __post_init__(self) -> None:
        super().__post_init__()
        self.check_groups()

    def layout(self, n: Numbers) -> tuple[Numbers, Numbers]:
        return _layout(*self.sizes(n))

    def summary(self, *, n: Any, mean: Any, sum_of_squares: Any) -> MeanPair:
        """The summary of two groups, from a pair of each: `n`, `mean`, and the sum of squares
        about that mean, which is n - 1 times the variance. The last may be given as their total."""
        sizes = self.checked_sizes(n)
        first, second = pair("mean", checks.numbers("mean", mean, **LOCATION))
        given = checks.numbers("sum_of_squares", sum_of_squares, at_least=0)
        squares = sum(pair("sum_of_squares", given)) if given.ndim else float(given)
        if given.ndim and squares and ((given == 0) & (np.array(sizes) > 1)).any():
            rule = "above 0 in each group, since a constant one cannot have the other's σ"
            raise InputError(f"sum_of_squares must be {rule}; got {given.tolist()}.")
        if bool(squares) != (sum(sizes) > 2):
            rule = "0 for one observation in each group" if squares else "above 0"
            raise InputError(f"sum_of_squares must be {rule}; got {squares:g}.")
        return MeanPair(sizes[0], first - second, squares, *_layout(*sizes), sizes, (first, second))

    def sample(self, data: Any) -> tuple[Array, Array]:
        groups = super().sample(data)
        for name, group in zip(self.group_names, groups, strict=True):
            if len(group) > 1 and not np.ptp(group):
                raise InputError(
                    f"Every value in {name} is {words.stated(group[0])}. A constant group cannot "
                    "be normal with the same σ as the other."
                )
        return groups

    def summarize(self, observations: tuple[Array, Array]) -> MeanPair:
        n, mean = [len(x) for x in observations], [x.mean() for x in observations]
        return self.summary(n=n, mean=mean, sum_of_squares=[len(x) * x.var() for x in observations])

    def examine(self, data: Any) -> Examined:
        """The residuals' shape and the groups' variances, and whether equal groups are pairs."""
        first, second = groups = [group - group.mean() for group in self.sample(data)]
        # A small group lies closer to its own mean.
        scaled = [group / np.sqrt(1 - 1 / len(group)) for group in groups if len(group) > 1]
        misfit = goodness_of_fit.variance_ratio(first, second)
        misfit |= goodness_of_fit.shape(np.concatenate(scaled)) if scaled else {}
        if len(first) == len(second) and not any(map(goodness_of_fit.is_sorted, groups)):
            misfit |= goodness_of_fit.explained("pairing", first, [second], len(first) - 1)
        return Examined(misfit, (first, second))

    def p_value(self, summary: NormalFit, value: float) -> tuple[str, float]:
        error = np.sqrt(summary.sum_of_squares / summary.df / summary.information)
        p_value = two_sided(StudentT(summary.df, value, error), summary.estimate)
        return self.test_name, float(p_value)

    @property
    def quantity(self) -> str:
        return f"difference in means ({self.subtraction})"

    @property
    def estimate_name(self) -> str:  # type: ignore[override]
        return f"Observed {self.label}"

    def describe(self, summary: Any) -> str:
        width = 4 * (summary.sum_of_squares / max(summary.df, 1) / summary.information) ** 0.5
        return " and ".join(
            f"{words.counted(n, 'observation')} with mean {precisely(mean, width)} in {name}"
            for n, mean, name in zip(summary.sizes, summary.means, self.group_names, strict=True)
        )


def _layout(first: Numbers, second: Numbers) -> tuple[Numbers, Numbers]:
    return 1 / (1 / first + 1 / second), first + second - 2
