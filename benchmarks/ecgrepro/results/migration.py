"""Opening what was stored in format 1. It happens in memory: the files stay as they are, and so do their figures."""

import shlex
from dataclasses import replace
from typing import Any

from ecgrepro.config.schema import parse
from ecgrepro.errors import UserError
from ecgrepro.results.format import FORMAT, Result, TaskDetails
from ecgrepro.scoring.metrics import NO_BEAT
from ecgrepro.tasks.official import identify
from ecgrepro.tasks.paper_split import PaperSplit

# The protocols that format 1 could name.
TITLES = {
    "paper": "paper's protocol",
    "beatwise": "beat-wise",
    "provided": "files' own split",
    "patient": "patient-wise",
    "patient_cv": "patient-wise, 5-fold",
    "leak_control": "half of each test record seen",
    "external": "tested on",
    "noise": "noise",
    "detected": "detected beats (EC57)",
}
PATIENT_WISE = ("patient", "patient_cv")
RANKED = (*PATIENT_WISE, "beatwise", "provided")
# The keys of its commands that leave the task as it is.
UNCHANGING = {
    "dataset": {"path", "mirror", "folder", "downloads", "title", "licence", "citation"},
    "protocol": {"path", "summary", "card", "dataset", "noises", "snr_db"},
}


def _own_condition(result: Result) -> str:
    """Without the name of the method whose card was borrowed."""
    return result.condition.removeprefix(result.config["protocol"].get("card") or "").strip()


def _paper_split(result: Result) -> PaperSplit | None:
    if result.protocol in ("beatwise", "provided"):
        return parse(PaperSplit, {"dataset": result.dataset, "split": result.protocol, "labels": result.labels}, "")
    if result.protocol != "paper":
        return None
    name = _own_condition(result)
    written = next(each for each in result.config["protocol"]["splits"] if not name or each["name"] == name)
    split = parse(PaperSplit, written, result.id)
    return split.canonical(result.config["dataset"]["labels"] if split.test_labels else result.labels)


def _setting(result: Result) -> dict[str, Any]:
    if result.protocol == "noise":
        noise, snr_db, _ = result.condition.split()
        return {"noise": noise, "snr_db": float(snr_db)}
    return {"dataset": result.condition} if result.protocol == "external" else {}


def _changes(result: Result) -> list[str]:
    keys = [word.partition("=")[0].partition(".") for word in shlex.split(result.command)]
    changes = [f"{group}.{key}" for group, _, key in keys if key and key not in UNCHANGING.get(group, [key])]
    if "development" in result.marks:
        changes.append("develop")
    if result.budget == "smoke":
        changes.append("budget")
    return changes


def _config(result: Result) -> dict[str, Any]:
    """Format 1 did not say which object of a notebook's class was run, so no two of its runs are taken for one."""
    method = result.config["method"]
    if not (method["target"] or "").startswith("__main__."):
        return result.config
    return result.config | {"method": method | {"object": (result.model_from or result.id)[-10:]}}


def _completed(result: Result) -> Result:
    details = TaskDetails(
        title=TITLES[result.protocol],
        ranked=result.protocol in RANKED,
        patient_wise=result.protocol in PATIENT_WISE,
        scorer="ec57" if NO_BEAT in result.classes else "examples",
        averaged=[name for name in result.classes if name != NO_BEAT],
        setting=_setting(result),
        paper_split=_paper_split(result),
    )
    question = replace(replace(result, task_details=details).question, condition=_own_condition(result))
    placed = identify(question, _changes(result))
    details = replace(details, changes=placed.changes, paper_split=placed.paper_split)
    return replace(result, task=placed.task, task_details=details, config=_config(result))


def from_format_1(content: dict[str, Any], source: str) -> Result:
    """The result of a format 1 file. Its task is the official one that has its digests, or else a custom one."""
    blanks = {
        "format": FORMAT,
        "method_version": 1,
        "task": {"name": "", "version": 1, "official": False},
        "task_details": {"title": "", "ranked": False, "patient_wise": False, "scorer": "", "averaged": []},
    }
    result = parse(Result, content | blanks, source)
    try:
        return _completed(result)
    except LookupError, ValueError, TypeError, AttributeError, StopIteration:
        raise UserError(f"{source}: its config, condition and command do not describe its protocol.") from None
