"""The plain and the double bootstrap of many contrasts on shared resamples.

docs/bootstrap.md has both as plain loops. These take a batch of resamples at a time.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evteach.evidence.families.family import Family, Scores
from evteach.evidence.resampling import Resampler, tally
from evteach.numerics.arrays import ROOM, Array, blocks
from evteach.steps import Steps, stepwise

Contrasts = Sequence[tuple[int, int]]

_TIE = 1e-9  # evidence this close, for each row of data, differs only by rounding


class Inner(NamedTuple):
    """Of the `size` inner resamples of each outer one, how many were of each kind.

    The `tallies` (4, ..., outer resamples) count those at or below the observed evidence, the
    positive, the infinite and the undefined.
    """

    size: int
    tallies: Array


@dataclass(frozen=True)
class Resamples:
    """The evidence in the data (contrasts) and in resamples (contrasts, resamples).

    `bounds` (contrasts, 2) are its floor and ceiling, finite only for nested models. It is infinite
    where one model fits a resample perfectly, and NaN where both do or a fit failed.
    """

    observed: Array
    bounds: Array
    replicates: Array
    scores: Scores
    inner: Inner | None = None

    def first(self, count: int) -> "Resamples":
        """The first few resamples."""
        inner = self.inner and Inner(self.inner.size, self.inner.tallies[..., :count])
        scores = Scores._make(part if part is None else part[:, :count] for part in self.scores)
        return Resamples(self.observed, self.bounds, self.replicates[:, :count], scores, inner)

    def of(self, place: int) -> "Resamples":
        """The part that concerns one contrast. The scores are still those of all models."""
        inner = self.inner and Inner(self.inner.size, self.inner.tallies[:, place])
        own = self.observed[place], self.bounds[place], self.replicates[place]
        return Resamples(*own, self.scores, inner)

    def record(self, batch: slice, scores: Scores, contrasts: Contrasts) -> None:
        """Fill in a batch of resamples."""
        self.replicates[:, batch] = evidence_from_sic(scores.sic, contrasts)
        for room, part in zip(self.scores, scores, strict=True):
            if room is not None and part is not None:
                room[:, batch] = part[:, : room[:, batch].shape[1]]


def evidence_from_sic(sic: Array, contrasts: Contrasts) -> Array:
    """SIC(alternative) - SIC(reference) for pairs of model numbers (reference, alternative).

    NaN marks a data set that both models fit perfectly, where evidence is undefined.
    """
    with np.errstate(invalid="ignore"):
        return np.array([sic[alternative] - sic[reference] for reference, alternative in contrasts])


@stepwise
def bootstrap(
    family: Family, contrasts: Contrasts, n_resamples: int, rng: np.random.Generator
) -> Steps[Resamples]:
    """Resample the units, and find the evidence for each pair (reference, alternative)."""
    found, resampler = _room(family, contrasts, n_resamples), Resampler(family.units, rng)
    yield 0, found.first(0)
    copies = family.copies(n_resamples)
    for batch in blocks(n_resamples, max(family.batch(), min(family.batch(), 512) * copies)):
        size = batch.stop - batch.start
        for done, scores in family.resample(resampler, size, copies):
            if scores is None:
                yield (batch.start + done * size) / n_resamples, found.first(batch.start)
            else:
                found.record(batch, scores, contrasts)
        yield batch.stop / n_resamples, found.first(batch.stop)


@stepwise
def double_bootstrap(
    family: Family, contrasts: Contrasts, n_resamples: int, n_inner: int, rng: np.random.Generator
) -> Steps[Resamples]:
    """As `bootstrap`, and resample each resample `n_inner` times."""
    tallies = np.zeros((4, len(contrasts), n_resamples))
    found = replace(_room(family, contrasts, n_resamples), inner=Inner(n_inner, tallies))
    resampler, bar = Resampler(family.units, rng), found.observed[:, None, None] + _TIE * family.n
    yield 0, found.first(0)
    most_outer, most_inner = family.double_batch(n_inner)
    for batch in blocks(n_resamples, most_outer):
        size = batch.stop - batch.start
        outer = rng.integers(family.units, size=(family.units, size))
        found.record(batch, family.score(tally(outer, family.units)), contrasts)
        for part in blocks(n_inner, most_inner):
            for done, sic in family.resample_each(outer, resampler, part.stop - part.start):
                if sic is None:
                    share = (part.start + done * (part.stop - part.start)) / n_inner
                    yield (batch.start + share * size) / n_resamples, found.first(batch.start)
                    continue
                inner = evidence_from_sic(sic, contrasts)
                kinds = inner <= bar, inner > 0, np.isinf(inner), np.isnan(inner)
                tallies[..., batch] += np.count_nonzero(kinds, axis=-1)
        yield batch.stop / n_resamples, found.first(batch.stop)


def _room(family: Family, contrasts: Contrasts, n_resamples: int) -> Resamples:
    """The evidence in the data, with room for that in the resamples."""

    def room_for(part: NDArray[Any]) -> NDArray[Any]:
        """Of very many estimates, the first resamples' are enough."""
        most = n_resamples if len(part) <= len(family.k) else 4 * ROOM // len(part)
        return np.empty((len(part), min(n_resamples, most)), part.dtype)

    return Resamples(
        evidence_from_sic(family.observed, contrasts),
        np.array([(-family.ceiling(b, a), family.ceiling(a, b)) for a, b in contrasts]),
        np.empty((len(contrasts), n_resamples)),
        Scores._make(part if part is None else room_for(part) for part in family.fit_to_data),
    )
