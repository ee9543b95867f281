"""A job: one method on one task. It is all that a result depends on."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

from ecgrepro.caching.values import Inspection, inspect
from ecgrepro.claims.card import card_of
from ecgrepro.config import catalog
from ecgrepro.config.budget_spec import BudgetSpec
from ecgrepro.config.dataset_spec import DatasetSpec
from ecgrepro.config.method_spec import FLOORS, MethodSpec, Params, Range
from ecgrepro.config.overrides import spelled
from ecgrepro.config.settings import Search
from ecgrepro.data.dataset import Dataset
from ecgrepro.errors import UserError
from ecgrepro.method import Method
from ecgrepro.tasks.paper_split import PaperSplit
from ecgrepro.tasks.protocol import Protocol, Request
from ecgrepro.tasks.task import Task, make_tasks


@dataclass(frozen=True)
class Job:
    method: MethodSpec
    task: Task
    seed: int = 0
    search: Search | None = None
    instance: Method | None = None
    """A ready object to copy for each fit, in place of the method's class and parameters."""

    def __post_init__(self) -> None:
        if not 0 <= self.seed < 2**31:
            raise UserError(f"seed must be from 0 to {2**31 - 1}, not {self.seed}.")

    @property
    def params(self) -> Params:
        return self.method.resolved(self.task.dataset.spec.kind, self.task.budget.name)

    @property
    def variant(self) -> str:
        """How it differs from the method's headline configuration."""
        changed = self.method.departures(self.task.dataset.spec.kind, self.task.budget.name)
        words = [f"{key}={spelled(value)}" for key, value in changed.items()]
        return " ".join(filter(None, [self.method.variant, *words]))

    @property
    def space(self) -> dict[str, Range | list[object]]:
        """What is searched: the method's space, without the parameters that the user has set."""
        space = self.method.search if self.search else {}
        return {name: span for name, span in space.items() if name not in self.method.overrides}

    @cached_property
    def scores_training(self) -> bool:
        """Whether this is a paper's split, and the paper gives a training figure for this configuration."""
        if self.task.placement.paper_split is None or len(self.task.folds) > 1 or not (card := card_of(self.method)):
            return False
        own = self.task.dataset.spec.name, self.variant
        return any(each.on_training and (card.dataset_of(each), each.variant or "") == own for each in card.claims)

    @cached_property
    def inspected_instance(self) -> Inspection | None:
        if self.instance is None:
            return None
        found = inspect(self.instance)
        return replace(found, state=os.urandom(32).hex()) if found.opaque else found

    @property
    def base(self) -> Job | None:
        """The run that this one builds on."""
        return replace(self, task=self.task.base) if self.task.base else None


def paper_splits(method: MethodSpec, dataset: DatasetSpec, card_name: str | None = None) -> list[PaperSplit]:
    card = card_of(catalog.method(card_name) if card_name else method)
    return card.protocols_on(dataset.name) if card else []


def require_compatible(method: MethodSpec, dataset: DatasetSpec, protocol: Protocol, search: Search | None) -> None:
    """Refuse what cannot run together, before any data is read."""
    if dataset.kind not in method.kinds:
        needs = f"{method.name} needs {method.kinds[0]}s, and {dataset.name} has {dataset.kind}s"
        raise UserError(f"{needs}. `list` shows what combines.")
    if reason := protocol.refusal(dataset, partial(paper_splits, method, dataset)):
        raise UserError(reason)
    if search is not None and not protocol.patient_wise:
        raise UserError("A search runs inside training patients: use protocol=patient or protocol=patient_cv.")


def make_jobs(
    method: MethodSpec,
    dataset: Dataset,
    protocol: Protocol,
    budget: BudgetSpec,
    cache: Path | None = None,
    seed: int = 0,
    search: Search | None = None,
    instance: Method | None = None,
) -> list[Job]:
    """One job for each result that the protocol gives."""
    require_compatible(method, dataset.spec, protocol, search)
    request = Request(dataset, budget, cache, partial(paper_splits, method, dataset.spec))
    return [Job(method, task, seed, search, instance) for task in make_tasks(protocol, request)]


def _for_a_floor(task: Task, method: str) -> Task:
    budget = task.budget
    if budget.name == "paper":  # A floor has one size.
        budget = replace(budget, name="standard", summary=catalog.budget("standard").summary)
    base = task.base and _for_a_floor(task.base, method)
    return replace(task, protocol=task.protocol.lent_by(method), budget=budget, base=base)


def floor_jobs(own: Sequence[Job]) -> list[Job]:
    """The floors on the same folds. They draw nothing at random, so one seed serves every seed."""
    return [
        Job(floor, _for_a_floor(job.task, job.method.name))
        for floor in map(catalog.method, FLOORS)
        for job in own
        if floor.name != job.method.name and job.task.protocol.floors
    ]
