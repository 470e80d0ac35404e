"""The plausible region when each value stands for all those within δ of it."""

import numpy as np

from evteach.belief.ratio import BeliefRatio
from evteach.belief.regions import Region
from evteach.numerics.arrays import Array, Flags
from evteach.numerics.discrete import Tabulated
from evteach.numerics.probability import TIE


def plausible_within(belief: BeliefRatio, single: Region, delta: float, value: float) -> Region:
    """The values whose ratio within `delta` is above 1.

    Each lies within `delta` of the region of `single` values with that property. Its ends are
    found on ever finer grids, to a millionth of its reach, and never on the wrong side of `value`.
    """

    def favored(values: Array) -> Flags:
        return np.reshape(belief.lean(values.ravel(), delta), values.shape) > TIE

    if isinstance(belief.prior, Tabulated):
        values = belief.prior.values
        return Region(((x, x) for x in values[favored(values)]), belief.model.names)
    if not single:
        return single
    first, last = belief.prior.support()
    bulk = belief.posterior.ppf(np.array([1e-9, 1 - 1e-9]))
    ends = np.ravel(single)
    ends = np.where(np.isfinite(ends), ends, np.where(ends < 0, *bulk))
    known = np.clip(np.r_[ends - delta, ends, ends + delta, value], first, last)
    x = np.union1d(np.linspace(known.min(), known.max(), 129), known)
    inside = favored(x)
    turns = np.flatnonzero(np.diff(inside))
    good, bad = np.where(inside[turns], [x[turns], x[turns + 1]], [x[turns + 1], x[turns]])
    for _ in range(2 if len(turns) else 0):
        tried = np.linspace(good, bad, 91)
        passed = favored(tried[1:-1]).cumprod(axis=0).sum(axis=0)
        good, bad = np.take_along_axis(tried, np.array([passed, passed + 1]), 0)
    edges = np.r_[[first] * int(inside[0]), good, [last] * int(inside[-1])]
    return Region(edges.reshape(-1, 2).tolist())
