"""Many jobs, one after another or side by side. One that fails does not stop the rest."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ecgrepro import log
from ecgrepro.config.settings import Settings
from ecgrepro.errors import UserError, explain
from ecgrepro.evaluation import machine
from ecgrepro.evaluation.workers import in_workers
lazy from ecgrepro.report.sweep_table import print_scores
lazy from ecgrepro.results.seeds import into_entries
lazy from ecgrepro.results.store import StoredResult, read_result

SweepJob = Callable[[int], list[Path] | None]
"""It is told its share of the threads, and gives the folders of its results if it has any."""


@dataclass(frozen=True)
class JobOutcome:
    failure: str | None = None
    folders: Sequence[Path] = ()


def failure_of(error: UserError | OSError | MemoryError) -> str:
    """What went wrong in a job, which is also printed at once."""
    print(f"error: {explain(error)}", file=sys.stderr)
    return explain(error)


def attempt_all(jobs: Sequence[Callable[[], list[Path] | None]], at_once: int, threads: int | None) -> list[JobOutcome]:
    """Even one at a time they run in a worker, which a crash may take with it."""
    log.show()
    outcomes = {}
    for end in in_workers(jobs, at_once, threads):
        outcomes[end.number] = JobOutcome(failure_of(end.error)) if end.error else JobOutcome(folders=end.value or ())
    return [outcomes[number] for number in range(len(jobs))]


def _first_line(text: str) -> str:
    return text.partition("\n")[0]


def summarise(labels: Sequence[str], outcomes: Sequence[JobOutcome]) -> None:
    """Print how each job ended, and then the scores."""
    print()
    for label, each in zip(labels, outcomes, strict=True):
        print(f"ok      {label}" if each.failure is None else f"FAILED  {label}: {_first_line(each.failure)}")
    failed = sum(each.failure is not None for each in outcomes)
    if not failed:
        print(f"All {len(labels)} job(s) finished.")
    folders = dict.fromkeys(folder for each in outcomes for folder in each.folders)
    print_scores(into_entries(StoredResult(read_result(folder), folder) for folder in folders))
    if failed:
        raise UserError(f"{failed} of {len(labels)} jobs failed.")


def run(jobs: Sequence[tuple[str, SweepJob]], settings: Settings) -> None:
    """A job's share of the threads does not depend on how many jobs there are, since its rounding would too."""
    threads = machine.threads(settings)
    outcomes = attempt_all([partial(job, threads) for _, job in jobs], settings.job_count, threads)
    summarise([label for label, _ in jobs], outcomes)
