"""Things to do with a final result, such as a download, which no later move may cancel."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from typing import Any, NamedTuple

from evteach import naming
from evteach.lessons.kit import Lesson, State, shelf
from evteach.lessons.kit.jobs import Job, Runner


class Errand(NamedTuple):
    """An `action` on the result of these settings."""

    name: str
    state: State
    action: Callable[[Any], None]


class Errands:
    """Those not yet done. Each runs within `reporting`, and each start or end calls `changed`."""

    def __init__(
        self,
        lesson: Lesson[Any],
        reporting: Callable[[], AbstractContextManager[None]],
        changed: Callable[[], None],
    ) -> None:
        self._lesson, self._reporting, self._changed = lesson, reporting, changed
        self._open: list[Errand] = []
        self._waiting: list[Errand] = []  # for the work in hand

    def __iter__(self) -> Iterator[Errand]:
        return iter(self._open)

    def __len__(self) -> int:
        return len(self._open)

    def wait(self, errand: Errand) -> None:
        """Take on one that waits for the work in hand."""
        self._open.append(errand)
        self._waiting.append(errand)
        self._changed()

    def apart(self, errand: Errand) -> None:
        """Take on one that is for other settings."""
        self._open.append(errand)
        Runner().start(self._work([errand]))

    def deliver(self, result: Any) -> None:
        """The work in hand is done."""
        self._run(self._take(), result)

    def fail(self) -> None:
        """The work in hand has failed."""
        self._end(self._take())

    def go_on_alone(self) -> None:
        """The work in hand is dropped."""
        if waiting := self._take():
            Runner().start(self._work(waiting))

    def _take(self) -> list[Errand]:
        waiting, self._waiting = self._waiting, []
        return waiting

    def _work(self, errands: list[Errand]) -> Job:
        yield 0
        with self._reporting():
            for _, result in shelf.steps(self._lesson, errands[0].state):  # noqa: B007
                yield 0
            self._run(errands, result)
        self._end(errands)

    def _run(self, errands: list[Errand], result: Any) -> None:
        for errand in errands:
            with self._reporting(), naming.using(self._lesson.names):
                errand.action(result)
            self._end([errand])

    def _end(self, errands: list[Errand]) -> None:
        self._open = [errand for errand in self._open if errand not in errands]
        self._changed()
