"""Normal regression on rows in groups, with or without a random intercept, by maximum likelihood.

Let t be the groups' variance over the errors'. For a given t the fit is least squares, on a Gram
matrix to which a group of m rows adds its products about its own means, and those of its means
times m / (1 + t m). That is linear in the counts of groups, so only t needs a search.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evteach.evidence.families.family import RowFits
from evteach.evidence.families.fitter import Fitter, ModelScores
from evteach.formulas.design import JointDesign, ModelColumns
from evteach.numerics.arrays import Array
from evteach.numerics.newton import Factored, Local, maximize

_GRID = np.arange(0, 12, 0.25)
_LEAST = 0.25  # where a search starts at least: the likelihood is always level at 0
_PERFECT = 1e-13  # the share of a sum of squares that may be rounding error
_HUGE = 1e6  # a t beyond which the top that was found may be made of rounding error


class Given(NamedTuple):
    """The best fits for given t. `weights` (groups, resamples) is m / (1 + t m)."""

    log_likelihood: Array
    slopes: Array
    rss: Array
    weights: Array
    gram: Factored


class NormalGroups(Fitter):
    """It fits the residuals of plain least squares, and searches over s: t m̄ = sinh²(s)."""

    def __init__(self, design: JointDesign, model: ModelColumns) -> None:
        super().__init__(design, model)
        self.groups = groups = np.asarray(design.variables.groups)
        self.extra_names = ("sd",) if model.model.group else ()
        self.k += 1  # the variance
        self.slopes, self.unit = model.least_squares(len(groups))
        residuals = model.response.at(slice(0, len(groups))) - self.slopes @ self.x
        columns = np.vstack([self.x, residuals / self.unit])
        self.sizes, self.pace = np.bincount(groups).astype(float), 2**16 * len(groups) // self.units
        self.means = np.array([np.bincount(groups, column) for column in columns]) / self.sizes
        about = columns - self.means[:, groups]
        self.within = np.array([np.bincount(groups, a * b) for a in about for b in about])
        self.between = (self.means[:, None] * self.means).reshape(self.within.shape)

    def fit(self, counts: Array) -> ModelScores:
        counts = np.ascontiguousarray(counts.T)
        within, t = self.within @ counts, np.zeros(counts.shape[1])
        plain = self._given(t, counts, within)
        value, slopes, rss = plain.log_likelihood, plain.slopes, plain.rss
        if self.extra_names:
            searched, found_t, found_slopes, found_rss = self._search(counts, within)
            level = (value >= searched - 1e-6) | np.isinf(value)  # a variance of zero
            value, t = np.where(level, value, searched), np.where(level, 0, found_t)
            slopes, rss = np.where(level, slopes, found_slopes), np.where(level, rss, found_rss)

        response, n = self.model.response, self.sizes @ counts
        estimates = self.coefficients.of(self.slopes[:, None] + self.unit * slopes, response)
        if (reduced := plain.gram.is_singular).any():
            estimates[self.coefficients.moved(plain.gram.null_direction())] = np.nan
        unit = self.unit * response.scale
        extras = [unit * np.sqrt(t * rss / n)] if self.extra_names else []
        return ModelScores(value - n * np.log(unit), reduced, np.vstack([estimates, *extras]))

    def row_fits(self) -> RowFits:
        everyone, t, slopes = np.ones((self.units, 1)), np.zeros(1), np.zeros((len(self.x), 1))
        if self.extra_names:
            _, t, slopes, _ = self._search(everyone, self.within @ everyone)
        shifts = (self.means[-1] - slopes[:, 0] @ self.means[:-1]) * (1 - 1 / (1 + t * self.sizes))
        fitted = self.slopes @ self.x + self.unit * (slopes[:, 0] @ self.x + shifts[self.groups])
        response = self.model.response
        residuals = response.scale * (response.at(rows := slice(0, len(fitted))) - fitted)
        return RowFits(response.variable.at(rows) + self.offset, residuals, residuals)

    def _starts(self, counts: Array) -> Array:
        """For each resample, the data's own t rescaled to its scatter between and within groups."""
        t, scatter = self._on_grid
        between, weight, within, free = scatter @ counts
        with np.errstate(all="ignore"):
            change = np.nan_to_num(between / weight * free / within, nan=1)
            spread = (1 + t * self.sizes.mean()) * change
        return np.arccosh(np.sqrt(spread.clip(1, 1e10))).clip(_LEAST)

    @cached_property
    def _on_grid(self) -> tuple[float, Array]:
        """The best t on a grid, since unequal groups can give two peaks; and each one's scatter."""
        everyone, grid = np.ones((self.units, len(_GRID))), np.sinh(_GRID) ** 2 / self.sizes.mean()
        found = self._given(grid, everyone, self.within @ everyone)
        best = found.log_likelihood.argmax()
        line, weights = np.append(-found.slopes[:, best], 1), found.weights[:, best]
        between, within = (weights * (line @ self.means)) ** 2, np.kron(line, line) @ self.within
        return grid[best], np.array([between, weights, within, self.sizes - 1])

    def _given(self, t: Array, counts: Array, within: Array) -> Given:
        spread, n = np.outer(self.sizes, t), self.sizes @ counts
        spread += 1
        weights = self.sizes[:, None] / spread
        gram = self.between @ (counts * weights)
        gram += within
        gram = gram.reshape(len(self.means), -1, len(t))
        factored = Factored(gram[:-1, :-1])
        slopes = factored.solve(gram[:-1, -1])
        rss = gram[-1, -1] - np.einsum("ij,ij->j", slopes, gram[:-1, -1])
        rss = np.where(rss > _PERFECT * gram[-1, -1], rss, 0)
        with np.errstate(divide="ignore"):
            deviance = n * (np.log(2 * np.pi * rss / n) + 1)
        deviance += np.einsum("ij,ij->j", counts, np.log(spread, out=spread))
        return Given(-deviance / 2, slopes, rss, weights, factored)

    def _search(self, counts: Array, within: Array) -> tuple[Array, ...]:
        """The highest log likelihood over t, with that t, the slopes and the sum of squares."""
        size, usual = counts.shape[1], self.sizes.mean()
        slopes, (t, rss) = np.empty((len(self.x), size)), np.empty((2, size))

        def local(place: Array, which: NDArray[np.intp]) -> Local:
            (s,), some = place, which if len(which) < size else slice(None)
            drawn, t[some] = counts[:, some], np.sinh(s) ** 2 / usual
            found = self._given(t[some], drawn, within[:, some])
            slopes[:, some], rss[some], w = found.slopes, found.rss, found.weights
            # Derivatives in t: of the sum of squares, over itself; then of the log likelihood.
            pulls = self.means.T @ np.vstack([-found.slopes, np.ones(len(s))])
            pulls *= w
            counted, drawn_w = drawn * pulls, drawn * w
            first = -np.einsum("ij,ij->j", counted, pulls) / found.rss
            counted *= w
            shift = self.means[:-1] @ counted
            second = np.einsum("ij,ij->j", counted, pulls)
            second -= np.einsum("ij,ij->j", shift, found.gram.solve(shift))
            half, squares = self.sizes @ drawn / 2, np.einsum("ij,ij->j", drawn_w, w)
            slope = -half * first - drawn_w.sum(axis=0) / 2
            bend = half * (first**2 - 2 * second / found.rss) + squares / 2
            rate = np.sinh(2 * s) / usual
            bend = bend * rate**2 + slope * 2 * np.cosh(2 * s) / usual
            return Local(found.log_likelihood, (slope * rate)[None], -bend[None, None])

        value = maximize(local, self._starts(counts)[None], reach=2).value
        if len(odd := np.flatnonzero(np.isnan(value) | (t > _HUGE))):
            # With a perfect fit within the groups, t and the likelihood have no end.
            left = Factored(within[:, odd].reshape(len(self.means), -1, len(odd))).pivots[-1]
            perfect = odd[left <= _PERFECT * (self.sizes @ counts[:, odd])]
            value[perfect], slopes[:, perfect], rss[perfect] = np.inf, np.nan, np.nan
        return value, t, slopes, rss
