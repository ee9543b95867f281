"""Running tasks in processes that never outlive their parent. A task that crashes or hangs costs only its own."""

import atexit
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from typing import Any
lazy from multiprocessing.connection import wait

from ecgrepro import activity
lazy from ecgrepro.evaluation.worker_process import TaskEnd, Worker

_idle: list[Worker] = []
"""Workers are kept for the next tasks, which spares them the import of torch and the like."""


def _stop_idle() -> None:
    while _idle:
        _idle.pop().stop()


def _take(threads: int | None) -> Worker:
    while _idle:
        if (worker := _idle.pop()).suits(threads):
            return worker
        worker.stop()
    worker = Worker(threads)
    atexit.unregister(_stop_idle)
    atexit.register(_stop_idle)  # Last, so that it runs before multiprocessing waits for its children.
    return worker


def in_workers(tasks: Sequence[Callable[[], Any]], jobs: int, threads: int | None) -> Generator[TaskEnd]:
    """How each task ended, as it does. More may be added meanwhile. The time limit in force here holds for them."""
    given = 0
    busy: list[Worker] = []
    try:
        while given < len(tasks) or busy:
            working = len(busy)
            for _ in range(min(jobs - working, len(tasks) - given)):
                busy.append(_take(threads))
            for worker in busy[working:]:
                worker.give(given, tasks[given])
                given += 1
            wait([worker.connection for worker in busy], activity.POLL_SECONDS)
            for worker in list(busy):
                if end := worker.end():
                    busy.remove(worker)
                    _idle.append(worker)
                    yield end
    finally:
        for worker in busy:
            worker.stop()


def run_all[T](tasks: Sequence[Callable[[], T]], jobs: int, threads: int) -> list[T]:
    """The tasks' values, in order. They are parts of one job, so the first to fail stops the rest."""
    can_be_stopped = activity.is_watched() or activity.current().time_limit is None
    if min(jobs, len(tasks)) <= 1 and can_be_stopped:
        return [task() for task in tasks]
    values = {}
    with closing(in_workers(tasks, jobs, threads)) as ends:
        for end in ends:
            if end.error:
                raise end.error
            values[end.number] = end.value
    return [values[number] for number in range(len(tasks))]
