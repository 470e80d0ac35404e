"""Least squares for many models and many data sets at once, from their Gram matrices.

A *model* is a tuple of increasing column numbers whose last is the response. Its length is its
number of parameters k, since the response stands in for the variance.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evteach.numerics.arrays import Array, Flags

Columns = tuple[int, ...]

_ROUNDING = 2e-14  # the share of a sum of squares that may be rounding error
_FLOOR = 1e-8  # a mean square that counts as rounding error even in a column of near zeros
_CLEAR = 1e-3  # of a usual sum of squares: while all pivots are larger, rounding cannot matter


def reach(models: Sequence[Columns]) -> list[int]:
    """For each column, one past the last column that shares a model with it."""
    stops = list(range(1 + max(model[-1] for model in models)))
    for model in models:
        for column in model:
            stops[column] = max(stops[column], model[-1] + 1)
    return stops


class Eliminated(NamedTuple):
    """One model's rows of the triangle (k, k, ...), and 1 over each pivot, or 0 if it has none."""

    rows: Array
    inverse: Array

    def slopes(self) -> Array:
        """The least-squares slopes, with 0 for a redundant column."""
        return self._back(self.rows[:-1, -1] * self.inverse[:-1])

    def flat(self) -> Array:
        """A direction in which the slopes can move at no cost, or else 0."""
        return self._back(
            ((self.inverse[:-1] == 0).T * np.sqrt(np.arange(2, len(self.rows) + 1))).T
        )

    def _back(self, slopes: Array) -> Array:
        for c in range(len(slopes) - 1, 0, -1):
            slopes[:c] -= self.rows[:c, c] * self.inverse[:c] * slopes[c]
        return slopes


def eliminate(
    upper: Sequence[Array],
    models: Sequence[Columns],
    n: int,
    keep: dict[int, Eliminated] | None = None,
) -> tuple[Array, Flags]:
    """Each model's residual sum of squares, and whether it had to leave out a redundant column.

    ``upper[c]`` is row c of the Gram matrix from its diagonal on. Further axes run over data sets,
    so each step of this Gaussian elimination serves them all. Models that begin with the same
    columns share those steps. A perfect fit gives exactly 0. `keep` is filled with each model's
    triangle, by its place.
    """
    stops, depth, shape = reach(models), max(map(len, models)), upper[0].shape[1:]
    rows, inverse = np.empty((depth, len(stops), *shape)), np.empty((depth, *shape))
    rss, reduced = np.empty((len(models), *shape)), np.zeros((len(models), *shape), dtype=bool)
    noise, known = np.empty_like(inverse), 0  # each pivot's rounding error, for `known` steps
    previous: Columns = ()
    for place, model in sorted(enumerate(models), key=lambda pair: pair[1]):
        for step, column in enumerate(model):
            if model[: step + 1] == previous[: step + 1]:
                continue
            later = slice(column, stops[column])
            row, given = rows[step, later], upper[column][: stops[column] - column]
            if step:
                slopes = rows[:step, column] * inverse[:step]
                np.einsum("k...,kj...->j...", slopes, rows[:step, later], out=row)
                np.subtract(given, row, out=row)
            else:
                row[:] = given
            if not known and row[0].min() > _CLEAR * (n + given.flat[0]):
                np.divide(1, row[0], out=inverse[step])
                continue
            for at in range(min(known, step), step + 1):
                # Steep slopes magnify the rounding errors of the columns before.
                slopes = rows[:at, model[at]] * inverse[:at]
                noise[at] = _ROUNDING * (upper[model[at]][0] + _FLOOR * n)
                noise[at] += np.einsum("k...,k...,k...->...", slopes, slopes, noise[:at])
            inverse[step], known = 1 / np.where(row[0] > noise[step], row[0], np.inf), step + 1
        last = len(model) - 1
        rss[place] = rows[last, model[-1]]
        if known:
            rss[place][inverse[last] == 0] = 0
            reduced[place] = (inverse[:last] == 0).any(axis=0)
        if keep is not None:
            keep[place] = Eliminated(rows[: last + 1, model], inverse[: last + 1].copy())
        previous = model
    return rss, reduced


def schwarz(rss: Array, k: Sequence[float], n: int, log_units: Array | float = 0) -> Array:
    """SIC = -2 log L + k ln n of the models along the first axis; -inf for a perfect fit.

    `log_units` holds, for each model, the log of what its response was divided by.
    """
    with np.errstate(divide="ignore"):
        deviance = n * (np.log(rss * (2 * np.pi / n)) + 1)
    return (deviance.T + np.multiply(k, np.log(n)) + 2 * n * log_units).T


def sic_from_grams(grams: Array, models: Sequence[Columns], n: int) -> Array:
    """The SIC of each model from Gram matrices (columns, columns, ...) of well-scaled columns."""
    rss, _ = eliminate([row[c:] for c, row in enumerate(grams)], models, n)
    return schwarz(rss, [len(model) for model in models], n)
