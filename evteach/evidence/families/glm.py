"""Binomial and Poisson regression. Every resample starts from the fit to the data."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from evteach.evidence.families.family import RowFits
from evteach.evidence.families.fitter import Fitter, ModelScores
from evteach.evidence.families.outcomes import Outcomes
from evteach.formulas.design import JointDesign, ModelColumns
from evteach.numerics.arrays import ROOM, Array, blocks
from evteach.numerics.newton import Factored, Local, Maximum, maximize

TILE = 2**15  # numbers worked on at a time: few enough to stay in the processor's cache
_ROWS = 2**11  # in a tile
_CERTAIN = 1e-4  # a row fitted with less variance than this is fitted perfectly


class Generalized(Fitter):
    """One generalized linear model. Its parameters start with the slopes of orthonormal columns."""

    def __init__(self, design: JointDesign, model: ModelColumns, outcomes: Outcomes) -> None:
        super().__init__(design, model)
        self.outcomes, self.groups = outcomes, design.variables.groups
        self.reach = float(np.linalg.norm(self.x, axis=0).max()) + 1
        self._sufficient = np.vstack([self.x * outcomes.y, outcomes.y * self.offset]).T
        self._upper = np.triu_indices(p := len(self.x))
        self._square = np.zeros((p, p), dtype=np.intp)
        self._square[self._upper] = self._square.T[self._upper] = np.arange(len(self._upper[0]))

    def fit(self, counts: Array) -> ModelScores:
        found = self.climb(counts, self.best)
        counts, slopes = self.by_row(counts), found.place[: len(self.x)]
        estimates, reduced = self.coefficients.of(slopes), np.zeros(len(counts), dtype=bool)
        loose = found.singular | (np.linalg.norm(found.step, axis=0) * self.reach > 0.5)
        if loose.any():
            # A coefficient is infinite if it rests on rows that are fitted perfectly, as under
            # separation, and unknown if no row that was drawn bears on it.
            weights, own = counts[loose] * self.outcomes.trials, estimates[:, loose]
            *_, variance = self.outcomes.moments(slopes[:, loose].T @ self.x + self.offset)
            uncertain = variance * self.outcomes.trials > _CERTAIN
            endless, unknown = (Factored(self.gram(w)) for w in (weights * uncertain, weights))
            moved = self.coefficients.moved(endless.null_direction())
            own[moved] = np.copysign(np.inf, own[moved])
            own[self.coefficients.moved(unknown.null_direction())] = np.nan
            estimates[:, loose], reduced[loose] = own, unknown.is_singular
        log_likelihood = found.value + counts @ self.outcomes.constant
        return ModelScores(log_likelihood, reduced, np.vstack([estimates, *self.extras(found)]))

    def extras(self, found: Maximum) -> list[Array]:
        """The estimates of any parameters beyond the slopes."""
        return []

    def row_fits(self) -> RowFits:
        (_, mean, variance), y = self.outcomes.moments(self.link()), self.outcomes.y
        trials, variance = self.outcomes.trials, variance + self.extra_variance(mean)
        residuals = y - trials * mean
        return RowFits(y, residuals, residuals / np.sqrt(trials * variance + 1e-12), trials)

    def extra_variance(self, mean: Array) -> Array | float:
        """What the fit to the data adds to the variance of the `outcomes`."""
        return 0

    def link(self) -> Array:
        """Each row's η under the fit to the data."""
        return self.best[: len(self.x)] @ self.x + self.offset

    @cached_property
    def best(self) -> Array:
        """The parameters that fit the data themselves."""
        return self.climb(np.ones((1, self.units)), self.first_guess()).place[:, 0]

    def first_guess(self) -> Array:
        """Weighted least squares on the scale of the link."""
        link = self.outcomes.rough_link
        weights = self.outcomes.trials * self.outcomes.moments(link)[2]
        right = self.x @ (weights * (link - self.offset))
        return Factored(self.gram(weights[None])).solve(right[:, None])[:, 0]

    def climb(self, counts: Array, start: Array) -> Maximum:
        """The maximum for each resample, from parameters that are near them all."""
        counts = self.by_row(counts)
        sums = (counts @ self._sufficient).T
        weights = counts * self.outcomes.trials if (self.outcomes.trials != 1).any() else counts

        def local(slopes: Array, which: NDArray[np.intp]) -> Local:
            value = np.einsum("ij,ij->j", slopes, sums[:-1, which]) + sums[-1, which]
            gradient, information = sums[:-1, which], np.zeros((len(slopes), *slopes.shape))
            for some, rows in self.tiles(len(which)):
                chosen = some if len(which) == len(counts) else which[some]  # a slice is no copy
                x, drawn = self.x[:, rows], weights[chosen, rows]
                link = slopes[:, some].T @ x
                if self.model.offset is not None:
                    link += self.offset[rows]
                cumulant, mean, variance = self.outcomes.moments(link)
                value[some] -= np.vecdot(drawn, cumulant)
                expected = drawn * mean
                gradient[:, some] -= x @ expected.T
                spread = expected if variance is mean else drawn * variance
                information[..., some] += self.gram(spread, rows)
            return Local(value, gradient, information)

        return maximize(local, self._first_step(start, weights, sums[:-1]), self.reach)

    def _first_step(self, start: Array, weights: Array, sufficient: Array) -> Array:
        """Newton's step from a common start, which costs only products with the counts.

        Halley's correction, for how the curvature changes on the way, often saves a further step.
        """
        if self._products is None:
            return start[:, None].repeat(len(weights), axis=1)
        link = start @ self.x + self.offset
        (_, mean, variance), skew = self.outcomes.moments(link), self.outcomes.skew(link)
        sums = np.vstack([self._products * variance, self.x * mean]) @ weights.T
        information, (first, second) = Factored(sums[self._square]), self._upper
        step = information.solve(sufficient - sums[len(first) :])
        step /= np.maximum(1, self.reach * np.linalg.norm(step, axis=0) / 4)
        bends = (self.x * (self.outcomes.trials * skew)) @ self._products.T
        bends[:, first == second] /= 2
        correction = information.solve(bends @ (step[first] * step[second]))
        is_small = np.linalg.norm(correction, axis=0) < np.linalg.norm(step, axis=0) / 2
        return start[:, None] + step - correction * is_small

    def by_row(self, counts: Array) -> Array:
        """How often each row is drawn, given that for each unit."""
        return counts if self.groups is None else counts[:, self.groups]

    def tiles(self, resamples: int) -> Iterator[tuple[slice, slice]]:
        """Some resamples and some rows at a time."""
        for rows in blocks(self.x.shape[1], _ROWS):
            for some in blocks(resamples, TILE // (rows.stop - rows.start)):
                yield some, rows

    def gram(self, weights: Array, rows: slice = slice(None)) -> Array:
        """The weighted sums of products of the columns over some rows, as (p, p, resamples)."""
        if self._products is None:
            x = self.x[:, rows]
            return np.stack([(x * each) @ x.T for each in weights], axis=-1)
        return (self._products[:, rows] @ weights.T)[self._square]

    @cached_property
    def _products(self) -> Array | None:
        first, second = self._upper
        return self.x[first] * self.x[second] if len(first) * self.x.shape[1] <= ROOM else None
