"""While the user looks at a picture, those for the slider's next stop either way are made ready."""

import time
from bisect import bisect_left, bisect_right
from contextlib import suppress
from copy import copy
from typing import Any, NamedTuple

from evteach.lessons.kit import Lesson, State, shelf
from evteach.lessons.kit.jobs import Job, Runner
from evteach.lessons.kit.picture import Painting, Picture
from evteach.lessons.kit.statements import Statements
from evteach.steps import Steps

FIRST_FRAME = 0.005  # seconds of work before a slow result gets a frame
SHOWING = 0.05  # for which the browser is left the machine, to show the last frame
QUICK = 0.1  # the most that a first frame may take for its like to be made unasked


class Glimpse(NamedTuple):
    """A result for some settings, its painting, and the `seconds` that a first one took."""

    state: State
    done: float
    result: Any
    painting: Painting
    seconds: float

    @classmethod
    def of(
        cls, state: State, steps: Steps[Any], picture: Picture[Any], *, shared: bool = False
    ) -> "Glimpse":
        """The first of the steps that is worth a frame. The rest can still be taken."""
        began = time.perf_counter()
        for done, result in steps:  # noqa: B007
            if done < 1 and time.perf_counter() - began >= FIRST_FRAME:
                break
        painting = picture.bare(result, state if shared and done >= 1 else None)
        return cls(state, done, result, painting, time.perf_counter() - began)


class Ahead:
    """At most three glimpses: of the settings on show, and of a step to each side."""

    def __init__(self, lesson: Lesson[Any], picture: Picture[Any]) -> None:
        self._lesson, self._picture, self._runner = lesson, picture, Runner()
        self._ready: list[Glimpse] = []

    def take(self, state: State) -> Glimpse | None:
        """Stop working ahead, and give what is ready for these settings."""
        self._runner.stop()
        return next((each for each in self._ready if each.state == state), None)

    def forget(self) -> None:
        """Drop all that is ready, as when the lesson's code may have changed."""
        self._runner.stop()
        self._ready = []

    def look(self, shown: Glimpse, slider: str | None, statements: Statements) -> None:
        """Work ahead along the slider that has led to what is `shown`, if there is idle time."""
        if slider and shown.seconds <= QUICK and self._runner.in_background:
            self._runner.start(self._prepare(shown, slider, statements))
        else:
            self.forget()

    def _prepare(self, shown: Glimpse, slider: str, statements: Statements) -> Job:
        with suppress(Exception):  # the move itself will report it, if it is ever made
            stops, value = self._lesson.controls[slider].values(shown.state), shown.state[slider]
            above, below = stops[bisect_right(stops, value) :], stops[: bisect_left(stops, value)]
            beside = [copy(statements).change(slider, stop) for stop in (*above[:1], *below[-1:])]
            self._ready = [shown, *(each for each in self._ready if each.state in beside)]
            for state in beside:
                if all(each.state != state for each in self._ready):
                    yield SHOWING
                    found = Glimpse.of(state, shelf.steps(self._lesson, state), self._picture)
                    self._ready.append(found)
