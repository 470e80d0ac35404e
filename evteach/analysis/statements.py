"""The first three steps in words: the model, the prior, and the difference that matters."""

from dataclasses import fields
from typing import Any

import numpy as np

from evteach import words
from evteach.analysis.ingredients import Ingredients, Range
from evteach.analysis.observations import Observations
from evteach.belief import InferenceModel
from evteach.belief.model import HasTest
from evteach.belief.models.elicitation import CERTAINTY
from evteach.belief.models.two_groups import TwoGroups
from evteach.data.cells import quoted
from evteach.data.table import some


def elicited_numbers(model: Any) -> dict[str, float]:
    """The parameters of the prior, by name."""
    numbers = {each.name: getattr(model, each.name) for each in fields(model) if not each.kw_only}
    return {name: value for name, value in numbers.items() if value is not None}


def model_text(model: InferenceModel, seen: Observations) -> str:
    rest = f", as against {some(seen.others)}" if seen.others else ""
    kind = {
        "normal": f"measurements from one normal distribution{model.assuming}",
        "proportion": f"trials, each with the same chance of {quoted(seen.success)}{rest}",
        "rate": "Poisson counts with one rate",
    }[seen.model]
    rows = f" Each row counts as often as {quoted(seen.frequency)} says."
    if seen.groups:
        kind = "measurements from two normal distributions that may differ in spread"
        if seen.success is not None:
            kind = f"trials, with a chance of {quoted(seen.success)} for each group{rest}"
        first, second = map(quoted, seen.groups.names)
        sizes = [*map(len, seen.data)]
        kind += (
            f": {sizes[0]:,} where {quoted(seen.groups.by)} is {first}, and {sizes[1]:,} where "
            f"it is {second}. The parameter is the {model.quantity}"
        )
    return (
        f"The {len(seen.values):,} values of {quoted(seen.column)} are taken as independent "
        f"{kind}.{rows if seen.frequency else ''}"
    )


def prior_text(model: HasTest | TwoGroups, stated: Ingredients) -> str:
    subject, implied = f"The {model.quantity}", ""
    if isinstance(model, TwoGroups) and model.discrete:
        low, high = map(words.number, model.prior.ppf(0.5 + np.array([-0.5, 0.5]) * CERTAINTY))
        subject = "Each group's proportion"
        implied = f" The {model.quantity} is then as surely between {low} and {high}."
    sure = f"{subject} is taken to be {_between(stated, stated.prior, 'prior')}"
    if stated.sigma and not model.assuming:
        sure += f", and σ {_between(stated, stated.sigma, 'sigma')}"
    marks = {"prior_mean": stated.prior}  # which lies within the range, however narrow that is
    numbers = (
        f"{name} = {words.number(value, 4, apart_from=marks.get(name, ()))}"
        for name, value in elicited_numbers(model).items()
        if name != "sigma"
    )
    return (
        f"{sure}, with probability {words.percent(CERTAINTY)}. That gives a "
        f"{model.prior_family} prior, with {words.listed(numbers)}.{implied}"
    )


def delta_text(model: InferenceModel, stated: Ingredients) -> str:
    delta = f"δ = {words.stated(stated.delta)}"
    if stated.stated_delta:
        return f"Values of the {model.quantity} within {delta} count as the same."
    return f"No δ was stated. For the bias in favor alone, {delta} stands in."


def _between(stated: Ingredients, ends: Range, name: str) -> str:
    aside = " (a stand-in)" if name in stated.stand_ins else ""
    return f"between {words.stated(ends[0])} and {words.stated(ends[1])}{aside}"
