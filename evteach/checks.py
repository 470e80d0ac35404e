"""Checks on arguments. Each returns the value in its working type or raises `InputError`."""

import operator
import reprlib
from collections.abc import Collection
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from evteach.errors import InputError
from evteach.naming import called

T = TypeVar("T")
Seed = int | np.random.SeedSequence | np.random.Generator | None

_BOUNDS = {
    "above": operator.gt,
    "at_least": operator.ge,
    "below": operator.lt,
    "at_most": operator.le,
}


def numbers(name: str, value: Any, **bounds: float) -> NDArray[np.float64]:
    """Finite numbers of any shape, within bounds `above`, `at_least`, `below` and `at_most`."""
    try:
        if value is None or isinstance(value, str | bytes) or np.iscomplexobj(value):
            raise TypeError
        array = np.asarray(value, dtype=float)
    except (TypeError, ValueError, OverflowError):
        raise _refusal(name, "numeric", reprlib.repr(value)) from None
    _require(name, array, np.isfinite(array), "finite (not NaN or infinite)")
    for kind, bound in bounds.items():
        rule = f"{kind.replace('_', ' ')} {bound:,.15g}"
        _require(name, array, _BOUNDS[kind](array, bound), rule)
    return array


def number(name: str, value: Any, **bounds: float) -> float:
    """One finite number, within the bounds that `numbers` takes."""
    return float(_single(name, value, numbers(name, value, **bounds)))


def counts(name: str, value: Any, *, at_least: int = 1, at_most: int = 2**53) -> NDArray[np.int64]:
    """Whole numbers of any shape."""
    array = numbers(name, value, at_least=at_least, at_most=at_most)
    _require(name, array, array == np.floor(array), "a whole number")
    return array.astype(np.int64)


def count(name: str, value: Any, *, at_least: int = 1, at_most: int = 2**53) -> int:
    """One whole number."""
    return int(_single(name, value, counts(name, value, at_least=at_least, at_most=at_most)))


def one_of(name: str, value: T, options: Collection[T]) -> T:
    """One of a few allowed values."""
    if not any(value == option for option in options):
        raise _refusal(name, f"one of {', '.join(map(repr, options))}", reprlib.repr(value))
    return value


def generator(rng: Seed) -> np.random.Generator:
    """The random generator for an `rng` argument."""
    try:
        return np.random.default_rng(rng)
    except (TypeError, ValueError):
        rule = "a whole number from 0 up (or, in Python, a NumPy Generator or None)"
        raise _refusal("rng", rule, reprlib.repr(rng)) from None


def _single(name: str, value: Any, array: NDArray[Any]) -> NDArray[Any]:
    if array.ndim:
        raise _refusal(name, "a single number", reprlib.repr(value))
    return array


def _require(name: str, array: NDArray[np.float64], ok: Any, rule: str) -> None:
    if not ok.all():
        raise _refusal(name, rule, f"{array[~ok].flat[0]:,.15g}")


def _refusal(name: str, rule: str, got: str) -> InputError:
    return InputError(f"{called(name)} must be {rule}; got {got}.")
