"""Normal regressions: the columns to sum for a design's models, and their coefficients."""

from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from evteach.evidence.families.family import RowFits, Scores
from evteach.evidence.families.least_squares import Columns, Eliminated, schwarz
from evteach.evidence.families.normal import NormalModels
from evteach.formulas.coefficients import Coefficients
from evteach.formulas.design import ROWS_AT_ONCE, JointDesign, ModelColumns
from evteach.formulas.matrix import Power
from evteach.numerics.arrays import Array, blocks


class NormalRegression(NormalModels):
    """The models of a design. A resample's fit is that to the data, and a fit to residuals on top.

    Each model is fitted to its own residuals, unless the smaller of a nested pair can lend its own
    to both. That spares a column, and a fifth of the work.
    """

    def __init__(self, design: JointDesign) -> None:
        self.design, n, lender = design, design.variables.n, _lender(design)
        weights, models = _lent_columns(design, lender) if lender else _own_columns(design)
        fitted = [lender or _original(design, model) for model in design.models]
        mixing, units = weights * n**0.5, np.array([each.log_unit(n) for each in fitted])
        super().__init__(n, lambda rows: mixing @ design.matrix.at(rows), models, units)
        self._fits = [*map(partial(_Solution.of, design), design.models, fitted)]
        self.parameters = [fit.coefficients.list for fit in self._fits]

    @cached_property
    def fit_to_data(self) -> Scores:
        rss = self.n * np.array([fit.left for fit in self._fits])
        sic = schwarz(rss, self.k, self.n, self.log_units)[:, None]
        estimates = np.vstack([fit.estimates(0.0) for fit in self._fits])
        return Scores(sic, np.zeros(sic.shape, bool), estimates, sic)

    def score_sums(self, sums: Array) -> Scores:
        triangles: dict[int, Eliminated] = {}
        (sic, reduced, *_), rss = self._solve(sums, triangles)
        estimates, missed = [], np.empty_like(rss)
        for place, fit in enumerate(self._fits):
            change = self._own(place, triangles[place].slopes()) - fit.start
            estimates.append(fit.estimates(change))
            if reduced[place].any():
                flat = self._own(place, triangles[place].flat())
                estimates[-1][fit.coefficients.moved(flat)] = np.nan
            missed[place] = self.n * (fit.left + np.einsum("ij,ij->j", change, change))
        with np.errstate(divide="ignore", invalid="ignore"):
            local = np.where(rss > 0, sic + self.n * (missed / rss - 1), np.inf)
        return Scores(sic, reduced, np.vstack(estimates), local)

    def _own(self, place: int, slopes: Array) -> Array:
        """Slopes of a model's own basis. A twin is fitted through that of the earlier model."""
        models = self.design.models
        if (twin := models[place].twin) is None:
            return slopes
        return models[place].basis.vectors @ models[twin].basis.vectors.T @ slopes

    def row_fits(self, place: int) -> RowFits:
        model, residuals = self.design.models[place], np.empty(self.n)
        weights = model.with_residual.weights[-1] * self.n**0.5
        for rows in blocks(self.n, ROWS_AT_ONCE):
            residuals[rows] = weights @ self.design.matrix.at(rows)
        unit = np.exp(model.log_unit(self.n))
        return RowFits(self.design.y.astype(float), residuals * unit, residuals)

    def within(self, smaller: int, larger: int) -> bool:
        return self.design.models[smaller].within(self.design.models[larger])


class _Solution(NamedTuple):
    """A model's `slopes` on the data, and its fit to the residuals that stand in for the response.

    Those have this `unit`. On the data it has the slopes `start` on them, with a share `left`.
    """

    coefficients: Coefficients
    response: Power
    slopes: Array
    unit: float
    start: Array
    left: float

    @classmethod
    def of(cls, design: JointDesign, model: ModelColumns, fitted: ModelColumns) -> "_Solution":
        n, residuals = design.variables.n, fitted.with_residual
        start = model.basis.vectors @ residuals.vectors[-1:].T
        left = (_original(design, model).with_residual.last_length / residuals.last_length) ** 2
        slopes, unit = model.least_squares(n)[0][:, None], residuals.last_length / n**0.5
        return cls(Coefficients(design, model), model.response, slopes, unit, start, left)

    def estimates(self, change: Array | float) -> Array:
        return self.coefficients.of(self.slopes + self.unit * change, self.response)


def _original(design: JointDesign, model: ModelColumns) -> ModelColumns:
    return model if model.twin is None else design.models[model.twin]


def _lender(design: JointDesign) -> ModelColumns | None:
    """The smaller of a nested pair, unless the larger fits so well that this would cost digits."""
    small, *others = sorted(design.models, key=lambda model: model.basis.rank)
    if len(others) != 1 or not small.basis.rank == design.shared < others[0].basis.rank:
        return None
    lengths = [model.with_residual.last_length for model in design.models]
    alike = small.response == others[0].response and max(lengths) < 10 * min(lengths)
    return small if alike else None


def _lent_columns(design: JointDesign, lender: ModelColumns) -> tuple[Array, list[Columns]]:
    """The larger model's columns, and the lender's residual."""
    basis = max((model.basis for model in design.models), key=lambda basis: basis.rank)
    models = [(*range(model.basis.rank), basis.rank) for model in design.models]
    return np.vstack([basis.weights, lender.with_residual.weights[-1]]), models


def _own_columns(design: JointDesign) -> tuple[Array, list[Columns]]:
    """The shared columns, then each model's own and its residual."""
    shared = design.shared
    weights = [design.models[0].basis.weights[:shared]]
    models: list[Columns] = []
    for model in design.models:
        whole, start = model.with_residual, sum(map(len, weights))
        if model.twin is None:
            weights.append(whole.weights[shared:])
            models.append((*range(shared), *range(start, start + whole.rank - shared)))
        else:
            models.append(models[model.twin])
    return np.concatenate(weights), models
