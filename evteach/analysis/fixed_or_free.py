"""SIC's two models for a hypothesis: the parameter fixed at it, and free."""

import math
from abc import abstractmethod
from itertools import product

import numpy as np
from scipy import special

from evteach.analysis.observations import Observations
from evteach.belief.model import HasTest
from evteach.belief.models.two_proportions import TwoProportions
from evteach.belief.models.welch import WelchMeans
from evteach.evidence.families.family import Scores
from evteach.evidence.families.summed import Summed
from evteach.numerics.arrays import Array, Rows

_DRAWS_A_STEP = 3_000_000
_FEW = 50  # events: with more, resamples show how their count can vary


class FixedOrFree(Summed):
    """SIC is counted from the free fit. `columns` has a row of terms for each sum it needs."""

    k = (0, 1)

    def __init__(self, hypothesis: float, columns: Array) -> None:
        self.hypothesis, self.columns = hypothesis, columns
        self.width, self.n = columns.shape
        self.units = self.n
        self.fit_to_data = self.score_sums(columns.sum(axis=1, keepdims=True))

    @abstractmethod
    def deviance(self, sums: Array) -> Array:
        """Twice the log likelihood ratio of the free fit to the fixed one."""

    @abstractmethod
    def exact_ends(self, tail: float) -> list[float]:
        """If events are few, the evidence to expect at the ends of their exact interval."""

    def expected(self, sums: list[list[float]]) -> list[float]:
        """The evidence to expect along with each of these. A free fit gains 1 by chance."""
        return [*(math.log(self.n) - 1 - self.deviance(np.transpose(sums)))]

    def within(self, smaller: int, larger: int) -> bool:
        return True

    def terms(self, units: Rows) -> Array:
        return self.columns[:, units].T

    def score_sums(self, sums: Array) -> Scores:
        fixed = self.deviance(sums)
        sic = np.array([fixed, np.full_like(fixed, math.log(self.n))])
        return Scores(sic, np.zeros(sic.shape, dtype=bool))

    def batch(self) -> int:
        return max(128, _DRAWS_A_STEP // self.n)


class OneColumn(FixedOrFree):
    def __init__(self, model: HasTest, values: Array, hypothesis: float) -> None:
        self.model, self.center = model, 0 if model.discrete else values.mean()
        super().__init__(hypothesis, np.array([values - self.center, (values - self.center) ** 2]))
        self.total = values.sum()
        if model.discrete and not np.ptp(values):  # or every resample would be the same
            self.columns[0, 0] += -1 if values[0] else 1

    def exact_ends(self, tail: float) -> list[float]:
        trials = self.n if self.model.prior.support()[1] == 1 else math.inf
        if not self.model.discrete or min(self.total, trials - self.total) >= _FEW:
            return []
        low, high = _exact_interval(self.total, trials, tail)
        ceiling = [math.log(self.n)] if low <= self.n * self.hypothesis <= high else []
        return self.expected([[low, low], [high, high]]) + ceiling

    def deviance(self, sums: Array) -> Array:
        shift, square = sums / self.n
        variance = _unless_rounding(square - shift**2, square)
        return self.n * self.model.deviance(self.hypothesis, self.center + shift, variance)


class Difference(FixedOrFree):
    """Rows are resampled whatever their group, as `compare` resamples them."""

    def __init__(
        self, model: WelchMeans | TwoProportions, seen: Observations, hypothesis: float
    ) -> None:
        assert seen.groups
        self.model, self.centers = model, np.array([[group.mean()] for group in seen.data])
        member = np.array([seen.groups.in_first, ~seen.groups.in_first], dtype=float)
        shifts = member * (seen.values - self.centers)
        super().__init__(hypothesis, np.vstack([member[0], shifts, shifts**2]))
        self.counts = [(group.sum(), len(group)) for group in seen.data]
        if not shifts.any():  # or every resample would be the same
            self.columns[[1, 2], member.argmax(axis=1)] = 1 - 2 * self.centers[:, 0]

    def exact_ends(self, tail: float) -> list[float]:
        if not self.model.discrete or min(min(k, n - k) for k, n in self.counts) >= _FEW:
            return []
        tail = special.ndtr(special.ndtri(tail) / 2)  # at a corner, two errors add up
        shifts = (_exact_interval(k, n, tail) - k for k, n in self.counts)
        return self.expected([[self.counts[0][1], *both, 0, 0] for both in product(*shifts)])

    def deviance(self, sums: Array) -> Array:
        sizes, totals, squares = np.array([sums[0], self.n - sums[0]]), sums[1:3], sums[3:]
        shifts = totals / np.maximum(sizes, 1)
        within = _unless_rounding(squares - totals * shifts, squares)
        found = self.model.deviance(self.hypothesis, sizes, self.centers + shifts, within)
        return np.where(sizes.all(axis=0), found, 0)  # one group alone fits any difference


def _exact_interval(count: float, n: float, tail: float) -> Array:
    """For the expected count: Clopper and Pearson's, or Garwood's if the trials are endless."""
    if n == math.inf:
        low, high = special.gammaincinv([count, count + 1], [tail, 1 - tail])
    else:
        low = n * special.betaincinv(count, n - count + 1, tail)
        high = n * special.betaincinv(count + 1, n - count, 1 - tail)
    return np.array([low if count else 0, high if count < n else n])


def _unless_rounding(rest: Array, whole: Array) -> Array:
    return np.where(rest > 1e-12 * whole, rest, 0)
