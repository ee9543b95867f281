"""Loading data and evaluating methods from Python. The command line calls these same functions."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

lazy import pandas as pd

from ecgrepro import tracking
from ecgrepro.caching import features
from ecgrepro.config import catalog
from ecgrepro.config.budget_spec import BudgetSpec
from ecgrepro.config.dataset_spec import DatasetSpec
from ecgrepro.config.method_spec import MethodSpec
from ecgrepro.config.overrides import as_values
from ecgrepro.config.settings import Search, Settings
from ecgrepro.data.dataset import Dataset
from ecgrepro.data.load import load, narrowed
from ecgrepro.data.split_table import has_folds
from ecgrepro.errors import UserError
from ecgrepro.evaluation import machine, runner
from ecgrepro.evaluation.fitting import Recipe
from ecgrepro.evaluation.given_method import Classifier, resolve
from ecgrepro.evaluation.job import Job, floor_jobs, make_jobs, paper_splits, require_compatible
from ecgrepro.evaluation.spare_cores import run_jobs
from ecgrepro.method import Kind, Method
from ecgrepro.results.format import Result
from ecgrepro.tasks.arrays import ArrayFold, Describe, usual_features
from ecgrepro.tasks.folds import Fold
from ecgrepro.tasks.protocol import Protocol, load_protocol
from ecgrepro.tasks.protocols.paper import Paper
from ecgrepro.tasks.protocols.patient import Patient, PatientCv
from ecgrepro.tasks.protocols.provided import Provided
from ecgrepro.tasks.splits import development
lazy from ecgrepro.evaluation import submissions
lazy from ecgrepro.evaluation.submissions import job_for
lazy from ecgrepro.plugins.checks import Finding, findings


def _dataset_spec(
    dataset: str | DatasetSpec | Dataset, split: str | Path | None = None, train_on: Sequence[str] = (), **changes: Any
) -> DatasetSpec:
    spec = catalog.dataset(dataset) if isinstance(dataset, str) else dataset
    spec = spec.spec if isinstance(spec, Dataset) else spec
    names = [train_on] if isinstance(train_on, str) else list(train_on)
    changes |= {"split": split and str(split), "train_on": names or None}
    given = {key: value for key, value in changes.items() if value is not None}
    return catalog.typed(DatasetSpec, "dataset", spec.name, as_values(spec) | given) if given else spec


def _loaded(
    dataset: str | DatasetSpec | Dataset, spec: DatasetSpec, develop: bool, settings: Settings | None
) -> Dataset:
    """The dataset that `spec` describes, which is not read again if it was given loaded."""
    if not isinstance(dataset, Dataset):
        dataset = load(spec, settings.cache if settings else None)
    elif spec != dataset.spec:
        dataset = narrowed(replace(dataset, spec=spec), None, spec.split if spec.split != dataset.spec.split else None)
    return development(dataset) if develop and "development" not in dataset.marks else dataset


def load_dataset(
    dataset: str | DatasetSpec,
    *,
    path: str | Path | None = None,
    labels: str | None = None,
    records: Sequence[str] | None = None,
    classes: Sequence[str] | None = None,
    split: str | Path | None = None,
    train_on: Sequence[str] = (),
    develop: bool = False,
    settings: Settings | None = None,
    **changes: Any,
) -> Dataset:
    """A database's examples and labels.

    Args:
        dataset: a name that `list` shows.
        path: an unzipped copy to read, instead of the one in the data folder.
        labels: one of its label sets; the first by default.
        records: read only these.
        classes: keep only the examples of these.
        split: a `record,split` table to run on, in place of the dataset's own split.
        train_on: the names of other datasets, all of which join every training set.
        develop: keep only the training records of the `patient` protocol.
        settings: with these, the decoded signals are cached in their output folder.
        **changes: any other key of its YAML file, as in `dataset.KEY=VALUE`.
    """
    given = {"path": path and str(path), "labels": labels, "records": records and list(map(str, records))}
    spec = _dataset_spec(dataset, split, train_on, **given, classes=classes, **changes)
    return _loaded(spec, spec, develop, settings)


def _protocols(
    protocol: str | Protocol | Sequence[str | Protocol] | None, dataset: DatasetSpec, method: MethodSpec | None = None
) -> list[Protocol]:
    """By default the one that suits the dataset, then `paper` if the method has a claim on it as it is."""
    named = [protocol] if isinstance(protocol, str | Protocol) else list(protocol or [])
    if not named:
        changed = dataset.split or dataset.train_on or dataset.classes
        claimed = method is not None and not changed and paper_splits(method, dataset)
        if dataset.grouping == "none":
            named = [Paper.name if claimed else Provided.name]
        elif dataset.split and has_folds(Path(dataset.split).expanduser()):
            named = [PatientCv.name]
        else:
            named = [Patient.name, Paper.name] if claimed else [Patient.name]
    return [each if isinstance(each, Protocol) else load_protocol(each) for each in named]


def evaluate(
    method: str | MethodSpec | Method | Classifier,
    dataset: str | DatasetSpec | Dataset,
    protocol: str | Protocol | Sequence[str | Protocol] | None = None,
    *,
    budget: str | BudgetSpec = "standard",
    seed: int = 0,
    variant: str | None = None,
    params: Mapping[str, Any] | None = None,
    search: Search | None = None,
    floors: bool = False,
    split: str | Path | None = None,
    train_on: Sequence[str] = (),
    develop: bool = False,
    settings: Settings | None = None,
) -> list[Result]:
    """Run a method, or find that it has been run.

    Args:
        method: a name that `list` shows, a scikit-learn classifier, or an object that keeps the contract. An object
            is copied for each fit.
        dataset: a name, or what `load_dataset` gave.
        protocol: a name, what `load_protocol` gave, or a list of either. By default `patient`, then `paper` if the
            method has a claim on the dataset.
        budget: `smoke`, `standard` or `paper`.
        seed: of the method. Splits never depend on it.
        variant: one of the named variants in the method's YAML file.
        params: values that win over those of that file.
        search: tune the method inside the training patients first, within these limits.
        floors: also run the two floors on the same folds.
        split: a `record,split` table to run on, in place of the dataset's own split.
        train_on: the names of other datasets, all of which join every training set.
        develop: confine the run to the training records of `patient`.
        settings: where and on what it runs.

    Returns:
        A result for each protocol and condition, then the floors'.
    """
    settings, about = settings or Settings(), _dataset_spec(dataset, split, train_on)
    spec, instance = resolve(method, variant, params)
    budget = catalog.budget(budget) if isinstance(budget, str) else budget
    protocols = _protocols(protocol, about, None if search else spec)
    for each in protocols:
        require_compatible(spec, about, each, search)
    spec.resolved(about.kind, budget.name)
    machine.device(settings.device)

    loaded = _loaded(dataset, about, develop, settings)
    own = [
        job
        for each in protocols
        for job in make_jobs(spec, loaded, each, budget, settings.cache, seed, search, instance)
    ]
    jobs = own + floor_jobs(own) if floors else own
    with tracking.mirroring(settings, busy=not all(runner.is_done(job, settings) for job in jobs)):
        results = run_jobs(jobs, settings)
    features.trim(settings.cache, settings.cache_gb)
    return results


def load_split(
    dataset: str | DatasetSpec | Dataset,
    protocol: str | Protocol | None = None,
    *,
    features: Describe | None = None,
    budget: str | BudgetSpec = "standard",
    develop: bool = False,
    settings: Settings | None = None,
) -> list[ArrayFold]:
    """The folds of a task, for training code of your own.

    Args:
        dataset: a name, or what `load_dataset` gave, which takes `split`, `train_on` and `classes`.
        protocol: a name, or what `load_protocol` gave; `patient` by default.
        features: a function of a recording, with a row of `X` for each beat, or one for a strip. By default a beat is
            the network adapter's window, and a strip is its first lead, padded with zeros to the longest.
        budget: `smoke` gives a small subset.
        develop: keep to the training records of `patient`.
        settings: where the decoded signals are cached.

    Returns:
        Each fold, with `classes`, `train` and `test`. A side has `X`, `y`, `patients`, `torch()` and `answers()`.
    """
    spec = _dataset_spec(dataset)
    loaded = _loaded(dataset, spec, develop, settings)
    (chosen,) = _protocols(protocol, spec)
    if chosen.scorer.own_positions:
        raise UserError(f"protocol={chosen.name} has no labelled test examples: load protocol=patient instead.")
    budget = catalog.budget(budget) if isinstance(budget, str) else budget
    nobody = MethodSpec("your code", "ecgrepro.api.load_split", kinds=(spec.kind,))
    tasks = [job.task for job in make_jobs(nobody, loaded, chosen, budget, settings.cache if settings else None)]
    describe = features or usual_features(tasks)
    return [ArrayFold.of(fold, task.condition, describe) for task in tasks for fold in task.altered_folds()]


def _submission(
    name: str,
    dataset: str | DatasetSpec | Dataset,
    protocol: str | Protocol | None,
    budget: str | BudgetSpec,
    settings: Settings,
) -> Job:
    loaded = _loaded(dataset, _dataset_spec(dataset), False, settings)
    budget = catalog.budget(budget) if isinstance(budget, str) else budget
    return job_for(name, loaded, _protocols(protocol, loaded.spec)[0], budget, settings.cache)


def write_template(
    path: str | Path,
    dataset: str | DatasetSpec | Dataset,
    protocol: str | Protocol | None = None,
    *,
    budget: str | BudgetSpec = "standard",
    settings: Settings | None = None,
) -> tuple[Fold, ...]:
    """Write the test examples to a new file, as `record,sample,predicted` to fill in.

    Args:
        path: the file, which must not exist.
        dataset: a name, or what `load_dataset` gave.
        protocol: a name, or what `load_protocol` gave; `patient` by default.
        budget: `smoke` asks for a small subset.
        settings: where the decoded signals are cached.

    Returns:
        The folds, each with `train` and `test`.
    """
    job = _submission("template", dataset, protocol, budget, settings or Settings())
    submissions.write_template(job.task, Path(path).expanduser())
    return job.task.folds


def score(
    predictions: str | Path | pd.DataFrame,
    dataset: str | DatasetSpec | Dataset,
    protocol: str | Protocol | None = None,
    *,
    name: str,
    budget: str | BudgetSpec = "standard",
    settings: Settings | None = None,
) -> Result:
    """Score predictions made elsewhere as a run's are, and store them as a self-reported result.

    Args:
        predictions: a DataFrame or file with `record,sample,predicted`, or a folder of WFDB annotations.
        dataset: a name, or what `load_dataset` gave.
        protocol: a name, or what `load_protocol` gave; `patient` by default.
        name: of the method that made them.
        budget: as given to `write_template`.
        settings: where the result is stored and tracked.
    """
    settings = settings or Settings()
    job = _submission(name, dataset, protocol, budget, settings)
    with TemporaryDirectory() as folder:
        if isinstance(predictions, str | Path):
            path = Path(predictions).expanduser()
        else:
            predictions.to_csv(path := Path(folder, "predictions.csv"), index=False)
        result = submissions.score(job, path, settings)
    tracking.mirror(settings)
    return result


def check(
    method: str | MethodSpec | Method | Classifier, *, kind: Kind | None = None, settings: Settings | None = None
) -> list[Finding]:
    """Test a method against the contract on generated data.

    Args:
        method: a name that `list` shows, a scikit-learn classifier, or an object that keeps the contract.
        kind: `beat` or `strip`; by default each that it runs on.
        settings: the device and the threads.

    Returns:
        A finding for each check and kind, with `passed`, `problem` and `remedy`.
    """
    settings, (spec, instance) = settings or Settings(), resolve(method)
    device, threads = machine.device(settings.device), machine.threads(settings)
    found: list[Finding] = []
    for each in [kind] if kind else spec.kinds:
        params = spec.resolved(each, "smoke")
        found += findings(Recipe(spec.name, spec.target, params, 0, device, threads, instance=instance), each)
    return found
