"""Orthonormal columns for a model, by Gram and Schmidt's method."""

import math
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from evteach.numerics.arrays import Array

_NEGLIGIBLE = 1e-12  # of a column's length; files often keep only 15 digits


class Basis(NamedTuple):
    """Orthonormal `vectors` (one to a row) made as ``weights @ columns``."""

    columns: Array
    rounding: Array
    vectors: Array
    weights: Array
    redundant: tuple[int, ...] = ()
    last_length: float = 0.0  # what was new in the last column added

    @classmethod
    def empty(cls, columns: Array, rounding: Array) -> "Basis":
        """The basis of nothing, for `columns` (one to a row) with errors of length `rounding`."""
        return cls(columns, rounding, np.empty((0, columns.shape[1])), np.empty((0, len(columns))))

    @property
    def rank(self) -> int:
        return len(self.vectors)

    def extend(self, places: Collection[int]) -> "Basis":
        """Add columns in turn. One that adds no more than rounding error is redundant."""
        rank, redundant, length = self.rank, self.redundant, 0.0
        vectors = np.empty((rank + len(places), self.columns.shape[1]))
        weights = np.empty((rank + len(places), len(self.columns)))
        vectors[:rank], weights[:rank] = self.vectors, self.weights
        for place in places:
            column, earlier = self.columns[place], vectors[:rank]
            slopes = earlier.dot(column)
            rest = column - slopes.dot(earlier)
            again = earlier.dot(rest)  # a second pass removes what rounding left behind
            rest -= again.dot(earlier)
            weight = -(slopes + again).dot(weights[:rank])
            weight[place] += 1
            length, whole = math.sqrt(rest.dot(rest)), math.sqrt(column.dot(column))
            if length <= _NEGLIGIBLE * whole + abs(weight).dot(self.rounding):
                redundant, length = (*redundant, place), 0.0
            else:
                vectors[rank], weights[rank], rank = rest / length, weight / length, rank + 1
        return Basis(self.columns, self.rounding, vectors[:rank], weights[:rank], redundant, length)

    def cancelling(self) -> Array:
        """For each redundant column, weights with which it and the others add up to nothing."""
        extra = [*self.redundant]
        weights = -self.columns[extra] @ self.vectors.T @ self.weights
        weights[np.arange(len(extra)), extra] += 1
        return weights
