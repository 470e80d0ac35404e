"""What a lesson puts to a student: a guess before the picture, a remedy, and exercises."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

from evteach import checks, words
from evteach.errors import InputError
from evteach.lessons.kit.controls import SHARE, State, parse_number


@dataclass(frozen=True)
class Guess:
    """A question on the picture that is about to be shown, with a number or one of `options`."""

    prompt: str
    answer: float | str
    _: KW_ONLY
    options: Sequence[str] = ()
    percent: bool = False
    """The answer and its axis are shares, and the student types a percentage."""
    plot: int | None = 0
    along: Literal["x", "y"] = "y"
    """A numeric guess is drawn on this plot, at that value of this axis. None draws none."""
    complement: bool = False
    """The axis shows the share that is left: a guess of 95% is drawn at 5%."""
    above: float | None = None
    at_least: float | None = None
    at_most: float | None = None
    """What a numeric guess must be, as a ratio is above 0."""

    def read(self, text: str) -> float | str:
        """The guess that a student has picked or typed."""
        if self.options:
            if text not in self.options:
                raise InputError("Pick one of the options first.")
            return text
        value = parse_number("Your guess", text)
        if self.percent:
            value *= 100 if SHARE.search(text) else 1
            return checks.number("Your guess", value, at_least=0, at_most=100) / 100
        if isinstance(self.answer, int) and self.at_most and SHARE.search(text):
            value = round(value * self.at_most)  # "1 in 3" of a count that has a total
        given = {"above": self.above, "at_least": self.at_least, "at_most": self.at_most}
        bounds = {kind: bound for kind, bound in given.items() if bound is not None}
        return checks.number("Your guess", value, **bounds)

    def spelled(self, value: float | str) -> str:
        """A guess or the answer, as it reads in a sentence."""
        if isinstance(value, str):
            return f"“{value}”"
        return words.percent(value) if self.percent else words.number(value)

    def outcome(self, guessed: float | str) -> str:
        """The guess beside the answer."""
        mine, right = self.spelled(guessed), self.spelled(self.answer)
        return f"You guessed {mine}" + (
            ": right." if mine == right else f"; the answer is {right}."
        )


@dataclass(frozen=True)
class Remedy:
    """A button under the sentence, which makes these `changes` to the settings."""

    label: str
    changes: State


@dataclass(frozen=True)
class Question:
    """An exercise: the `right` option and `why`, and each `wrong` one with its misconception."""

    prompt: str
    _: KW_ONLY
    right: str
    why: str
    wrong: Mapping[str, str]

    @property
    def options(self) -> list[str]:
        """The options, shuffled in the same way for everyone."""
        options = [self.right, *self.wrong]
        random.Random(self.prompt).shuffle(options)
        return options

    def feedback(self, option: str) -> str:
        """What a student who picks `option` is told."""
        return f"Right. {self.why}" if option == self.right else f"Not quite. {self.wrong[option]}"
