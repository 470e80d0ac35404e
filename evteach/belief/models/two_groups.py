"""What the models of two independent groups share: their names, their sizes and their data."""

import reprlib
from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np

from evteach import checks, words
from evteach.belief.base import S
from evteach.belief.model import BeliefModel, refuse_summary
from evteach.errors import InputError
from evteach.numerics.arrays import Array, Numbers

UNNAMED = ("first", "second")


class TwoGroups(BeliefModel[S]):
    """The parameter is the first group's value minus the second's.

    In a bias, n is the size of the first group, and the second is `allocation` times as large,
    rounded up. Sentences call the two by the names in `groups`. A summary has their `sizes`.
    """

    allocation: float
    groups: tuple[str, str]

    parameter: ClassVar[str] = "difference"
    prior_family: ClassVar[str]
    largest_group: ClassVar[int] = 10**9

    def check_groups(self) -> None:
        """Check those two arguments."""
        most = self.largest_group
        checks.number("allocation", self.allocation, at_least=1 / most, at_most=most)
        names = self.groups
        if not isinstance(names, tuple | list) or len(names) != 2 or len({*map(str, names)}) < 2:
            raise InputError(f"groups must be two different names; got {reprlib.repr(names)}.")
        vars(self).update(groups=tuple(map(str, names)), allocation=float(self.allocation))

    def sizes(self, n: Numbers) -> tuple[Any, Any]:
        """The size of each group, when the first has `n`."""
        second = np.ceil(np.multiply(n, self.allocation * (1 - 1e-14))).astype(int)
        return n, second if second.ndim else int(second)

    @property
    def largest_n(self) -> int:
        return int(self.largest_group / max(self.allocation, 1) * (1 + 1e-15))

    def checked_n(self, n: Any) -> int:
        if isinstance(n, tuple | list):
            rule = "the size of the first group; give the model an allocation for the second"
            raise InputError(f"n must be {rule}; got {reprlib.repr(n)}.")
        return super().checked_n(n)

    def like(self, data: Any) -> Self:
        model: Any = self
        first, second = model.read(data).sizes
        return replace(model, allocation=second / first)

    def sample(self, data: Any) -> tuple[Array, Array]:
        refuse_summary(data)
        rule = "two groups of values, as in (first, second)"
        if isinstance(data, Mapping | str) or hasattr(data, "columns") or not np.iterable(data):
            raise InputError(f"observations must be {rule}; got a {type(data).__name__}.")
        groups = [*data]
        if not all(map(np.iterable, groups[:2])):
            raise InputError(f"observations must be {rule}; got one column, {reprlib.repr(data)}.")
        if len(groups) != 2:
            raise InputError(f"observations must be {rule}; got {len(groups):,} of them.")
        checked = []
        for name, group in zip(self.group_names, groups, strict=True):
            if hasattr(group, "__len__") and not len(group):
                raise InputError(f"There are no observations in {name}.")
            try:
                checked.append(super().sample(group))
            except InputError as error:
                raise InputError(f"In {name}, {error}") from None
        return checked[0], checked[1]

    def checked_sizes(self, n: Any) -> tuple[int, int]:
        """The `n` argument of a summary: one size for both groups, or one for each."""
        sizes = checks.counts("n", n, at_most=self.largest_group)
        first, second = pair("n", sizes if sizes.ndim else sizes.repeat(2))
        return first, second

    @abstractmethod
    def p_value(self, summary: Any, value: float) -> tuple[str, float]:
        """The name of the usual test of this difference, and its two-sided p-value."""

    # Words.

    @property
    def group_names(self) -> list[str]:
        """The groups as a sentence names them."""
        return [f"the {name} group" if self.groups == UNNAMED else name for name in self.groups]

    @property
    def subtraction(self) -> str:
        return " minus ".join(self.groups)

    @property
    def short_names(self) -> tuple[str, str]:
        """Long names lose their ends, or else their middles, unless that makes them alike."""
        bare = [name.strip("“”") for name in self.groups]
        for cut in (lambda name: f"{name[:11]}…", lambda name: f"{name[:6]}…{name[-5:]}"):
            first, second = (name if len(name) < 14 else cut(name) for name in bare)
            if first != second:
                return first, second
        return UNNAMED

    @property
    def label(self) -> str:
        names = " minus ".join(self.short_names)
        return f"difference ({names})" if len(names) < 20 else names

    @property
    def size_label(self) -> str:
        return f"Size of {'each' if self.allocation == 1 else 'the first'} group n"

    def hypothesis(self, value: float) -> str:
        return f"a {self.quantity} of {words.stated(value)}"

    def sample_text(self, n: int) -> str:
        (first, second), (one, other) = self.sizes(n), self.group_names
        if first == second:
            return f"{n:,} in each group"
        return f"{first:,} in {one} and {second:,} in {other}"


def pair(name: str, numbers: Any) -> list[Any]:
    """Checked numbers, of which there must be one for each group."""
    if numbers.shape != (2,):
        got = reprlib.repr(numbers.tolist())
        raise InputError(f"{name} must be two numbers, one for each group; got {got}.")
    return numbers.tolist()
