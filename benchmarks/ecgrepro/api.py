"""ecgrepro from Python. The command line calls these same functions."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from ecgrepro import cache
from ecgrepro.data.dataset import Dataset
from ecgrepro.data.load import load
from ecgrepro.data.spec import DatasetSpec
from ecgrepro.errors import UserError, unknown
from ecgrepro.method import Kind, Method, Recording
from ecgrepro.protocols.spec import BudgetSpec, ProtocolSpec
from ecgrepro.protocols.splits import Fold, development
from ecgrepro.runs import catalog, machine, runner, tracking
from ecgrepro.runs.fitting import Recipe
from ecgrepro.runs.plans import Plan, floor_plans, paper_protocols, plans, refusal
from ecgrepro.runs.result import Result, read_results
from ecgrepro.runs.spec import Job, MethodSpec, Search, Settings

if TYPE_CHECKING:
    import pandas as pd

    from ecgrepro.plugins.checks import Finding
    from ecgrepro.runs.labelling import Labelled


def load_dataset(
    dataset: str | DatasetSpec,
    *,
    path: str | Path | None = None,
    labels: str | None = None,
    records: Sequence[str] | None = None,
    develop: bool = False,
    settings: Settings | None = None,
) -> Dataset:
    """A database's examples and labels. `develop` keeps only the training records of the `patient` protocol."""
    spec = catalog.dataset(dataset) if isinstance(dataset, str) else dataset
    spec = replace(spec, path=str(path) if path else spec.path, labels=labels or spec.labels)
    spec = replace(spec, records=tuple(map(str, records))) if records else spec
    loaded = load(spec, settings.cache if settings else None)
    return development(loaded) if develop else loaded


def method_spec(
    method: str | MethodSpec | Method, variant: str | None = None, params: Mapping[str, Any] | None = None
) -> MethodSpec:
    if isinstance(method, str):
        spec = catalog.method(method)
    elif isinstance(method, MethodSpec):
        spec = method
    elif isinstance(method, type) or not (hasattr(method, "fit") and hasattr(method, "predict_proba")):
        raise UserError(f"A method is a name, or an object (not a class) with fit and predict_proba; got {method!r}.")
    else:
        kind = type(method)
        about = {"target": f"{kind.__module__}.{kind.__name__}", "kinds": getattr(method, "kinds", ("beat",))}
        spec = catalog.typed(MethodSpec, getattr(method, "name", kind.__name__), about, kind.__name__)
    for name in params or ():
        if name not in spec.params:
            raise unknown(f"parameter of {spec.name}", name, spec.params)
    return replace(spec, variant=variant or spec.variant, overrides=spec.overrides | dict(params or {}))


def _usual_protocol(dataset: DatasetSpec) -> ProtocolSpec:
    return catalog.protocol("provided" if dataset.grouping == "none" else "patient")


def _default_protocols(method: MethodSpec, dataset: DatasetSpec) -> list[ProtocolSpec]:
    """`patient`, then `paper` if the method has a claim on the dataset."""
    usual, paper = _usual_protocol(dataset), catalog.protocol("paper")
    if not paper_protocols(method, dataset, paper):
        return [usual]
    return [paper] if usual.name == "provided" else [usual, paper]


def evaluate(
    method: str | MethodSpec | Method,
    dataset: str | DatasetSpec | Dataset,
    protocol: str | ProtocolSpec | Sequence[str | ProtocolSpec] | None = None,
    *,
    budget: str | BudgetSpec = "standard",
    seed: int = 0,
    variant: str | None = None,
    params: Mapping[str, Any] | None = None,
    search: Search | None = None,
    floors: bool = False,
    develop: bool = False,
    settings: Settings | None = None,
) -> list[Result]:
    """Run a method, or find that it has been run, and return its results; then the floors', if asked for.

    An object given as `method` is copied for each fit. With `search`, the method is tuned inside the training patients.
    """
    settings, spec = settings or Settings(), method_spec(method, variant, params)
    about = catalog.dataset(dataset) if isinstance(dataset, str) else dataset
    about = about.spec if isinstance(about, Dataset) else about
    budget = catalog.budget(budget) if isinstance(budget, str) else budget
    named = [protocol] if isinstance(protocol, str | ProtocolSpec) else protocol or (["patient"] if search else [])
    protocols = [catalog.protocol(each) if isinstance(each, str) else each for each in named]
    protocols = protocols or _default_protocols(spec, about)
    for each in protocols:
        if reason := refusal(spec, about, each):
            raise UserError(reason)
    spec.resolved(about.kind, budget.name)
    machine.device(settings.device)

    loaded = dataset if isinstance(dataset, Dataset) else load_dataset(about, settings=settings)
    loaded = development(loaded) if develop and "development" not in loaded.marks else loaded
    instance = None if isinstance(method, str | MethodSpec) else method
    own = [
        plan
        for each in protocols
        for plan in plans(Job(spec, loaded, each, budget, seed, search, instance), settings.cache)
    ]
    wanted = own + (floor_plans(own) if floors else [])
    with tracking.mirroring(settings, busy=not all(runner.is_done(plan, settings) for plan in wanted)):
        results = [runner.run(plan, settings) for plan in wanted]
    cache.trim(settings.cache, settings.cache_gb)
    return results


def _outside_plan(
    name: str,
    dataset: str | DatasetSpec | Dataset,
    protocol: str | ProtocolSpec | None,
    budget: str | BudgetSpec,
    settings: Settings,
) -> Plan:
    from ecgrepro.runs.outside import plan_for

    loaded = dataset if isinstance(dataset, Dataset) else load_dataset(dataset, settings=settings)
    protocol = protocol or _usual_protocol(loaded.spec)
    protocol = catalog.protocol(protocol) if isinstance(protocol, str) else protocol
    budget = catalog.budget(budget) if isinstance(budget, str) else budget
    return plan_for(name, loaded, protocol, budget, settings.cache)


def write_template(
    path: str | Path,
    dataset: str | DatasetSpec | Dataset,
    protocol: str | ProtocolSpec | None = None,
    *,
    budget: str | BudgetSpec = "standard",
    settings: Settings | None = None,
) -> tuple[Fold, ...]:
    """Write the test examples to a new file, as `record,sample,predicted` to fill in, and return the split."""
    from ecgrepro.runs import outside

    plan = _outside_plan("template", dataset, protocol, budget, settings or Settings())
    outside.write_template(plan, Path(path).expanduser())
    return plan.folds


def score(
    predictions: "str | Path | pd.DataFrame",
    dataset: str | DatasetSpec | Dataset,
    protocol: str | ProtocolSpec | None = None,
    *,
    name: str,
    budget: str | BudgetSpec = "standard",
    settings: Settings | None = None,
) -> Result:
    """Score predictions made elsewhere as a run's are: a table, or a folder of WFDB annotations."""
    from ecgrepro.runs import outside

    settings = settings or Settings()
    plan = _outside_plan(name, dataset, protocol, budget, settings)
    with TemporaryDirectory() as folder:
        if isinstance(predictions, str | Path):
            path = Path(predictions).expanduser()
        else:
            predictions.to_csv(path := Path(folder, "predictions.csv"), index=False)
        result = outside.score(plan, path, settings)
    tracking.mirror(settings)
    return result


def predict(
    model: str | Path | Result,
    record: str | Path | Recording,
    *,
    fs: float | None = None,
    units: str | None = None,
    save: bool = True,
    settings: Settings | None = None,
) -> "Labelled":
    """Label a WFDB record, a CSV signal or a `Recording` with a result's model, and `save` a table, marks and a plot.

    Opening a model runs code: use only result folders that you made or trust.
    """
    from ecgrepro.data import signals
    from ecgrepro.runs import labelling

    settings = settings or Settings()
    found = labelling.find_model(settings.results / model.id if isinstance(model, Result) else Path(model).expanduser())
    if isinstance(record, Recording):
        if fs is not None or units is not None:
            raise UserError("A Recording has its own sampling rate, and is in mV. Leave out fs and units.")
        signals.require_within_limits("The recording", len(record.signal), len(record.leads), record.fs)
        name, recording = "recording", record
    else:
        name, recording = signals.read_own(Path(record).expanduser(), fs, units)
    labelled = labelling.label(found, name, recording, settings)
    if not save:
        return labelled
    from ecgrepro.report.labelled import draw

    folder = labelling.save(labelled, settings)
    draw(labelled, folder / f"{name}.png")
    return replace(labelled, folder=folder)


def check(
    method: str | MethodSpec | Method, *, kind: Kind | None = None, settings: Settings | None = None
) -> list["Finding"]:
    """Test a method against the contract on generated data, for each kind that it runs on or for one."""
    from ecgrepro.plugins.checks import findings

    settings, spec = settings or Settings(), method_spec(method)
    instance = None if isinstance(method, str | MethodSpec) else method
    device, threads = machine.device(settings.device), machine.threads(settings)
    found: list[Finding] = []
    for each in [kind] if kind else spec.kinds:
        params = spec.resolved(each, "smoke")
        found += findings(Recipe(spec.name, spec.target, params, 0, device, threads, instance=instance), each)
    return found


def load_results(output: str | Path = "runs", *, published: bool = False) -> list[Result]:
    """The results in an output folder, after the published ones if asked for. A damaged one is named and skipped."""
    found = []
    for folder in [catalog.PUBLISHED] * published + [Path(output).expanduser() / "results"]:
        results, problems = read_results(folder)
        found += results
        for problem in problems:
            warnings.warn(problem, stacklevel=2)
    return found


def results_frame(results: Iterable[Result]) -> "pd.DataFrame":
    """One row for each result. An undefined figure is NaN."""
    import pandas as pd

    rows = []
    for result in results:
        about = ("method", "dataset", "protocol", "condition", "budget", "seed", "standing", "variant")
        row: dict[str, Any] = {name: getattr(result, name) for name in about} | {"marks": ", ".join(result.marks)}
        metrics = result.metrics
        figures = {"score": metrics.score}
        figures |= zip(("score_low", "score_high"), metrics.score_interval or (None, None), strict=True)
        figures |= {
            name: getattr(metrics, name) for name in ("accuracy", "balanced_accuracy", "macro_f1", "kappa", "auc")
        }
        figures |= {f"f1_{name}": value for name, value in metrics.f1.items()}
        row |= {name: float("nan") if value is None else value for name, value in figures.items()}
        rows.append(row | {"seconds": result.seconds, "id": result.id})
    return pd.DataFrame(rows)
