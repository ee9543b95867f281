"""A note of each job while it runs, and of how it ended, for another process to show."""

import time
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

lazy from filelock import FileLock, Timeout

from ecgrepro.config.schema import adapter
from ecgrepro.config.settings import Settings
from ecgrepro.evaluation import cache_key, command, machine
from ecgrepro.evaluation.job import Job
from ecgrepro.files import atomic
from ecgrepro.results.format import Result

NOTES: ContextVar[Path | None] = ContextVar("notes", default=None)
"""The folder that somebody watches for notes, if any."""


@dataclass(frozen=True)
class RunHeading:
    """What is known of a result before it is made."""

    id: str
    task: str
    method: str
    method_version: int
    command: str
    config: dict[str, Any]
    datasets: list[str]
    data: str
    split: str

    @classmethod
    def of_job(cls, job: Job, name: str, device: str) -> RunHeading:
        question, config = job.task.question, command.config(job, device)
        return cls(
            id=name,
            task=job.task.placement.task.name,
            method=job.method.name,
            method_version=job.method.version,
            command=command.line(command.words(job, device)),
            config=config,
            datasets=_datasets(question.dataset, config, job.task.split.setting),
            data=question.data,
            split=question.split,
        )

    @classmethod
    def of_result(cls, result: Result) -> RunHeading:
        return cls(
            id=result.id,
            task=result.task.name,
            method=result.method,
            method_version=result.method_version,
            command=result.command,
            config=result.config,
            datasets=_datasets(result.dataset, result.config, result.task_details.setting),
            data=result.digests.data,
            split=result.digests.split,
        )


def _datasets(own: str, config: dict[str, Any], setting: dict[str, Any]) -> list[str]:
    """The task's own, those added to its training set, and others that it tests on."""
    added = config.get("dataset", {}).get("train_on", ())
    tested = [str(setting.get("dataset", own)), *config.get("protocol", {}).get("datasets", ())]
    return list(dict.fromkeys([own, *added, *tested]))


@dataclass(frozen=True)
class Attempt:
    """One try at making a result. Times are in seconds since 1970."""

    id: str
    heading: RunHeading
    folds: int
    studies: list[str]
    """Each fold's folder under `studies/`, in a search."""
    started: float
    ended: float | None = None
    status: Literal["RUNNING", "FINISHED", "FAILED", "KILLED"] = "RUNNING"
    error: str = ""


def _write(attempt: Attempt, folder: Path) -> None:
    with suppress(OSError), atomic(folder / f"{attempt.id}.json", durable=False) as file:
        file.write(adapter(Attempt).dump_json(attempt, fallback=str))


@contextmanager
def noted(job: Job, name: str, settings: Settings) -> Iterator[None]:
    """Note the making of the result called `name`. Of several processes that share one job, only the first does."""
    folder = NOTES.get()
    if folder is None or (settings.results / name).exists():
        yield
        return
    with ExitStack() as held:
        try:
            held.enter_context(FileLock(settings.lock(f"attempt-{name}"), blocking=False))
        except Timeout:
            folder = None
        if folder is None:
            yield
            return
        device = "cpu" if job.method.role == "floor" else machine.device(settings.device)
        studies = [cache_key.study_id(job, fold, cache_key.source(job)) for fold in job.task.folds if job.search]
        heading = RunHeading.of_job(job, name, device)
        attempt = Attempt(uuid.uuid4().hex, heading, len(job.task.folds), studies, time.time())
        _write(attempt, folder)
        try:
            yield
            attempt = replace(attempt, status="FINISHED")
        except KeyboardInterrupt:
            attempt = replace(attempt, status="KILLED")
            raise
        except BaseException as error:
            attempt = replace(attempt, status="FAILED", error=str(error) or type(error).__name__)
            raise
        finally:
            _write(replace(attempt, ended=time.time()), folder)
