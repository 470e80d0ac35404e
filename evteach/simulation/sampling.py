"""The truth that the bootstrap aims at: how evidence varies over new data sets."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from evteach import checks, words
from evteach.evidence.bootstrap import evidence_from_sic
from evteach.evidence.families.least_squares import sic_from_grams
from evteach.evidence.verdicts import STRONG
from evteach.formulas.codes import code_columns
from evteach.numerics.arrays import Array, blocks
from evteach.result import Result
from evteach.simulation.averages import average, root_mean_square
from evteach.simulation.categories import THREE_CATEGORIES, three_categories
from evteach.simulation.contrasts import Contrast, checked_contrast, fewest_rows, shared_models
from evteach.simulation.grams import batch_size, draw_grams
from evteach.simulation.process import MOST_ROWS, Process, checked_process
from evteach.steps import Steps, stepwise

_MOST_DATASETS = 10_000_000


@dataclass(frozen=True, repr=False, eq=False)
class SamplingDistribution(Result):
    """The evidence in many data sets of n rows. Names ending in `_error` are Monte Carlo errors."""

    process: Process
    contrast: Contrast
    n: int
    values: Array

    @property
    def expected(self) -> float:
        """The mean of the evidence: what a bootstrap interval aims at."""
        return float(self.values.mean())

    @property
    def expected_error(self) -> float:
        return float(average(self.values)[1])

    @property
    def sd(self) -> float:
        """The standard deviation of the evidence."""
        return float(self.values.std())

    @property
    def sd_error(self) -> float:
        return float(root_mean_square(self.values - self.expected)[1])

    @property
    def reliability(self) -> float:
        """How often the evidence points to the better model (to the reference, if neither is)."""
        return float(self._correct.mean())

    @property
    def reliability_error(self) -> float:
        return float(average(self._correct)[1])

    @cached_property
    def direction(self) -> int:
        """The sign of correct evidence."""
        return self.process.direction(*self.contrast)

    @property
    def limit(self) -> float:
        """What the evidence per observation tends to as n grows."""
        return self.process.evidence_per_observation(*self.contrast)

    @property
    def ceiling(self) -> float:
        """The most that the evidence can be: q ln n if the alternative adds q parameters."""
        return _ceiling(self.contrast.reference, self.contrast.alternative, self.n)

    @property
    def floor(self) -> float:
        """The least that it can be: -q ln n if the reference adds q parameters."""
        return -_ceiling(self.contrast.alternative, self.contrast.reference, self.n)

    @property
    def _correct(self) -> NDArray[np.bool_]:
        return self.values * (self.direction or 1) > 0

    def categories(self, strong: float = STRONG) -> dict[str, float]:
        """How often the evidence is strong, weak and misleading."""
        kinds = three_categories(self.values, self.direction, strong=strong)
        return {kind: float(np.mean(kinds == kind)) for kind in THREE_CATEGORIES}

    def __str__(self) -> str:
        favored = self.contrast.names[self.direction < 0]
        pointing = (
            f"It points to the better model, {favored},"
            if self.direction
            else f"Neither model is better; it points to the one {favored}"
        )
        return (
            f"In {words.counted(len(self.values), 'data set')} of {self.n:,} rows, the evidence "
            f"for {self.contrast.in_words} averages {words.number(self.expected)}, with a standard "
            f"deviation of {words.number(self.sd)}. {pointing} {words.percent(self.reliability)} "
            "of the time."
        )

    def facts(self) -> dict[str, str]:
        figures = {
            "Expected evidence": (self.expected, self.expected_error),
            "Standard deviation": (self.sd, self.sd_error),
            "Global reliability": (self.reliability, self.reliability_error),
        }
        facts = {
            name: f"{words.number(a)} ± {words.number(b, 1)}" for name, (a, b) in figures.items()
        }
        return facts | {"Evidence per observation, in the limit": words.number(self.limit)}


def _ceiling(reference: str, alternative: str, n: int) -> float:
    """A model with more terms never fits worse, so all that can count against it is its penalty."""
    ours, theirs = (set(code_columns(code, factor=True)) for code in (reference, alternative))
    return len(theirs - ours) * math.log(n) if ours < theirs else math.inf


@stepwise
def sampling_distribution(
    process: Process,
    reference: str,
    alternative: str,
    *,
    n: int,
    n_datasets: int = 100_000,
    rng: checks.Seed = None,
) -> Steps[SamplingDistribution]:
    """Draw many data sets of n rows from `process`, and find the evidence in each.

    >>> truth = sampling_distribution(Process(), "__WXYQ", "___XYQ", n=200, rng=1)
    >>> round(truth.expected), round(truth.reliability, 2)
    (8, 0.88)
    """
    process, contrast = checked_process(process), checked_contrast(reference, alternative)
    n = checks.count("n", n, at_least=fewest_rows(contrast), at_most=MOST_ROWS)
    values = np.empty(checks.count("n_datasets", n_datasets, at_least=2, at_most=_MOST_DATASETS))
    for batch, evidence in simulate(process, [contrast], n, len(values), checks.generator(rng)):
        values[batch] = evidence[0]
        so_far = SamplingDistribution(process, contrast, n, values[: batch.stop])
        yield batch.stop / len(values), so_far


def simulate(
    process: Process, contrasts: Sequence[Contrast], n: int, total: int, rng: np.random.Generator
) -> Iterator[tuple[slice, Array]]:
    """The evidence (contrasts, data sets) in `total` data sets, a batch at a time."""
    models, pairs = shared_models(contrasts)
    factor = any(contrast.has_factor for contrast in contrasts)
    for batch in blocks(total, batch_size(process, n, factor)):
        grams = draw_grams(process, n, batch.stop - batch.start, rng, factor)
        yield batch, evidence_from_sic(sic_from_grams(grams, models, n), pairs)
