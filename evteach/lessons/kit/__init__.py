"""What lessons are made of. Each name loads when it is first used, so a `Course` needs no numpy."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from evteach.lessons.kit.controls import (
        Choice,
        Control,
        LogSlider,
        Seed,
        Slider,
        State,
        Tabs,
        Toggle,
    )
    from evteach.lessons.kit.course import BUNDLED, Course
    from evteach.lessons.kit.lesson import Lesson
    from evteach.lessons.kit.numeric import Mistake, Numeric, between
    from evteach.lessons.kit.sheet import LOG_RATIO, Block, marked
    from evteach.lessons.kit.teaching import Guess, Question, Remedy
else:

    def __getattr__(name: str) -> object:
        parts = "course", "controls", "sheet", "teaching", "numeric", "lesson"
        for part in parts if name in __all__ else ():
            if name in vars(module := import_module(f"{__name__}.{part}")):
                return vars(module)[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


__all__ = [
    "BUNDLED",
    "LOG_RATIO",
    "Block",
    "Choice",
    "Control",
    "Course",
    "Guess",
    "Lesson",
    "LogSlider",
    "Mistake",
    "Numeric",
    "Question",
    "Remedy",
    "Seed",
    "Slider",
    "State",
    "Tabs",
    "Toggle",
    "between",
    "marked",
]
