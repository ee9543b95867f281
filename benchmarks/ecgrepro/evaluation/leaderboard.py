"""The entries of the leaderboard, which of them are done, and how long the rest should take."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from statistics import median

from pydantic_core import to_jsonable_python

from ecgrepro.config import catalog, paths
from ecgrepro.config.schema import Strict, parse, read_yaml
from ecgrepro.config.settings import Search
from ecgrepro.data.dataset import Dataset
from ecgrepro.errors import unknown
from ecgrepro.evaluation import command
from ecgrepro.evaluation.job import Job, make_jobs
from ecgrepro.results.format import Result
from ecgrepro.tasks.protocol import load_protocol


@dataclass(frozen=True)
class PlannedRun:
    method: str
    variant: str | None
    protocol: str
    seed: int
    dataset: str
    budget: str
    trials: int | None

    @property
    def search(self) -> Search | None:
        return Search(self.trials) if self.trials else None

    def jobs(self, dataset: Dataset, cache: Path) -> list[Job]:
        method, protocol = catalog.method(self.method, variant=self.variant), load_protocol(self.protocol)
        return make_jobs(method, dataset, protocol, catalog.budget(self.budget), cache, self.seed, self.search)


@dataclass(frozen=True)
class Grid(Strict):
    """One line of `conf/leaderboard.yaml`."""

    method: tuple[str, ...]
    variant: tuple[str | None, ...] = (None,)
    protocol: tuple[str, ...] = ("patient",)
    seed: tuple[int, ...] = (0,)
    dataset: str = "mitbih"
    budget: str = "standard"
    trials: int | None = None
    gpu: bool = False

    def entries(self) -> Iterator[PlannedRun]:
        for each in product(self.method, self.variant, self.protocol, self.seed):
            yield PlannedRun(*each, self.dataset, self.budget, self.trials)


def entries(only: Collection[str], gpu: bool) -> list[PlannedRun]:
    """In the order to run them. `only` may name parts, methods and datasets; each kind named narrows the list."""
    path = next(file for folder in reversed(paths.folders()) if (file := folder / "leaderboard.yaml").exists())
    parts = parse(dict[str, list[Grid]], read_yaml(path), path)
    kinds = [set(parts), set(paths.files("method")), set(paths.files("dataset"))]
    for name in only:
        if name not in set.union(*kinds):
            raise unknown("part, method or dataset", name, set.union(*kinds))
    wanted = [names.intersection(only) for names in kinds]
    found = (
        entry
        for part, grids in parts.items()
        for grid in grids
        for entry in grid.entries()
        if gpu or not grid.gpu
        if all(
            name in names or not names for name, names in zip((part, entry.method, entry.dataset), wanted, strict=True)
        )
    )
    return list(dict.fromkeys(found))


def published_as(job: Job, published: Sequence[Result]) -> list[Result]:
    """Those with the job's identity and seed, whatever code made them."""
    config, method = to_jsonable_python(command.config(job, "cpu")), job.method
    wanted = method.version, job.variant, job.task.placement.task, job.task.protocol.name
    return [
        each
        for each in published
        if (each.method_version, each.variant, each.task, each.protocol) == wanted
        if all(each.config.get(key) == config[key] for key in ("method", "budget", "seed", "tune"))
        if each.training or not job.scores_training
    ]


def estimate(job: Job, earlier: Sequence[Result], gpu: bool) -> float | None:
    """Seconds, from the time per example of earlier runs of this method and budget.

    With a GPU it goes by the runs that used one, if any did; a method that needs none never does.
    """
    wanted = job.method.name, job.task.dataset.spec.name, job.task.budget.name
    alike = [each for each in earlier if (each.method, each.dataset, each.budget) == wanted]
    on_gpu = gpu and any(each.hardware.get("gpu") for each in alike)
    alike = [each for each in alike if bool(each.hardware.get("gpu")) == on_gpu]
    folds = [fold for each in alike for fold in each.folds if fold.fit_seconds]
    if not folds:
        return None
    fit = median(fold.fit_seconds / fold.train_examples for fold in folds)
    predict = median(fold.predict_seconds / fold.test_examples for fold in folds)
    fits = 0 if job.task.reuses_model else 1
    if job.search and job.search.trials:
        fits += job.search.trials * (job.search.folds - 1)
    return sum(fits * fit * len(fold.train) + predict * len(fold.test) for fold in job.task.folds)
