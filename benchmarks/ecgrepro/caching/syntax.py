"""What a Python file says, apart from its comments, docstrings and layout."""

import ast
import sys
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from ecgrepro.digests import digest
from ecgrepro.files import states


@dataclass(frozen=True)
class ParsedModule:
    digest: str
    imports: frozenset[str] = frozenset()
    """Dotted names, which may end in a member of a module."""
    texts: frozenset[str] = frozenset()
    """Its string constants, some of which may name files."""


_running: dict[str, tuple[object, ParsedModule]] = {}
"""For each imported module, its spec (which a reload replaces) and what its file said when it was first seen."""


def _is_docstring(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _origin(node: ast.ImportFrom, package: str) -> str:
    parents = package.split(".")[: package.count(".") + 2 - node.level] if node.level else []
    return ".".join(filter(None, [*parents, node.module]))


@lru_cache(maxsize=4096)
def _parse(path: Path, package: str, state: object) -> ParsedModule:
    """Empty fields are left out, as those are what differs between versions of Python."""
    content = path.read_bytes()
    try:
        pending: list[object] = [ast.parse(content)]
    except SyntaxError, ValueError:  # Its import will say so.
        return ParsedModule(digest(content))
    tokens: list[str] = []
    imports: set[str] = set()
    texts: set[str] = set()
    while pending:
        node = pending.pop()
        if not isinstance(node, ast.AST):
            tokens.append(repr(node))
            continue
        tokens.append(type(node).__name__)
        for name in node._fields:
            value = getattr(node, name, None)
            if isinstance(value, list):
                if items := [item for item in value if not _is_docstring(item)]:
                    tokens.append(f"{name} {len(items)}")
                    pending += items
            elif value is not None and (name, value) != ("is_lazy", 0):
                tokens.append(name)
                pending.append(value)
        if isinstance(node, ast.Import):
            imports.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            imports.update(f"{_origin(node, package)}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            texts.add(node.value)
    return ParsedModule(digest(tokens), frozenset(imports), frozenset(texts))


def parsed(name: str, path: Path) -> ParsedModule:
    """The module as this process runs it: as it was when imported, or as it is on disk if it has not been."""
    spec = getattr(sys.modules.get(name), "__spec__", None)
    if spec is not None and name in _running and _running[name][0] is spec:
        return _running[name][1]
    package = name if path.name == "__init__.py" else name.rpartition(".")[0]
    module = _parse(path, package, tuple(states([str(path)])))
    if spec is not None:
        _running[name] = spec, module
    return module
