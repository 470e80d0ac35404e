"""What lessons are made of."""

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
from evteach.lessons.kit.lesson import Lesson
from evteach.lessons.kit.sheet import Block
from evteach.lessons.kit.teaching import Guess, Question

__all__ = [
    "Block",
    "Choice",
    "Control",
    "Guess",
    "Lesson",
    "LogSlider",
    "Question",
    "Seed",
    "Slider",
    "State",
    "Tabs",
    "Toggle",
]
