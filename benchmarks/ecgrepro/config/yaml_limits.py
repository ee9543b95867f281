"""What a YAML file may expand to, and that it repeats no key. Both are checked before anything is built from it."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from ecgrepro.errors import UserError

MAX_BYTES = 1_000_000
MAX_VALUES = 50_000
MAX_DEPTH = 30
INTERPOLATION = re.compile(r"\$\{\s*(?:oc\.select\s*:\s*)?(\.*)([^${}:,\s]+)\s*[},]")


@dataclass
class _Extent:
    """The size of a value, with everything that it refers to written out."""

    values: int = 1
    characters: int = 0
    depth: int = 0

    def add(self, part: _Extent, source: object, references: str) -> None:
        self.values += part.values
        self.characters += part.characters
        self.depth = max(self.depth, part.depth + 1)
        if self.values > MAX_VALUES or self.characters > MAX_BYTES:
            raise UserError(
                f"{source} is over the limit of {MAX_VALUES:,} values or {MAX_BYTES // 10**6} MB, with its "
                f"{references} written out."
            )
        _require_depth(self.depth, source)


@dataclass
class _OpenCollection:
    anchor: str | None = None
    is_mapping: bool = False
    extent: _Extent = field(default_factory=_Extent)
    items: int = 0
    keys: set[str] = field(default_factory=set)


def _require_depth(depth: int, source: object) -> None:
    if depth > MAX_DEPTH:
        raise UserError(f"{source} is nested more than {MAX_DEPTH} levels deep, or refers to itself.")


def _check_events(path: Path, content: bytes) -> None:
    anchors: dict[str | None, tuple[_Extent, str | None]] = {}
    inside = [_OpenCollection()]
    for event in yaml.parse(content, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
        text, anchor = None, None
        if isinstance(event, yaml.CollectionStartEvent):
            inside.append(_OpenCollection(event.anchor, isinstance(event, yaml.MappingStartEvent)))
            _require_depth(len(inside), path)
            continue
        if isinstance(event, yaml.CollectionEndEvent):
            closed = inside.pop()
            extent, anchor = closed.extent, closed.anchor
        elif isinstance(event, yaml.ScalarEvent):
            extent, anchor, text = _Extent(characters=len(event.value)), event.anchor, event.value
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchors:
                raise UserError(f"{path}: the alias *{event.anchor} comes before the end of any &{event.anchor}.")
            extent, text = anchors[event.anchor]
        else:
            continue
        anchors[anchor] = extent, text
        parent = inside[-1]
        if parent.is_mapping and parent.items % 2 == 0 and text is not None and text != "<<":
            if text in parent.keys:
                line = event.start_mark.line + 1  # type: ignore[union-attr]
                raise UserError(f"{path}, line {line}: the key {text} is repeated. Join the two, or remove one.")
            parent.keys.add(text)
        parent.items += 1
        parent.extent.add(extent, path, "aliases")


def checked_yaml(path: Path) -> bytes:
    """The content of a YAML file that is within the limits."""
    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise UserError(f"{path} is larger than the limit of {MAX_BYTES // 10**6} MB.")
    try:
        _check_events(path, content)
    except yaml.YAMLError as error:
        raise UserError(f"{path} is not valid YAML: {error}") from None
    return content


def check_interpolations(config: Any) -> None:
    """Hold a composed config to the same limits, as it will be once each `${key}` is filled in."""
    values: dict[tuple[str, ...], Any] = {}
    extents: dict[tuple[str, ...], _Extent] = {}

    def children(value: Any) -> dict[Any, Any]:
        if isinstance(value, list):
            return dict(enumerate(value))
        return value if isinstance(value, dict) else {}

    def index(place: tuple[str, ...], value: Any) -> None:
        values[place] = value
        for key, child in children(value).items():
            index((*place, str(key)), child)

    def measure(place: tuple[str, ...], depth: int) -> _Extent:
        while place not in values:  # It may lie inside another interpolation, which is then the most that it can be.
            place = place[:-1]
            if place in values and not isinstance(values[place], str):
                return _Extent()
        if place not in extents:
            source = f"The config's {'.'.join(place) or 'top level'}"
            _require_depth(depth, source)
            text = values[place] if isinstance(values[place], str) else ""
            parts = [(*place, str(key)) for key in children(values[place])]
            for dots, key in INTERPOLATION.findall(text):
                parts.append((*(place[: -len(dots)] if dots else ()), *re.findall(r"[^.\[\]]+", key)))
            extent = _Extent(characters=len(text))
            for part in parts:
                extent.add(measure(part, depth + 1), source, "interpolations")
            extents[place] = extent
        return extents[place]

    index((), config)
    measure((), 0)
