"""The design: several models' columns on the same rows, checked and made orthonormal."""

import math
import re
import reprlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evteach import words
from evteach.data.table import Table
from evteach.errors import InputError
from evteach.formulas.basis import Basis
from evteach.formulas.codes import RESPONSE, code_predictors
from evteach.formulas.limits import MAX_TOTAL_COLUMNS
from evteach.formulas.matrix import Matrix, Power, recipes
from evteach.formulas.regression import Factor, Regression
from evteach.formulas.response import Response
from evteach.formulas.selection import Places
from evteach.formulas.variables import Variables
from evteach.numerics.arrays import Array, blocks

Model = str | Regression

ROWS_AT_ONCE = 2**12


@dataclass(frozen=True)
class ModelColumns:
    """One model: the `names` of its columns by their places in the matrix, and their basis.

    `response` is less the `offset`, centered and scaled, and has a place in the matrix too.
    """

    label: str
    model: Regression
    names: Mapping[int, str]
    offset: Array | None
    response: Power
    response_place: int
    basis: Basis
    twin: int | None = None
    """An earlier model that is the same on these data."""

    def within(self, larger: "ModelColumns") -> bool:
        """Whether the offsets agree, and the larger model's columns can make each of these."""
        others = (place for place in reversed([*self.names]) if place not in larger.names)
        return self.response.variable is larger.response.variable and all(
            larger.basis.extend([place]).rank == larger.basis.rank for place in others
        )

    @cached_property
    def with_residual(self) -> Basis:
        """The basis, and last what it leaves of the response."""
        whole = self.basis.extend([self.response_place])
        if not whole.last_length:
            raise InputError(
                f"{self.label} is a perfect fit: it leaves no residual, so its likelihood has no"
                " maximum. Is the response computed from the predictors, or among them?"
            )
        return whole

    def log_unit(self, n: int) -> float:
        """The log of the residuals' root mean square, in the response's own units."""
        return math.log(self.response.scale) + math.log(self.with_residual.last_length / n**0.5)

    def least_squares(self, n: int) -> tuple[Array, float]:
        """The slopes of the basis at unit size, and the root mean square of the residuals."""
        slopes = self.basis.vectors @ self.basis.columns[self.response_place]
        return slopes / n**0.5, self.with_residual.last_length / n**0.5


@dataclass(frozen=True)
class JointDesign:
    """Models on one table. Their bases start with `shared` vectors that are the same in all."""

    variables: Variables
    response: Response
    matrix: Matrix
    models: list[ModelColumns]
    shared: int

    @property
    def y(self) -> NDArray[Any]:
        """The response in each complete row."""
        return self.response.variable.at(slice(None))

    @property
    def notes(self) -> tuple[str, ...]:
        """Sentences on the rows and columns that were left out."""
        dropped, models = self.variables.dropped_note(), self.models
        return (*dropped, *_redundancy_notes(models), *_twin_notes(models))


class Stated(NamedTuple):
    """A model as the user calls it. Two of another `kind` differ, even with the same columns."""

    label: str
    model: Regression
    kind: str = ""


def read_model(model: object, name: str, table: Table, frequency: str | None = None) -> Stated:
    """The model that was given as the argument called `name`."""
    label = " ".join(str(model).split())
    if isinstance(model, Regression):
        return Stated(label, model)
    if isinstance(model, str) and "~" in model:
        from evteach.formulas.terms import parse

        return Stated(label, parse(model, name, table.names, frequency))
    if isinstance(model, str) and re.fullmatch("[A-Z_]+", model):
        return Stated(label, Regression(RESPONSE, list(code_predictors(model, name))))
    rule = "a formula like 'y ~ a + b', a model code like '__WXYQ' or a Regression"
    raise InputError(f"{name} must be {rule}; got {reprlib.repr(model)}.")


def design_for(table: Table, stated: Sequence[Stated], counts: Places | None = None) -> JointDesign:
    """The models' columns. Each row of the table stands for as many as its `counts` say."""
    models = [each.model for each in stated]
    if len({(model.response, model.failures, model.success) for model in models}) > 1:
        responses = words.listed(dict.fromkeys(model.left() for model in models))
        raise InputError(
            f"The models must have the same response; got {responses}."
            " Likelihoods of different responses are in different units and cannot be compared."
        )
    if len(groups := {frozenset(m.groups): m.groups for m in models if m.groups}) > 1:
        raise InputError(
            "Whole groups are resampled, so the models can have only one grouping among them; got"
            f" {words.listed(map(':'.join, groups.values()))}. Compare each with a model"
            " that has none."
        )
    factors = [*dict.fromkeys(factor for model in models for factor in model.factors)]
    variables = Variables(table, factors, next(iter(groups.values()), ()), counts)
    return _orthonormalize(variables, Response.of(models[0], variables), stated)


def _orthonormalize(
    variables: Variables, response: Response, stated: Sequence[Stated]
) -> JointDesign:
    columns, constant = zip(*(recipes(each.model, variables) for each in stated), strict=True)
    kinds = [(kind, frozenset(model.offsets), bool(model.groups)) for _, model, kind in stated]
    _refuse_repeats(stated, [*zip(map(frozenset, columns), kinds, strict=True)])
    if (total := sum(map(len, columns))) > MAX_TOTAL_COLUMNS:
        raise InputError(
            f"The models can have {MAX_TOTAL_COLUMNS:,} columns in all; got {total:,}."
        )
    offsets = {own: _total(variables, own) for _, own, _ in kinds}
    rests = {own: response.less(offset) for own, offset in offsets.items()}
    responses = [
        Power(rests[own], rests[own].center if centered else 0, 1)
        for (_, own, _), centered in zip(kinds, constant, strict=True)
    ]

    matrix = Matrix([*(r for own in columns for r in own), *(frozenset([y]) for y in responses)])
    short = matrix.triangle(blocks(variables.n, ROWS_AT_ONCE)).T
    rounding = matrix.rounding(np.linalg.norm(short, axis=1), variables.n)
    common = [matrix.place[r] for r in columns[0] if all(r in own for own in columns)]
    shared = Basis.empty(short, rounding).extend(common)
    found: list[ModelColumns] = []
    for (label, model, _), own, kind, y in zip(stated, columns, kinds, responses, strict=True):
        names = {matrix.place[recipe]: name for recipe, name in own.items()}
        basis = shared.extend([place for place in names if place not in common])
        if basis.rank >= variables.n and not model.failures:
            raise variables.too_few(label, len(own) + 1)
        place = matrix.place[frozenset([y])]
        new = ModelColumns(label, model, names, offsets[kind[1]], y, place, basis)
        for at, old in enumerate(found):
            if (kinds[at], old.basis.rank) == (kind, basis.rank) and new.within(old):
                new = replace(new, twin=at)
                break
        found.append(new)
    return JointDesign(variables, response, matrix, found, shared.rank)


def _refuse_repeats(stated: Sequence[Stated], keys: Sequence[object]) -> None:
    seen: dict[object, int] = {}
    for place, (each, key) in enumerate(zip(stated, keys, strict=True)):
        if (first := min(seen.setdefault(key, place), seen.setdefault(each.label, place))) < place:
            raise InputError(
                f"{stated[first].label} and {each.label} are the same model, so there is nothing to"
                " compare. Add or remove a term in one of them."
            )


def _total(variables: Variables, offsets: Collection[Factor]) -> Array | None:
    parts = [variables.numbers(offset, "An offset") for offset in sorted(offsets, key=str)]
    return np.sum(parts, axis=0) if parts else None


def _twin_notes(models: list[ModelColumns]) -> list[str]:
    return [
        f"{models[model.twin].label} and {model.label} are the same model on these data: each can"
        " be rewritten as the other."
        for model in models
        if model.twin is not None
    ]


def _redundancy_notes(fitted: list[ModelColumns]) -> list[str]:
    return [
        f"Redundant in {model.label}, and not counted as parameters:"
        f" {words.listed(model.names[place] for place in model.basis.redundant)}."
        for model in fitted
        if model.basis.redundant
    ]
