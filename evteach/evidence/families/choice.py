"""Which family a design's models have, and whether its response suits them."""

from collections.abc import Sequence

import numpy as np

from evteach import checks, words
from evteach.errors import InputError
from evteach.evidence.families.fitter import Fitter, Separately
from evteach.evidence.families.normal_groups import NormalGroups
from evteach.evidence.families.normal_regression import NormalRegression
from evteach.formulas.design import JointDesign, ModelColumns
from evteach.formulas.limits import MAX_CELLS
from evteach.naming import called, choice
from evteach.numerics.arrays import Array, Flags, same_within

FAMILIES = {
    "normal": "normal",
    "binomial": "binomial",
    "poisson": "Poisson",
    "negative_binomial": "negative binomial",
}
"""Each family's name in a sentence."""
COUNTS = ("poisson", "negative_binomial")

FamilyChoice = str | Sequence[str] | None
Regressions = NormalRegression | Separately

_MOST_COUNTED = 10**9


def checked_families(family: FamilyChoice, count: int) -> list[str] | None:
    """The family of each model, unless it is left to the response."""
    if family is None:
        return None
    given = [*family] if isinstance(family, list | tuple) else [family] * count
    if len(given) != count:
        raise InputError(
            f"{called('family')} must be one name, or one for each of {count} models; got {given}."
        )
    names = [str(name).lower().replace(" ", "_").replace("-", "_") for name in given]
    kinds = {checks.one_of("family", name, FAMILIES) for name in names}
    if len(kinds) > 1 and kinds != {*COUNTS}:
        raise InputError(
            "Only Poisson and negative binomial models can be compared across families: a density"
            " is not a probability, and a count is not a share of trials; got"
            f" {words.listed(FAMILIES[name] for name in dict.fromkeys(names))}."
        )
    return names


def usual_family(design: JointDesign) -> str:
    """Binomial for two values, or for successes and failures; and otherwise normal."""
    response = design.response
    return "normal" if response.success is None and response.failures is None else "binomial"


def family_for(design: JointDesign, families: Sequence[str]) -> Regressions:
    """The design's models, fitted as the families say."""
    response, variables = design.response, design.variables
    if families[0] != "binomial" and (
        response.failures is not None or response.variable.level is not None
    ):
        raise InputError(
            f"{design.models[0].model.left()} holds two outcomes, so {called('family')} must be"
            f" binomial; got {FAMILIES[families[0]]}, which needs one column of numbers."
        )
    if families[0] == "normal" and variables.groups is None:
        return NormalRegression(design)
    each_group = variables.units if families[0] == "normal" else 0
    cells = sum(m.basis.rank * (variables.n + m.basis.rank * each_group) for m in design.models)
    if cells > MAX_CELLS:
        raise InputError(
            f"With groups, or a family other than normal, the models can span {MAX_CELLS:,} numbers"
            f" (rows times columns, in all); got {cells:,}."
        )
    family = Separately(design, [*map(_fitter, [design] * len(families), design.models, families)])
    for model, sic in zip(design.models, family.observed, strict=True):
        if np.isinf(sic):
            raise InputError(
                f"{model.label} is a perfect fit within the groups, so its likelihood has no"
                " maximum. Does the response change by the same amount in every group?"
            )
        if np.isnan(sic):
            raise InputError(f"The fit of {model.label} did not converge. Try a simpler model.")
    return family


def _fitter(design: JointDesign, model: ModelColumns, family: str) -> Fitter:
    if family == "normal":
        _check_groups(design, model, design.y)
        return NormalGroups(design, model)
    from evteach.evidence.families import glm, glm_groups, negative_binomial, outcomes

    y, trials = _binomial(design) if family == "binomial" else _counts(design, family)
    kind = outcomes.BinomialOutcomes if family == "binomial" else outcomes.PoissonOutcomes
    fitter = glm_groups.GeneralizedGroups if model.model.groups else glm.Generalized
    if family == "negative_binomial":
        if model.model.groups:
            raise InputError(
                "A random intercept is for normal, binomial and Poisson models, not for negative"
                f" binomial ones. Use {choice('family', 'poisson')}, or leave out the groups."
            )
        fitter = negative_binomial.Overdispersed
    if family == "binomial" and ((y == 0) | (y == trials)).all():
        _check_groups(design, model, y > 0)
    return fitter(design, model, kind(y, trials))


def _binomial(design: JointDesign) -> tuple[Array, Array]:
    response, y = design.response, design.y
    if response.failures is None:
        if response.success is None:
            raise InputError(
                f"A binomial response has two values, but {response.name} has more. For counts out"
                f" of several trials, use {called('failures', 'cbind(successes, failures)')}."
            )
        return (y == response.variable.high).astype(float), np.ones(len(y))
    if (above := response.failures < 0).any():
        raise InputError(
            f"There are more successes than trials in {design.variables.row(above)}: the failures"
            f" come to {response.failures[above][0]:.15g}."
        )
    y, failures = _whole(design, y, "successes"), _whole(design, response.failures, "failures")
    if not (y.any() and failures.any()):
        lacking = "failures" if y.any() else "successes"
        raise InputError(
            f"There are no {lacking} at all, so there is nothing for a model to explain."
        )
    return y, y + failures


def _counts(design: JointDesign, family: str) -> tuple[Array, Array]:
    what = f"{FAMILIES[family]} counts in {design.response.name}"
    return _whole(design, design.y, what), np.ones(design.variables.n)


def _whole(design: JointDesign, values: Array, what: str) -> Array:
    whole = np.round(values.astype(float))
    if (bad := (abs(values - whole) > 1e-8) | (whole < 0) | (whole > _MOST_COUNTED)).any():
        raise InputError(
            f"The {what} must be whole numbers from 0 to {_MOST_COUNTED:,}; got"
            f" {values[bad][0]:.15g} in {design.variables.row(bad)}."
        )
    return whole


def _check_groups(design: JointDesign, model: ModelColumns, y: Array | Flags) -> None:
    """Refuse a random intercept where nothing varies within a group, for it to be set against."""
    groups, name = design.variables.groups, ":".join(model.model.groups)
    if groups is None or not name:
        return
    if design.variables.units == design.variables.n:
        raise InputError(f"(1 | {name}) needs groups of several rows, but each has only one.")
    if same_within(y, groups):
        raise InputError(
            f"{design.response.name} never varies within a group of {name}, so a group is one"
            " observation. Keep one row for each, and drop the random intercept."
        )
