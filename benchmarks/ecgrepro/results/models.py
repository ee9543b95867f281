"""A result's fitted model, as a pickle."""

from pathlib import Path

from ecgrepro.errors import blaming
from ecgrepro.files import atomic
from ecgrepro.method import Method
from ecgrepro.results.migration import ModelUnpickler
lazy from ecgrepro.pickling import Pickler

MODEL_FILE = "model.pkl"


def save_model(name: str, model: Method, path: Path) -> None:
    with atomic(path) as file, blaming(name, "pickling the fitted model"):
        Pickler(file).dump(model)


def load_model(path: Path) -> Method:
    """Unpickling runs code: open only models that you fitted or trust."""
    with path.open("rb") as file, blaming(str(path), "loading"):
        return ModelUnpickler(file).load()
