"""One coefficient of a formula, by least squares on a table, and what the residuals say."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
from scipy import linalg

from evteach.belief.checks import goodness_of_fit
from evteach.belief.checks.model_check import ModelCheck
from evteach.belief.checks.sorted_rows import as_sorted
from evteach.belief.model import Examined
from evteach.data import Table, load_table
from evteach.data.cells import quoted
from evteach.data.table import name_key, some
from evteach.errors import InputError
from evteach.formulas.coefficients import Coefficients
from evteach.formulas.design import JointDesign, design_for, read_model
from evteach.formulas.regression import Regression, sources, unlagged
from evteach.frequencies import Frequency, checked_counts, checked_frequency, refuse_unstated
from evteach.numerics.arrays import Array, Counts


@dataclass(frozen=True)
class LeastSquares:
    """The `estimate` is the sum of `loadings` times the responses' projections on the basis."""

    design: JointDesign
    name: str
    estimate: float
    sum_of_squares: float
    loadings: Array

    @classmethod
    def of(cls, data: Any, formula: object, term: str, frequency: Frequency) -> Self:
        design = _design(load_table(data), formula, frequency)
        (model,), n = design.models, design.variables.n
        whole = Coefficients(design, model)
        place = _place(term, [each.name for each in whole.list], model.label)
        name, _, reference, unit, _, identified = whole.list[place]
        if not identified:
            others = [each.name for each in whole.list if not each.identified and each.name != name]
            cause = f"its column can be made from {some(others)}" if others else "it is always 0"
            raise InputError(
                f"These data cannot identify {quoted(name)} in {model.label}: {cause}."
            )
        slopes, root_mean_square = model.least_squares(n)
        basis = np.eye(model.basis.rank)
        estimate = whole.of(slopes[:, None], model.response)[place, 0]
        squares = n * (root_mean_square * model.response.scale) ** 2
        name += f" minus {reference}" if reference else f", per {unit}" if unit else ""
        return cls(design, name, float(estimate), squares, whole.of(basis)[place] / n**0.5)

    def examine(self, *, in_order: bool) -> Examined:
        """The residuals' shape, their curvature, and whether their spread is even."""
        (model,), n = self.design.models, self.design.variables.n
        columns, rank = self.design.matrix.at(slice(0, n)), model.basis.rank
        basis, y = model.basis.weights @ columns, columns[model.response_place]
        fitted = basis @ y @ basis
        residuals, rows = _independent((y - fitted) * model.response.scale, basis)
        bend = (fitted - fitted.mean()) ** 2
        bends = _unless_rounding([(bend - basis @ bend @ basis, bend + y.var())])
        misfit = goodness_of_fit.explained("curvature", y - fitted, bends, n - rank)
        # An uneven spread harms the estimate most if it goes with each row's pull on it.
        pull, sizes = (self.loadings @ basis)[rows], abs(residuals) - abs(residuals).mean()
        trends = _unless_rounding((x - x.mean(), x) for x in (fitted[rows], pull, pull**2))
        misfit |= goodness_of_fit.explained("evenness of spread", sizes, trends, n - rank - 1)
        misfit |= goodness_of_fit.shape(residuals)
        fits = np.array([fitted, y - fitted]) * model.response.scale
        fits[0] += model.response.center
        # Rows that have lost their order are as good as sorted.
        sorted_by = y if in_order else np.sort(y)
        return Examined(misfit, (residuals,), (sorted_by,), fits, partial(self._as_sorted, y, rows))

    def _as_sorted(self, y: Array, rows: Counts, check: ModelCheck) -> ModelCheck:
        table, kept = self.design.variables.table, self.design.variables.kept
        response, *terms = (
            {table.usable(unlagged(name)) for name in sources(factor)}
            for factor in self.design.variables.of
        )
        others = table.frame.drop(columns=[*response]).iloc[slice(None) if kept is None else kept]
        return as_sorted(check, y, others, rows, set().union(*terms))


def _design(table: Table, formula: object, frequency: Frequency) -> JointDesign:
    counts, column = None, checked_frequency(frequency)
    if column is not None:
        column = table.usable(column)
        rows = getattr(table.columns, "index", None)
        counts = checked_counts(column, table.columns[column], rows)
    stated = read_model(formula, "formula", table, column)
    _refuse_other_models(stated.model, stated.label)
    design = design_for(table, [stated], counts)
    if design.response.success is not None:
        raise InputError(
            f"The response {design.response.name} has only two values, so it is not normal. For "
            "two groups use TwoProportions, and for a logistic model compare or infer_draws."
        )
    names = (unlagged(name) for factor in stated.model.factors for name in sources(factor))
    if frequency is None and (used := [table.find(name) or name for name in names]):
        refuse_unstated(table.columns, used[0], used)
    return design


def _refuse_other_models(model: Regression, label: str) -> None:
    if model.groups or model.failures:
        has = "a random intercept" if model.groups else "successes and failures"
        raise InputError(
            f"formula must be a normal linear model of independent rows, but {label} has {has}. "
            "Fit it elsewhere and give the draws to infer_draws, or use compare."
        )


def _place(term: str, names: list[str], label: str) -> int:
    """Which coefficient is meant: by its name, or by its column's if that has only one."""

    def key(name: str) -> list[str]:
        plain = re.sub(r"[`^]|\*\*", "", unicodedata.normalize("NFKC", name))
        return sorted(
            name_key(re.sub(r"\bC\((.*?)\)|\[T\.", lambda m: m[1] or "[", plain)).split(":")
        )

    for alike in (
        [name for name in names if name == term],
        [name for name in names if key(name) == key(term)],
        [name for name in names if key(re.sub(r"\[.*?\]", "", name)) == key(term)],
    ):
        if len(alike) == 1:
            return names.index(alike[0])
        if alike:
            raise InputError(
                f"{quoted(term)} has {len(alike):,} coefficients, so term must name one of "
                f"{some(alike)}."
            )
    raise InputError(f"term must be a coefficient of {label}: {some(names)}; got {quoted(term)}.")


def _unless_rounding(columns: Iterable[tuple[Array, Array]]) -> list[Array]:
    """Of pairs of a remainder and the whole, the remainders that are more than rounding error."""
    return [rest for rest, whole in columns if np.linalg.norm(rest) > 1e-8 * np.linalg.norm(whole)]


def _independent(residuals: Array, basis: Array) -> tuple[Array, Counts]:
    """Theil's residuals, and their rows: all but one of high leverage for each column. Under the
    model they are independent, as the usual ones are far from being if the columns are many."""
    _, order = linalg.qr(basis, mode="r", pivoting=True)
    spent, rows = order[: len(basis)], np.sort(order[len(basis) :])
    left, cosines, right = np.linalg.svd(basis[:, spent])
    share = left @ (right @ residuals[spent] / (1 + cosines))
    return residuals[rows] - share @ basis[:, rows], rows
