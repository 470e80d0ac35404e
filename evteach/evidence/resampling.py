"""Resamples of rows as counts: how many times each row was drawn."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from evteach.evidence.design import blocks
from evteach.evidence.least_squares import Array

_TILE = 2**15  # counts made at a time: few enough to stay in the processor's cache


def draw_counts(
    n: int, size: int, most_rows: int, rng: np.random.Generator
) -> Iterator[tuple[slice, Iterator[tuple[slice, Array]]]]:
    """The counts of `size` resamples of n rows, by blocks of rows and then by blocks of resamples.

    A resample's n draws are first shared among the blocks of rows and then spread within each.
    That is exactly the multinomial distribution, and never needs all rows at once.
    """
    parts = blocks(n, most_rows)
    lengths = np.array([rows.stop - rows.start for rows in parts])
    totals = rng.multinomial(n, lengths / n, size).T
    for rows, length, total in zip(parts, lengths.tolist(), totals, strict=True):
        yield rows, _spread(total, length, rng)


def _spread(
    totals: NDArray[np.int64], length: int, rng: np.random.Generator
) -> Iterator[tuple[slice, Array]]:
    for resamples in blocks(len(totals), _TILE // length):
        total = totals[resamples]
        cells = np.repeat(np.arange(len(total)) * length, total)
        cells += rng.integers(length, size=len(cells))
        counts = np.bincount(cells, minlength=len(total) * length)
        yield resamples, counts.reshape(-1, length).astype(float)
