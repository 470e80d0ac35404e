"""Negative binomial regression: counts with the mean μ and the variance μ + μ² / θ."""

import numpy as np
from numpy.typing import NDArray

from evteach.evidence.families.glm import Generalized
from evteach.numerics.arrays import Array
from evteach.numerics.newton import Local, Maximum, maximize

_SHIFT = 10  # from here on, Stirling's series is good to ten digits
_MOST = 300  # a link beyond which exp could overflow, and ln(1 + odds) is a straight line
_LEAST = 0.05  # the extra variance that a search starts from, as a share of the Poisson's


class Overdispersed(Generalized):
    """Its last parameter is ln(1 / θ). On counts no more scattered than Poisson's it has no end."""

    extra_names = ("theta",)
    pace = 2**16

    def extras(self, found: Maximum) -> list[Array]:
        return [np.where(found.step[-1] < -0.5, np.inf, np.exp(-found.place[-1]))]

    def extra_variance(self, mean: Array) -> Array:
        return mean**2 * np.exp(self.best[-1])

    def first_guess(self) -> Array:
        return np.append(super().first_guess(), 0)

    def climb(self, counts: Array, start: Array) -> Maximum:
        counts, y = self.by_row(counts), self.outcomes.y
        order = np.argsort(y)
        distinct, firsts = np.unique(y[order], return_index=True)
        tallies = np.add.reduceat(counts[:, order], firsts, axis=1)

        def local(place: Array, which: NDArray[np.intp]) -> Local:
            theta = np.exp(-place[-1, :, None])
            value, slope, bend = np.vecdot(tallies[which], _rising(distinct, theta))
            gradient, information = np.zeros_like(place), np.zeros((len(place), *place.shape))
            for some, rows in self.tiles(len(which)):
                x, own = self.x[:, rows], y[rows]
                drawn, size = counts[which[some], rows], theta[some]
                link = place[:-1, some].T @ x + self.offset[rows]
                odds = np.exp(np.minimum(link, _MOST)) / size
                log, share = np.log1p(odds) + np.maximum(link - _MOST, 0), odds / (1 + odds)
                expected = (own + size) * share
                variance = expected / (1 + odds)
                value[some] += np.vecdot(drawn, own * link - (own + size) * log)
                slope[some] += np.vecdot(drawn, size * log - expected)
                bend[some] += np.vecdot(drawn, size * (2 * share - log) - variance)
                gradient[:-1, some] += x @ (drawn * (own - expected)).T
                information[:-1, :-1, some] += self.gram(drawn * variance, rows)
                information[:-1, -1, some] += x @ (drawn * (variance - size * share)).T
            gradient[-1], information[-1, -1] = slope, -bend
            information[-1, :-1] = information[:-1, -1]
            return Local(value, gradient, information)

        start = np.append(start[:-1], max(start[-1], np.log(_LEAST / y.mean())))
        return maximize(local, start[:, None].repeat(len(counts), axis=1), self.reach)


def _rising(y: Array, theta: Array) -> Array:
    """ln Γ(θ + y) - ln Γ(θ) - y ln θ, and its two derivatives in ln(1 / θ).

    Differences of the usual gamma functions lose all their digits as θ grows. These lose none.
    """
    a = theta + _SHIFT
    b, log = a + y, np.log1p(y / a)
    value = (b - 0.5) * log + y * np.log1p(_SHIFT / theta) - y
    first, second = log + y / (2 * a * b), -y / (a * b) + (b**-2 - a**-2) / 2
    for weight, power in (1 / 12, 1), (-1 / 360, 3), (1 / 1260, 5):
        value += weight * (b**-power - a**-power)
        first -= weight * power * (b ** (-power - 1) - a ** (-power - 1))
        second += weight * power * (power + 1) * (b ** (-power - 2) - a ** (-power - 2))
    for step in range(_SHIFT):
        near, far = 1 / (theta + step), 1 / (theta + step + y)
        value -= np.log1p(y * near)
        first += y * near * far
        second -= y * near * far * (near + far)
    return np.array([value, y - theta * first, theta * first + theta**2 * second])
