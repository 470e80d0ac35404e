"""What the priors share: bounds, defaults, and fitting one to a range held as certain."""

from collections.abc import Callable

from evteach import checks
from evteach.errors import InputError
from evteach.numerics.arrays import Flags, Numbers
from evteach.numerics.probability import Distribution, mass_outside
from evteach.numerics.search import boundary

CERTAINTY = 0.99
NO_CREDIT = 0.001
"""The tail probability at or below which the data refute a default."""
MOST_WEIGHT = 1e9
"""The largest parameter of a beta or gamma prior: about the number of observations it is worth."""
WEIGHT = {"above": 0, "at_least": 0.001, "at_most": MOST_WEIGHT}
"""Bounds on such a parameter. Below them, nearly all of a prior is nearer to 0 than any float."""


class Unstated(float):
    """The default of a parameter: a number like any other, but known not to be the user's."""


def checked_range(
    low: float, high: float, certainty: float, prefix: str = "", /, **bounds: float
) -> tuple[float, float, float]:
    """The ends of a range, within the bounds of `checks.number`, and the probability outside it."""
    low = checks.number(f"{prefix}low", low, **bounds)
    high = checks.number(f"{prefix}high", high, **{**bounds, "above": low})
    return low, high, 1 - checks.number("certainty", certainty, at_least=0.5, below=1)


def least_weight(
    prior: Callable[[Numbers], Distribution], low: float, high: float, doubt: float
) -> float:
    """The least weight w at which `prior(w)` leaves at most `doubt` outside the range."""

    def certain(weight: Numbers) -> Flags:
        return mass_outside(prior(weight), low, high) <= doubt

    if not certain(MOST_WEIGHT / 2):
        rule = f"wide enough for a prior worth under {MOST_WEIGHT / 2:,.0f} observations"
        raise InputError(f"The range must be {rule}; got {low:.15g} to {high:.15g}.")
    return float(boundary(certain, MOST_WEIGHT / 2, 1e-12))
