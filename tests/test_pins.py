"""A built-in method whose output moves needs a new version."""

import pytest

import pins
from ecgrepro.config import catalog, paths

METHODS = [catalog.method(path.stem) for path in sorted(paths.CONF.glob("method/*.yaml"))]


@pytest.mark.parametrize(("name", "kind"), [(method.name, kind) for method in METHODS for kind in method.kinds])
def test_the_smoke_output_is_that_of_the_declared_version(name, kind, tmp_path, request):
    if name == "inception_adaboost":
        request.getfixturevalue("imagenet_weights")
    record = f"run `PYTHONPATH=tests python -m pins {name}`"
    pinned, found = pins.read().get(f"{name} {kind}"), pins.measure(catalog.method(name), kind, tmp_path)
    assert pinned and pinned["version"] == found["version"], f"This version has no pin: {record}."
    assert not pins.has_moved(pinned, found), f"Its output or settings moved. Raise its `version`, then {record}."
    assert pinned["code"] == found["code"], f"Its code changed, which other machines judge loosely: {record}."


@pytest.mark.parametrize(
    ("change", "moved"),
    [
        ({"code": "tidied"}, False),
        ({"answers": [[0.500001]]}, True),
        ({"settings": "other"}, True),
        ({"answers": [[0.9]], "platform": "other"}, False),
        ({"answers": [[0.51]], "platform": "other", "code": "tidied"}, False),
        ({"answers": [[0.9]], "platform": "other", "code": "changed"}, True),
    ],
)
def test_what_counts_as_moved(change, moved):
    pinned = {"settings": "", "answers": [[0.5]], "code": "", "platform": ""}
    assert pins.has_moved(pinned, pinned | change) == moved
