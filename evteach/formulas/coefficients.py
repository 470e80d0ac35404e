"""From the slopes of a model's orthonormal columns back to the coefficients that people report."""

import math
from collections import Counter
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
        variables, basis, columns = design.variables, model.basis, [*model.names]
        self._levels: dict[Variable, list[Variable]] = {}  # for each level, all of its category
        self._labels: dict[Variable, tuple[str, str]] = {}  # and its column and its label
        for factor in variables.categories:
            for label, level in variables.levels(factor).items():
                self._levels[level] = variables.of[factor]
                self._labels[level] = _column(factor), label
        self._parts_of_many = {
            part
            for factor, parts in variables.of.items()
            if len(parts) > 1 and factor not in variables.categories
            for part in parts
        }
        recipes = [design.matrix.recipes[place] for place in columns]
        back = self._back(recipes)
        self._from_slopes = back[:, :-1] @ (basis.weights[:, columns].T * variables.n**0.5)
        self._from_one, free = back[:, -1:], np.zeros(len(columns), dtype=bool)
        if basis.redundant:
            drifts = np.linalg.norm(back[:, :-1] @ basis.cancelling()[:, columns].T, axis=1)
            free = drifts > 1e-6 * np.linalg.norm(self._from_slopes, axis=1)
        uses = Counter(self._levels.get(v, [v])[0] for recipe in recipes for v, _, _ in recipe)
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

    def _back(self, recipes: list[list[Power]]) -> Array:
        """How much of each plain column (the rows) is in each centered one, and last in 1.

        Both kinds are sums of the same few monomials.
        """
        sums = [self._expand(recipe, scaled=False) for recipe in recipes]
        sums += [self._expand(recipe, scaled=True) for recipe in [*recipes, []]]
        places = {m: at for at, m in enumerate({m: 0 for each in sums for m in each})}
        weights = np.zeros((len(places), len(sums)))
        for column, each in enumerate(sums):
            for monomial, weight in each.items():
                weights[places[monomial], column] = weight
        plain, centered = weights[:, : len(recipes)], weights[:, len(recipes) :]
        if np.array_equal(plain, np.eye(len(recipes))):  # each is a monomial of its own
            return centered
        return np.linalg.pinv(plain).round(9) @ centered

    def _expand(self, recipe: list[Power], *, scaled: bool) -> dict[Monomial, float]:
        """A product of powers as a sum, in which a first level is 1 less the other levels."""
        sums: dict[Monomial, float] = {frozenset(): 1}
        for each in recipe:
            sums = {
                (monomial | {(variable, power)} if power else monomial): weight * more
                for monomial, weight in sums.items()
                for variable, power, more in self._parts(each, scaled)
            }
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
        is_shared = uses[first] != max(len(rest), 1) or variable in self._parts_of_many
        if others or power > 1 or is_shared:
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
