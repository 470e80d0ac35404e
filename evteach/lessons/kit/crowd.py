"""Many people's guesses about one picture."""

import hashlib
from collections.abc import Sequence
from statistics import median
from typing import Any, NamedTuple

from matplotlib.axes import Axes

from evteach.lessons.kit.controls import State, Tabs
from evteach.lessons.kit.lesson import Lesson
from evteach.lessons.kit.teaching import Guess
from evteach.plots.frames import guesses as plots


class Cast(NamedTuple):
    """A guess for the room. An option goes by its place, and each `turn` is one more commitment."""

    question: str
    guess: float
    turn: int


def question_key(lesson: Lesson[Any], state: State, asked: Guess) -> str:
    """What all pages with the same question agree on, whatever their seat and tab."""
    settings = [
        control.text(state[name])
        for name, control in lesson.controls.items()
        if control.applies(state) and not (control.personal or isinstance(control, Tabs))
    ]
    return hashlib.sha256(ascii((asked.prompt, asked.options, settings)).encode()).hexdigest()[:16]


class Crowd(NamedTuple):
    """The room's `guesses` about the question `asked`, as they were cast."""

    asked: Guess
    guesses: Sequence[float]

    @property
    def apart(self) -> bool:
        """Whether they need a plot of their own, since the lesson's have no scale for them."""
        return bool(self.asked.options) or self.asked.plot is None

    @property
    def counts(self) -> dict[str, int]:
        """How many picked each option."""
        return {option: self.guesses.count(at) for at, option in enumerate(self.asked.options)}

    def outcome(self, final: bool) -> str:
        """The guesses in a sentence, and the answer once it is `final`."""
        asked, guesses = self
        answer = f"The answer is {asked.spelled(asked.answer) if final else 'being worked out'}."
        if not guesses:
            return answer
        if asked.options:
            right = self.counts.get(str(asked.answer), 0)
            return f"{answer} {right} of {len(guesses)} picked it." if final else answer
        low, middle, high = (asked.spelled(pick(guesses)) for pick in (min, median, max))
        if low == high:
            return f"{'They all say' if len(guesses) > 1 else 'The guess is'} {low}. {answer}"
        return f"They say {low} to {high}, with a median of {middle}. {answer}"

    def draw(self, *axes: Axes) -> None:
        """Add them to the plot that the question is about or, if they are `apart`, to the last."""
        asked = self.asked
        if asked.options:
            plots.draw_votes(axes[-1], self.counts, str(asked.answer))
        elif asked.plot is None:
            plots.draw_apart(axes[-1], self.guesses, float(asked.answer), percent=asked.percent)
        else:
            values = [1 - guess if asked.complement else guess for guess in self.guesses]
            label = "100% − the guesses" if asked.complement else "The guesses"
            plots.draw_guesses(axes[asked.plot], asked.along, values, label)
