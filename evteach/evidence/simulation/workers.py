"""Sharing tasks among processes or a cluster."""

import os
import signal
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

from evteach import checks
from evteach.errors import InputError

T = TypeVar("T")
Workers = int | Callable[..., Iterable[Any]]

_MOST_WORKERS = 256


def spread(job: Callable[[Any], T], tasks: Sequence[Any], workers: Workers) -> Iterator[T]:
    """The results of `job` on each task, in order, and the same to the last bit on any workers."""
    job = partial(_on_one_thread, job)
    if callable(workers):
        with _libraries().limit(limits=1):  # for workers that are threads of this process
            for result in workers(job, tasks):
                yield result.result() if hasattr(result, "result") else result  # dask's futures
    elif (count := min(_checked_count(workers), len(tasks))) == 1:
        yield from map(job, tasks)
    else:
        # Ctrl-C is for this process, which then stops the others.
        pool = ProcessPoolExecutor(count, None, signal.signal, (signal.SIGINT, signal.SIG_IGN))
        try:
            yield from pool.map(job, tasks)
        finally:
            pool.shutdown(cancel_futures=True)


def _checked_count(workers: int) -> int:
    count = checks.count("workers", workers, at_least=-1, at_most=_MOST_WORKERS)
    if count == 0:
        raise InputError("workers must be at least 1, or -1 for one on each core; got 0.")
    if count > 0:
        return count
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _on_one_thread(job: Callable[[Any], T], task: Any) -> T:
    """Rounding in matrix products depends on the number of threads, and workers need only one."""
    with _libraries().limit(limits=1):
        return job(task)


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()
