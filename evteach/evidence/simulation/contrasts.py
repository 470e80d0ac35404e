"""The pairs of models that the paper compares, named for what tells them apart."""

import re
import reprlib
from collections.abc import Sequence
from typing import NamedTuple

from evteach.errors import InputError
from evteach.evidence.codes import PREDICTORS, RESPONSE, code_columns, code_predictors
from evteach.evidence.least_squares import Columns


class Contrast(NamedTuple):
    """Two model codes. Positive evidence favors the reference."""

    reference: str
    alternative: str

    def __str__(self) -> str:
        return f"{self.reference} over {self.alternative}"


PAPER_CONTRASTS = {
    "One spurious term": Contrast("__WXYQ", "U_WXYQ"),
    "Two spurious terms": Contrast("__WXYQ", "UVWXYQ"),
    "Weak effect": Contrast("__WXYQ", "___XYQ"),
    "Curvature": Contrast("__WXYQ", "__WXY_"),
    "Strong effect": Contrast("__WXYQ", "__W_YQ"),
    "Weak effect, U V added": Contrast("UVWXYQ", "UV_XYQ"),
    "Weak effect, no Q": Contrast("__WXY_", "___XY_"),
    "Weak effect, U V, no Q": Contrast("UVWXY_", "UV_XY_"),
    "Curvature, U V added": Contrast("UVWXYQ", "UVWXY_"),
    "Curvature, no W": Contrast("___XYQ", "___XY_"),
    "Curvature, U V, no W": Contrast("UV_XYQ", "UV_XY_"),
}
"""The 11 contrasts of the paper's study. In the last six both models are misspecified alike:
they add the spurious terms U and V, or lack the curvature Q or the weak effect W."""

CONTRASTS = {"Y and its curvature": Contrast("__WXYQ", "__WX__"), **PAPER_CONTRASTS}
"""The contrast of the paper's Figure 1, and then those of its study."""


def checked_contrast(reference: str, alternative: str) -> Contrast:
    """Two different models, each a code or a sum of predictors such as "R ~ W + X"."""
    contrast = Contrast(_code(reference, "reference"), _code(alternative, "alternative"))
    if contrast.reference == contrast.alternative:
        raise InputError(f"reference and alternative must differ; got {reference!r} for both.")
    return contrast


def shared_models(contrasts: Sequence[Contrast]) -> tuple[list[Columns], list[tuple[int, int]]]:
    """The models that the contrasts use, and the contrasts as pairs of places in that list."""
    codes = sorted({code for contrast in contrasts for code in contrast})
    pairs = [(codes.index(first), codes.index(second)) for first, second in contrasts]
    return [code_columns(code) for code in codes], pairs


def fewest_rows(contrasts: Sequence[Contrast]) -> int:
    """The least n that leaves every model two residual degrees of freedom."""
    return 1 + max(map(len, shared_models(contrasts)[0]))


def _code(model: str, name: str) -> str:
    if isinstance(model, str) and "~" in model:
        term = f"[1{PREDICTORS}]"
        if not re.fullmatch(rf"{RESPONSE}~{term}(\+{term})*", "".join(model.split())):
            raise InputError(
                f"{name} must be a model code, or a formula that adds up some of "
                f"{', '.join(PREDICTORS)}, as in 'R ~ W + X'; got {reprlib.repr(model)}."
            )
        return "".join(letter if letter in model else "_" for letter in PREDICTORS)
    code_predictors(model, name)
    return model
