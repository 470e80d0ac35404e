"""Several models fitted to the same rows, checked, and made ready for resampling."""

import math
import re
import reprlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from evteach import words
from evteach.errors import InputError
from evteach.evidence.codes import RESPONSE, code_predictors
from evteach.evidence.design import Design, blocks
from evteach.evidence.least_squares import Columns
from evteach.evidence.limits import MAX_TOTAL_COLUMNS
from evteach.evidence.models.basis import Basis
from evteach.evidence.models.matrix import Matrix, Power, recipes
from evteach.evidence.models.regression import Regression
from evteach.evidence.models.table import Data, Table, column_names

Model = str | Regression

ROWS_AT_ONCE = 2**12


@dataclass(frozen=True)
class Fitted:
    """One model: the places of its columns in the matrix, its response, and its basis."""

    label: str
    names: Mapping[int, str]
    response: Power
    response_place: int
    basis: Basis


@dataclass(frozen=True)
class Fit:
    """Models on one table. In `design`, each model's last column is its residual."""

    table: Table
    matrix: Matrix
    models: list[Fitted]
    design: Design
    notes: tuple[str, ...]


def fit(data: Data, given: Mapping[str, Model]) -> Fit:
    """Fit the models in `given`, whose keys name them in messages."""
    names = column_names(data)
    models = [_read(model, name, names) for name, model in given.items()]
    labels = [" ".join(str(model).split()) for model in given.values()]
    if len(responses := dict.fromkeys(model.response for model in models)) > 1:
        raise InputError(
            f"The models must have the same response; got {words.listed(map(str, responses))}."
            " Likelihoods of different responses are in different units and cannot be compared."
        )
    table = Table(data, [*dict.fromkeys(factor for model in models for factor in model.factors)])
    fitted, matrix, shared = _orthonormalize(table, models, labels)
    design, twins = _design(table.n, matrix, fitted, shared)
    notes = [*table.dropped_note(), *_redundancy_notes(fitted), *twins]
    return Fit(table, matrix, fitted, design, tuple(notes))


def _read(model: Model, name: str, columns: Collection[str]) -> Regression:
    if isinstance(model, Regression):
        return model
    if isinstance(model, str) and "~" in model:
        from evteach.evidence.models.formulas import parse

        return parse(model, name, tuple(columns))
    if isinstance(model, str) and re.fullmatch("[A-Z_]+", model):
        return Regression(RESPONSE, list(code_predictors(model, name)))
    rule = "a formula like 'y ~ a + b', a model code like '__WXYQ' or a Regression"
    raise InputError(f"{name} must be {rule}; got {reprlib.repr(model)}.")


def _orthonormalize(
    table: Table, models: list[Regression], labels: list[str]
) -> tuple[list[Fitted], Matrix, int]:
    """Each model's basis, and how many vectors at the start of them all are the same."""
    columns, responses = zip(*(recipes(model, table) for model in models), strict=True)
    seen: dict[object, int] = {}
    for place, own in enumerate(columns):
        if (first := seen.setdefault(frozenset(own), place)) != place:
            raise InputError(
                f"{labels[first]} and {labels[place]} are the same model, so there is nothing to"
                " compare. Add or remove a term in one of them."
            )
    if (total := sum(map(len, columns))) > MAX_TOTAL_COLUMNS:
        raise InputError(
            f"The models can have {MAX_TOTAL_COLUMNS:,} columns in all; got {total:,}."
        )

    matrix = Matrix([*(r for own in columns for r in own), *(frozenset([y]) for y in responses)])
    short = matrix.triangle(blocks(table.n, ROWS_AT_ONCE)).T
    rounding = matrix.rounding(np.linalg.norm(short, axis=1), table.n)
    common = [matrix.place[r] for r in columns[0] if all(r in own for own in columns)]
    shared = Basis.empty(short, rounding).extend(common)
    fitted = []
    for label, own, response in zip(labels, columns, responses, strict=True):
        names = {matrix.place[recipe]: name for recipe, name in own.items()}
        basis = shared.extend(place for place in names if place not in common)
        if basis.rank >= table.n:
            raise table.too_few(label, len(own) + 1)
        fitted.append(Fitted(label, names, response, matrix.place[frozenset([response])], basis))
    return fitted, matrix, shared.rank


def _design(n: int, matrix: Matrix, fitted: list[Fitted], shared: int) -> tuple[Design, list[str]]:
    """The shared columns, then each model's own and its residual; and notes on twins."""
    weights, notes = [fitted[0].basis.weights[:shared]], []
    models: list[Columns] = []
    units: list[float] = []
    for place, model in enumerate(fitted):
        whole = model.basis.extend([model.response_place])
        if not whole.last_length:
            raise InputError(
                f"{model.label} is a perfect fit: it leaves no residual, so its likelihood has no"
                " maximum. Is the response computed from the predictors, or among them?"
            )
        twin = next((other for other in range(place) if _alike(fitted[other], model)), None)
        if twin is None:
            start = sum(map(len, weights))
            weights.append(whole.weights[shared:])
            models.append((*range(shared), *range(start, start + whole.rank - shared)))
            units.append(math.log(model.response.scale) + math.log(whole.last_length / n**0.5))
        else:
            models.append(models[twin])
            units.append(units[twin])
            notes.append(
                f"{fitted[twin].label} and {model.label} are the same model on these data: each"
                " can be rewritten as the other."
            )
    mixing = np.concatenate(weights) * n**0.5
    return Design(n, lambda rows: mixing @ matrix.at(rows), models, np.array(units)), notes


def _alike(one: Fitted, other: Fitted) -> bool:
    """Whether two models' columns span the same space."""
    return one.basis.rank == other.basis.rank and all(
        one.basis.extend([place]).rank == one.basis.rank for place in reversed([*other.names])
    )


def _redundancy_notes(fitted: list[Fitted]) -> list[str]:
    return [
        f"Redundant in {model.label}, and not counted as parameters:"
        f" {words.listed(model.names[place] for place in model.basis.redundant)}."
        for model in fitted
        if model.basis.redundant
    ]
