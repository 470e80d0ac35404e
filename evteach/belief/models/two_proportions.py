"""The difference between two proportions, with independent beta priors."""

from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial
from typing import Any, ClassVar, Self

import numpy as np
from scipy import special

from evteach import checks
from evteach.belief.model import Examined, Statistic, Summary
from evteach.belief.models.count_pairs import EVERY_COUNT, CountPairs
from evteach.belief.models.elicitation import CERTAINTY
from evteach.belief.models.proportion import Proportion
from evteach.belief.models.two_by_two import fisher_test, fitted, score_test
from evteach.belief.models.two_groups import UNNAMED, TwoGroups, pair
from evteach.errors import InputError
from evteach.numerics.arrays import Array, Counts, Numbers
from evteach.numerics.difference import BetaDifference, beta_difference, log_sum
from evteach.numerics.search import turning_points

_SHAPE = {"at_least": 0.1, "at_most": 1e6}
_FEW_PAIRS = 2000  # of counts: so few make large jumps in a bias


@dataclass(frozen=True)
class CountPair:
    """Each group's number of trials and of successes."""

    first: Summary
    second: Summary

    @property
    def n(self) -> Numbers:
        return self.first.n

    @property
    def sizes(self) -> tuple[Any, Any]:
        return self.first.n, self.second.n

    @property
    def groups(self) -> tuple[Summary, Summary]:
        return self.first, self.second


@dataclass(frozen=True)
class TwoProportions(TwoGroups[CountPair]):
    """Two independent groups of 1s and 0s, for the first's proportion minus the second's.

    Each proportion has its own beta(a, b) prior, or the second has beta(second_a, second_b).
    In a bias n is the size of the first group, and the second is `allocation` times as large.
    Paired outcomes are not two groups: give the pairs that differ to `Proportion`.

    >>> import evteach as ev
    >>> model = ev.TwoProportions(a=1, b=1)
    >>> belief = ev.infer(model, model.summary(n=(20, 20), successes=(14, 7)))
    >>> print(round(belief.ratio(0), 3), belief.plausible)
    0.246 0.107 to 0.59
    """

    a: float = 1.0
    b: float = 1.0
    second_a: float | None = None
    second_b: float | None = None
    allocation: float = field(default=1.0, kw_only=True)
    groups: tuple[str, str] = field(default=UNNAMED, kw_only=True, repr=False)
    counted: str = field(default="", kw_only=True, repr=False)
    """What a 1 stands for, as sentences are to name it."""

    discrete: ClassVar[bool] = True
    prior_family: ClassVar[str] = "beta"
    error: ClassVar[float] = 0.0005
    batch: ClassVar[int] = 2
    first_size: ClassVar[int] = EVERY_COUNT
    largest_group: ClassVar[int] = 5_000_000

    def __post_init__(self) -> None:
        for name in ("a", "b", "second_a", "second_b"):
            if name in ("a", "b") or getattr(self, name) is not None:
                vars(self)[name] = checks.number(name, getattr(self, name), **_SHAPE)
        self.check_groups()

    @classmethod
    def elicit(
        cls,
        low: float,
        high: float,
        *,
        second: tuple[float, float] | None = None,
        certainty: float = CERTAINTY,
        **others: Any,
    ) -> Self:
        """The flattest priors that are sure of a range for each proportion: the same one, unless
        the `second` has its own. The `others` are the model's remaining arguments."""
        if checks.number("low", low) < 0:
            rule = "for each group's proportion, from 0 to 1, and not for their difference"
            raise InputError(f"The range must be {rule}; got {low} to {high}.")
        ranges = [[low, high]] + ([] if second is None else [checks.numbers("second", second)])
        if np.shape(ranges[-1]) != (2,):
            raise InputError(f"second must be a range, low and high; got {second}.")
        priors = [Proportion.elicit(*ends, certainty=certainty) for ends in ranges]
        return cls(*(shape for prior in priors for shape in (prior.a, prior.b)), **others)

    @cached_property
    def each(self) -> tuple[Proportion, Proportion]:
        """The model of each group alone."""
        shapes = (self.a, self.b), (self.second_a or self.a, self.second_b or self.b)
        first, second = (Proportion(a, b, counted=self.counted) for a, b in shapes)
        return first, second

    def widened(self, factor: float) -> Self:
        first, second = (model.widened(factor) for model in self.each)
        own = (second.a, second.b) if self.second_a or self.second_b else (None, None)
        return replace(self, a=first.a, b=first.b, second_a=own[0], second_b=own[1])

    # Data.

    def summary(self, *, n: Any, successes: Any) -> CountPair:
        """The summary of two groups, from a pair of sizes `n` and a pair of counts."""
        counts = pair("successes", checks.counts("successes", successes, at_least=0))
        given = zip(self.each, self.checked_sizes(n), counts, strict=True)
        return CountPair(*(model.summary(n=size, successes=k) for model, size, k in given))

    def observations(self, data: Any) -> Counts:
        return self.each[0].observations(data)

    def summarize(self, observations: tuple[Array, Array]) -> CountPair:
        return self.summary(n=[*map(len, observations)], successes=[x.sum() for x in observations])

    def accepts(self, summary: Any) -> bool:
        ours = isinstance(summary, CountPair)
        return ours and all(map(Proportion.accepts, self.each, summary.groups))

    def examine(self, data: Any) -> Examined:
        return Examined({}, self.sample(data))

    # Beliefs.

    @property
    def prior(self) -> BetaDifference:
        return beta_difference(*(model.prior for model in self.each))

    def posterior(self, summary: CountPair) -> BetaDifference:
        return beta_difference(*map(Proportion.posterior, self.each, summary.groups))

    def log_ratio(self, value: Numbers, summary: CountPair) -> Array:
        before, after = self.prior, self.posterior(summary)
        logs = after.log_height(value) - before.log_height(value)
        if not after.infinite_at_zero:  # then the closed form at 0 is of use
            logs = np.where(value == 0, after.at_zero - before.at_zero, logs)
        first, second = summary.groups
        possible = first.total / first.n - second.total / second.n == value
        return np.where((np.abs(value) == 1) & ~possible, -np.inf, logs)

    def check_exact(self, values: Numbers) -> None:
        if self.prior.infinite_at_zero and np.any(values == 0):
            raise InputError(
                "These priors put an infinite density on a difference of exactly 0, so the ratio "
                "there says nothing of the data. Assess it with a delta, or use priors whose two a "
                f"add up to more than 1, and whose two b do; got {self}."
            )

    def turns(self, summary: CountPair) -> Array:
        return _turns(self, summary)

    def log_predictive(self, summary: CountPair, value: Numbers | None = None) -> Array:
        if value is None:
            return np.add(*map(Proportion.log_predictive, self.each, summary.groups))
        *logits, logs = self.prior.levels(np.ravel(value), sum(summary.sizes))
        for group, logit in zip(summary.groups, logits, strict=True):
            n, k = group.n, group.total
            logs = logs + k * special.log_expit(logit) + (n - k) * special.log_expit(-logit)
            logs -= special.betaln(k + 1, n - k + 1) + np.log(n + 1)
        return log_sum(logs).reshape(np.shape(value))

    # Checks of the prior, which are of one group at a time.

    def statistics(self, summary: CountPair) -> dict[str, Statistic]:
        found = {}
        for place, name in enumerate(self.groups):
            model, group = self.each[place], summary.groups[place]
            title = f"Total in {self.group_names[place]}"
            found[f"{name} group"] = Statistic(title, model.predictive(group.n), group.total)
        return found

    def summaries(self, n: int) -> tuple[CountPair, Array]:
        """Counts paired by their quantiles, which gives each group its own prior predictive."""
        each = [*map(Proportion.summaries, self.each, self.sizes(n))]
        edges = [weights.cumsum()[:-1] for _, weights in each]
        cuts = np.unique(np.r_[0, *edges, 1].clip(0, 1))
        groups = (
            Summary(group.n, np.asarray(group.total)[ends.searchsorted(cuts[:-1], "right")])
            for (group, _), ends in zip(each, edges, strict=True)
        )
        return CountPair(*groups), np.diff(cuts)

    # Biases.

    def chance(self, value: Numbers, truth: Numbers, n: Numbers, *, in_favor: bool) -> Array:
        value, truth, n = np.broadcast_arrays(value, truth, n)
        chances = np.empty(value.shape)
        for own, size in {*zip(value.flat, n.flat, strict=True)}:
            here, (pairs, sign) = (value == own) & (n == size), self._pairs(own, size)
            chances[here] = pairs.chance(sign * truth[here], ties=in_favor)
        return chances if in_favor else 1 - chances

    def rivals(self, value: Numbers, n: Numbers, delta: Numbers) -> Array:
        given, found = np.broadcast(value, n, delta), []
        for own, size, distance in given:
            pairs, sign = self._pairs(own, size)
            found.append(sign * pairs.rivals(distance))
        return np.transpose(found).reshape(3, *given.shape)

    def lapses(self, failed: int) -> Counts:
        """A whole tooth of the curves, which is about √n long, and then a ladder. In large groups
        the teeth are shallow, and only some of the sizes in one are tried."""
        tooth = 30 + int(failed**0.5)
        near = np.arange(1, tooth, 1 if failed < 5000 else tooth // 20)
        return failed + np.union1d(near, np.geomspace(tooth, failed + 30, 8).round().astype(int))

    def jumps(self, values: Array, n: int) -> Array:
        """Where few pairs of counts are likely the curve is jagged, so follow each one's ratio."""
        coarse = np.union1d(values, self.prior.ppf(np.linspace(0.001, 0.999, 100)))
        predictive = self._pairs(0.5, n)[0].predictive
        likely = predictive > 1e-5
        if min(self.sizes(n)) > EVERY_COUNT or likely.sum() > _FEW_PAIRS:
            return values[:0]
        logs = np.array([self._pairs(v, n, mirror=False)[0].log_ratios[likely] for v in coarse])
        fine, between = (np.linspace(x[:-1], x[1:], 30) for x in (coarse, logs))
        against = np.exp(between.clip(-300, 0)) * (between <= 0) @ predictive[likely]
        return fine.ravel()[against.ravel().argsort()[-30:]]

    def prior_nodes(self, n: int, *breaks: float) -> tuple[Array, Array]:
        """Gauss's nodes in the prior's quantiles, on each side of 0. Jagged curves get more."""
        count = int(np.clip(300 / min(self.sizes(n)) ** 0.5, 10, 70))
        points, weights = np.polynomial.legendre.leggauss(count)
        below = float(np.clip(self.prior.cdf(0), 0.01, 0.99))
        starts, widths = np.array([[0], [below]]), np.array([[below], [1 - below]])
        values = self.prior.ppf((starts + widths * (points + 1) / 2).ravel())
        rounded = values.astype(np.float32)  # so that mirror images are exact
        return rounded.astype(float), (widths * weights / 2).ravel()

    def mean_error(self, n: int) -> float:
        return 0.01 if min(self.sizes(n)) <= EVERY_COUNT else 0.003

    def plausible_size(self, n: int) -> tuple[float, float]:
        """Both are sums, over the values, of the chance of being in the plausible region."""
        values, weights = self.prior_nodes(n)
        spread = np.union1d(values, np.linspace(-1, 1, 60))
        chances = np.array([self._pairs(value, n)[0].prior_chance for value in spread])
        content = weights @ chances[spread.searchsorted(values)]
        return float(content), float(np.trapezoid(chances, spread))

    def _pairs(self, value: float, n: int, *, mirror: bool = True) -> tuple[CountPairs, int]:
        """With the smaller group first, and -1 if differences are to be reversed for it.

        Where a value and its `mirror` image have the same biases, one serves for both.
        """
        sign = 1 if self.allocation >= 1 else -1
        one, two = [model.prior for model in self.each][::sign]
        small, large = self.sizes(int(n))[::sign]
        if mirror and ((one, small) == (two, large) or (one.a, two.a) == (one.b, two.b)):
            sign = -1 if value < 0 else 1
        pairs = _small_pairs if small < 5000 else _large_pairs
        return pairs(beta_difference(one, two), sign * float(value), small, large), sign

    # The other measures.

    def p_value(self, summary: CountPair, value: float) -> tuple[str, float]:
        if value == 0:
            return "Fisher's exact test", fisher_test(*summary.groups)
        return "score test", score_test(*summary.groups, value)

    def deviance(self, value: float, sizes: Array, means: Array, squares: Array) -> Array:
        """Twice the log likelihood ratio of the best difference to `value`, from a row of each
        argument for each group."""
        means = means.round(14).clip(0, 1)
        each = self.each[0].deviance(fitted(value, sizes, means), means, squares)
        return (sizes * np.where(sizes, each, 0)).sum(axis=0)

    # Words.

    @property
    def quantity(self) -> str:
        of = f" of {self.counted}" if self.counted else ""
        return f"difference in proportions{of} ({self.subtraction})"

    def describe(self, summary: Any) -> str:
        counts = map(Proportion.describe, self.each, summary.groups)
        return " and ".join(map("{} in {}".format, counts, self.group_names))


# One bias is usually asked for after the other. What is kept grows with the size of a group.
_small_pairs, _large_pairs = (lru_cache(maxsize=most)(CountPairs) for most in (150, 4))


@lru_cache(maxsize=8)
def _turns(model: TwoProportions, summary: CountPair) -> Array:
    """The ratio may have a corner at 0, and is searched on each side of that."""
    near_ends = 10.0 ** -np.arange(2, 7)
    even = np.r_[near_ends, np.linspace(0, 1, 41), 1 - near_ends]
    first, second = summary.groups
    bulk = model.posterior(summary).ppf(special.ndtr(np.linspace(-5, 5, 21)))
    points = np.unique(np.r_[-even, even, bulk, first.mean - second.mean].round(12))
    found = turning_points(partial(model.heights, summary=summary), points, rounds=12)
    return np.unique(np.r_[-1, 0, found, 1])
