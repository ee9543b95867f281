"""Reading the `command` of a result, which a stranger may have written, as overrides that are safe to run."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.errors import HydraException

from ecgrepro.errors import UserError
from ecgrepro.results.scrubbing import STAND_IN

PROGRAM = ["python", "bench.py"]
LONGEST = 100_000
WHOLE = "method|dataset|protocol|budget|seed|device|develop|split|train_on|trials|timeout|method\\.variant"
NESTED = r"dataset|protocol|budget|tune|method\.params|method\.search"
KEY = re.compile(rf"{WHOLE}|\+?({NESTED})(\.\w[\w-]*)+", re.ASCII)
# The digests tell whether the data are the same, so they come from our own sources and never from the command's.
LEFT_OUT = {"device", "dataset.mirror", "dataset.downloads", "dataset.folder"}
DESCRIPTIVE = {"title", "summary", "licence", "citation"}
CODE_KEYS = {"target", "reader", "detector", "estimator", "module"}
DATA_FILES = {"split", "dataset.path", "protocol.path"}
IMPORT_PATH = re.compile(r"[^\W\d]\w*([.:][^\W\d]\w*)+")


@dataclass(frozen=True)
class RecordedCommand:
    tuned: bool
    overrides: list[str]


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        yield from _texts([*value, *value.values()])
    elif isinstance(value, list):
        for each in value:
            yield from _texts(each)
    elif isinstance(value, str):
        yield value


def _refusal(word: str, why: str) -> UserError:
    return UserError(f"Its command is not run, because {word[:200]!r} {why}.")


def _is_kept(word: str) -> bool:
    """Whether to pass a word on. One that could do more than choose a run is an error."""
    written, equals, _ = word.partition("=")
    if not equals or not KEY.fullmatch(written):
        raise _refusal(word, "is nothing that a run records")
    key = written.lstrip("+")
    group, _, field = key.partition(".")
    if key in LEFT_OUT or key.startswith("dataset.downloads.") or (group != "method" and field in DESCRIPTIVE):
        return False
    try:
        override = OverridesParser.create().parse_override(word)
    except HydraException, RecursionError:
        raise _refusal(word, "is no override") from None
    if override.is_sweep_override():
        raise _refusal(word, "is a sweep")
    texts = list(_texts(override.value()))
    if texts == [STAND_IN] and field == "path":
        return False
    if STAND_IN in texts:
        raise _refusal(word, "stands for a file of its author's. Get that file, and run the command yourself")
    trust = "If you trust it, run the command yourself"
    if any("${" in text for text in texts):
        raise _refusal(word, f"holds an interpolation. {trust}")
    names_code = key not in DATA_FILES and any(map(IMPORT_PATH.fullmatch, texts))
    if names_code or CODE_KEYS.intersection([*key.split("."), *texts]):
        raise _refusal(word, f"could name code to import. {trust}")
    return True


def read_command(line: str) -> RecordedCommand:
    """The line is only ever parsed: no shell sees it."""
    if len(line) > LONGEST:
        raise UserError(f"Its command is not run, because it is over {LONGEST:,} characters long.")
    try:
        words = shlex.split(line)
    except ValueError:
        raise _refusal(line, "has a quotation mark or a backslash left open") from None
    if words[:2] != PROGRAM:
        raise _refusal(line, f"does not begin with `{' '.join(PROGRAM)}`")
    tuned = words[2:3] == ["tune"]
    return RecordedCommand(tuned, list(filter(_is_kept, words[3:] if tuned else words[2:])))
