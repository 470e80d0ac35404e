"""What a user's own fit gives: a pair of numbers, or a statsmodels result to refit."""

import reprlib
from collections.abc import Mapping
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from evteach.errors import InputError
from evteach.formulas.coefficients import INTERCEPT
from evteach.formulas.regression import Regression, printed
from evteach.formulas.selection import Places

# Classes of statsmodels' models and families. Those of densities leave their variance out of k.
_DENSITIES = {"RegressionModel", "MixedLM", "Gaussian", "Gamma", "InverseGaussian", "Tweedie"}
_CHANCES = {"DiscreteModel", "OrderedModel", "Binomial", "Poisson", "NegativeBinomial"}
_PARTIAL = {"PHReg", "_ConditionalModel"}
_OF_CATEGORIES = {"OrderedModel", "MultinomialModel"}
_BUILT_IN = {
    "Logit": "binomial",
    "Binomial": "binomial",
    "Poisson": "poisson",
    "NegativeBinomial": "negative_binomial",
}
_MOST_STEPS = 500


class Likelihood(NamedTuple):
    """What a fit gave. A statsmodels result also has `estimates` by name, and its `model`."""

    log_likelihood: float
    k: float
    estimates: Mapping[str, float] = {}
    model: Any = None


def read(given: Any, n: int) -> Likelihood:
    """What a function of n rows returned."""
    if not hasattr(given, "llf"):
        if np.shape(given) != (2,):
            rule = "return (log likelihood, k) or a statsmodels result"
            raise InputError(f"it must {rule}; got {reprlib.repr(given)}")
        return Likelihood(float(given[0]), float(given[1]))
    model, report = given.model, getattr(given, "mle_retvals", None) or {}
    if "TimeSeriesModel" in _classes(model):
        raise InputError("resampling would break up its series. Use lag(y) in a formula")
    if not (getattr(given, "converged", True) and report.get("converged", True)):
        raise InputError("its fit did not converge")
    if getattr(model, "reml", False):
        raise InputError("REML likelihoods cannot be compared. Fit it with reml=False")
    if len(model.endog) != n:
        raise InputError(f"it uses {len(model.endog):,} of the {n:,} rows. Drop the others first")
    values = np.ravel(given.params, order="F")
    names = [INTERCEPT if name == "const" else name for name in model.exog_names or ()]
    slopes = np.ravel(getattr(given, "fe_params", values))
    if "OrderedModel" in _classes(model):  # the rest are steps between thresholds, as logs
        names, slopes = names[: model.k_vars], slopes[: model.k_vars]
    estimates = dict(zip(names, slopes.tolist(), strict=True)) if len(names) == len(slopes) else {}
    k = len(values) + bool(_classes(model) & _DENSITIES)
    if model.exog is not None:
        k += np.linalg.matrix_rank(model.exog) - model.exog.shape[1]
    return Likelihood(float(given.llf), k, estimates, model)


def check_comparable(models: Mapping[str, Any]) -> None:
    """Refuse statsmodels models whose likelihoods are plainly not of the same thing."""
    import pandas as pd

    kinds = {"a partial likelihood": _PARTIAL, "a density": _DENSITIES, "a probability": _CHANCES}
    known = [
        (label, kind, np.ravel(model.endog))
        for label, model in models.items()
        for kind, classes in kinds.items()
        if _classes(model) & classes
    ]
    for (first, kind, ours), (second, other, theirs) in pairwise(known):
        if kind != other:
            raise InputError(f"{first} gives {kind} and {second} {other}: they cannot be compared.")
        if kind == "a probability":  # which does not depend on what the outcomes are called
            ours, theirs = pd.factorize(ours)[0], pd.factorize(theirs)[0]
        if ours.shape != theirs.shape or not np.allclose(ours, theirs, atol=0):
            raise InputError(
                f"{first} and {second} have different responses, so their likelihoods cannot be"
                " compared."
            )


def nearest_built_in(model: Any, group: str) -> tuple[str, str]:
    """The formula and the family that may well be the same as a statsmodels model."""
    names = [*map(str, model.exog_names or ())]
    terms = [name for name in names if name != "const"]
    plain = Regression(str(model.endog_names), terms, intercept=terms != names).formula()
    formula = str(getattr(model, "formula", None) or plain)
    if "MixedLM" in _classes(model):
        formula += f" + (1 | {printed(group, strict=True)})"
    families = (family for kind, family in _BUILT_IN.items() if kind in _classes(model))
    return formula, next(families, "normal")


def refit(result: Any, rows: Places, copy: Places) -> Any:
    """A statsmodels result's model, fitted to some rows. Each `copy` of a group is a new group."""
    old, classes = result.model, _classes(result.model)
    if getattr(old, "k_vc", 0):
        raise InputError("it has variance components. Give a function of the rows")
    options = {
        name: np.asarray(value)[rows] if np.shape(value)[:1] == old.endog.shape[:1] else value
        for name, value in old._get_init_kwds().items()
    }
    unlisted = {"distr", "ties"} & vars(old).keys()  # statsmodels leaves these out of its own list
    options |= {name: getattr(old, name) for name in unlisted}
    if options.get("groups") is not None:
        options["groups"] = told_apart(options["groups"], copy)
    endog = np.asarray(old.data.orig_endog if "GLM" in classes else old.endog)
    model = type(old)(endog[rows], None if old.exog is None else old.exog[rows], **options)
    model.data.xnames = list(old.exog_names or ())
    if "MixedLM" in classes:
        return model.fit(reml=False)
    settings = {}
    if method := (getattr(result, "mle_settings", None) or {}).get("optimizer"):
        settings = {"method": method, "maxiter": _MOST_STEPS}
        if not classes & _OF_CATEGORIES or {*endog[rows]} == {*endog}:
            settings["start_params"] = np.ravel(result.params, order="F")
    return model.fit(disp=False, **settings)


def told_apart(labels: Any, copy: Places) -> Any:
    """Labels that differ from one `copy` of a group to the next. Numbers move by a last digit."""
    if not copy.any():
        return labels
    if np.asarray(labels).dtype.kind in "iuf":
        numbers = np.asarray(labels, dtype=float)
        return numbers + copy * np.spacing(numbers)
    return np.array([f"{label} {own}" for label, own in zip(labels, copy, strict=True)])


def _classes(model: Any) -> set[str]:
    parts = model, getattr(model, "family", None)
    return {kind.__name__ for part in parts for kind in type(part).__mro__}
