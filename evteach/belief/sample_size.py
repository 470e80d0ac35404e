"""Design: the sample size that brings both biases down to their targets."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from evteach import checks, words
from evteach.belief.base import one_delta
from evteach.belief.bias import accuracy_note, bias_against, bias_in_favor
from evteach.belief.estimation import estimation_bias
from evteach.belief.model import HasBiases
from evteach.numerics.arrays import Array, Counts, Flags
from evteach.numerics.probability import TIE, is_discrete
from evteach.result import Result
from evteach.steps import Steps, stepwise


@dataclass(frozen=True, repr=False, eq=False)
class SampleSize(Result):
    """The smallest `n` from which both targets stay met, or None if there is none up to `max_n`.

    `against` and `in_favor` are the biases at each of the `sizes` that were tried.
    """

    model: HasBiases
    value: float | None
    delta: float | None
    targets: tuple[float, float]
    max_n: int
    sizes: Counts
    against: Array
    in_favor: Array

    @property
    def met(self) -> Flags:
        """Whether both targets are met, at each of the sizes."""
        return (self.against <= self.targets[0]) & (self.in_favor <= self.targets[1])

    @property
    def n(self) -> int | None:
        met = self.met
        return int(self.sizes[~met].max(initial=self.sizes[0] - 1)) + 1 if met[-1] else None

    def __str__(self) -> str:
        subject = f"estimating the {self.model.quantity}"
        if self.value is not None:
            subject = f"assessing {self.model.hypothesis(self.value)}"
        subject += self.model.assuming
        against, in_favor = map(words.stated_percent, self.targets)
        goal = f"the bias against to {against} and the bias in favor to {in_favor}"
        reached = " and ".join(
            words.percent(bias, apart_from=[target if bias > target else target * (1 + TIE)])
            for bias, target in zip(self._reached, self.targets, strict=True)
        )
        size = self.model.sample_text
        if self.n is None:
            return (
                f"For {subject}, no sample of up to {size(self.sizes[-1])} holds {goal}: at that "
                f"size they are {reached}. Relax a target, or allow a larger sample."
            )
        first = self.sizes[self.met][0]
        lapse = f" A sample of {size(first)} does too, but not every one between."
        if self.delta:
            subject += f", when a difference of {words.stated(self.delta)} matters"
        error = self.model.error
        if error and self.value is None:
            error = self.model.mean_error(self.n)
        return (
            f"For {subject}, a sample of {size(self.n)} or more holds {goal}: at {self.n:,} they "
            f"are {reached}.{accuracy_note(error)}{lapse if first < self.n else ''}"
        )

    def facts(self) -> dict[str, str]:
        against, in_favor = self._reached
        size = self.model.sample_text(self.n or self.sizes[-1])
        return {
            "Sample size": size if self.n else f"more than {size}",
            "Bias against": words.probability(against, 3),
            "Bias in favor": words.probability(in_favor, 3),
        }

    @property
    def _reached(self) -> tuple[float, float]:
        at = np.searchsorted(self.sizes, self.n or self.sizes[-1])
        return float(self.against[at]), float(self.in_favor[at])


@stepwise
def sample_size(
    model: HasBiases,
    value: Any = None,
    *,
    delta: float | None = None,
    against: float = 0.05,
    in_favor: float = 0.05,
    max_n: int = 1_000_000,
) -> Steps[SampleSize]:
    """The smallest sample from which both biases stay within their targets.

    Give a `value` to assess that hypothesis, or none to estimate. A target of 1 is no constraint.
    With discrete data the biases rise and fall with n, so sizes are searched for a lapse up to
    twice the answer. Beyond that, and for smooth curves, they are tried on a ladder.

    >>> import evteach as ev
    >>> ev.sample_size(ev.NormalMean(), 0, delta=0.5, against=0.05, in_favor=0.05).n
    54
    """
    targets = (
        checks.number("against", against, above=0, at_most=1),
        checks.number("in_favor", in_favor, above=0, at_most=1),
    )
    least = HasBiases.checked(model).smallest_n
    max_n = min(checks.count("max_n", max_n, at_least=least), model.largest_n)
    value = None if value is None else model.value(value)
    distance = one_delta(model, delta, 0)
    delta = None if model.names else distance
    batch = 1 if value is None else model.batch
    # A prior mean over a continuous parameter smooths the jumps away.
    jumps = model.discrete and (value is not None or is_discrete(model.prior))
    per_doubling = 8 if batch >= 100 else 1 if batch > 1 else 0.5
    rungs = int(np.log2(max_n / least) * per_doubling) + 2
    ladder = np.unique(np.geomspace(least, max_n, rungs).round().astype(int))

    wanted = ladder[ladder >= min(model.first_size, max_n)] if value is None else ladder
    sizes, curves, done = ladder[:0], np.empty((2, 0)), 0.0
    while wanted.size:
        sizes = np.append(sizes, wanted[:batch])
        curves = np.hstack([curves, _biases(model, value, delta, wanted[:batch])])
        order = sizes.argsort(kind="stable")
        sizes, curves = sizes[order], curves[:, order]
        result = SampleSize(model, value, delta, targets, max_n, sizes, curves[0], curves[1])
        wanted = _still_to_try(result, ladder, batch, jumps=jumps)
        done = max(done, len(sizes) / (len(sizes) + len(wanted) + 10)) if wanted.size else 1.0
        yield done, result


def _biases(model: HasBiases, value: float | None, delta: float | None, sizes: Counts) -> list:
    """The biases against and in favor, a row each."""
    if value is None:
        found = [estimation_bias(model, n=n, delta=delta) for n in sizes]
        return [[bias.against for bias in found], [bias.in_favor for bias in found]]
    return [bias_against(model, value, n=sizes), bias_in_favor(model, value, n=sizes, delta=delta)]


def _still_to_try(result: SampleSize, ladder: Counts, batch: int, *, jumps: bool) -> Counts:
    """Find a size that fails, climb well past the last one, close the gap, then look for lapses."""
    sizes = result.sizes
    if result.met.all() and sizes[0] > ladder[0]:
        return ladder[ladder < sizes[0]][-1:]
    failed = sizes[~result.met].max(initial=sizes[0] - 1)
    met = sizes[sizes > failed].min(initial=ladder[-1] + 1)
    if batch == 1 and failed + 1 < met <= ladder[-1]:
        return np.array([_interpolate(result, failed, met)])
    if sizes[-1] < (far := min(ladder[-1], (4 if batch > 1 or jumps else 2) * failed + 30)):
        rungs = ladder[ladder > sizes[-1]][: batch // 4 + 1]
        return rungs.clip(max=far) if batch == 1 and result.met[-1] else rungs
    if failed == ladder[-1]:
        return ladder[:0]
    if met > failed + 1:
        count = min(batch, met - failed - 1, 300)
        return failed + (met - failed) * np.arange(1, count + 1) // (count + 1)
    if not result.model.discrete:
        return ladder[:0]
    wanted = result.model.lapses(failed) if jumps else failed + np.arange(1, 4)
    return np.setdiff1d(wanted[wanted <= ladder[-1]], sizes, assume_unique=True)


def _interpolate(result: SampleSize, failed: int, met: int) -> int:
    """Where the targets are met, by a line through the logs of the two sizes that come nearest."""
    excess = np.maximum(result.against / result.targets[0], result.in_favor / result.targets[1])
    logs = np.log(np.maximum(excess, 1e-300))
    nearest = np.abs(logs).argsort()[:2]
    (first, second), (one, other) = result.sizes[nearest] ** 0.5, logs[nearest]
    guess = (first + (second - first) * one / (one - other or np.nan)) ** 2
    inside = failed - 1 < guess < met + 1
    return int(np.clip(round(guess if inside else (failed * met) ** 0.5), failed + 1, met - 1))
