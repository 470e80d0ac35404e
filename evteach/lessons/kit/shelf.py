"""Results that a class shares: whoever asks first does the work, and leaves it on the shelf.

The shelf is a folder that only one server's kernels know. Nothing from an upload goes on it.
"""

import hashlib
import inspect
import os
import pickle
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from evteach.lessons.kit.controls import State
from evteach.lessons.kit.lesson import Lesson
from evteach.lessons.kit.teaching import Question
from evteach.steps import Steps, finish

R = TypeVar("R")

ROOM = 250_000_000  # bytes. The results that were used longest ago make way
LARGEST = 50_000_000  # bytes in one result
SMALLEST = 100_000  # what a result counts for at least, which bounds the number of files
WORTHWHILE = 0.01  # seconds of work. A quicker result is as soon made again
ABANDONED = 5  # seconds without progress, after which another kernel takes up the work
POLL = 0.03  # seconds between looks at another's work


@dataclass
class Shelf:
    """The part of `folder` for one `edition` of one notebook.

    A `humble` user works in advance: it holds up nobody, and leaves all that it makes.
    """

    folder: Path
    edition: str
    humble: bool = False
    _lessons: list[int] = field(default_factory=list)

    def place(self, lesson: Lesson[Any], what: str) -> Path:
        """The file for something of a lesson's. Each kernel meets the lessons in the same order."""
        if id(lesson) not in self._lessons:
            self._lessons.append(id(lesson))
        key = ascii((self.edition, self._lessons.index(id(lesson)), what))
        return self.folder / hashlib.sha256(key.encode()).hexdigest()


shelf: Shelf | None = None
"""This kernel's, if a server has started it."""


def steps(lesson: Lesson[R], state: State) -> Steps[R]:
    """As `Lesson.steps`, but without the work if another kernel has done it, or is doing it."""
    if not (shelf and _is_public(lesson, state)):
        yield from lesson.steps(state)
        return
    stepwise = inspect.isgeneratorfunction(lesson.compute)
    place = shelf.place(lesson, repr(dict(state)))
    yield from _once(place, partial(lesson.steps, state), stepwise=stepwise, humble=shelf.humble)


def frame(lesson: Lesson[Any], state: State, layout: object, paint: Callable[[], R]) -> R:
    """The picture of the final result for these settings, which someone must `paint`."""
    what = repr((dict(state), layout))
    return _shared(lesson, what, paint) if _is_public(lesson, state) else paint()


def questions(lesson: Lesson[Any]) -> Sequence[Question]:
    """The lesson's questions, whose numbers take work too."""
    return _shared(lesson, "questions", lesson.questions)


def _shared(lesson: Lesson[Any], what: str, make: Callable[[], R]) -> R:
    if not shelf:
        return make()
    return finish(
        _once(shelf.place(lesson, what), lambda: iter([(1, make())]), humble=shelf.humble)
    )


def _is_public(lesson: Lesson[Any], state: State) -> bool:
    linkable = all(control.linkable(state) for control in lesson.controls.values())
    return linkable and _is_plain([*state.values()])


def _is_plain(value: object) -> bool:
    """Whether its `repr` says all that there is to it, as a table's does not."""
    if isinstance(value, tuple | list):
        return all(map(_is_plain, value))
    return isinstance(value, str | int | float | None)


def _once(
    place: Path, start: Callable[[], Steps[R]], *, stepwise: bool = False, humble: bool
) -> Steps[R]:
    """While another does the work, `stepwise` work shows its own first step, and their progress."""
    claim, first = place.with_suffix(".claim"), None
    while not place.exists():
        if humble or _take(claim):
            work = _work(place, start, 0 if humble else WORTHWHILE)
            yield from work if humble else _claimed(claim, work)
            return
        if stepwise and not first:
            yield (first := next(start()))
            if first[0] >= 1:
                return
        time.sleep(POLL)
        if first:
            yield min(max(first[0], _progress(claim)), 0.99), first[1]
    try:
        os.utime(place)
        found: Steps[R] = iter([(1, pickle.loads(place.read_bytes()))])
    except Exception:  # unpickling can raise anything, and the work can always be done instead
        found = start()
    yield from found


def _work(place: Path, start: Callable[[], Steps[R]], worthwhile: float) -> Steps[R]:
    began = time.perf_counter()
    for done, result in start():
        yield done, result
    if time.perf_counter() - began >= worthwhile:
        _keep(place, result)


def _take(claim: Path) -> bool:
    """Whether the work is ours to do."""
    with suppress(OSError):
        if time.time() - claim.stat().st_mtime > ABANDONED:
            claim.unlink()
    try:
        claim.parent.mkdir(mode=0o700, exist_ok=True)
        claim.touch(exist_ok=False)
    except OSError as error:
        return not isinstance(error, FileExistsError)  # on a full disk, each works alone
    return True


def _claimed(claim: Path, work: Steps[R]) -> Steps[R]:
    """Tell the others how far the work is. The claim ends when the work ends or is dropped."""
    try:
        for done, result in work:
            with suppress(OSError):
                claim.write_text(f"{done:.3f}")
            yield done, result
    finally:
        with suppress(OSError):
            claim.unlink()


def _progress(claim: Path) -> float:
    try:
        return float(claim.read_text())
    except (OSError, ValueError):
        return 0


def _keep(place: Path, result: object) -> None:
    """Put a result on the shelf. For one that cannot go there, an empty file says not to wait."""
    try:
        content = pickle.dumps(result)
    except Exception:
        content = b""
    with suppress(OSError):
        place.parent.mkdir(mode=0o700, exist_ok=True)
        draft = place.with_suffix(f".{os.getpid()}")
        draft.write_bytes(content if len(content) <= LARGEST else b"")
        draft.replace(place)
        _make_room(place.parent)


def _make_room(folder: Path) -> None:
    results = [(path.stat(), path) for path in folder.iterdir() if not path.suffix]
    room = ROOM
    for facts, path in sorted(results, key=lambda pair: -pair[0].st_mtime):
        room -= max(facts.st_size, SMALLEST)
        if room < 0:
            path.unlink(missing_ok=True)
