"""Pickling users' objects, with the code of those that a script or notebook defines."""

import io
import operator
from types import LazyImportType
from typing import Any

import cloudpickle


class Pickler(cloudpickle.Pickler):
    """A function takes along the globals that it names, and cloudpickle fails on a `lazy import` not yet used."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, LazyImportType):
            return operator.getitem, ([value.resolve()], 0)
        return super().reducer_override(value)


def dumps(value: object) -> bytes:
    Pickler(buffer := io.BytesIO()).dump(value)
    return buffer.getvalue()
