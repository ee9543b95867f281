"""Digests of Python values that are the same in every process, and the modules and files that the values lead to.

A pickle will not do: it holds line numbers, memory addresses and random names for a notebook's classes.
"""

import dis
import functools
import hashlib
import os
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePath
from types import CodeType, FunctionType, LazyImportType, MappingProxyType, ModuleType
from typing import Any

import numpy as np

IMPORT_PATH = re.compile(r"[A-Za-z_]\w*([.:][A-Za-z_]\w*)+")
LONGEST_PATH = 1024


@dataclass(frozen=True)
class Inspection:
    state: str
    """A digest of the data."""
    code: str
    """A digest of the functions and classes that cannot be imported, such as closures and a notebook's."""
    modules: set[str]
    """Where the other functions and classes come from, and any text that reads as an import path."""
    paths: list[Path]
    """The existing files and folders that are named."""
    opaque: bool
    """Whether some part cannot be seen into, so that equal digests prove nothing."""


def _importable(value: Any) -> bool:
    found: Any = None if value.__module__ == "__main__" else sys.modules.get(value.__module__)
    for name in value.__qualname__.split("."):
        found = getattr(found, name, None)
    return found is value


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


class _Walker:
    def __init__(self) -> None:
        self.state, self.code = hashlib.sha256(), hashlib.sha256()
        self.modules: set[str] = set()
        self.paths: list[Path] = []
        self._open: list[int] = []
        """The values being visited, which a cycle leads back to."""
        self._definitions: set[Any] = set()

    def visit(self, value: Any, sha: Any) -> None:
        if isinstance(value, LazyImportType):
            value = value.resolve()
        if isinstance(value, str | PurePath):
            self._follow(str(value))
        if value is None or value is ... or isinstance(value, int | float | complex | str | bytes | PurePath):
            sha.update(f"{value!r},".encode(errors="backslashreplace"))
        elif isinstance(value, ModuleType):
            self.modules.add(value.__name__)
            sha.update(f"module {value.__name__},".encode())
        elif isinstance(value, FunctionType | type):
            sha.update(f"{value.__module__}.{value.__qualname__},".encode())
            self._define(value)
        elif isinstance(value, np.ndarray) and not value.dtype.hasobject:
            sha.update(f"{value.dtype}{value.shape}".encode() + value.tobytes())
        elif id(value) in self._open:
            sha.update(f"cycle {self._open.index(id(value))},".encode())
        else:
            self._open.append(id(value))
            sha.update(f"{type(value).__name__}(".encode())
            for part in self._parts(value):
                self.visit(part, sha)
            sha.update(b")")
            self._open.pop()

    def _follow(self, text: str) -> None:
        if len(text) > LONGEST_PATH or not any(map(str.isalnum, text)):  # The classes "/" and "~" are no folders.
            return
        if IMPORT_PATH.fullmatch(text):
            self.modules.add(text.replace(":", "."))
        if os.path.exists(path := os.path.expanduser(text)):  # noqa: PTH110, PTH111 - these never raise.
            self.paths.append(Path(path))

    def _define(self, value: Any) -> None:
        if value in self._definitions:
            return
        self._definitions.add(value)
        self.modules.add(value.__module__ or "")
        if _importable(value):
            return
        if isinstance(value, type):
            members = {name: each for name, each in vars(value).items() if name[:2] != "__" or callable(each)}
            for name in ("_abc_impl", "__annotate_func__"):  # Python's own, which hold addresses and line numbers.
                members.pop(name, None)
            self.visit((value.__bases__, members), self.code)
            return
        steps = list(_instructions(value.__code__))
        self.modules.update(step.argval for step in steps if step.opname == "IMPORT_NAME")
        names = sorted({step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")})
        used = {name: value.__globals__[name] for name in names if name in value.__globals__}
        captured = [cell.cell_contents for cell in value.__closure__ or ()]
        self.visit((value.__code__, value.__defaults__, value.__kwdefaults__, captured, used), self.code)

    def _parts(self, value: Any) -> Any:
        torch = sys.modules.get("torch")
        if type(value) in (list, tuple):
            return value
        if type(value) in (dict, frozendict, MappingProxyType):
            return [part for pair in value.items() for part in pair]
        if isinstance(value, set | frozenset):
            return sorted(value, key=repr)
        if isinstance(value, CodeType):
            return value.co_code, value.co_consts, " ".join(value.co_names)
        if isinstance(value, property):
            return value.fget, value.fset
        if isinstance(value, functools.cached_property):
            return [value.func]
        if torch and isinstance(value, torch.Tensor):
            return str(value.dtype), value.requires_grad, np.array(value.detach().cpu().double().numpy())
        if "__wrapped__" in getattr(value, "__dict__", ()) and not hasattr(value, "__self__"):  # As by numba.
            return [value.__wrapped__]
        if isinstance(value, staticmethod | classmethod):
            return [value.__func__]
        if isinstance(value, re.Pattern):
            return [repr(value.pattern), value.flags]
        reduced = [value.__name__] if isinstance(value, np.ufunc) else value.__reduce_ex__(4)
        if isinstance(reduced, str):
            return [reduced]
        return [*reduced[:3], *(list(items or ()) for items in reduced[3:5])]


def inspect(value: object) -> Inspection:
    """Walk through everything that `value` holds or captures."""
    walker, opaque = _Walker(), False
    try:
        walker.visit(value, walker.state)
    except Exception:  # It holds something that does not pickle, and each such type complains in its own way.
        opaque = True
    return Inspection(walker.state.hexdigest(), walker.code.hexdigest(), walker.modules, walker.paths, opaque)
