"""Opening the models that an earlier release, an earlier scikit-learn or another Python saved."""

import pickle
import sys
from functools import partial
from operator import attrgetter
from types import SimpleNamespace
from typing import IO, Any

lazy from cloudpickle.cloudpickle import subimport

from ecgrepro.errors import UserError
lazy from ecgrepro.results import old_trees

RENAMED_CLASSES = {
    ("ecgrepro_methods.cwt_cnn.network", "Network"): "ScalogramNetwork",
    ("ecgrepro_methods.goa_cnn.network", "Network"): "GoaNetwork",
    ("ecgrepro_methods.goa_cnn.search", "Search"): "SwarmSettings",
    ("ecgrepro_methods.reference.network", "Reader"): "ContextNetwork",
}
CLOUDPICKLE = "cloudpickle.cloudpickle"


def _imported_module(name: str) -> Any:
    return SimpleNamespace(fetch=lambda key, compute: compute()) if name == "ecgrepro.cache" else subimport(name)


class ModelUnpickler(pickle.Unpickler):
    """Opens the models of every release.

    A format 1 model of a notebook's class holds a copy of `cached`, with the module and the two functions that made its
    keys. That copy now computes every array afresh.
    """

    has_trees = False

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == (CLOUDPICKLE, "subimport"):
            return _imported_module
        if (module, name) in (("ecgrepro.digests", "source_digest"), ("ecgrepro.method", "_notebook_code")):
            return None
        if (module, name) == ("sklearn.tree._tree", "Tree"):
            self.has_trees = True
            return old_trees.tree
        return super().find_class(module, RENAMED_CLASSES.get((module, name), name))

    def load(self) -> Any:
        model = super().load()
        if self.has_trees:
            old_trees.complete(self.memo.copy().values())
        return model


def _defined_again(python: str, module: str, name: str) -> Any:
    try:
        return attrgetter(name)(sys.modules[module])
    except KeyError, AttributeError:
        raise UserError(
            f"This model holds the code of {name} as Python {python} compiled it, which no other Python can run. Run "
            "that definition again, and call ecgrepro.predict in the same notebook or script; or fit the model again."
        ) from None


class _FunctionByName:
    def __init__(self, python: str, *_code: object) -> None:
        self.python, self.module, self.name = python, "", ""

    def take_name(self, state: tuple[object, dict[str, Any]]) -> None:
        self.module, self.name = state[1]["__module__"], state[1]["__qualname__"]

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return _defined_again(self.python, self.module, self.name)(*args, **kwargs)


class OtherPythonUnpickler(ModelUnpickler):
    """Bytecode would crash this Python or answer wrongly, so what a notebook defined is taken from it by name."""

    def __init__(self, file: IO[bytes], python: str) -> None:
        super().__init__(file)
        defined = partial(_defined_again, python)
        self.by_name: dict[str, Any] = {
            "_make_skeleton_class": lambda _kind, name, _bases, members, *_: defined(members["__module__"], name),
            "_make_skeleton_enum": lambda _bases, _name, qualname, _members, module, *_: defined(module, qualname),
            "_class_setstate": lambda *_: None,
            "_make_function": partial(_FunctionByName, python),
            "_function_setstate": _FunctionByName.take_name,
        }

    def find_class(self, module: str, name: str) -> Any:
        if module == CLOUDPICKLE and name in self.by_name:
            return self.by_name[name]
        found = super().find_class(module, name)
        if (module, name) == (CLOUDPICKLE, "_builtin_type"):
            return lambda kind: (lambda *_: None) if kind == "CodeType" else found(kind)
        return found
