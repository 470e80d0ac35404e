"""A setting that only picks how a result is shown should cost no work."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Any, TypeVar

from evteach.lessons.kit.controls import State
from evteach.steps import Steps

V = TypeVar("V")
Compute = Callable[..., Steps[V]]


def kept_across(
    shown: str, unless: Callable[[State], bool] = lambda settings: False
) -> Callable[[Compute[V]], Compute[V]]:
    """Keep the last finished result: a dataclass, with the setting `shown` as one of its fields."""

    def decorate(compute: Compute[V]) -> Compute[V]:
        kept: tuple[State, Any] | None = None

        @wraps(compute)
        def steps(**settings: Any) -> Steps[V]:
            nonlocal kept
            others = settings | {shown: None}
            if kept and kept[0] == others and not unless(settings):
                yield 1, replace(kept[1], **{shown: settings[shown]})
                return
            for done, result in compute(**settings):
                yield done, result
            kept = others, result

        return steps

    return decorate
