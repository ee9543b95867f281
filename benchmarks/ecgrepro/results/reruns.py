"""Comparing a result with a second run of it, and the record of that which a published result may carry."""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from ecgrepro.config.schema import Strict, parse
from ecgrepro.digests import digest
from ecgrepro.errors import UserError
from ecgrepro.files import write_text
from ecgrepro.results.format import Result

RERUN_FILE = "rerun.json"
# Other rounding moves a network as another seed does. docs/report.md has the measurements.
TOLERANCE = {"score": 0.1, "accuracy": 0.04}


def counts_digest(result: Result) -> str:
    curves = {name: asdict(histogram) for name, histogram in result.roc.items()}
    return digest(result.patients, result.control, curves, result.training and asdict(result.training))[:32]


@dataclass(frozen=True)
class Rerun(Strict):
    """A second run that agreed with a result."""

    of: str
    """The digest of that result's counts, so that the record cannot outlive them."""
    exact: bool
    """Whether every patient's counts and the ROC curves were the same. If not, it was within the tolerance."""
    score: float | None
    accuracy: float | None
    commit: str | None
    hardware: dict[str, Any]
    versions: dict[str, str]
    finished: str

    @classmethod
    def between(cls, first: Result, second: Result) -> Rerun:
        if first.training is None:  # Its card may have gained a training figure since.
            second = replace(second, training=None)
        seal, metrics = counts_digest(first), second.metrics
        made = second.commit, second.hardware, second.versions, second.finished
        return cls(seal, seal == counts_digest(second), metrics.score, metrics.accuracy, *made)

    def within_tolerance(self, result: Result) -> bool:
        pairs = ((getattr(self, name), getattr(result.metrics, name), most) for name, most in TOLERANCE.items())
        return all(new == old or (None not in (new, old) and abs(new - old) <= most) for new, old, most in pairs)


def unlike(first: Result, second: Result) -> list[str]:
    """Why two runs of one job may round differently. With no reason, their counts must be the same."""
    before, now = first.hardware | first.versions, second.hardware | second.versions
    names = [name for name in before | now if name != "ecgrepro" and before.get(name) != now.get(name)]
    reasons = [f"{name} was {before.get(name)} and is {now.get(name)}" for name in names]
    if first.hardware.get("gpu") and not reasons:
        reasons.append("a GPU need not round alike twice")
    if (first.config.get("tune") or {}).get("timeout"):
        reasons.append("its search was limited by time")
    return reasons


def read_rerun(folder: Path, result: Result) -> Rerun | None:
    path = folder / RERUN_FILE
    if not path.exists():
        return None
    try:
        rerun = parse(Rerun, json.loads(path.read_bytes()), path)
    except ValueError as error:
        raise UserError(f"{path} is damaged: {error}. Delete it.") from None
    if rerun.of != counts_digest(result) or not rerun.within_tolerance(result):
        raise UserError(f"{path} is no rerun of the counts beside it. Delete it, or restore the result.")
    return rerun


def write_rerun(rerun: Rerun, folder: Path) -> None:
    write_text(folder / RERUN_FILE, json.dumps(asdict(rerun), indent=1) + "\n")
