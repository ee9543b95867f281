"""One worker: a process that takes a task at a time, and is watched while it works."""

import os
import pickle
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from typing import Any

lazy from joblib.externals.loky.backend import get_context  # Unlike Python's own, it does not rerun the script.
lazy from tqdm import tqdm

from ecgrepro import activity, log
from ecgrepro.activity import Activity
from ecgrepro.errors import PluginCrash, PluginError, UserError, explain
lazy from ecgrepro import pickling

IDLE_SECONDS = 300
THREAD_VARIABLES = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "BLIS_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "NUMBA_NUM_THREADS",
)


class WorkerTraceback(Exception):
    """Where an error arose in a worker, which pickling would lose."""


@dataclass(frozen=True)
class TaskEnd:
    number: int
    value: Any = None
    error: UserError | OSError | MemoryError | None = None
    traceback: str = ""
    crashed_in: Activity | None = None
    """What the plugin was doing, if it took its worker with it."""


def _portable(error: UserError | OSError | MemoryError) -> UserError | OSError | MemoryError:
    """A plugin's own kind of error may not unpickle, so it crosses to the parent as its message."""
    return error if type(error).__module__ in ("builtins", UserError.__module__) else UserError(explain(error))


def _carry_out(request: bytes, number: int) -> TaskEnd:
    try:
        task, folder, time_limit, show_log = pickle.loads(request)
        os.chdir(folder)
        if show_log:
            log.show()
        with activity.limited(time_limit):
            return TaskEnd(number, task())
    except (UserError, OSError, MemoryError) as error:
        return TaskEnd(number, error=_portable(error), traceback=traceback.format_exc() if error.__cause__ else "")
    except BaseException as error:
        failure = PluginError(f"The job failed: {type(error).__name__}: {error}")
        traceback.print_exc()
        return TaskEnd(number, error=failure, traceback=traceback.format_exc())


def _serve(parent: Connection, lifeline: Connection) -> None:
    tqdm.set_lock(threading.RLock())  # Its own is a semaphore, which a worker that is stopped would leave behind.
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which stops its workers.
    activity.report_to(parent, lifeline)
    with suppress(EOFError, OSError):
        while parent.poll(IDLE_SECONDS):
            end = _carry_out(*parent.recv())
            for stream in (sys.stdout, sys.stderr):
                with suppress(OSError, ValueError):
                    stream.flush()
            activity.tell(end)
    os._exit(0)


def _surroundings(threads: int | None) -> object:
    """What a process takes over when it starts."""
    return threads, dict(os.environ), list(sys.path)


class Worker:
    def __init__(self, threads: int | None) -> None:
        self.connection, theirs = Pipe()
        lifeline, self._held = Pipe(duplex=False)
        limits = dict.fromkeys(THREAD_VARIABLES, str(threads)) if threads else {}
        self._process = get_context("loky").Process(target=_serve, args=(theirs, lifeline), env=limits)
        self._process.start()
        theirs.close()
        lifeline.close()
        self._surroundings, self._used = _surroundings(threads), time.monotonic()
        self._number, self._activity = 0, Activity()

    def suits(self, threads: int | None) -> bool:
        """Whether it can stand in for a new worker."""
        fresh = time.monotonic() - self._used < IDLE_SECONDS / 2
        return fresh and self._process.is_alive() and self._surroundings == _surroundings(threads)

    def give(self, number: int, task: Callable[[], Any]) -> None:
        request = pickling.dumps((task, Path.cwd(), activity.current().time_limit, log.shown()))
        self._number, self._activity = number, Activity()
        with suppress(ConnectionError):  # If it has died, `end` says so.
            self.connection.send((request, number))

    def end(self) -> TaskEnd | None:
        """How its task ended, or None while it goes on."""
        status = self._process.exitcode
        try:
            while self.connection.poll():
                message = self.connection.recv()
                if isinstance(message, TaskEnd):
                    self._used = time.monotonic()
                    if message.error and message.traceback:
                        message.error.__cause__ = WorkerTraceback(message.traceback)
                    return message
                self._activity = message
        except EOFError, OSError:
            self._process.join(5)
            status = 1 if self._process.exitcode is None else self._process.exitcode
        if status is None and not self._activity.overdue:
            return None
        self.stop()
        if activity.was_killed(status):
            return TaskEnd(self._number, error=UserError(self._activity.ended_by(status)))
        return TaskEnd(self._number, error=PluginCrash(self._activity.ended_by(status)), crashed_in=self._activity)

    def stop(self) -> None:
        if self._process.is_alive():
            activity.kill(self._process.pid)
        self._process.join()
        self.connection.close()
        self._held.close()
