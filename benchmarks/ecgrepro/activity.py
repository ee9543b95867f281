"""Telling the process that watches this one which plugin is running, since a crash or a hang cannot report itself."""

import os
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, replace
lazy from multiprocessing.connection import Connection

lazy import psutil

POLL_SECONDS = 0.2


@dataclass(frozen=True)
class Activity:
    name: str = ""
    """Of the method, protocol or reader that has been called, if any."""
    step: str = ""
    started: float = 0.0
    time_limit: float | None = None
    trial: int | None = None
    """Its number, inside a search."""

    @property
    def overdue(self) -> bool:
        return bool(self.name and self.time_limit and time.monotonic() - self.started > self.time_limit)

    def ended_by(self, status: int | None) -> str:
        """The message for a process that ended in this activity; with no `status`, it was stopped as overdue."""
        if status is None:
            cause = f"it ran past time_limit={self.time_limit:g} seconds, and was stopped."
        elif was_killed(status):
            cause = "the process was killed, perhaps for lack of memory. Rerun to resume, with fewer jobs."
        elif status < 0:
            cause = f"the process crashed ({signal.strsignal(-status)}). PYTHONFAULTHANDLER=1 shows where."
        else:
            cause = f"the process ended with status {status} before its work was done."
        return f"{self.name} failed in {self.step}: {cause}" if self.name else f"The job failed: {cause}"


_NOTHING = Activity()
_current: ContextVar[Activity] = ContextVar("activity", default=_NOTHING)
_watchers: dict[int, Connection] = {}
"""By our own process id, so that a process which a plugin forks has no watcher."""
_sending = threading.Lock()


def was_killed(status: int | None) -> bool:
    """Whether an exit status is that of SIGKILL or SIGTERM, which come from outside."""
    return status in (-9, -signal.SIGTERM)


def current() -> Activity:
    return _current.get()


def is_watched() -> bool:
    return os.getpid() in _watchers


def tell(message: object) -> None:
    if watcher := _watchers.get(os.getpid()):
        with _sending, suppress(OSError):
            watcher.send(message)


@contextmanager
def _as(activity: Activity) -> Iterator[None]:
    before = current()
    _current.set(activity)
    tell(activity)
    try:
        yield
    finally:
        _current.set(before)
        tell(before)


@contextmanager
def calling(name: str, step: str) -> Iterator[None]:
    with _as(replace(current(), name=name, step=step, started=time.monotonic())):
        yield


@contextmanager
def limited(seconds: float | None) -> Iterator[None]:
    """Give each call of a plugin in this block so many seconds."""
    with _as(replace(current(), time_limit=seconds)):
        yield


@contextmanager
def in_trial(number: int) -> Iterator[None]:
    with _as(replace(current(), trial=number)):
        yield


def report_to(watcher: Connection, lifeline: Connection) -> None:
    """Send every activity to `watcher` from now on, and exit when it dies, which on any system closes `lifeline`."""
    _watchers[os.getpid()] = watcher

    def follow() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(1)

    threading.Thread(target=follow, daemon=True).start()


def stop_reporting() -> None:
    _watchers.clear()


def kill(pid: int) -> None:
    """Kill a process that we started, and those that it started."""
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        for each in (process, *process.children(recursive=True)):
            with suppress(psutil.Error):
                each.kill()
