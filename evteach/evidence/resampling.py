"""Resamples of rows as counts: how many times each row was drawn."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from evteach.numerics.arrays import Array, blocks

_BLOCK = 2**8  # rows in a block, so that one random byte picks one of them
_TILE = 2**15  # counts made at a time: few enough to stay in the processor's cache

Tiles = Iterator[tuple[slice, Array]]


class Resampler:
    """Draws resamples of n rows exactly, without ever holding counts for all rows at once.

    Each resample makes n `draws`, unless these rows are only a part of the data.
    """

    def __init__(
        self, n: int, rng: np.random.Generator, draws: NDArray[np.int64] | None = None
    ) -> None:
        self.n, self.draws = n, n if draws is None else draws
        # Most of a bootstrap's time goes here, so take NumPy's quickest generator and reuse arrays.
        self.rng = np.random.Generator(np.random.SFC64(rng.integers(2**63, size=3)))
        self._counts = np.empty(_TILE)
        # Once it has freed a large array, glibc stops handing smaller ones back to the system
        # after every use, which would double the time of a small bootstrap.
        np.empty(2**20)

    def draw(self, size: int, most_rows: int) -> Iterator[tuple[slice, Tiles]]:
        """The counts of `size` resamples, by blocks of rows and then by blocks of resamples.

        A resample's n draws are first shared among the blocks of rows, then spread within each:
        together that is the multinomial distribution. Each array is overwritten by the next.
        """
        parts = blocks(self.n, min(most_rows, _BLOCK))
        lengths = np.array([rows.stop - rows.start for rows in parts])
        totals = self.rng.multinomial(self.draws, lengths / self.n, size).T
        for rows, length, total in zip(parts, lengths.tolist(), totals, strict=True):
            yield rows, self._spread(total, length)

    def parts(self, size: int, most_rows: int) -> Iterator[tuple[slice, "Resampler"]]:
        """Spans of rows that can be drawn in any order, and together make `size` resamples."""
        spans = blocks(self.n, max(most_rows // _BLOCK, 1) * _BLOCK)
        shares = [(rows.stop - rows.start) / self.n for rows in spans]
        for rows, draws in zip(spans, self.rng.multinomial(self.n, shares, size).T, strict=True):
            yield rows, Resampler(rows.stop - rows.start, self.rng, draws)

    def orders(self, count: int) -> NDArray[np.int32]:
        """The rows as they are, and in random orders, as (rows, count)."""
        orders = np.tile(np.arange(self.n, dtype=np.int32), (count, 1))
        self.rng.permuted(orders[1:], axis=1, out=orders[1:])
        return orders.T

    def counts(self, size: int) -> Array:
        """The counts of `size` resamples all at once, as (resamples, rows)."""
        counts = np.empty((size, self.n))
        for rows, tiles in self.draw(size, self.n):
            for resamples, tile in tiles:
                counts[resamples, rows] = tile
        return counts

    def _spread(self, totals: NDArray[np.int64], length: int) -> Tiles:
        starts = np.arange(0, _TILE, length, dtype=np.uint16)
        for resamples in blocks(len(totals), _TILE // length):
            total = totals[resamples]
            cells = starts[: len(total)].repeat(total)
            cells += self._uniform(length, len(cells))
            counts = self._counts[: len(total) * length]
            counts.fill(0)
            np.add.at(counts, cells, 1.0)
            yield resamples, counts.reshape(-1, length)

    def _uniform(self, length: int, size: int) -> NDArray[np.uint8] | NDArray[np.uint16]:
        """Whole numbers below `length`, all equally likely."""
        if length == _BLOCK:
            return self.rng.bit_generator.random_raw(size // 8 + 1).view(np.uint8)[:size]
        # Cut 16 random bits into equal shares, and redraw the few that fall beyond the last.
        bits = self.rng.bit_generator.random_raw(size // 4 + 1).view(np.uint16)[:size]
        values = bits // np.uint16((2**16 - 1) // length)
        beyond = np.flatnonzero(values >= length)
        values[beyond] = self.rng.integers(length, size=len(beyond))
        return values


def tally(drawn: NDArray[np.int64], n: int, weights: Array | None = None) -> Array:
    """Counts (resamples, n) from the rows that each resample lists, (draws, resamples)."""
    size = (drawn if weights is None else weights).shape[1]
    cells = (drawn + n * np.arange(size)).ravel()
    each = None if weights is None else weights.ravel()
    return np.bincount(cells, each, size * n).reshape(size, n).astype(float, copy=False)
