"""Families whose fits need only some sums over the units, such as cross-products.

One matrix product of the units' terms with their counts then gives many resamples' sums, and no
counts are ever held for all units at once.
"""

import math
from abc import abstractmethod
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

from evteach.evidence.families.family import Family, Scores
from evteach.evidence.resampling import Resampler
from evteach.numerics.arrays import ROOM, Array, Rows, blocks
from evteach.steps import Steps
from evteach.workers import on_threads

STEP = 2 * 10**8  # work between reports, in multiplications: about 10 ms
DRAW = 60  # the work of drawing one unit
_LONG = 10**6  # draws in a bootstrap, beyond which it pays to use each vector of counts again
_COPIES = 8
_MANY = 2**15  # units, beyond which threads pay


class Summed(Family):
    """Supply each unit's `width` terms, and the scores that their sums give."""

    width: int

    @abstractmethod
    def terms(self, units: Rows) -> Array:
        """The terms of some units, as (units, width)."""

    @abstractmethod
    def score_sums(self, sums: Array) -> Scores:
        """The scores (models, ...) from sums of terms (width, ...)."""

    def sic_of_sums(self, sums: Array) -> Array:
        """The SIC alone, which is all that inner resamples need."""
        return self.score_sums(sums).sic

    def score(self, counts: Array) -> Scores:
        sums = np.zeros((len(counts), self.width))
        for units in blocks(self.units, ROOM // self.width):
            sums += counts[:, units] @ self.terms(units)
        return self.score_sums(sums.T)

    def copies(self, n_resamples: int) -> int:
        is_long = n_resamples * self.units >= _LONG and self.width <= 2 * DRAW
        return max(min(_COPIES, self.units // 25, n_resamples // 64), 1) if is_long else 1

    def resample(self, resampler: Resampler, size: int, copies: int = 1) -> Steps[Scores | None]:
        sums = np.empty((copies * self.width, math.ceil(size / copies)))
        terms = self.terms if copies == 1 else partial(self._side_by_side, resampler.orders(copies))
        for done in _add(sums, terms, resampler):
            yield done, None
        sums = sums.reshape(copies, self.width, -1).swapaxes(0, 1).reshape(self.width, -1)
        yield 1, self.score_sums(sums[:, :size])

    def resample_each(
        self, outer: NDArray[np.int64], resampler: Resampler, size: int
    ) -> Steps[Array | None]:
        sums = np.empty((outer.shape[1] * self.width, size))
        for done in _add(sums, partial(self._side_by_side, outer), resampler):
            yield done, None
        yield 1, self.sic_of_sums(sums.reshape(-1, self.width, size).swapaxes(0, 1))

    def _side_by_side(self, lists: NDArray[np.integer], places: slice) -> Array:
        """The terms of the units at some places in each of several `lists` (places, lists)."""
        units = lists[places].astype(np.intp, copy=False)
        return self.terms(units.ravel()).reshape(len(units), -1)


def _add(sums: Array, terms: Callable[[slice], Array], resampler: Resampler) -> Iterator[float]:
    """Add up in each column of `sums` the terms of one resample, reporting the share done.

    Very many units are cut into spans that have their own random streams, so that any number of
    threads gives the same sums.
    """
    if resampler.n <= _MANY:
        yield from _add_resamples(sums, terms, resampler)
        return

    def add_span(part: tuple[slice, Resampler]) -> tuple[int, Array]:
        (span, own), its_sums = part, np.empty_like(sums)

        def its_terms(at: slice) -> Array:
            return terms(slice(span.start + at.start, span.start + at.stop))

        deque(_add_resamples(its_sums, its_terms, own), maxlen=0)
        return span.stop, its_sums

    sums.fill(0)
    most = 3 * STEP // (sums.shape[1] * (len(sums) + DRAW))
    for stop, its_sums in on_threads(add_span, resampler.parts(sums.shape[1], most)):
        sums += its_sums
        yield 0.999 * stop / resampler.n


def _add_resamples(
    sums: Array, terms: Callable[[slice], Array], resampler: Resampler
) -> Iterator[float]:
    width, size = sums.shape
    work = 0
    for rows, tiles in resampler.draw(size, ROOM // width):
        if work > 1.5 * STEP:
            work = 0
            yield rows.start / resampler.n
        block = terms(rows).T
        for resamples, counts in tiles:
            if rows.start:
                sums[:, resamples] += block @ counts.T
            else:  # nothing to add to yet
                np.matmul(block, counts.T, out=sums[:, resamples])
        work += block.shape[1] * size * (width + DRAW)
