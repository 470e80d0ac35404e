"""Which exercise an answer is to, and whether it is right, worked out from the course alone."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from typing import Any, NamedTuple

from evteach.app.marking.answers import RELEASED, Answer
from evteach.data.cells import quoted, tidy
from evteach.errors import InputError
from evteach.lessons.kit import Course, Question
from evteach.lessons.kit.homework import Feedback, Task, student_key
from evteach.lessons.kit.numeric import readings


class Mark(NamedTuple):
    """The verdict on an answer to exercise `number` of a `page`."""

    page: str
    number: int
    verdict: Feedback
    option: str = ""
    """The option that was picked, in the course's words."""
    remark: str = ""
    """Set if the exercise was known only by its number. Any answer to its words counts instead."""


class Paper:
    """One lesson's exercises."""

    def __init__(self, course: Course, page: str) -> None:
        self._course, self.page, self.lesson = course, page, course.lesson(page)
        self._prompt, self._result = cache(self._set_for), lru_cache(8)(self._run)

    @cached_property
    def questions(self) -> Sequence[Question]:
        """Those with options, which come first."""
        with self._course.inside(self.page):
            return self.lesson.questions()

    @cached_property
    def asked(self) -> list[str]:
        """What each exercise asks, without any student's numbers."""
        with self._course.inside(self.page):
            numeric = [each.prompt for each in self.lesson.numeric()]
        return [each.prompt for each in self.questions] + numeric

    def prompts(self, student: str) -> list[str]:
        """The exercises as this student saw them."""
        places = range(len(self.asked) - len(self.questions)) if student else ()
        return self.asked[: len(self.questions)] + [self._prompt(k, student) for k in places]

    def mark(self, at: int, answer: Answer, options: Sequence[str] = ()) -> Mark:
        """Judge an answer to one exercise, whose `options` may have been worded otherwise."""
        if at >= len(self.questions):
            student, place = student_key(answer.student), at - len(self.questions)
            with self._course.inside(self.page):
                result = self._result(place, student)
                verdict = Task(self.lesson, place, student).judge(answer.text, result)
            return Mark(self.page, at + 1, verdict)
        question = self.questions[at]
        current = [question.right, *question.wrong]
        if (picked := _find(answer.text, options or current)) is None:
            raise InputError(
                f"{quoted(answer.text)} is no option of {self.page}, exercise {at + 1}."
            )
        option = (current if picked < len(current) else options)[picked]
        return Mark(self.page, at + 1, Feedback(not picked, question.wrong.get(option, "")), option)

    def _set_for(self, place: int, student: str) -> str:
        """A numeric exercise that cannot be set has no words, and the page took no answer to it."""
        with suppress(InputError), self._course.inside(self.page):
            return Task(self.lesson, place, student).prompt
        return ""

    def _run(self, place: int, student: str) -> Any:
        return self.lesson.run(**Task(self.lesson, place, student).state)


class Key:
    """A course's papers, and the `problems` of any lesson that could not be opened."""

    def __init__(self, course: Course) -> None:
        self._course = course
        self.papers: dict[str, Paper] = {}
        self.problems: list[str] = []
        for page in course.lessons:
            try:
                self.papers[page] = Paper(course, page)
            except InputError as error:
                self.problems.append(str(error))

    def __reduce__(self) -> tuple[Any, ...]:
        return Key, (self._course,)  # a worker that is not forked opens the lessons for itself

    def mark(self, answer: Answer) -> Mark:
        """The mark for an answer, or an `InputError` that says why it cannot have one.

        An exercise is known by its words, so exercises may move, and failing that by its number.
        """
        student, named = student_key(answer.student), self._named(answer.lesson)
        if not answer.lesson and (released := next(self._released(answer.question), None)):
            paper, at, options = released
            return paper.mark(at, answer, options)
        for paper in named or self.papers.values():
            try:
                found = _find(answer.question, paper.prompts(student))
            except InputError:
                continue  # if the fault is this answer's lesson's, it comes again below
            if found is not None:
                return paper.mark(found, answer)
        for paper in named:
            if 0 < answer.number <= len(paper.prompts(student)):
                remark = (
                    f"The file's {paper.page}, exercise {answer.number}, is not the one that the "
                    "course sets for this id."
                )
                return paper.mark(answer.number - 1, answer)._replace(remark=remark)
        raise InputError(f"The course has no exercise {quoted(answer.question)}.")

    def _named(self, lesson: str) -> list[Paper]:
        return [paper for paper in self.papers.values() if paper.lesson.name == lesson]

    def _released(self, question: str) -> Iterator[tuple[Paper, int, list[str]]]:
        for lesson, options in RELEASED.items():
            if (at := _find(question, [*options])) is not None:
                papers = (paper for paper in self._named(lesson) if at < len(paper.questions))
                yield from ((paper, at, [*options.values()][at]) for paper in papers)


def _find(written: str, texts: Sequence[str]) -> int | None:
    """The place of the one text that a spreadsheet could have turned into what is written.

    >>> _find("5,30", ["53", "5.3"]), _find("0.1", ["1%", "10%"]), _find("A ? of 2", ["A δ of 2"])
    (1, 1, 0)
    """
    if written in (tidied := [*map(tidy, texts)]):
        return tidied.index(written)
    if numbers := _numbers(written):
        found = [at for at, text in enumerate(tidied) if _numbers(text)[:1] == numbers[:1]]
    else:
        letters = re.sub("[^a-z0-9]", "", written.lower())
        found = [at for at, text in enumerate(tidied) if _worn(text).fullmatch(letters)]
    return found[0] if len(found) == 1 else None


def _numbers(text: str) -> list[float]:
    with suppress(InputError):
        return readings(text)
    return []


@cache
def _worn(text: str) -> re.Pattern[str]:
    """A text's letters and digits. Another encoding may drop or replace one beyond ASCII."""
    kept = "".join(char for char in text.lower() if char.isalnum())
    return re.compile(re.sub("[^a-z0-9]+", lambda run: f".{{0,{len(run[0])}}}", kept))
