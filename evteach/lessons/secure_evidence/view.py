"""What the lesson's four views have in common."""

from abc import ABC, abstractmethod
from typing import ClassVar

from matplotlib.axes import Axes

import evteach as ev
from evteach.lessons.kit import Block, Guess
from evteach.words import number


class View(ABC):
    """One tab's result, which draws, explains and tabulates itself."""

    widths: ClassVar[tuple[float, ...]] = (1,)

    @abstractmethod
    def draw(self, *axes: Axes) -> None: ...

    @abstractmethod
    def explain(self) -> str: ...

    @abstractmethod
    def table(self) -> list[Block]: ...

    @abstractmethod
    def guess(self) -> Guess: ...


def window(reference: str, alternative: str, n: int) -> list[float]:
    """Room for nearly every study of this size, so that the axis stays put from seat to seat."""
    middle = n * ev.Process().evidence_per_observation(reference, alternative)
    return [-18, 18] if middle < 1e-6 else [min(-9, -300 / n), middle + 7 * middle**0.5 + 11]


def tenths(evidence: float) -> str:
    """Evidence to one decimal place."""
    return number(round(evidence, 1), 6)
