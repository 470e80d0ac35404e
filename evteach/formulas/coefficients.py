"""From the slopes of a model's orthonormal columns back to the coefficients that people report."""

import math
from collections import Counter, defaultdict
from itertools import product
from typing import NamedTuple

import numpy as np

from evteach import words
from evteach.formulas.design import JointDesign, ModelColumns
from evteach.formulas.matrix import Power
from evteach.formulas.regression import Expression, Factor
from evteach.formulas.variables import Variable
from evteach.numerics.arrays import Array, Flags

INTERCEPT = "Intercept"

Monomial = frozenset[tuple[Variable, int]]


class Parameter(NamedTuple):
    """Its `kind` is "level" if labels and two-valued columns alone make it, and else "slope".

    If it is the effect of one column by itself, `case` says in words what it compares: a label
    with its category's `reference`, or a rise of one `unit`. It is not `identified` if other
    columns can make its own, so that any value of it would fit as well.
    """

    name: str
    kind: str = ""
    reference: str = ""
    unit: str = ""
    case: str = ""
    identified: bool = True


class Coefficients:
    """The `list` of a model's coefficients, and their values for given slopes."""

    @np.errstate(all="ignore")  # in extreme units a coefficient may be beyond any float
    def __init__(self, design: JointDesign, model: ModelColumns) -> None:
        categories = (design.variables.of[factor] for factor in design.variables.categories)
        self._levels = {level: levels for levels in categories for level in levels}
        self._labels = {
            variable: (_column(factor), label)
            for factor in design.variables.categories
            for label, variable in design.variables.levels(factor).items()
        }
        many = (
            own for f, own in design.variables.of.items() if f not in design.variables.categories
        )
        self._parts_of_many = {variable for own in many if len(own) > 1 for variable in own}
        recipes = [design.matrix.recipes[place] for place in model.names]
        own = [frozenset((p.variable, p.power) for p in recipe) for recipe in recipes]
        # Both the centered columns and the plain ones are sums of the same few monomials.
        centered = [self._expand(recipe) for recipe in [*recipes, []]]
        plain = [
            self._expand(recipe, scaled=False) if self._levels else {monomial: 1.0}
            for recipe, monomial in zip(recipes, own, strict=True)
        ]
        places = {m: at for at, m in enumerate({m: 0 for sums in plain + centered for m in sums})}
        first, second = np.zeros((len(places), len(plain))), np.zeros((len(places), len(centered)))
        for matrix, columns in (first, plain), (second, centered):
            for column, sums in enumerate(columns):
                for monomial, weight in sums.items():
                    matrix[places[monomial], column] = weight
        simple = len(places) == len(plain) == np.count_nonzero(first)
        back = (first.T if simple else np.linalg.pinv(first).round(9)) @ second

        basis, names = model.basis, [*model.names]
        self._from_slopes = back[:, :-1] @ (basis.weights[:, names].T * design.variables.n**0.5)
        self._from_one = back[:, -1:]
        drifts = np.linalg.norm(back[:, :-1] @ basis.cancelling()[:, names].T, axis=1)
        free = drifts > 1e-6 * np.linalg.norm(self._from_slopes, axis=1)
        uses = Counter(self._levels.get(v, [v])[0] for monomial in own for v, _ in monomial)
        self.list = [
            self._describe(name, recipe, uses)._replace(identified=not is_free)
            for name, recipe, is_free in zip(model.names.values(), recipes, free, strict=True)
        ]

    @np.errstate(all="ignore")
    def of(self, slopes: Array, response: Power | None = None) -> Array:
        """The coefficients (columns, ...), given the `response` if that was centered and scaled."""
        found = self._from_slopes @ slopes
        if response is None:
            return found
        return found * response.scale + self._from_one * response.center

    def moved(self, directions: Array) -> Flags:
        """Which coefficients change when the slopes move in each direction (slopes, directions)."""
        most = np.outer(
            np.linalg.norm(self._from_slopes, axis=1), np.linalg.norm(directions, axis=0)
        )
        return abs(self._from_slopes @ directions) > 1e-6 * most

    def _expand(self, recipe: list[Power], *, scaled: bool = True) -> dict[Monomial, float]:
        """A product of powers as a sum, in which a first level is 1 less the other levels."""
        sums: defaultdict[Monomial, float] = defaultdict(float)
        for choice in product(*(self._parts(power, scaled) for power in recipe)):
            monomial = frozenset((variable, power) for variable, power, _ in choice if power)
            sums[monomial] += math.prod(weight for *_, weight in choice)
        return sums

    def _parts(self, of: Power, scaled: bool) -> list[tuple[Variable, int, float]]:
        variable, center, power = of
        if (levels := self._levels.get(variable)) and variable is levels[0]:
            return [(variable, 0, 1), *((other, 1, -1) for other in levels[1:])]
        if not scaled or variable.level is not None:
            return [(variable, power, 1)]
        shift, rate = np.float64(-center / of.scale), np.float64(variable.day / of.scale)
        return [
            (variable, at, math.comb(power, at) * rate**at * shift ** (power - at))
            for at in range(0 if center else power, power + 1)
        ]

    def _describe(self, name: str, recipe: list[Power], uses: Counter[Variable]) -> Parameter:
        if not recipe:
            return Parameter(INTERCEPT)
        (variable, _, power), *others = recipe
        first, *rest = self._levels.get(variable, [variable])
        steps = (p.variable in self._labels or p.variable.has_two_values() for p in recipe)
        kind = "level" if all(steps) else "slope"
        if (
            others
            or power > 1
            or uses[first] != max(len(rest), 1)
            or variable in self._parts_of_many
        ):
            return Parameter(name, kind)
        contrast = "where {} is {} than where it is {}".format
        if rest:
            case = contrast(*self._labels[variable], self._labels[first][1])
            return Parameter(name, kind, first.name, case=case)
        if kind == "level" and variable.high - variable.low == variable.day == 1:
            ends = map(words.stated, (variable.high, variable.low))
            return Parameter(name, kind, case=contrast(name, *ends))
        unit = "day" if variable.day != 1 else ""
        case = f"for each rise of 1{unit and ' '}{unit} in {name}"
        return Parameter(name, "slope", unit=unit, case=case)


def _column(factor: Factor) -> str:
    """A category's name, without any C() around it."""
    return (isinstance(factor, Expression) and factor.labels_of) or str(factor)
