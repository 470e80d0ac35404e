"""The columns of models' matrices, as recipes that can be worked out for any rows."""

import math
from collections.abc import Iterable
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from evteach import words
from evteach.errors import InputError
from evteach.formulas.limits import MAX_COLUMNS
from evteach.formulas.regression import Factor, Regression, Term, powers, raised
from evteach.formulas.variables import Variable, Variables
from evteach.numerics.arrays import Array, Rows


class Power(NamedTuple):
    """((variable - center) / scale) ** power, which lies between -1 and 1."""

    variable: Variable
    center: float
    power: int

    @property
    def scale(self) -> float:
        return max(self.variable.high - self.center, self.center - self.variable.low) or 1.0

    def at(self, rows: Rows) -> Array:
        values = self.variable.at(rows)
        if self.variable.level is not None:
            return values
        # Timestamps have more digits than a float, so whole numbers are centered as they are.
        whole = values.dtype.kind == "i" and self.scale < 2**63
        scaled = np.subtract(values, self.center, dtype=np.int64 if whole else float) / self.scale
        return scaled if self.power == 1 else scaled**self.power


Recipe = frozenset[Power]  # a column is the product of these; the intercept is the empty product


def recipes(model: Regression, found: Variables) -> tuple[dict[Recipe, str], bool]:
    """A model's columns with their names, and whether they can make a constant.

    A variable is centered wherever that leaves the model the same, so no offset costs any digits.
    """
    for outer, ratio in model.nests:
        if not found.categories & {*outer}:
            raise InputError(
                f"In a formula a/b is b within each category of a, but"
                f" {words.listed(map(str, outer))} holds numbers. For the ratio, write {ratio}."
            )
    terms = sorted([(), *model.terms] if model.intercept else model.terms, key=len)
    spanned: set[frozenset[tuple[Factor, int]]] = set()
    coded = []
    for term in terms:
        parts = []
        for factor in dict.fromkeys(term):
            variables, power = found.of[factor], term.count(factor)
            if power > 1 and (factor in found.categories or len(variables) > 1):
                raise InputError(
                    f"Only a single numeric column has powers; got {raised(factor, power)}."
                )
            if factor in found.categories:
                # The levels add up to the term without this factor, so one must give way.
                if len(variables) > 1 and _lower(term, factor) in spanned:
                    variables = variables[1:]
                spanned.add(_lower(term, factor))
            parts.append([(factor, variable, power) for variable in variables])
        spanned.add(powers(term))
        coded.append(parts)
    if (count := sum(math.prod(map(len, parts)) for parts in coded)) > MAX_COLUMNS:
        raise InputError(f"A model can have at most {MAX_COLUMNS} columns; {model} has {count:,}.")

    fixed = {f for term in terms for f in term if _lower(term, f) not in spanned}
    columns = {}
    for choice in (choice for parts in coded for choice in product(*parts)):
        recipe = frozenset(Power(v, 0 if f in fixed else v.center, power) for f, v, power in choice)
        name = ":".join(raised(v.name, power) for _, v, power in choice)
        columns[recipe] = name or "the intercept"
    return columns, powers(()) in spanned


def _lower(term: Term, factor: Factor) -> frozenset[tuple[Factor, int]]:
    place = term.index(factor)
    return powers(term[:place] + term[place + 1 :])


class Matrix:
    """Distinct columns in a fixed order."""

    def __init__(self, columns: Iterable[Recipe]) -> None:
        self.place = {recipe: place for place, recipe in enumerate(dict.fromkeys(columns))}
        # Sets have no fixed order, and the order of a product changes its last digit.
        self.recipes = [sorted(recipe, key=lambda p: p.variable.name) for recipe in self.place]

    def at(self, rows: Rows) -> Array:
        """The values (columns, rows)."""
        count = rows.stop - rows.start if isinstance(rows, slice) else len(rows)
        values = np.ones((len(self.place), count))
        for column, recipe in zip(values, self.recipes, strict=True):
            for power in recipe:
                column *= power.at(rows)
        return values

    def triangle(self, parts: Iterable[Rows]) -> Array:
        """R of the QR factorization: short columns with the same lengths and angles."""
        triangle: Any = np.empty((0, len(self.place)))
        for rows in parts:
            triangle = np.linalg.qr(np.hstack([triangle.T, self.at(rows)]).T, mode="r")
        return triangle

    def rounding(self, lengths: Array, n: int) -> Array:
        """The length of the rounding error that each column may carry."""
        errors = 4 * np.finfo(float).eps * lengths
        for place, recipe in enumerate(self.recipes):
            for p in recipe:
                if p.power == 1 and p.variable.values.dtype.kind == "f":
                    size = lengths[place] + math.sqrt(n) * abs(p.center) / p.scale
                    errors[place] += float(np.finfo(p.variable.values.dtype).eps) * size
        return errors
