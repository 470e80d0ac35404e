"""The relative belief ratio, and the strength of the evidence that it measures."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from evteach.belief.base import Blocks, InferenceModel, one_delta, reach
from evteach.errors import InputError
from evteach.numerics.arrays import Array, Flags, Numbers, exp, plain, stack
from evteach.numerics.probability import (
    TIE,
    Distribution,
    check_resolved,
    is_discrete,
    log_mass,
    mass,
)

_LEAST_LOG, _MOST_LOG = 1e-7, 1e12  # of the ratio, over the bulk of the posterior


@dataclass(frozen=True, repr=False, eq=False)
class BeliefRatio:
    """Beliefs before and after the data. Either the values or the summary may be an array."""

    model: InferenceModel
    summary: Any

    @property
    def prior(self) -> Distribution:
        return self.model.prior

    @cached_property
    def posterior(self) -> Distribution:
        return self.model.posterior(self.summary)

    def ratio(self, value: Any, *, delta: float | None = None) -> Any:
        """Posterior over prior belief in a value: evidence in favor above 1, against below."""
        return exp(self.log_ratio(value, delta=delta))

    def log_ratio(self, value: Any, *, delta: float | None = None) -> Any:
        """The natural log of `ratio`, which stays finite where the ratio is beyond a float."""
        value = self.model.values(value)
        if delta is None:
            return plain(self.model.log_ratio(value, self.summary))
        half = reach(self.model, one_delta(self.model, delta, value))
        half = np.maximum(half, 4 * np.spacing(np.abs(value)))  # never lost in rounding
        return plain(self._log_ratio_between(value - half, value + half))

    def lean(self, value: Any, delta: float | None) -> Any:
        """A log with the sign of `log_ratio`, which is within `TIE` of 0 only for a real tie.

        A cell that holds nearly all belief has a ratio of nearly 1 whatever the data. Its sign is
        then read from the ratio of what lies outside.
        """
        logs = np.array(self.log_ratio(value, delta=delta))
        if delta is None or is_discrete(self.prior) or not (close := abs(logs) < 1e-6).any():
            return plain(logs)
        center, (first, last) = self.model.values(value)[close], self.prior.support()
        tails = stack(first, center + delta), stack(center - delta, last)
        before, after = (np.logaddexp(*log_mass(d, *tails)) for d in (self.prior, self.posterior))
        logs[close] += np.subtract(before, after, out=np.zeros_like(before), where=before > -np.inf)
        return plain(logs)

    def strength(self, value: Any, *, delta: float | None = None) -> Any:
        """The posterior probability of the values with no greater a ratio.

        Evidence against is strong when this is small, and evidence in favor when it is large.
        """
        low, high, better = self._ranked(value, delta)
        return plain(np.minimum(self._mass(low, high, ~better), 1))

    def __post_init__(self) -> None:
        """Refuse data so strong, or so weak beside the prior, that rounding would decide."""
        model, summary, posterior = self.model, self.summary, self.posterior
        if is_discrete(self.prior):
            return
        check_resolved(posterior, model.parameter)
        logs = (model.heights(posterior.ppf(share), summary) for share in (0.01, 0.5, 0.99))
        sizes = np.abs([*logs])
        if np.any(sizes.max(axis=0) < _LEAST_LOG):
            raise InputError(
                "The prior is too firm for these data: they change belief by less than one part "
                f"in {1 / _LEAST_LOG:,.0f}, too little to tell evidence from rounding; got {model}."
            )
        if np.any(sizes.min(axis=0) > _MOST_LOG):
            raise InputError(
                "The data are too far from all that the prior allows for ratios to be compared. "
                f"Check their units; got {model}."
            )

    @np.errstate(over="ignore", invalid="ignore")  # there is no cell at an infinite end
    def _ranked(self, value: Any, delta: float | None) -> Blocks:
        """The space in blocks, marked where the ratio beats `value`'s.

        With a `delta` the space is cut into cells as wide as the hypothesis, which is one of them,
        and cells are compared in place of values. A block whose low is above its high is empty.
        """
        level, value = self.log_ratio(value, delta=delta), self.model.values(value)
        half = 0 if delta is None else reach(self.model, float(delta))
        if slope := self.model.ratio_slope(self.summary):
            return self._beyond(value + slope * half + np.zeros_like(level), slope)
        low, high, above = self._blocks(level)
        if delta is None:
            return low, high, above

        # A cell that lies within one block is on that block's side of the level. Only the few
        # cells that hold the end of a block need a ratio of their own.
        width = 2 * half
        first, last = (np.round((end - value) / width) for end in (low, high))
        cells = np.sort(np.concatenate([first, last]), axis=0)
        distinct = np.isfinite(cells) & (np.diff(cells, axis=0, prepend=-np.inf) > 0)
        cells = np.where(distinct, cells, 0)
        start, stop = value + (cells - 0.5) * width, value + (cells + 0.5) * width
        better = self._log_ratio_between(start, stop) > level + TIE
        return (
            np.concatenate([value + (first + 0.5) * width, np.where(distinct, start, np.inf)]),
            np.concatenate([value + (last - 0.5) * width, stop]),
            np.concatenate([above, better]),
        )

    @np.errstate(invalid="ignore")  # a cell beyond the space has no ratio, and no mass either
    def _log_ratio_between(self, low: Array, high: Array) -> Array:
        return log_mass(self.posterior, low, high) - log_mass(self.prior, low, high)

    def _beyond(self, edge: Array, slope: int) -> Blocks:
        """A ratio that only rises or only falls ranks even the values that it rounds together."""
        first, last, edge = stack(*self.prior.support(), edge)
        better = np.array([(slope < 0) & (first < edge), (slope > 0) & (edge < last)])
        return stack(first, edge), stack(edge, last), better

    def _blocks(self, level: Numbers) -> Blocks:
        return self.model.blocks(self.summary, level)

    def _mass(self, low: Array, high: Array, chosen: Flags) -> Array:
        return (mass(self.posterior, low, high) * chosen).sum(axis=0)
