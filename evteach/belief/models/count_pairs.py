"""The pairs of counts that favor a difference of proportions, and how probable they are.

With one count held fixed, those of the other group that favor a difference form an interval. For
the ratio is then the mean, under that group's beta posterior, of a function with one peak, and the
beta family is totally positive. So all that a bias needs is the two ends for each fixed count.
"""

from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import NamedTuple, Self

import numpy as np
from scipy import special

from evteach.numerics.arrays import ROOM, Array, Counts, blocks
from evteach.numerics.continuous import Beta
from evteach.numerics.difference import BetaDifference, Levels, log_sum
from evteach.numerics.discrete import BetaBinomial
from evteach.numerics.probability import TIE
from evteach.numerics.search import maximize

EVERY_COUNT = 200
"""Up to this size of group, the ratio is found for every count. Beyond, it is interpolated."""
_STENCIL = 6
_OUTWARD = np.linspace(0, 1, 9) ** 2.5  # where to look for the worst truth, from the nearest on
_NEGLIGIBLE = 30  # in a log: of a node, beside the heaviest
_UNLIKELY = 24  # the same in a chance, where no likelihood can make up for it
_UNDERFLOW = 330  # in a log: two such factors have a product that a float holds


class _Factor(NamedTuple):
    """For each count of one group (a row) and each node, the likelihood over its prior mean, times
    the root of the node's weight: as `logs`, and `scaled` down by the row's `top` log."""

    logs: Array
    top: Array
    scaled: Array

    @classmethod
    def of(cls, prior: Beta, n: int, counts: Counts, logits: Array, log_weights: Array) -> Self:
        tallies = np.c_[counts, n - counts]
        logs = tallies @ special.log_expit([logits, -logits]) + log_weights / 2
        logs -= prior.log_sequence(*tallies.T)[:, None]
        top = logs.max(axis=1, keepdims=True)
        return cls(logs, top, np.exp(np.maximum(logs - top, -_UNDERFLOW)))


@dataclass(frozen=True)
class CountPairs:
    """Samples of `n` and `m` trials, with n ≤ m, as evidence on one `value` of the difference."""

    prior: BetaDifference
    value: float
    n: int
    m: int
    _known: dict[tuple[float, bool], float] = field(default_factory=dict, init=False, repr=False)

    def chance(self, truths: Array, *, ties: bool) -> Array:
        """For each true difference, the probability of a ratio above 1, or at 1 with `ties`."""
        keys = [(truth, ties) for truth in truths.ravel().tolist()]
        if new := [*{*keys} - self._known.keys()]:
            found = self._chance(np.array([truth for truth, _ in new]), ties)
            self._known.update(zip(new, found, strict=True))
        return np.reshape([self._known[key] for key in keys], truths.shape)

    def rivals(self, delta: float) -> Array:
        """On each side, the truth at least `delta` away with the greatest such chance; and 0,
        where the chance may have a corner."""
        sides = np.array([-1, 1])
        truths = (self.value + sides * delta).clip(-1, 1)
        # Beyond every observed difference in favor the chance only falls, except in tiny groups,
        # where the level of the two proportions, which the prior ties to that, can matter more.
        furthest = sides if self.n < 10 else self._observed_range()
        if (wide := sides * (furthest - truths) > 0).any():
            chance = partial(self.chance, ties=True)
            points = truths[wide] + np.outer(_OUTWARD, (furthest - truths)[wide])
            if chance(points).argmax(axis=0).any():
                truths[wide] = maximize(chance, points, rounds=2)
        return np.r_[truths, 0 if abs(self.value) >= delta and wide.any() else truths[0]]

    @property
    def prior_chance(self) -> float:
        """The probability of a ratio above 1, whatever the truth."""
        (rows, columns), (low, high) = self._predictives, self._ends[False]
        return float(np.exp(rows.logs) @ (columns.cdf(high) - columns.cdf(low - 1)))

    @property
    def predictive(self) -> Array:
        """The prior probability of each pair of counts in `log_ratios`."""
        return np.exp(np.add.outer(*map(BetaBinomial.logpmf, self._predictives, self._counts)))

    @property
    def log_ratios(self) -> Array:
        """For each pair of counts, or for a grid of them in large groups."""
        return self._log_ratios(self._counts[0], self._columns())

    def _chance(self, truths: Array, ties: bool) -> Array:
        # Sums over many counts change slowly with the level, unless one group is far the smaller.
        trials = min(self.n + self.m, max(400, 100 * self.m / self.n), 40_000)
        first, second, logs = self.prior.levels(truths, trials)
        which, node = np.nonzero(logs > -_UNLIKELY)
        first, second, (low, high) = first[which, node], second[which, node], self._ends[ties]
        given, factorials = np.empty(len(which)), special.gammaln(np.arange(1.0, self.m + 2))
        ways = [factorials[n] - factorials[: n + 1] - factorials[n::-1] for n in (self.n, self.m)]
        for part in blocks(len(which), ROOM // 64 // int(30 + 7 * self.m**0.5)):
            start, shares = _binomials(ways[0], first[part])
            rows = start + np.arange(shares.shape[1])
            start, others = _binomials(ways[1], second[part])
            below = np.zeros((len(others), others.shape[1] + 1))
            np.cumsum(others, axis=1, out=below[:, 1:])
            places = np.arange(len(below))[:, None] * below.shape[1]
            under, through = (
                below.take(places + (end[rows] - start).clip(0, others.shape[1]))
                for end in (low, high + 1)
            )
            given[part] = np.vecdot(shares, through - under)
        return np.bincount(which, given * np.exp(logs[which, node]), len(truths)).clip(0, 1)

    def _observed_range(self) -> Array:
        """The least and the greatest difference of sample proportions that could be in favor."""
        low, high = self._ends[True]
        rows = np.flatnonzero(low <= high)
        least, most = (rows / self.n - end[rows] / self.m for end in (high, low))
        return np.array([least.min(initial=self.value), most.max(initial=self.value)])

    # The counts in favor.

    @cached_property
    def _ends(self) -> dict[bool, tuple[Counts, Counts]]:
        """Without ties and with them, the second group's counts in favor, for each of the first.

        They lie on lines between the rows that are worked out, with more rows where they bend.
        """
        (rows, counts), columns = self._counts, self._columns()
        logs = self._log_ratios(rows, columns)
        while True:
            roots, gaps = _roots(counts, logs - TIE), np.diff(rows)
            bends = abs(np.diff(np.diff(roots) / gaps)).max(axis=0)
            errors = np.maximum(np.r_[0, bends], np.r_[bends, 0]) * gaps / 8
            if not (rough := np.flatnonzero((gaps > 1) & (errors > 0.001 * self.m**0.5))).size:
                break
            new = rows[rough] + gaps[rough] // 2
            rows = np.insert(rows, rough + 1, new)
            logs = np.insert(logs, rough + 1, self._log_ratios(new, columns), axis=0)

        def whole(roots: Array) -> tuple[Counts, Counts]:
            low, high = (np.interp(np.arange(self.n + 1), rows, each) for each in roots)
            first = np.ceil(low).astype(int)
            return first, np.maximum(np.floor(high).astype(int), first - 1)

        strict, tied = whole(roots), (abs(logs) <= TIE).any()
        return {False: strict, True: whole(_roots(counts, logs + TIE)) if tied else strict}

    def _log_ratios(self, rows: Counts, columns: _Factor) -> Array:
        """The mean likelihood given the value, over the prior mean, by one matrix product."""
        logits, _, weights = self._levels
        own = _Factor.of(self.prior.first, self.n, rows, logits, weights)
        means = np.log(own.scaled @ columns.scaled.T)
        logs = means + own.top + columns.top.T
        # A product that underflowed is too large, which matters where the prior all but rules
        # the counts out too.
        i, j = np.nonzero((means < 40 - _UNDERFLOW) & (logs > -60))
        for part in blocks(len(i), ROOM // len(weights)):
            logs[i[part], j[part]] = log_sum(own.logs[i[part]] + columns.logs[j[part]])
        return logs

    def _columns(self) -> _Factor:
        _, logits, weights = self._levels
        return _Factor.of(self.prior.second, self.m, self._counts[1], logits, weights)

    @cached_property
    def _counts(self) -> tuple[Counts, Counts]:
        return _some_counts(self.n, 100), _some_counts(self.m, 3 * self.m**0.5)

    @cached_property
    def _levels(self) -> Levels:
        """The nodes that count, for any data from no successes to all."""
        levels = self.prior.levels(np.array([self.value]), self.n + self.m)
        first, second, logs = (each[0] for each in levels)
        none, every = (
            logs + self.n * special.log_expit(s * first) + self.m * special.log_expit(s * second)
            for s in (-1, 1)
        )
        start = np.argmax(none > none.max() - _NEGLIGIBLE)
        stop = len(logs) - np.argmax(every[::-1] > every.max() - _NEGLIGIBLE)
        return Levels(first[start:stop], second[start:stop], logs[start:stop])

    @property
    def _predictives(self) -> tuple[BetaBinomial, BetaBinomial]:
        one, two = self.prior.first, self.prior.second
        return BetaBinomial(self.n, one.a, one.b), BetaBinomial(self.m, two.a, two.b)


def _some_counts(n: int, number: float) -> Counts:
    """Every count if they are few, and otherwise about `number` that are evenly spread in standard
    deviations, with more toward both ends."""
    if n <= EVERY_COUNT:
        return np.arange(n + 1)
    angles = np.linspace(0, np.pi / 4, 200) ** 2 * (4 / np.pi)
    counts = n * np.sin(angles) ** 2
    steps = number * angles / (np.pi / 2) + 8 * np.log1p(counts / 3)
    half = np.interp(np.linspace(0, steps[-1], int(steps[-1]) + 1), steps, counts).round()
    return np.unique(np.r_[half[:-1], n // 2, n - half[:-1]]).astype(int)


def _roots(counts: Counts, logs: Array) -> Array:
    """For each row of `logs`, which are at these `counts`, the two ends of its part above 0."""
    above, last, outward = logs > 0, len(counts) - 1, np.array([[-1], [1]])
    inside = np.array([above.argmax(axis=1), last - above[:, ::-1].argmax(axis=1)])
    outside = (inside + outward).clip(0, last)
    roots = _crossings(counts, logs, inside, outside) + (inside == outside) * outward / 2
    if (closed := ~above.any(axis=1)).any():  # then the ends have just crossed, beside the peak
        peak = counts[logs[closed].argmax(axis=1)]
        roots[:, closed] = peak + np.where(peak, 0.5, -0.5) - 0.01 * outward
    return roots


def _crossings(counts: Counts, logs: Array, inside: Counts, outside: Counts) -> Array:
    """Where each row of `logs` passes 0 between two places, on a polynomial through those near."""
    size, rows = min(_STENCIL, len(counts)), np.arange(len(logs))
    start = (np.minimum(inside, outside) - size // 2 + 1).clip(0, len(counts) - size)
    near = np.add.outer(np.arange(size), start)
    x, differences = counts[near], logs[rows, near]
    for order in range(1, size):
        differences[order:] = np.diff(differences[order - 1 :], axis=0) / (x[order:] - x[:-order])
    good, bad = counts[inside], counts[outside]
    height, depth = logs[rows, inside], logs[rows, outside]
    fall = np.where((height > 0) & (depth <= 0), height - depth, 1)
    slope = fall / np.where(good == bad, 1, good - bad)
    low, high = np.minimum(good, bad), np.maximum(good, bad)
    root = (good - height / slope).clip(low, high)
    for _ in range(4):
        excess = differences[-1]
        for order in range(size - 2, -1, -1):
            excess = differences[order] + (root - x[order]) * excess
        root = (root - excess / slope).clip(low, high)
    # The count that was found to be outside stays so.
    return root.clip(low + 1e-6 * (bad < good), high - 1e-6 * (bad > good))


def _binomials(log_ways: Array, logits: Array) -> tuple[Counts, Array]:
    """For each proportion (a row), the first count that matters and the probabilities from it."""
    n, logit = len(log_ways) - 1, logits[:, None]
    p = special.expit(logit)
    width = min(n + 1, int(13 * np.sqrt(n * (p * (1 - p)).max()) + 20))
    start = (n * p - width / 2).clip(0, n + 1 - width).astype(int)
    counts = start + np.arange(width)
    logs = log_ways[counts] + counts * logit + n * special.log_expit(-logit)
    return start, np.exp(logs.clip(-_UNDERFLOW))
