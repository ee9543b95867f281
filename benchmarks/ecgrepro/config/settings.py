"""How to run: the machine and the output folder, and the limits of a search."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from ecgrepro.config.schema import Strict
from ecgrepro.errors import UserError


@dataclass(frozen=True)
class Search(Strict):
    """The limits of a search, in each fold.

    Args:
        trials: how many settings to try, the default ones first; 20 unless there is a `timeout`.
        timeout: seconds after which no new trial starts.
        parallel: how many trials can run at once. A trial need not wait for the `parallel - 1` before it.
        folds: the patient-wise folds of the training set that score a trial.
    """

    trials: int | None = None
    timeout: float | None = None
    parallel: int = 4
    folds: int = 3

    def __post_init__(self) -> None:
        if any(value is not None and value <= 0 for value in (self.trials, self.timeout, self.parallel, self.folds)):
            raise UserError("trials, timeout, tune.parallel and tune.folds must be above zero.")
        if self.trials is None and self.timeout is None:
            object.__setattr__(self, "trials", 20)


@dataclass(frozen=True)
class Settings(Strict):
    """Where and on what jobs run. None of it is part of a result's identity.

    Args:
        output: the folder for results, the cache and MLflow's store.
        device: `cpu`, `cuda` or `cuda:N`; `auto` takes a GPU if there is one.
        jobs: how many folds or trials run side by side; if absent one, or as many as a method's `max_threads` leaves
            room for.
        threads: for all jobs together; every core if absent.
        tracking: whether to show runs in MLflow, or its URI.
        cache_gb: the most that cached features keep after a run.
        time_limit: the most seconds for one fit, prediction or other call of a plugin; none if absent.
    """

    output: Path = Path("runs")
    device: str = "auto"
    jobs: int | None = None
    threads: int | None = None
    tracking: bool | str = True
    cache_gb: float = 4.0
    time_limit: float | None = None

    def __post_init__(self) -> None:
        if any(count is not None and count < 1 for count in (self.jobs, self.threads)) or self.cache_gb < 0:
            raise UserError("jobs and threads must be 1 or more, and cache_gb 0 or more.")
        if self.time_limit is not None and not self.time_limit > 0:
            raise UserError("time_limit must be a number of seconds above zero.")
        object.__setattr__(self, "output", Path(os.path.normpath(Path(self.output).expanduser().absolute())))

    @property
    def job_count(self) -> int:
        return self.jobs or 1

    @property
    def cache(self) -> Path:
        return self.output / "cache"

    @property
    def results(self) -> Path:
        return self.output / "results"

    def in_a_sweep(self, threads: int) -> Settings:
        """Those of one run of a sweep, in which `jobs` counts whole runs.

        Args:
            threads: that run's share.
        """
        return replace(self, jobs=None if self.jobs is None else 1, threads=threads)

    def lock(self, name: str) -> Path:
        """A lock file in the output folder.

        Args:
            name: what it guards.
        """
        return self.output / "locks" / f"{name}.lock"
