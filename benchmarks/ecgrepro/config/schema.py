"""Typed values from YAML and JSON, with errors that name the file and the key."""

import dataclasses
import re
import typing
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

import yaml
from pydantic import ConfigDict, TypeAdapter, ValidationError

from ecgrepro.config.yaml_limits import checked_yaml
from ecgrepro.errors import UserError, unknown

EXPONENT = re.compile(r"[-+]?[0-9]+(_[0-9]+)*(\.[0-9_]*)?[eE][-+]?[0-9]+$")


class Strict:
    """Base of the dataclasses that users write as YAML: an unknown key is an error, and record 100 is a name."""

    __pydantic_config__: ClassVar = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def _keys(kind: Any) -> Iterator[str]:
    for argument in typing.get_args(kind):
        yield from _keys(argument)
    if dataclasses.is_dataclass(kind):
        for field in dataclasses.fields(kind):
            yield field.name
            yield from _keys(field.type)


def parse[T](kind: type[T], data: Any, source: object) -> T:
    """`data` as a `kind`; `source` says where it came from."""
    try:
        return adapter(kind).validate_python(data)
    except ValidationError as error:
        problems = error.errors()
        for problem in problems:
            if problem["type"] == "unexpected_keyword_argument":
                raise UserError(f"{source}: {unknown('key', str(problem['loc'][-1]), set(_keys(kind)))}") from None
        where = ".".join(map(str, problems[0]["loc"]))
        raise UserError(f"{source}: {where or 'the content'}: {problems[0]['msg']}.") from None


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    """YAML as Hydra reads it: `1e-3` is a number, and a date is text."""


_Loader.add_implicit_resolver("tag:yaml.org,2002:float", EXPONENT, list("-+0123456789"))
_Loader.add_constructor("tag:yaml.org,2002:timestamp", yaml.SafeLoader.construct_yaml_str)


def read_yaml(path: Path, as_text: bool = False) -> Any:
    """A YAML file within the limits. If `as_text`, every value is kept as it was typed."""
    content = checked_yaml(path)
    try:
        return yaml.load(content, getattr(yaml, "CBaseLoader", yaml.BaseLoader) if as_text else _Loader)
    except (yaml.YAMLError, ValueError, LookupError) as error:  # The last two are of values such as `!!int x`.
        raise UserError(f"{path} is not valid YAML: {error}") from None
