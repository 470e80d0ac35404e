"""Who has a kernel: one for each open page, and a few spare ones for those to come."""

import asyncio
import logging
import os
import time
from collections.abc import Callable, Coroutine, Mapping
from pathlib import Path
from typing import Any, TypeVar

from evteach.app.web.kernel import Kernel, Outputs
from evteach.app.web.line import ENDED, Line
from evteach.app.web.notebook import Notebook

T = TypeVar("T")

RETURN = 75
"""Seconds for which a seat waits for its page to come back."""
GRACE = 5
"""The same, while someone else is waiting for it."""
QUEUE = 3
"""Seconds for which a visitor waits for a seat. One who moves on is just freeing the last."""
CHOOSING = 300
"""Seconds for which a visitor to the start page is expected at a lesson."""
BEAT = 1
"""Seconds between rounds of the seats."""


class Lost(Exception):
    """The seat's kernel has ended."""


class Seat:
    """A kernel, and the line to its page. Work that loads the machine waits for one of `turns`."""

    def __init__(self, kernel: Kernel, turns: asyncio.Semaphore) -> None:
        self.kernel, self.line = kernel, Line(kernel)
        self.ended, self._turns = False, turns
        self._started: asyncio.Task[None] | None = None
        self._tasks: set[asyncio.Task[Any]] = set()

    def start(self) -> "asyncio.Task[None]":
        """Start the kernel, if that has not been done."""
        self._started = self._started or self._task(self.kernel.start())
        return self._started

    def open(self, notebook: Notebook, link: Mapping[str, str]) -> "asyncio.Task[Outputs]":
        """Begin to run a notebook."""

        async def in_turn() -> Outputs:
            async with self._turns:
                await self.start()
                return await self.kernel.open(notebook, link)

        return self._task(in_turn())

    def connect(self) -> None:
        """Hand the kernel over to its page."""
        self._task(self.kernel.listen(self.line.send))

    async def outcome(self, work: "asyncio.Task[T] | Coroutine[Any, Any, T]") -> T:
        """The result of work in the kernel, or `Lost` if the seat ends first or the work fails."""
        task = work if isinstance(work, asyncio.Task) else self._task(work)
        await asyncio.wait([task])
        if task.cancelled() or task.exception() or self.ended:
            raise Lost
        return task.result()

    async def end(self) -> None:
        """Tell the page, and end the kernel."""
        self.ended = True
        self.line.close(ENDED)
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self.kernel.end()

    async def has_failed(self) -> bool:
        """Whether the kernel could not start, or has died."""
        started = self._started
        failed = started and started.done() and not started.cancelled() and started.exception()
        return bool(failed) or await self.kernel.is_dead()

    def _task(self, work: Coroutine[Any, Any, T]) -> "asyncio.Task[T]":
        task = _background(work, self._tasks)
        if self.ended:
            task.cancel()
        return task


class Seats:
    """At most `limit` pages' kernels, and `spares(pages open, visitors expected)` spare ones."""

    def __init__(
        self, manager: Any, shelf: Path, limit: float, spares: Callable[[int, int], int]
    ) -> None:
        self.taken: dict[str, Seat] = {}
        self._spare: list[Seat] = []
        self._expected: dict[object, float] = {}
        self._manager, self._shelf, self._limit, self._spares = manager, shelf, limit, spares
        self._door = asyncio.Lock()
        self._turns = asyncio.Semaphore(2 * (os.cpu_count() or 1))  # a start is part waiting
        self._last_arrival = 0.0
        self._tasks: set[asyncio.Task[Any]] = set()

    def expect(self, visitor: object) -> None:
        """Note that someone is choosing a lesson."""
        self._expected[visitor] = time.monotonic() + CHOOSING

    async def take(self, visitor: object) -> Seat | None:
        """A seat, in order of arrival, or None if the class stays full."""
        self._expected.pop(visitor, None)
        deadline = time.monotonic() + QUEUE
        async with self._door:
            while len(self.taken) >= self._limit:
                if gone := self._longest_gone():
                    self.free(gone.kernel.id)
                elif time.monotonic() > deadline:
                    return None
                else:
                    await asyncio.sleep(0.1)
            await self._drop_failed_spares()
            seat = self._spare.pop(0) if self._spare else self.new()
            seat.line.hear()
            self.taken[seat.kernel.id], self._last_arrival = seat, time.monotonic()
            return seat

    def new(self, *, humble: bool = False) -> Seat:
        """A seat that is not counted. A `humble` one holds up nobody."""
        turns = asyncio.Semaphore() if humble else self._turns
        return Seat(Kernel(self._manager, self._shelf, humble=humble), turns)

    def free(self, identity: str) -> None:
        """End a seat, if it is still taken."""
        if seat := self.taken.pop(identity, None):
            _background(seat.end(), self._tasks)

    async def tend(self) -> None:
        """For as long as the server runs: end the seats that are dead or left, and keep spares."""
        while True:
            for seat in [*self.taken.values()]:
                if seat.line.silence > RETURN or await seat.has_failed():
                    self.free(seat.kernel.id)
                else:
                    seat.line.beat()
            await self._drop_failed_spares()
            self._stock()
            await asyncio.sleep(BEAT)

    def _longest_gone(self) -> Seat | None:
        gone = [s for s in self.taken.values() if not s.line.socket and s.line.silence > GRACE]
        return max(gone, key=lambda seat: seat.line.silence, default=None)

    async def _drop_failed_spares(self) -> None:
        for seat in [*self._spare]:
            if await seat.has_failed() and seat in self._spare:
                self._drop(seat)

    def _stock(self) -> None:
        """While no visitor is arriving, start one more spare kernel, or end one too many."""
        now, pages = time.monotonic(), len(self.taken)
        self._expected = {who: until for who, until in self._expected.items() if until > now}
        wanted = min(self._spares(pages, len(self._expected)), self._limit - pages + 2)
        calm = not self._turns.locked() and now > self._last_arrival + BEAT
        if len(self._spare) > wanted and calm:
            self._drop(self._spare[-1])
        elif len(self._spare) < wanted and calm and all(s.start().done() for s in self._spare):
            self._spare.append(self.new())
            self._spare[-1].start()

    def _drop(self, spare: Seat) -> None:
        self._spare.remove(spare)
        _background(spare.end(), self._tasks)


def _background(work: Coroutine[Any, Any, T], tasks: set["asyncio.Task[Any]"]) -> "asyncio.Task[T]":
    """A task that is held in `tasks` while it runs, and whose failure is logged."""

    def finished(task: "asyncio.Task[T]") -> None:
        tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            logging.getLogger(__name__).error("A kernel failed: %r", error)

    task = asyncio.create_task(work)
    tasks.add(task)
    task.add_done_callback(finished)
    return task
