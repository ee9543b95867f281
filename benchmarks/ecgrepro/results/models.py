"""A result's fitted model, as a pickle."""

from pathlib import Path
from sysconfig import get_python_version

from ecgrepro.errors import blaming
from ecgrepro.files import atomic
from ecgrepro.method import Method
from ecgrepro.results.old_models import ModelUnpickler, OtherPythonUnpickler
from ecgrepro.results.store import RESULT_FILE, read_result
lazy from ecgrepro.pickling import Pickler

MODEL_FILE = "model.pkl"


def save_model(name: str, model: Method, path: Path) -> None:
    with atomic(path) as file, blaming(name, "pickling the fitted model"):
        Pickler(file).dump(model)


def _saved_by(path: Path) -> str:
    """The version of Python in the result beside it. Without one, it is a model of the run in progress."""
    versions = read_result(path.parent).versions if path.with_name(RESULT_FILE).exists() else {}
    return ".".join(versions.get("python", get_python_version()).split(".")[:2])


def load_model(path: Path) -> Method:
    """Unpickling runs code: open only models that you fitted or trust."""
    python = _saved_by(path)
    with path.open("rb") as file, blaming(str(path), "loading"):
        return (ModelUnpickler(file) if python == get_python_version() else OtherPythonUnpickler(file, python)).load()
