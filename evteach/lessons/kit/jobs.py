"""Work that goes on between a user's moves, and stops at the next one."""

import asyncio
import threading
from collections.abc import Callable, Iterator
from functools import wraps
from typing import ParamSpec

P = ParamSpec("P")

Job = Iterator[float]
"""A generator that does a little work, then yields how many seconds to wait before the next bit."""

# JupyterLab may call observers on another thread than the one that runs jobs.
_TURN = threading.RLock()


def in_turn(action: Callable[P, None]) -> Callable[P, None]:
    """Make `action` wait until no job is in the middle of a step."""

    @wraps(action)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> None:
        with _TURN:
            action(*args, **kwargs)

    return wrapper


class Runner:
    """Runs one job at a time on the kernel's event loop or, outside a kernel, straight through."""

    def __init__(self) -> None:
        self._job: Job = iter(())
        try:
            self._loop: asyncio.AbstractEventLoop | None = asyncio.get_running_loop()
        except RuntimeError:
            self._loop = None

    @property
    def in_background(self) -> bool:
        """Whether `start` returns while its job goes on."""
        return self._loop is not None

    @in_turn
    def start(self, job: Job) -> None:
        """Drop the job in hand, and take the first step of this one now."""
        self._job = job
        if self._loop:
            self._step(job)
        else:
            for _ in job:
                pass

    def stop(self) -> None:
        """Drop the job in hand."""
        self.start(iter(()))

    @in_turn
    def _step(self, job: Job) -> None:
        if job is self._job and (wait := next(job, None)) is not None and self._loop:
            # Even the shortest pause is a real one, in which the kernel reads its messages.
            pause = max(wait, 0.001)
            self._loop.call_soon_threadsafe(self._loop.call_later, pause, self._step, job)
