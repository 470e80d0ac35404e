"""Sharing tasks among threads, processes or a cluster."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, suppress
from functools import cache, partial
from itertools import islice
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar, cast

from threadpoolctl import ThreadpoolController

from evteach import checks
from evteach.errors import InputError

T = TypeVar("T")
Workers = int | Callable[..., Iterable[Any]]

_MOST_WORKERS = 256
_MOST_ON_WINDOWS = 61  # it can wait for no more at once


def spread(job: Callable[[Any], T], tasks: Sequence[Any], workers: Workers) -> Iterator[T]:
    """The results of `job` on each task, in order, and the same to the last bit on any workers."""
    job = partial(_on_one_thread, job)
    if callable(workers):
        with one_thread():  # for workers that are threads of this process
            for result in workers(job, tasks):
                yield result.result() if hasattr(result, "result") else result  # dask's futures
    elif (count := min(process_count(workers), len(tasks))) == 1:
        yield from map(job, tasks)
    else:
        with ExitStack() as running:
            yield from _deal(tasks, [_start(job, running) for _ in range(count)])


def on_threads(job: Callable[[Any], T], tasks: Iterable[Any]) -> Iterator[T]:
    """The results of `job` in order, from as many threads as NumPy's matrix products may use.

    A served kernel keeps those to one, since idle ones spin, and names a count in EVTEACH_THREADS.
    """
    allowed = max((library["num_threads"] for library in _libraries().info()), default=1)
    count, waiting = int(os.environ.get("EVTEACH_THREADS", allowed)), iter(tasks)
    with ThreadPoolExecutor(count) as pool:
        while some := [*islice(waiting, 2 * count if count > 1 else 1)]:
            with one_thread():
                found = [*(pool.map if count > 1 else map)(job, some)]
            yield from found


def one_thread() -> AbstractContextManager[Any]:
    """Keep matrix products to one thread, since their rounding depends on the number."""
    return _libraries().limit(limits=1)


def process_count(workers: int) -> int:
    """How many processes a number of `workers` stands for on this machine."""
    count = checks.count("workers", workers, at_least=-1, at_most=_MOST_WORKERS)
    if count == 0:
        raise InputError("workers must be at least 1, or -1 for one on each core; got 0.")
    if multiprocessing.current_process().daemon:  # a worker, which can start no others
        return 1
    if count == -1:
        known = hasattr(os, "sched_getaffinity")
        count = len(os.sched_getaffinity(0)) if known else os.cpu_count() or 1
    return min(count, _MOST_ON_WINDOWS) if sys.platform == "win32" else count


def _start(job: Callable[[Any], T], running: ExitStack) -> Connection:
    """The line to a new worker, which is killed when `running` closes.

    Python's own pools would not do: one cannot be stopped in mid-task, and the other waits forever
    for a worker that has died.
    """
    ours, theirs = multiprocessing.Pipe()
    running.enter_context(ours)
    with theirs:
        worker = multiprocessing.Process(target=_work, args=(job, theirs), daemon=True)
        worker.start()
    running.callback(worker.join)
    running.callback(worker.kill)
    return ours


def _deal(tasks: Sequence[Any], lines: list[Connection]) -> Iterator[Any]:
    """Hand each task to the next worker that is free, and give the results in the tasks' order."""
    waiting, results = enumerate(tasks), {}
    try:
        for line, numbered in zip(2 * lines, waiting, strict=False):  # one in hand, and one ahead
            line.send(numbered)
        for place in range(len(tasks)):
            while place not in results:
                for line in cast(list[Connection], wait(lines)):
                    finished, results[finished] = line.recv()
                    for numbered in islice(waiting, 1):
                        line.send(numbered)
            if isinstance(result := results.pop(place), Exception):
                raise result
            yield result
    except (EOFError, ConnectionError):
        raise ChildProcessError("A worker ended early, perhaps for lack of memory.") from None


def _work(job: Callable[[Any], T], line: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which ends the rest
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=end_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        while True:
            place, task = line.recv()
            try:
                result: T | Exception = job(task)
            except Exception as error:
                result = error
            line.send((place, result))


def end_with_parent() -> None:
    """Wait until the process that started this one ends, however it does, and then end too."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


def _on_one_thread(job: Callable[[Any], T], task: Any) -> T:
    with one_thread():
        return job(task)


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()
