"""Binomial and Poisson regression with a normal random intercept σ u for each group."""

from functools import cached_property, partial
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from evteach.evidence.families.fitter import ModelScores
from evteach.evidence.families.glm import TILE, Generalized
from evteach.evidence.families.intercepts import HERMITE, GroupRows, integrate, modes
from evteach.evidence.families.outcomes import BinomialOutcomes, Outcomes
from evteach.formulas.design import JointDesign, ModelColumns
from evteach.numerics.arrays import Array, Flags, blocks
from evteach.numerics.newton import Local, Maximum, maximize

_NODES = (5, 9, 15, 25, 49, 97, 193, 385, 769)  # a rule is taken once it agrees with the next
_AGREE = 1e-4
_STEPS = 30  # with one rule
_LEAST = 0.1  # the σ that a search starts from: the likelihood is always level at 0
_FAR = 40  # the σ from which the likelihood is carried on to infinity
_FAR_NODES = 385


class GeneralizedGroups(Generalized):
    """Its last parameter is σ, whose sign does not matter."""

    extra_names = ("sd",)
    pace = 2**13

    def __init__(self, design: JointDesign, model: ModelColumns, outcomes: Outcomes) -> None:
        super().__init__(design, model, outcomes)
        self._enough = 0, 0.0  # while the data themselves are fitted
        self._enough = self._first_rule()

    def fit(self, counts: Array) -> ModelScores:
        found = super().fit(counts)
        endless = np.isinf(found.estimates[-1]) & (found.estimates != 0)
        found.estimates[endless] *= np.inf  # the slopes grow in proportion to σ
        return found

    def extras(self, found: Maximum) -> list[Array]:
        sigma = abs(found.place[-1])
        return [np.select([sigma < 1e-3, sigma == _FAR], [0, np.inf], sigma)]

    def first_guess(self) -> Array:
        return np.append(super().first_guess(), 1)

    def climb(self, counts: Array, start: Array) -> Maximum:
        """Yes/no answers can have an infinite σ. That is tried first if no group holds both."""
        start = np.append(start[:-1], max(abs(start[-1]), _LEAST))[:, None].repeat(len(counts), 1)
        found = Maximum(np.full(len(counts), np.nan), start, 0 * start, np.zeros(len(counts), bool))
        if can_be_endless := isinstance(self.outcomes, BinomialOutcomes):
            self._to_infinity(counts, found, counts @ self._overlap(0 * start[:-1, :1])[0] == 0)
        self._to_the_top(counts, found)
        if can_be_endless:
            self._to_infinity(counts, found, np.isnan(found.value))
        return found

    def _to_the_top(self, counts: Array, found: Maximum) -> None:
        """Fill in what is not yet `found`, with more nodes wherever those give another value."""
        (first, enough), start = self._enough, found.place.copy()
        pending, lost = np.flatnonzero(np.isnan(found.value)), False
        for nodes, finer in pairwise(_NODES[first:]):
            # A climb that found no top at all needs the other rule.
            if not len(pending) or (lost and nodes <= HERMITE):
                continue
            local = partial(self._local, drawn := counts[pending], nodes)
            new = maximize(local, start[:, pending], self.reach, _STEPS)
            for room, part in zip(found, new, strict=True):
                room[..., pending] = part
            doubtful = np.flatnonzero(np.isfinite(new.value) & (abs(new.place[-1]) > enough))
            again = np.isnan(new.value)
            lost = bool(again.all())
            checked = self._local(drawn, finer, new.place[:, doubtful], doubtful).value
            again[doubtful] = ~(abs(checked - new.value[doubtful]) < _AGREE)
            start[:, pending[doubtful]] = new.place[:, doubtful]
            pending = pending[again]
        found.value[pending] = np.nan

    def _to_infinity(self, counts: Array, found: Maximum, chosen: Flags) -> None:
        """Fill in the likelihood's limit, for those of the `chosen` resamples that rise to one.

        Far out it is all but a straight line in 1 / σ, so it is followed along its tangent to 0.
        """
        if not len(which := np.flatnonzero(chosen)):
            return
        counts, rise = counts[which], np.empty(len(which))

        def local(slopes: Array, some: NDArray[np.intp]) -> Local:
            place = np.vstack([slopes, np.full(len(some), _FAR)])
            value, gradient, information = self._local(counts, _FAR_NODES, place, some)
            rise[some] = np.sum(place * gradient, axis=0)
            return Local(value, gradient[:-1], information[:-1, :-1])

        # The logistic curve is nearly a normal one with a spread of 1.7.
        start = found.place[:-1, which] * _FAR / np.hypot(found.place[-1, which], 1.7)
        far = maximize(local, start, self.reach / _FAR)
        rises = (rise > -_AGREE) & ~(self._overlap(far.place) * counts).any(axis=1)
        which = which[rises]
        found.value[which], found.singular[which] = (far.value + rise)[rises], far.singular[rises]
        found.place[:-1, which], found.place[-1, which] = far.place[:, rises], _FAR

    def _overlap(self, slopes: Array) -> Flags:
        """Whether a group (resamples, groups) has a failure as likely as one of its successes."""
        found = np.empty((slopes.shape[1], self.units), dtype=bool)
        for numbers, (x, y, trials, _) in self._by_size:
            link = np.moveaxis(x @ slopes, -1, 0)
            lowest = link.min(axis=-1, where=y > 0, initial=np.inf)
            found[:, numbers] = link.max(axis=-1, where=y < trials, initial=-np.inf) >= lowest
        return found

    def _first_rule(self) -> tuple[int, float]:
        """Which rule to start with, and up to which σ it needs no check."""
        wider = np.append(self.best[:-1], 1.25 * abs(self.best[-1]) + _LEAST)[:, None]
        everyone, only = np.ones((1, self.units)), np.zeros(1, np.intp)
        values = (self._local(everyone, nodes, wider, only).value[0] for nodes in _NODES)
        for place, (coarse, fine) in enumerate(pairwise(values)):
            if abs(fine - coarse) < _AGREE / 4:
                return place, wider[-1, 0]
        return len(_NODES) // 2, 0

    def link(self) -> Array:
        shifts, sigma = np.empty(self.units), self.best[-1:, None]
        for numbers, groups in self._by_size:
            link = groups.x @ self.best[:-1] + groups.offset
            shifts[numbers] = (sigma * modes(self.outcomes, groups, link, sigma)[0])[:, 0]
        return super().link() + shifts[self.groups]

    @cached_property
    def _by_size(self) -> list[tuple[NDArray[np.intp], GroupRows]]:
        codes = np.asarray(self.groups)
        order, sizes = np.argsort(codes, kind="stable"), np.bincount(codes)
        starts, classes = sizes.cumsum() - sizes, np.ceil(np.log(sizes) / np.log(1.3))
        found = []
        for numbers in (np.flatnonzero(classes == each) for each in np.unique(classes)):
            places = np.arange(sizes[numbers].max())
            real = places < sizes[numbers, None]
            rows = order[starts[numbers, None] + places * real]
            y, trials = self.outcomes.y[rows] * real, self.outcomes.trials[rows] * real
            found.append((numbers, GroupRows(self.x.T[rows], y, trials, self.offset[rows])))
        return found

    def _local(self, counts: Array, nodes: int, place: Array, some: NDArray[np.intp]) -> Local:
        """Add up, for each resample, the groups that it drew."""
        (p, size), counts = place.shape, counts[some]
        totals = np.zeros((size, 1 + p + p * p))
        for numbers, groups in self._by_size:
            resamples, drawn = np.nonzero(counts[:, numbers])
            for part in blocks(len(drawn), 2 * TILE // (groups.y.shape[1] * max(nodes, p) + p * p)):
                whose, which = resamples[part], drawn[part]
                rows = GroupRows._make(each[which] for each in groups)
                terms = integrate(self.outcomes, rows, place.T[whose], nodes)
                firsts = np.flatnonzero(np.diff(whose, prepend=-1))
                terms *= counts[whose, numbers[which], None]
                totals[whose[firsts]] += np.add.reduceat(terms, firsts)
        return Local(totals.T[0], totals.T[1 : 1 + p], totals.T[1 + p :].reshape(p, p, size))
