"""Counts from two places, read as Poisson and as negative binomial.

Whatever θ is, the best means are the places' own averages. So a fit is a search over θ alone, and
needs only how often each count occurs.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from evteach import checks, words
from evteach.evidence.families.choice import COUNTS
from evteach.evidence.verdicts import STRONG
from evteach.numerics.arrays import ROOM, Array, blocks
from evteach.result import Result

_SCATTERS = np.exp(np.arange(-14, 7, 0.125))  # values of 1 / θ, between which a peak is refined
_NEAR = np.arange(-2, 3)
_BETWEEN = np.vander(np.linspace(-1, 1, 201), 5) @ np.linalg.inv(np.vander(_NEAR, 5))
"""It takes five values in a row to those of the polynomial through them, around the middle."""


@dataclass(frozen=True, eq=False)
class TwoPlaces:
    """`tallies` (studies, places, counts from 0) says how often each count occurs."""

    tallies: Array

    @classmethod
    def of(cls, counts: Array, second: Array) -> "TwoPlaces":
        """One study, given each count and whether it is from the `second` place."""
        whole = counts.astype(int)
        own = [np.bincount(whole[second == at], minlength=whole.max() + 1) for at in (0, 1)]
        return cls(np.array([own], dtype=float))

    @cached_property
    def _sums(self) -> tuple[Array, Array]:
        return self.tallies.sum(axis=-1), self.tallies @ np.arange(self.tallies.shape[-1])

    @cached_property
    def _fits(self) -> list[tuple[Array, Array, Array]]:
        """For a mean at each place, and then for one mean: what `_fit` gives."""
        rising = self.tallies.sum(axis=1) @ _rising(self.tallies.shape[-1], _SCATTERS)
        pooled = (each.sum(axis=1, keepdims=True) for each in self._sums)
        return [_fit(rising, *self._sums), _fit(rising, *pooled)]

    @property
    def evidence(self) -> Array:
        """For a difference over none (families, studies): Poisson, then negative binomial."""
        (*apart, _), (*alike, _) = self._fits
        return 2 * np.subtract(apart, alike) - np.log(self._sums[0].sum(axis=1))

    def expected(self, family: str) -> Array:
        """How often each count would occur in the first study, by its fit with a difference."""
        scatter = self._fits[0][2][0] if family == "negative_binomial" else 0
        places = zip(*(each[0] for each in self._sums), strict=True)
        most = self.tallies.shape[-1]
        return np.sum([size * _chances(total / size, scatter, most) for size, total in places], 0)


def _rising(most: int, scatter: Array | float) -> Array:
    """ln Γ(θ + y) - ln Γ(θ) - y ln θ for each y below `most`."""
    return np.log1p(np.multiply.outer(np.arange(-1, most - 1).clip(0), scatter)).cumsum(axis=0)


def _chances(mean: float, scatter: float, most: int) -> Array:
    y = np.arange(most)
    falling = (y + 1 / scatter) * math.log1p(scatter * mean) if scatter else mean
    powers = y * math.log(max(mean, 1e-300)) - np.log(y.clip(1)).cumsum()
    return np.exp(_rising(most, scatter) + powers - falling)


def _fit(rising: Array, sizes: Array, totals: Array) -> tuple[Array, Array, Array]:
    """The greatest log likelihood of each family, less what both share; and the best 1 / θ."""
    means = (totals / sizes)[..., None]
    shared = np.sum(totals * np.log(means[..., 0].clip(1e-300)), axis=1)
    falling = sizes[..., None] * (means + 1 / _SCATTERS) * np.log1p(means * _SCATTERS)
    grid = rising - falling.sum(axis=1)
    peak = grid.argmax(axis=1).clip(2, len(_SCATTERS) - 3)
    fine = np.take_along_axis(grid, peak[:, None] + _NEAR, axis=1) @ _BETWEEN.T
    poisson, scattered = -totals.sum(axis=1), fine.max(axis=1)
    scatter = _SCATTERS[peak] * (_SCATTERS[1] / _SCATTERS[0]) ** (fine.argmax(axis=1) / 100 - 1)
    best = np.maximum(poisson, scattered)
    return shared + poisson, shared + best, scatter * (scattered > poisson)


@dataclass(frozen=True, repr=False, eq=False)
class CountStudies(Result):
    """The `evidence` (families, studies) for a difference, as Poisson and as negative binomial.

    `sample` is the `first` of the studies, with the columns y and place.
    """

    n: int
    ratio: float
    dispersion: float
    evidence: Array
    first: TwoPlaces

    @property
    def sample(self) -> dict[str, Array]:
        place, y = np.nonzero(tallies := self.first.tallies[0].astype(int))
        columns = np.repeat([y, place], tallies[place, y], axis=1).astype(float)
        return dict(zip(("y", "place"), columns, strict=True))

    @property
    def strong(self) -> dict[str, float]:
        """For each family, how often the evidence for a difference is strong."""
        return dict(zip(COUNTS, np.mean(self.evidence >= STRONG, axis=1).tolist(), strict=True))

    def __str__(self) -> str:
        poisson, scattered = map(words.percent, self.strong.values())
        truth = (
            f"a rate ratio of {words.stated(self.ratio)}" if self.ratio != 1 else "no difference"
        )
        return (
            f"The truth is {truth}. Of {self.evidence.shape[1]:,} studies of {self.n:,} counts, "
            f"{poisson} find strong evidence for a difference as Poisson, and {scattered} as "
            "negative binomial."
        )


def count_studies(
    *,
    n: int = 100,
    mean: float = 10,
    ratio: float = 1,
    dispersion: float = 1,
    n_datasets: int = 1000,
    rng: checks.Seed = None,
) -> CountStudies:
    """Take half of n counts at each place, and weigh ``y ~ place`` against ``y ~ 1``, many times.

    At the first place the counts have this `mean`, and a variance `dispersion` times as large: 1 is
    Poisson. At the second they have the same θ, and a mean `ratio` times as large.

    >>> strong = count_studies(dispersion=20, rng=1).strong
    >>> round(strong["poisson"], 1), round(strong["negative_binomial"], 1)
    (0.4, 0.0)
    """
    n = checks.count("n", n, at_least=4, at_most=100_000)
    mean = checks.number("mean", mean, at_least=1, at_most=100)
    ratio = checks.number("ratio", ratio, at_least=0.1, at_most=10)
    dispersion = checks.number("dispersion", dispersion, at_least=1, at_most=50)
    count = checks.count("n_datasets", n_datasets, at_most=100_000)
    generator = checks.generator(rng)

    scatter, larger = (dispersion - 1) / mean, mean * max(ratio, 1)
    most = round(larger + 8 * larger**0.5 + 25 * (1 + larger * scatter))  # beyond any count
    chances = np.array([_chances(own, scatter, most) for own in (mean, mean * ratio)])
    chances /= chances.sum(axis=1, keepdims=True)

    def draw(size: int) -> TwoPlaces:
        tallies = generator.multinomial([n // 2, n - n // 2], chances, (size, 2))
        return TwoPlaces(tallies[..., : np.flatnonzero(tallies.any((0, 1)))[-1] + 1].astype(float))

    first = draw(1)
    rest = (draw(part.stop - part.start) for part in blocks(count - 1, min(200, ROOM // most)))
    evidence = np.hstack([studies.evidence for studies in chain([first], rest)])
    return CountStudies(n, ratio, dispersion, evidence, first)
