"""A finite model: a prior on a few values, and a table of likelihoods."""

import math
from bisect import bisect
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from scipy import special

from evteach import checks, words
from evteach.belief import surprise
from evteach.belief.counts import Table
from evteach.belief.model import BeliefModel, Statistic, Summary
from evteach.belief.probability import TIE
from evteach.belief.search import Array
from evteach.errors import InputError

_MOST_CELLS = 2_000_000  # possible tallies, times values or outcomes
_MOST_VALUES = 1000


@dataclass(frozen=True)
class Tally(Summary):
    """How often each outcome was seen, along the last axis of `counts`."""

    counts: Array


class FiniteModel(BeliefModel):
    """`likelihoods[i][j]` is the probability of outcome j under value i, whose prior is `prior[i]`.

    Observations are outcome numbers from 0. The `values` are 0, 1, 2, ... unless you give others.

    >>> import evteach as ev
    >>> test = ev.FiniteModel(prior=[0.99, 0.01], likelihoods=[[0.95, 0.05], [0.1, 0.9]])
    >>> round(ev.infer(test, [1]).ratio(1), 1)
    15.4
    """

    parameter: ClassVar[str] = "value"
    discrete: ClassVar[bool] = True

    def __init__(self, prior: Any, likelihoods: Any, *, values: Any = None) -> None:
        self.probabilities = _distributions("prior", prior, axes=1, above=0)
        self.likelihoods = _distributions("likelihoods", likelihoods, axes=2, at_least=0)
        count = checks.count("The number of values", len(self.probabilities), at_most=_MOST_VALUES)
        self.grid = checks.numbers("values", np.arange(count) if values is None else values)
        if len(self.likelihoods) != count:
            got = len(self.likelihoods)
            raise InputError(f"likelihoods must have a row for each of {count} values; got {got}.")
        if self.grid.shape != (count,) or (np.diff(self.grid) <= 0).any():
            raise InputError(f"values must be {count} increasing numbers; got {values}.")
        self._outcomes = self.likelihoods.shape[1]

    def __repr__(self) -> str:
        return f"FiniteModel({len(self.grid)} values, {self._outcomes} outcomes)"

    def summary(self, *, counts: Any) -> Tally:
        """The summary of data in which each outcome was seen this often."""
        counts = np.atleast_1d(checks.counts("counts", counts, at_least=0))
        if counts.shape != (self._outcomes,) or not counts.any():
            rule = f"{self._outcomes} numbers, one for each outcome and not all 0"
            raise InputError(f"counts must be {rule}; got {counts.tolist()}.")
        return Tally(int(counts.sum()), counts @ np.arange(self._outcomes), counts)

    def observations(self, data: Any) -> Array:
        return checks.counts("observations", data, at_least=0, at_most=self._outcomes - 1)

    def summarize(self, observations: Array) -> Tally:
        return self.summary(counts=np.bincount(observations, minlength=self._outcomes))

    def accepts(self, summary: Summary) -> bool:
        fits = isinstance(summary, Tally) and summary.counts.shape[-1] == self._outcomes
        return fits and bool(np.isfinite(self.log_predictive(summary)).all())

    def describe(self, summary: Tally) -> str:
        return words.counted(summary.n, "observation")

    def values(self, value: Any) -> Array:
        values = checks.numbers("value", value)
        nearest = self.grid[self._index(values)]
        if (off := abs(nearest - values) > TIE * np.ptp(self.grid)).any():
            allowed = np.array2string(self.grid, threshold=12, separator=", ")
            raise InputError(f"value must be one of {allowed}; got {values[off].flat[0]:g}.")
        return nearest

    @property
    def prior(self) -> Table:
        return Table(self.grid, np.log(self.probabilities))

    def posterior(self, summary: Tally) -> Table:
        joint = self._log_likelihoods(summary) + self.prior.logs
        logs = joint - np.logaddexp.reduce(joint, axis=-1, keepdims=True)
        return Table(self.grid, np.moveaxis(logs, -1, 0))

    def log_predictive(self, summary: Any, value: Array = None) -> Array:
        if value is None:
            return np.logaddexp.reduce(self._log_likelihoods(summary) + self.prior.logs, axis=-1)
        rows = self.likelihoods[self._index(value)]
        return _log_ways(summary) + special.xlogy(summary.counts, rows).sum(axis=-1)

    def summaries(self, n: int) -> tuple[Tally, Array]:
        counts = _tallies(checks.count("n", n, at_most=self.largest_n), self._outcomes)
        logs = self.log_predictive(Tally(n, None, counts))
        counts = counts[logs > -np.inf]
        return Tally(n, counts @ np.arange(self._outcomes), counts), np.exp(logs[logs > -np.inf])

    def widened(self, factor: float) -> Self:
        flatter = special.softmax(self.prior.logs / factor)
        return type(self)(flatter, self.likelihoods, values=self.grid)

    def turns(self, summary: Tally) -> Array:
        return np.add.outer(self.grid, np.zeros(summary.counts.shape[:-1]))

    def blocks(self, summary: Tally, level: Array) -> tuple[Array, Array, Array]:
        values = self.grid.reshape(-1, *[1] * max(np.ndim(level), summary.counts.ndim - 1))
        above = self.log_ratio(values, summary) > level + TIE
        values = np.broadcast_to(values, above.shape)
        return values, values, above

    def chance(self, value: Array, truth: Array, n: Array, *, in_favor: bool) -> Array:
        value, truth, n = np.broadcast_arrays(self._index(value), self._index(truth), n)
        chances = np.empty(n.shape)
        for size in np.unique(n):
            logs = self._log_likelihoods(Tally(size, None, _tallies(size, self._outcomes)))
            logs = logs[logs.max(axis=1) > -np.inf]
            top = logs.max(axis=1, keepdims=True)
            log_ratios = logs - top - np.log(np.exp(logs - top) @ self.probabilities)[:, None]
            counted = log_ratios >= -TIE if in_favor else log_ratios <= TIE
            chances[n == size] = (counted.T @ np.exp(logs))[value[n == size], truth[n == size]]
        return np.minimum(chances, 1)

    def rivals(self, value: Array, n: Array, delta: Array) -> Array:
        return np.add.outer(self.grid, np.zeros(np.shape(value)))

    def prior_nodes(self) -> tuple[Array, Array]:
        return self.grid, self.probabilities

    def statistics(self, summary: Tally) -> dict[str, Statistic]:
        """Tallies with the same posterior say the same thing: they are pooled, and then ranked."""
        tallies, weights = self.summaries(summary.n)
        possible = self.posterior(tallies).logs.T.round(7)
        seen = self.posterior(summary).logs.T.round(7)
        _, group = np.unique(np.vstack([possible, seen]), axis=0, return_inverse=True)
        with np.errstate(divide="ignore"):  # a probability may underflow
            logs = np.log(np.bincount(group.ravel()[: len(weights)], weights))
        order = np.argsort(-logs)
        ranks = 1 + order.argsort()[group.ravel()[len(weights) :]].reshape(seen.shape[:-1])
        predictive = Table(1 + np.arange(len(logs)), logs[order])
        return {self.parameter: Statistic("Possible data, most probable first", predictive, ranks)}

    def conflict(self, summary: Tally) -> dict[str, Array]:
        _, ranks, rank, _ = self.statistics(summary)[self.parameter]
        return {self.parameter: surprise.no_more_probable(ranks.logs, ranks.logpmf(rank))}

    @property
    def largest_n(self) -> int:
        """Biases and the prior check go through every possible tally."""
        most, others = _MOST_CELLS / max(self.likelihoods.shape), self._outcomes - 1
        return bisect(range(1, 10_001), most, key=lambda n: math.comb(n + others, others))

    @property
    def batch(self) -> int:
        return 4

    def _index(self, values: Array) -> Array:
        return np.searchsorted((self.grid[1:] + self.grid[:-1]) / 2, values)

    def _log_likelihoods(self, tally: Tally) -> Array:
        """The log probability of the tally under each value, along the last axis."""
        never = self.likelihoods == 0
        logs = tally.counts @ np.log(np.where(never, 1, self.likelihoods)).T
        return np.where(tally.counts @ never.T > 0, -np.inf, logs + _log_ways(tally)[..., None])


def _distributions(name: str, value: Any, *, axes: int, **bounds: float) -> Array:
    array = checks.numbers(name, value, **bounds)
    if array.ndim != axes or min(array.shape) < 2:
        rule = "a list of 2 or more" if axes == 1 else "a table of at least 2 by 2"
        raise InputError(f"{name} must be {rule} probabilities; got shape {array.shape}.")
    totals = array.sum(axis=-1, keepdims=True)
    if (off := abs(totals - 1) > 1e-6).any():
        raise InputError(f"{name} must sum to 1{' by row' * (axes - 1)}; got {totals[off][0]:g}.")
    return array / totals


def _log_ways(tally: Tally) -> Array:
    return special.gammaln(tally.n + 1) - special.gammaln(tally.counts + 1).sum(axis=-1)


def _tallies(n: int, outcomes: int) -> Array:
    """Every way to share `n` observations among the outcomes, one to a row."""
    counts, left = np.empty((1, 0), int), np.array([n])
    for _ in range(outcomes - 1):
        row = np.repeat(np.arange(len(left)), left + 1)
        taken = np.arange(len(row)) - np.searchsorted(row, row)
        counts, left = np.column_stack([counts[row], taken]), left[row] - taken
    return np.column_stack([counts, left])
