"""The paper's names for its models: "__WXYQ" regresses R on W, X, Y and Q, with an intercept."""

import reprlib

from evteach.errors import InputError
from evteach.evidence.least_squares import Columns

PREDICTORS = "UVWXYQ"
RESPONSE = "R"


def code_predictors(code: str, name: str = "model") -> str:
    """The letters of the predictors in a model code, which is the argument called `name`."""
    if not (
        isinstance(code, str)
        and len(code) == len(PREDICTORS)
        and all(given in (letter, "_") for given, letter in zip(code, PREDICTORS, strict=True))
    ):
        raise InputError(
            f"{name} must be a model code: the letters {PREDICTORS} in order, with _ for each one"
            f" left out, as in '__WXYQ'; got {reprlib.repr(code)}."
        )
    return code.replace("_", "")


def code_columns(code: str, name: str = "model") -> Columns:
    """A code as a model over the eight columns 1, U, V, W, X, Y, Q, R."""
    slopes = (1 + PREDICTORS.index(letter) for letter in code_predictors(code, name))
    return (0, *slopes, 1 + len(PREDICTORS))
