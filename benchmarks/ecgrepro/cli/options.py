"""Where config stops: Hydra's composed config becomes typed values."""

from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from ecgrepro.config import catalog, composition, paths
from ecgrepro.config.budget_spec import BudgetSpec
from ecgrepro.config.dataset_spec import DatasetSpec
from ecgrepro.config.method_spec import MethodSpec
from ecgrepro.config.overrides import Edit, primary_config
from ecgrepro.config.schema import Strict, parse
from ecgrepro.config.settings import Settings
from ecgrepro.errors import UserError
from ecgrepro.tasks.protocol import Protocol, from_values

SPECS: dict[str, type] = {"method": MethodSpec, "dataset": DatasetSpec, "budget": BudgetSpec}
# The rest of a method's file says what the method is, so another value needs another file.
METHOD_SETTINGS = {"params", "adapted", "budgets", "variants", "variant", "overrides", "search"}
SOURCE = "On the command line"


@dataclass(frozen=True)
class Composed:
    """One job's config, as Hydra composed it."""

    values: dict[str, Any]
    choices: dict[str, str | None]
    """The file taken from each config group."""
    typed: list[str]
    """The user's overrides."""
    primary: str = composition.PRIMARY


@dataclass(frozen=True)
class Options(Strict):
    """The keys of `conf/config.yaml`."""

    settings: Settings
    budget: BudgetSpec
    method: MethodSpec | None
    dataset: DatasetSpec | None
    protocol: Protocol | None
    seed: int
    develop: bool
    train_on: tuple[str, ...]
    floors: bool
    trials: int | None
    timeout: float | None
    tune: dict[str, int]
    worker: int
    paper: Path | None
    split: Path | None
    predictions: Path | None
    template: Path | None
    name: str | None
    dir: Path | None
    model: Path | None
    record: Path | None
    fs: float | None
    units: str | None
    lead: str | tuple[str, ...] | None
    result: Path | None
    rerun: Path | None
    only: str | None
    a: str | None
    b: str | None
    dry_run: bool
    skip_published: bool
    clear: bool

    @property
    def only_names(self) -> list[str]:
        return [name.strip() for name in self.only.strip("[]").split(",") if name.strip()] if self.only else []

    def need_method(self) -> MethodSpec:
        if self.method is None:
            raise UserError(f"Name a method with method=NAME: {', '.join(paths.files('method'))}.")
        return self.method

    def need_dataset(self) -> DatasetSpec:
        if self.dataset is None:
            raise UserError(f"Name a dataset with dataset=NAME: {', '.join(paths.files('dataset'))}.")
        return self.dataset


def _same_type(value: Any, default: Any) -> bool:
    if value is None or default is None or isinstance(default, str):
        return True
    if isinstance(default, dict) and "_target_" in default:  # An import path names the same with no keywords.
        return isinstance(value, dict | str)
    return type(value) is type(default) or (type(value), type(default)) == (int, float)


def _parameters_set(composed: Composed) -> set[str]:
    """Those that the user set, even to the value in the method's file: they win over the budget and the variant."""
    keys = (word.lstrip("+").partition("=")[0].split(".") for word in composed.typed)
    names = {key[2] for key in keys if key[:2] == ["method", "params"] and len(key) > 2}
    own_groups = [group for group in composed.choices if group not in (*SPECS, "protocol", "cluster")]
    if composed.primary != composition.PRIMARY or any(not group.startswith("hydra/") for group in own_groups):
        names |= composition.parameters_set_by_files(composed.typed, composed.primary)
    return names


def _with_overrides(method: MethodSpec, options: Options, named: set[str]) -> MethodSpec:
    """The method's own file, with all that the user changed as `overrides`."""
    file = catalog.method(method.name)
    if fixed := sorted(Edit.between("method", method, file).values.keys() - METHOD_SETTINGS):
        raise UserError(f"method.{fixed[0]} cannot be changed. Write a file of its own in conf/method/ instead.")
    if removed := sorted(file.params.keys() - method.params.keys()):
        raise UserError(f"method.params.{removed[0]} cannot be removed. Give it a value.")
    setting = options.dataset.kind if options.dataset else method.kinds[0], options.budget.name
    original = replace(file, variant=method.variant, search=method.search)
    usual = original.resolved(*setting)
    laid_over = replace(original, overrides=method.resolved(*setting)).departures(*setting)
    changed = {key for key, value in method.params.items() if key not in file.params or value != file.params[key]}
    overrides = laid_over | {key: value for key, value in method.params.items() if key in named | changed}
    overrides |= method.overrides
    for key, value in overrides.items():
        if not _same_type(value, usual.get(key)):
            raise UserError(f"method.params.{key} takes a value like {usual[key]!r}, not {value!r}.")
    return replace(original, overrides=overrides)


def from_config(composed: Composed) -> Options:
    values: dict[str, Any] = {
        key: str(Path(value).expanduser()) if str(value).startswith("~/") else value
        for key, value in composed.values.items()
    }
    for group in (*SPECS, "protocol"):
        name, content = composed.choices.get(group), values.get(group)
        if name is None and content != primary_config().get(group):
            raise UserError(f"Some of {group}'s keys are set, but no {group} is named. Add {group}=NAME.")
        if name is None:
            values[group] = None
        elif group in SPECS:
            values[group] = catalog.typed(SPECS[group], group, name, content or {})
        else:
            values[group] = from_values(name, content or {})
    for group in values.keys() & composed.choices.keys() - {*SPECS, "protocol"}:
        raise UserError(f"{group}={composed.choices[group]} sets top-level keys only under `# @package _global_`.")
    if isinstance(values.get("train_on"), str):
        values["train_on"] = [values["train_on"]]
    values["settings"] = parse(Settings, {each.name: values.pop(each.name) for each in fields(Settings)}, SOURCE)
    options = parse(Options, values, SOURCE)
    if options.method is None:
        return options
    return replace(options, method=_with_overrides(options.method, options, _parameters_set(composed)))
