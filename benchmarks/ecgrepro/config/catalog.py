"""The methods, datasets and budgets that can be named, read without importing any of them."""

import re
from typing import Any

from ecgrepro.config import paths
from ecgrepro.config.budget_spec import BudgetSpec
from ecgrepro.config.dataset_spec import DatasetSpec
from ecgrepro.config.method_spec import MethodSpec
from ecgrepro.config.schema import parse, read_yaml
from ecgrepro.errors import UserError
lazy from ecgrepro.config.composition import compose, resolved

HYDRA_SYNTAX = re.compile(rb"defaults['\"]?\s*:|@package|\$\{|\?\?\?")


def content(group: str, name: str) -> dict[str, Any]:
    """What `group=name` composes to. A file with none of Hydra's syntax composes to itself, which spares its import."""
    file = paths.file(group, name)
    values = read_yaml(file)
    if HYDRA_SYNTAX.search(file.read_bytes()):
        return resolved(compose([f"{group}={name}"])[group])
    if not isinstance(values, dict):
        raise UserError(f"{file} must hold lines of `key: value`.")
    return values


def typed[T](kind: type[T], group: str, name: str, values: dict[str, Any]) -> T:
    """The values of `group=name` as a `kind`. It takes its name from its file."""
    if values.get("name", name) != name:
        raise UserError(f"{group}.name cannot be set: {group}={name} takes its name from its file.")
    return parse(kind, values | {"name": name}, paths.files(group).get(name, name))


def method(name: str, **changes: Any) -> MethodSpec:
    return typed(MethodSpec, "method", name, content("method", name) | changes)


def dataset(name: str, **changes: Any) -> DatasetSpec:
    return typed(DatasetSpec, "dataset", name, content("dataset", name) | changes)


def budget(name: str, **changes: Any) -> BudgetSpec:
    return typed(BudgetSpec, "budget", name, content("budget", name) | changes)
