"""Sets of parameter values: unions of intervals."""

import math
from collections.abc import Iterable
from typing import Self

from evteach import words


class Region(tuple[tuple[float, float], ...]):
    """A union of intervals, as ordered pairs (low, high). A lone value v is the pair (v, v).

    If the values have `names`, the region is printed and searched by name.

    >>> region = Region([(2, 3), (0, 1), (1, 1.5)])
    >>> list(region), 2.5 in region, region.length
    ([(0.0, 1.5), (2.0, 3.0)], True, 2.5)
    """

    names: tuple[str, ...]

    def __new__(cls, intervals: Iterable[tuple[float, float]], names: tuple[str, ...] = ()) -> Self:
        merged: list[tuple[float, float]] = []
        for low, high in sorted(intervals):
            if merged and low <= merged[-1][1]:
                start, end = merged.pop()
                low, high = start, max(end, high)
            merged.append((float(low), float(high)))
        region = super().__new__(cls, merged)
        region.names = tuple(name for value, name in enumerate(names) if value in region)
        return region

    def __contains__(self, value: object) -> bool:
        if isinstance(value, str):
            return value in self.names
        return any(low <= value <= high for low, high in self)  # type: ignore[operator]

    def __str__(self) -> str:
        if self.names:
            return words.listed(f"“{name}”" for name in self.names)
        return words.listed(
            words.number(low, 6) if low == high else " to ".join(self._ends(low, high))
            for low, high in self
        )

    def __repr__(self) -> str:
        return repr(self.names or tuple(self))

    @property
    def length(self) -> float:
        """The total length of the intervals."""
        return sum(high - low for low, high in self)

    @staticmethod
    def _ends(low: float, high: float) -> list[str]:
        return [precisely(end, high - low) for end in (low, high)]


def precisely(value: float, width: float) -> str:
    """A number with enough digits to place it within a range of this `width`."""
    if not (0 < width < math.inf and 0 < abs(value) < math.inf):
        return words.number(value)
    digits = math.ceil(math.log10(abs(value)) - math.log10(width) + 2)
    return words.number(value, min(max(3, digits), 16))
