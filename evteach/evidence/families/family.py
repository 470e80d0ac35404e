"""What the bootstrap needs of any way of fitting: given counts, each model's SIC."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evteach.evidence.resampling import Resampler, tally
from evteach.formulas.coefficients import Parameter
from evteach.numerics.arrays import ROOM, Array, Flags
from evteach.steps import Steps


class Scores(NamedTuple):
    """For each model and resample, the SIC, and whether the fit left out a redundant column.

    SIC is NaN if the fit failed. `estimates` has a row for each of every model's `parameters`, and
    `local` is the SIC of the data themselves under the resample's estimates.
    """

    sic: Array
    reduced: Flags
    estimates: Array | None = None
    local: Array | None = None


class RowFits(NamedTuple):
    """Each row's response, its residual, and that in proportion to its standard deviation.

    In a binomial model the response counts successes, out of the row's `trials`.
    """

    response: Array
    residuals: Array
    standardized: Array
    trials: Array | float = 1


class Family(ABC):
    """Several models of the same data, which are resampled as whole `units`: rows or groups.

    `n` is the sample size in SIC, and `k` each model's number of parameters. Only `score` must be
    supplied. A family overrides the ways of resampling if it has quicker ones.
    """

    n: int
    units: int
    k: Sequence[float]
    parameters: Sequence[Sequence[Parameter]] = ()

    @abstractmethod
    def score(self, counts: Array) -> Scores:
        """The scores (models, resamples), given how often each unit is drawn (resamples, units)."""

    def within(self, smaller: int, larger: int) -> bool:
        """Whether one model is known to be a special case of another."""
        return False

    def ceiling(self, reference: int, alternative: int) -> float:
        """The most that the evidence can be: q ln n if the alternative only adds q parameters."""
        extra = self.k[alternative] - self.k[reference]
        nested = extra > 0 and self.within(reference, alternative)
        return extra * math.log(self.n) if nested else math.inf

    @cached_property
    def fit_to_data(self) -> Scores:
        """The scores of the one resample that draws each unit once."""
        return self.score(np.ones((1, self.units)))

    @property
    def observed(self) -> Array:
        """Each model's SIC on the data themselves."""
        return self.fit_to_data.sic[:, 0]

    def batch(self) -> int:
        """How many resamples to score at a time."""
        return ROOM // 32 // self.units

    def copies(self, n_resamples: int) -> int:
        """How many resamples each vector of counts serves, with the units in another random order.

        Each is still an exact resample, and they are all but independent.
        """
        return 1

    def resample(self, resampler: Resampler, size: int, copies: int = 1) -> Steps[Scores | None]:
        """The scores of `size` new resamples. They come with the last step."""
        yield 1, self.score(resampler.counts(size))

    def double_batch(self, n_inner: int) -> tuple[int, int]:
        """How many outer resamples to take at a time, and how many inner ones of each."""
        return self.batch() // n_inner, self.batch()

    def resample_each(
        self, outer: NDArray[np.int64], resampler: Resampler, size: int
    ) -> Steps[Array | None]:
        """The SIC (models, outer, size) of new resamples of each outer one.

        `outer` (units, outer) lists each one's units in random order, so they can share counts.
        """
        inner = resampler.counts(size)
        counts = np.vstack([tally(units[:, None], self.units, inner.T) for units in outer.T])
        yield 1, self.score(counts).sic.reshape(len(self.k), -1, size)
