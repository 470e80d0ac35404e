"""Each model's SIC when one unit is left out."""

import math

import numpy as np
from numpy.typing import NDArray

from evteach.errors import InputError
from evteach.evidence.families.custom import Custom
from evteach.evidence.families.fitter import Separately
from evteach.evidence.families.least_squares import schwarz
from evteach.evidence.families.normal_regression import NormalRegression
from evteach.formulas.basis import Basis
from evteach.formulas.design import ROWS_AT_ONCE, JointDesign, ModelColumns
from evteach.formulas.selection import Places
from evteach.numerics.arrays import Array, blocks

MOST_REFITS, SCREENED = 2000, 200
_DELICATE = 1e-6  # removing a row that leaves less than this share would cancel too many digits


def without_each(
    family: NormalRegression | Separately | Custom, units: Places
) -> tuple[Places, Array]:
    """Some `units`, with the SIC (models, units) without each.

    Least squares has a formula for all. Other models are refitted, and if the units are many,
    only without those that the two models fit most differently.
    """
    if isinstance(family, NormalRegression):
        return units, _least_squares(family)[:, units]
    if len(units) > MOST_REFITS:
        if isinstance(family, Custom):
            raise InputError(
                f"Your own likelihood is refitted for at most {MOST_REFITS:,} rows;"
                f" got {len(units):,}."
            )
        units = np.sort(units[np.argsort(-_stakes(family)[units])[:SCREENED]])
    parts = []
    for some in blocks(len(units), min(family.batch(), MOST_REFITS)):
        counts = np.ones((some.stop - some.start, family.units))
        counts[np.arange(len(counts)), units[some]] = 0
        parts.append(family.score(counts).sic)
    return units, np.hstack(parts)


def _stakes(family: Separately) -> Array:
    """Roughly how much each unit bears on the evidence: by its residuals, and by its leverage."""
    first, second = (each.row_fits().standardized ** 2 for each in family.fitters)
    leverage = sum(np.square(each.x).sum(axis=0) for each in family.fitters) / family.n
    first, second = first / (first.mean() or 1), second / (second.mean() or 1)
    gaps, pulls = first - second, leverage * (1 + first + second)
    if (groups := family.design.variables.groups) is None:
        return abs(gaps) + pulls
    return np.abs(np.bincount(groups, gaps), dtype=float) + np.bincount(groups, pulls)


def _least_squares(family: NormalRegression) -> Array:
    n, design = family.n, family.design
    residuals, leverage = np.empty((2, 2, n))
    for rows in blocks(n, ROWS_AT_ONCE):
        columns = design.matrix.at(rows)
        for place, model in enumerate(design.models):
            own = model.with_residual.weights @ columns
            residuals[place, rows] = own[-1] * n**0.5
            leverage[place, rows] = np.square(own[:-1]).sum(axis=0)
    # A row that is a level by itself takes that level's parameter with it, and changes no other.
    alone = np.array([_alone_in_a_level(design, model) for model in design.models])
    leverage[alone] = 0
    rss = n - residuals**2 / np.maximum(1 - leverage, _DELICATE)
    delicate = np.minimum(1 - leverage, rss / n).min(axis=0) < _DELICATE
    log_units = np.array([model.log_unit(n) for model in design.models])
    sic = schwarz(rss.clip(0), family.k, n - 1, log_units) - alone * math.log(n - 1)
    if delicate.any():
        sic[:, delicate] = _refit_without(design, delicate)
    return sic


def _alone_in_a_level(design: JointDesign, model: ModelColumns) -> NDArray[np.bool_]:
    """Whether each row is the only one in its level of a category that is a term of the model."""
    variables = design.variables
    alone = np.zeros(variables.n, dtype=bool)
    for factor in (each for each in variables.categories if (each,) in model.model.terms):
        for level in variables.of[factor]:
            if variables.rare.get(level.name) == 1:
                alone |= level.at(slice(0, variables.n))
    return alone


def _refit_without(design: JointDesign, chosen: NDArray[np.bool_]) -> Array:
    """Each model's SIC without each chosen row, by fitting afresh."""
    matrix, n, others = design.matrix, design.variables.n - 1, np.flatnonzero(~chosen)
    rest = matrix.triangle(others[rows] for rows in blocks(len(others), ROWS_AT_ONCE)).T
    apart = matrix.at(np.flatnonzero(chosen))
    sic = np.empty((len(design.models), apart.shape[1]))
    for row in range(apart.shape[1]):
        columns = np.hstack([rest, np.delete(apart, row, axis=1)])
        empty = Basis.empty(columns, matrix.rounding(np.linalg.norm(columns, axis=1), n))
        for place, model in enumerate(design.models):
            basis = empty.extend([*model.names])
            rss = basis.extend([model.response_place]).last_length ** 2
            log_unit = math.log(model.response.scale)
            (sic[place, row],) = schwarz(np.array([rss]), [basis.rank + 1], n, log_unit)
    return sic
