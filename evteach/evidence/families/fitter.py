"""Families in which each model is fitted by itself, so that they need not all be of one kind."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evteach.evidence.families.family import Family, RowFits, Scores
from evteach.formulas.coefficients import Coefficients, Parameter
from evteach.formulas.design import JointDesign, ModelColumns
from evteach.numerics.arrays import ROOM, Array, Flags
from evteach.workers import one_thread


class ModelScores(NamedTuple):
    """One model's part of the `Scores`. A log likelihood is NaN where the fit did not converge."""

    log_likelihood: Array
    reduced: Flags
    estimates: Array


class Fitter(ABC):
    """One model, whose columns `x` (columns, rows) are orthogonal and of unit size."""

    extra_names: tuple[str, ...] = ()
    """The parameters that are estimated after the coefficients: "sd" or "theta"."""
    pace = 2**19
    """Rows times resamples that are worth fitting at a time."""

    def __init__(self, design: JointDesign, model: ModelColumns) -> None:
        n = design.variables.n
        self.model, self.units, self.k = model, design.variables.units, model.basis.rank
        self.x = model.basis.weights * n**0.5 @ design.matrix.at(slice(0, n))
        self.offset = np.zeros(n) if model.offset is None else model.offset
        self.coefficients = Coefficients(design, model)

    @abstractmethod
    def fit(self, counts: Array) -> ModelScores:
        """The fits to resamples, given how often each unit is drawn (resamples, units)."""

    @abstractmethod
    def row_fits(self) -> RowFits:
        """The fit to the data, row by row, with each group at its most likely intercept."""


class Separately(Family):
    """A fitter for each model of a design. A resample's n is its own number of rows."""

    def __init__(self, design: JointDesign, fitters: Sequence[Fitter]) -> None:
        self.design, self.fitters, groups = design, fitters, design.variables.groups
        self.n, self.units = design.variables.n, design.variables.units
        self.k = [each.k + len(each.extra_names) for each in fitters]
        self.parameters = [
            [*each.coefficients.list, *(Parameter(name, name) for name in each.extra_names)]
            for each in fitters
        ]
        self._sizes = np.ones(self.n) if groups is None else np.bincount(groups).astype(float)

    def score(self, counts: Array) -> Scores:
        # These products are too small for threads, which stall them on a busy machine.
        with one_thread():
            fits, rows = [each.fit(counts) for each in self.fitters], counts @ self._sizes
        log_likelihoods, reduced, estimates = zip(*fits, strict=True)
        sic = np.outer(self.k, np.log(rows)) - 2 * np.array(log_likelihoods)
        return Scores(sic, np.array(reduced), np.vstack(estimates))

    def within(self, smaller: int, larger: int) -> bool:
        small, large = self.fitters[smaller], self.fitters[larger]
        return {*small.extra_names} <= {*large.extra_names} and small.model.within(large.model)

    def row_fits(self, place: int) -> RowFits:
        return self.fitters[place].row_fits()

    def batch(self) -> int:
        most = min(ROOM // int(max(self.k) + 1) ** 2, 2 * ROOM // self.n)
        return min(max(min(each.pace for each in self.fitters) // self.n, 16), most)
