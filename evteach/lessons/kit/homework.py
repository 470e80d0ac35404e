"""Numeric exercises as they are set for one student."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlencode

from evteach import words
from evteach.data.cells import tidy
from evteach.errors import InputError
from evteach.lessons.kit.controls import Control, State, Tabs, Toggle
from evteach.lessons.kit.lesson import Lesson
from evteach.lessons.kit.links import write_query
from evteach.lessons.kit.numeric import Mistake, Numeric, readings
from evteach.lessons.kit.statements import Statements

ROUNDED = "That is close. Give the figure with all the digits that the page prints."
UNEXPLAINED = "Check each setting against the question, and read the sentence again."

_PRINTED = re.compile(r"(?<![\w.])[-−]?\d+(?:,\d{3})*(?:\.\d+)?%?")


class Feedback(NamedTuple):
    """Whether an answer is right, and what there is to say about it."""

    right: bool
    reason: str

    def __str__(self) -> str:
        return f"{'Right' if self.right else 'Not quite'}. {self.reason}".strip()


def student_key(student: str) -> str:
    """What is left of an id without its case and spaces.

    >>> student_key(" AB 007 ")
    'ab007'
    """
    return "".join(unicodedata.normalize("NFKC", tidy(student)).casefold().split())


@dataclass(frozen=True)
class Task:
    """The numeric exercise at this `place` in a lesson's list, for one student."""

    lesson: Lesson[Any]
    place: int
    student: str

    @cached_property
    def exercise(self) -> Numeric:
        """The exercise as it is declared."""
        return self.lesson.numeric()[self.place]

    @cached_property
    def drawn(self) -> State:
        """The student's own settings. A hash picks them, which no platform or library changes."""

        def pick(name: str, values: Sequence[Any]) -> Any:
            text = f"{student_key(self.student)}\n{self.place}\n{name}"
            digest = hashlib.sha256(text.encode(errors="replace")).hexdigest()
            return values[int(digest, 16) % len(values)]

        return {name: pick(name, values) for name, values in self.exercise.settings.items()}

    @cached_property
    def start(self) -> State:
        """The settings that the student begins from."""
        preset = self.exercise.preset
        return self.lesson.settle(self.lesson.presets[preset] if preset else {})

    @cached_property
    def state(self) -> State:
        """All settings, once the student has made the moves, in the order of the controls."""
        statements, state = Statements(self.lesson, self.start), self.start
        for name in sorted(self.drawn, key=[*self.lesson.controls].index):
            state = statements.change(name, self.drawn[name])
        return state

    @property
    def moves(self) -> dict[str, Any]:
        """What the student sets. That includes any control that a preset would leave alone."""
        return {
            name: self.state[name]
            for name, control in self.lesson.controls.items()
            if name in self.drawn or (control.personal and control.applies(self.state))
        }

    @property
    def prompt(self) -> str:
        """What to set, and what to read."""
        tabs: list[str] = []
        main: list[str] = []
        more: list[str] = []
        for name, value in self.moves.items():
            control = self.lesson.controls[name]
            shown = _shown(control, value, self.state)
            if isinstance(control, Tabs):
                tabs.append(f"Open the tab {shown}.")
            else:
                (more if control.group == "more" else main).append(f"“{control.label}” to {shown}")
        steps = [f"Click “{self.exercise.preset or 'Reset'}”.", *tabs]
        steps += [f"Set {words.listed(main)}."] if main else []
        steps += [f"Under More, set {words.listed(more)}."] if more else []
        return " ".join([*steps, self.exercise.prompt])

    @property
    def query(self) -> str:
        """The settings as a link holds them, with each of the `moves`, even one to a default."""
        texts = {name: self.lesson.controls[name].text(to) for name, to in self.moves.items()}
        query = write_query(self.lesson, self.state, {})
        return urlencode(dict(parse_qsl(query, keep_blank_values=True)) | texts)

    def judge(self, typed: str, result: Any) -> Feedback:
        """The verdict on an answer, given the lesson's result at the `state`."""
        exercise = self.exercise
        try:
            readings(typed)
        except InputError:
            return Feedback(False, "The answer must be one number.")
        if exercise.matches(typed, exercise.figure(result)):
            return Feedback(True, exercise.why)
        known = Mistake(ROUNDED, exercise.figure), *exercise.mistakes
        # The page may print a mistaken figure with fewer digits than the answer.
        for roughly in False, True:
            for mistake in known:
                if exercise.matches(typed, mistake.figure(result), roughly=roughly):
                    return Feedback(False, mistake.reason)
        return Feedback(False, UNEXPLAINED)


def tasks(lesson: Lesson[Any], student: str) -> list[Task]:
    """A lesson's numeric exercises for one student."""
    return [Task(lesson, place, student) for place in range(len(lesson.numeric()))]


def faults(lesson: Lesson[Any], students: Iterable[str] = "abcdef") -> list[str]:
    """What would keep these students from answering, with the first id that shows each fault."""
    found: dict[tuple[int, str], str] = {}
    for task in (task for student in students for task in tasks(lesson, student)):
        try:
            problems = [*_problems(task)]
        except Exception as error:
            problems = [f"{type(error).__name__}: {error}"]
        for problem in problems:
            where = f"Numeric exercise {task.place + 1}, for the id “{task.student}”"
            found.setdefault((task.place, problem), f"{where}: {problem}")
    return [*found.values()]


def printed_numbers(lesson: Lesson[Any], result: Any) -> list[str]:
    """The numbers in the sentence and the notes, as they are written there."""
    texts = lesson.explain(result), *(lesson.notes(result) if lesson.notes else ())
    return _PRINTED.findall(" ".join(texts))


def _problems(task: Task) -> Iterator[str]:
    lesson, exercise = task.lesson, task.exercise
    for name in task.drawn:
        if not lesson.controls[name].applies(task.state):
            yield f"“{lesson.controls[name].label}” is not on the page at these settings."
    result = lesson.run(**task.state)
    if not any(task.judge(text, result).right for text in printed_numbers(lesson, result)):
        yield "Neither the sentence nor a note prints the answer to the digits that it needs."
    for mistake in exercise.mistakes:
        float(mistake.figure(result))  # an error in it would show only at the marking


def _shown(control: Control, value: Any, state: State) -> str:
    """A value as the page shows it."""
    if isinstance(control, Toggle):
        return "on" if value else "off"
    if hasattr(control, "offered"):
        return f"“{control.offered(state)[value]}”"
    return control.text(value)
