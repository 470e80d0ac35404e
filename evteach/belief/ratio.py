"""The relative belief ratio and its strength, for arrays of values or of summaries."""

from typing import Any

import numpy as np

from evteach.belief.model import BeliefModel
from evteach.belief.probability import TIE, log_mass, mass
from evteach.belief.search import Array


def log_ratio(model: BeliefModel, summary: Any, value: Array, delta: float | None) -> Array:
    """The log of posterior over prior belief in `value`, or in the values within `delta` of it."""
    if delta is None:
        return model.log_ratio(value, summary)
    reach = model.reach(delta)
    return _log_ratio_between(model, summary, value - reach, value + reach)


def strength(model: BeliefModel, summary: Any, value: Array, delta: float | None) -> Array:
    """The posterior probability of the values whose ratio is no greater than that of `value`.

    With a `delta` the space is cut into cells as wide as the hypothesis, which is one of them, and
    cells are compared in place of values.
    """
    posterior = model.posterior(summary)
    level = log_ratio(model, summary, value, delta)
    low, high, above = model.blocks(summary, level)
    if delta is None:
        return np.minimum((mass(posterior, low, high) * ~above).sum(axis=0), 1)

    # A cell that lies within one block is on that block's side of the level. Only the few cells
    # that hold the end of a block need a ratio of their own.
    reach = model.reach(delta)
    first, last = (np.round((end - value) / (2 * reach)) for end in (low, high))
    with np.errstate(invalid="ignore"):  # the cells at infinite ends are empty
        inner = mass(posterior, value + (2 * first + 1) * reach, value + (2 * last - 1) * reach)
        cells = np.sort(np.concatenate([first, last]), axis=0)
        distinct = np.isfinite(cells) & (np.diff(cells, axis=0, prepend=-np.inf) > 0)
    cells = np.where(distinct, cells, 0)
    ends = value + (2 * cells - 1) * reach, value + (2 * cells + 1) * reach
    no_greater = distinct & (_log_ratio_between(model, summary, *ends) <= level + TIE)
    total = (inner * ~above).sum(axis=0) + (mass(posterior, *ends) * no_greater).sum(axis=0)
    return np.minimum(total, 1)


def _log_ratio_between(model: BeliefModel, summary: Any, low: Array, high: Array) -> Array:
    with np.errstate(invalid="ignore"):  # a cell beyond the space has no ratio, and no mass either
        return log_mass(model.posterior(summary), low, high) - log_mass(model.prior, low, high)
