"""Checking a reports folder against its own counts. It needs no data."""

import math
import re
from collections.abc import Iterator
from dataclasses import asdict
from itertools import zip_longest
from pathlib import Path
from typing import Any

from ecgrepro.errors import some
from ecgrepro.report import auditing
from ecgrepro.report.documents import Documents, documents, is_sealed, readme_block
from ecgrepro.report.entries import trial_marks
from ecgrepro.report.shelf import Shelf, damage, read_stored
from ecgrepro.runs.result import Result

START, END = "<!-- leaderboard:start -->", "<!-- leaderboard:end -->"
BLOCK = re.compile(rf"^{START}$.*?^{END}$", re.DOTALL | re.MULTILINE)


def _differences(stored: Any, computed: Any, name: str) -> Iterator[str]:
    if isinstance(stored, dict) and isinstance(computed, dict):
        for key in stored | computed:
            yield from _differences(stored.get(key, "absent"), computed.get(key, "absent"), f"{name}.{key}")
    elif isinstance(stored, tuple) and isinstance(computed, tuple):
        for pair in zip_longest(stored, computed):
            yield from _differences(*pair, name)
    elif stored != computed:
        numbers = isinstance(stored, float) and isinstance(computed, float)
        if not (numbers and math.isclose(stored, computed, abs_tol=1e-9)):
            yield f"{name} is {stored}, but the counts give {computed}"


def objection(result: Result) -> str | None:
    """Why a result may not be published."""
    if marks := [mark for mark in trial_marks(result) if mark != "subset"]:
        return f"it is a {' and '.join(marks)} run"
    if not re.fullmatch(r"\w[\w.-]*", result.id):
        return "its id is not a plain folder name"
    return (
        damage(result) or some(_differences(asdict(result.metrics), asdict(result.recomputed()), "metrics"), 3) or None
    )


def published_documents(shelf: Shelf, reports: Path) -> Documents:
    """They depend on the folder and the built-in cards alone, never on the data or on plugins."""
    kept = auditing.read_kept(reports / "results")
    return documents(shelf, lambda name, card: auditing.recalled(card, kept.get(name)), site=False)


def readme_of(reports: Path) -> Path | None:
    """The README beside a reports folder, if it has a place for the leaderboard that no other such folder fills."""
    readme = reports.parent / "README.md"
    block = BLOCK.search(readme.read_text(encoding="utf-8")) if readme.is_file() else None
    others = (each.parent for each in reports.parent.glob("*/results") if each.parent != reports)
    return readme if block and not any(f"]({each.name}/README.md)" in block[0] for each in others) else None


def _compare(path: Path, found: str | None, wanted: str, offset: int = 0) -> Iterator[str]:
    if found is None:
        yield f"{path} is missing."
    elif found != wanted:
        pairs = enumerate(zip_longest(found.split("\n"), wanted.split("\n")), offset + 1)
        yield f"{path} differs from the results, first on line {next(i for i, (a, b) in pairs if a != b)}."


def _check_documents(shelf: Shelf, reports: Path) -> Iterator[str]:
    wanted = published_documents(shelf, reports)
    yield from shelf.problems
    for name, text in wanted.texts.items():
        path = reports / name
        yield from _compare(path, path.read_text("utf-8", "replace") if path.is_file() else None, text)
    for name, chart in wanted.charts.items():
        if not is_sealed(reports / name, chart):
            yield f"{reports / name} is missing, edited, or drawn from other figures."
    yield from (f"{path} is not made from these results." for path in wanted.strays(reports))
    if readme := readme_of(reports):
        text = readme.read_text(encoding="utf-8")
        for found in BLOCK.finditer(text):
            block = f"{START}\n{readme_block(shelf, reports.name)}{END}"
            yield from _compare(readme, found[0], block, text.count("\n", 0, found.start()))
    elif (readme := reports.parent / "README.md").is_file():
        text = readme.read_text(encoding="utf-8")
        if "<!-- leaderboard:" in text and not BLOCK.search(text):
            yield f"{readme} must have both {START} and {END}, each on its own line."


def verify(reports: Path, tables: bool = True) -> tuple[int, list[str]]:
    """The number of results, and every problem. The tables are checked once the results that they show are sound."""
    stored, problems = read_stored(reports / "results")
    for each in stored:
        if reason := objection(each.result):
            problems.append(f"{each.folder}: {reason}.")
    if tables and not problems:
        problems += _check_documents(Shelf(stored, plugins=False), reports)
    return len(stored), problems
