"""How the true distribution of evidence changes as the sample grows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evteach import checks, words
from evteach.errors import InputError
from evteach.numerics.arrays import Array
from evteach.result import Result
from evteach.simulation.contrasts import Contrast, checked_contrast, fewest_rows
from evteach.simulation.process import MOST_ROWS, Process
from evteach.simulation.sampling import SamplingDistribution, sampling_distribution
from evteach.steps import Steps, stepwise


@dataclass(frozen=True, repr=False, eq=False)
class Convergence(Result):
    """The sampling distributions of one contrast's evidence at a ladder of sample sizes."""

    distributions: tuple[SamplingDistribution, ...]

    @property
    def n(self) -> NDArray[np.int64]:
        return np.array([each.n for each in self.distributions])

    @property
    def expected(self) -> Array:
        return np.array([each.expected for each in self.distributions])

    @property
    def sd(self) -> Array:
        return np.array([each.sd for each in self.distributions])

    @property
    def reliability(self) -> Array:
        return np.array([each.reliability for each in self.distributions])

    @property
    def limit(self) -> float:
        """What `expected / n` tends to."""
        return self.distributions[0].limit

    def __str__(self) -> str:
        first, last = self.distributions[0], self.distributions[-1]
        return (
            f"From {first.n:,} to {last.n:,} rows, the standard deviation of the evidence for "
            f"{first.contrast.in_words} goes from {words.number(first.sd)} to "
            f"{words.number(last.sd)}, and its mean from {words.number(first.expected)} to "
            f"{words.number(last.expected)}. The evidence per observation tends to "
            f"{words.number(self.limit)}."
        )

    def facts(self) -> dict[str, str]:
        return {
            f"Mean (SD) at n = {n:,}": f"{words.number(mean)} ({words.number(sd)})"
            for n, mean, sd in zip(self.n, self.expected, self.sd, strict=True)
        }


@stepwise
def convergence(
    process: Process,
    reference: str,
    alternative: str,
    *,
    sizes: Sequence[int] = (20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 20_000),
    n_datasets: int = 2000,
    rng: checks.Seed = None,
) -> Steps[Convergence]:
    """The sampling distribution at each of several sample sizes, from the smallest up.

    >>> ladder = convergence(Process(), "__WXYQ", "__WX__", rng=1)
    >>> print((ladder.expected / ladder.n)[-1].round(2), round(ladder.limit, 2))
    0.26 0.26
    """
    contrast = checked_contrast(reference, alternative)
    ladder = [n for n in checked_sizes(sizes, [contrast]) if n >= fewest_rows(contrast)]
    rng = checks.generator(rng)
    done: tuple[SamplingDistribution, ...] = ()
    for place, n in enumerate(ladder):
        for share, latest in sampling_distribution.steps(
            process, reference, alternative, n=n, n_datasets=n_datasets, rng=rng
        ):
            yield (place + share) / len(ladder), Convergence((*done, latest))
        done = (*done, latest)


def checked_sizes(sizes: Any, contrasts: Sequence[Contrast]) -> list[int]:
    """Sample sizes in increasing order. Only the factor may lack rows at some of them."""
    fewest = max((fewest_rows(each) for each in contrasts if not each.has_factor), default=1)
    ladder = checks.counts("sizes", sizes, at_least=fewest, at_most=MOST_ROWS)
    if not ladder.size:
        raise InputError("sizes must hold at least one sample size; got none.")
    if ladder.max() < (needed := max(map(fewest_rows, contrasts))):
        raise InputError(f"sizes must reach {needed}, for the factor; got {ladder.max()} at most.")
    return np.unique(ladder).tolist()
