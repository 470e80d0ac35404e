"""Resamples of rows as counts: how many times each row was drawn."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evteach.evidence.design import blocks
from evteach.evidence.least_squares import Array

BLOCK = 2**8  # rows in a block, so that one random byte picks one of them
_TILE = 2**15  # counts made at a time: few enough to stay in the processor's cache
_ONES = np.ones(2 * _TILE)


def draw_counts(
    n: int, size: int, most_rows: int, rng: np.random.Generator
) -> Iterator[tuple[slice, Iterator[tuple[slice, Array]]]]:
    """The counts of `size` resamples of n rows, by blocks of rows and then by blocks of resamples.

    A resample's n draws are first shared among the blocks of rows and then spread within each.
    That is exactly the multinomial distribution, and never needs all rows at once.
    """
    parts = blocks(n, min(most_rows, BLOCK))
    lengths = np.array([rows.stop - rows.start for rows in parts])
    totals = rng.multinomial(n, lengths / n, size).T
    for rows, length, total in zip(parts, lengths.tolist(), totals, strict=True):
        yield rows, _spread(total, length, rng)


def _spread(
    totals: NDArray[np.int64], length: int, rng: np.random.Generator
) -> Iterator[tuple[slice, Array]]:
    for resamples in blocks(len(totals), _TILE // length):
        total = totals[resamples]
        cells = np.arange(0, len(total) * length, length, dtype=np.uint16).repeat(total)
        draws = len(cells)
        if length == BLOCK:
            words = rng.integers(2**64, size=draws // 8 + 1, dtype=np.uint64)
            cells += words.view(np.uint8)[:draws]
        else:
            cells += rng.integers(length, size=draws, dtype=np.uint16)
        ones = _ONES[:draws] if draws <= len(_ONES) else np.ones(draws)
        counts: Any = np.bincount(cells, ones, len(total) * length)
        yield resamples, counts.reshape(-1, length)
