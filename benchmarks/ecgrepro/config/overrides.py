"""What was changed in a config, and the overrides that make Hydra change it again."""

import json
import re
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from ecgrepro.config import catalog, paths
from ecgrepro.config.schema import adapter, read_yaml

PLAIN_KEY = re.compile(r"\w[\w-]*", re.ASCII)
PLAIN_TEXT = re.compile(r"(?!(true|false|null|inf|nan)$)[A-Za-z_/][\w./-]*", re.ASCII | re.IGNORECASE)


def as_values(spec: object) -> dict[str, Any]:
    """A typed config as the plain values of a YAML file."""
    values: dict[str, Any] = adapter(type(spec)).dump_python(spec, mode="json", fallback=str)
    return values


def _differ(first: Any, second: Any) -> bool:
    """The order of keys counts, as that of classes does."""
    return json.dumps(first, default=str) != json.dumps(second, default=str)


def _escaped(text: str, quote: str) -> str:
    return quote + re.sub(rf"(\\*)({quote}|\Z)", lambda m: m[1] * 2 + (m[2] and "\\" + quote), text) + quote


def quoted(text: str) -> str:
    """Text that Hydra takes as it is."""
    return _escaped(text.replace("${", "\\${"), '"')


def _whole(value: Any) -> str:
    """A value that replaces a mapping rather than merging with it, and whose keys may be any text."""
    return _escaped("${oc.create:" + _escaped(json.dumps(value, default=str), "'") + "}", '"')


def _has_plain_keys(value: Any) -> bool:
    if isinstance(value, dict):
        return all(PLAIN_KEY.fullmatch(str(key)) and _has_plain_keys(each) for key, each in value.items())
    return not isinstance(value, list | tuple) or all(map(_has_plain_keys, value))


def spelled(value: Any) -> str:
    """A value in Hydra's grammar."""
    if not _has_plain_keys(value):
        return _whole(value)
    if isinstance(value, dict):
        return "{" + ",".join(f"{key}:{spelled(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ",".join(map(spelled, value)) + "]"
    if value is None or isinstance(value, bool):
        return json.dumps(value)
    if isinstance(value, int | float):
        return str(value)
    return str(value) if PLAIN_TEXT.fullmatch(str(value)) else quoted(str(value))


@cache
def primary_config() -> dict[str, Any]:
    values: dict[str, Any] = read_yaml(paths.CONF / "config.yaml")
    return values


def _written(group: str, name: str) -> dict[str, Any]:
    """The keys that are in the composed config already. Any other needs a `+`."""
    own = catalog.content(group, name) if name in paths.files(group) else {}
    return (primary_config().get(group) or {}) | own


def _assignments(
    prefix: str, values: Mapping[str, Any], before: Mapping[str, Any], written: Mapping[str, Any]
) -> Iterator[tuple[str, str]]:
    for name, value in values.items():
        key, old = f"{prefix}.{name}", before.get(name)
        if name not in written:
            yield key, f"+{key}={spelled(value)}"
        elif not (isinstance(value, dict) and isinstance(old, dict)):
            yield key, f"{key}={spelled(value)}"
        else:
            changed = {inner: each for inner, each in value.items() if inner not in old or _differ(each, old[inner])}
            if changed and list(value)[: len(old)] == list(old) and all(map(PLAIN_KEY.fullmatch, changed)):
                yield from _assignments(key, changed, old, written[name] or {})
            else:
                yield key, f"{key}={_whole(value)}"


@dataclass(frozen=True)
class Edit:
    """New values for some fields of `group=name`."""

    group: str
    name: str
    values: dict[str, Any]
    before: dict[str, Any]
    """Every field, as its file gives it."""
    within: str | None = None
    """The field that holds both of those, if they are not at the top."""

    @classmethod
    def between(cls, group: str, spec: Any, default: object) -> Edit:
        before = as_values(default)
        values = {key: value for key, value in as_values(spec).items() if _differ(value, before.get(key))}
        return cls(group, spec.name, values, before)

    def overrides(self) -> dict[str, str]:
        """The words to type, by dotted key."""
        if not self.values:
            return {}
        prefix, written = self.group, _written(self.group, self.name)
        if self.within:
            prefix, written = f"{prefix}.{self.within}", written.get(self.within) or {}
        return dict(_assignments(prefix, self.values, self.before, written))


def command(method: str, dataset: str, protocol: str, *more: str) -> str:
    """The command line that runs a method."""
    return shlex.join(["python", "bench.py", f"method={method}", f"dataset={dataset}", f"protocol={protocol}", *more])
