"""What an author puts in a paper: a table by class for each task, and figures under plain names."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ecgrepro.report import formatting, learning_curves, markup
from ecgrepro.report.cells import entry_marks
from ecgrepro.report.entry_details import training_charts
from ecgrepro.results.entries import Entry
from ecgrepro.results.identity import trial_marks
from ecgrepro.results.ranking import preference
from ecgrepro.results.result_index import ResultIndex
from ecgrepro.results.selection import name_of
lazy from ecgrepro.report import chart_style, charts, result_figures

FIGURES = "paper"
# So many classes fit a page of one column at 9 pt: beside the score, and below it.
FIRST_CLASSES, FURTHER_CLASSES = 3, 4


@dataclass(frozen=True)
class ClassColumns:
    overall: Sequence[str]
    classes: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class ClassTable:
    caption: str
    parts: Sequence[ClassColumns]


def _by_task(index: ResultIndex) -> list[list[Entry]]:
    """The entry that stands for each name, on each task."""
    tasks: dict[Hashable, dict[Hashable, Entry]] = {}
    for entry in sorted(index.entries, key=preference):
        task = not entry.result.task.official, not entry.result.task_details.patient_wise, entry.result.task.name
        tasks.setdefault((*task, entry.result.task.version), {})[name_of(entry), entry.competitor] = entry
    return [
        [own[key] for key in sorted(own, key=repr)] for _, own in sorted(tasks.items(), key=lambda item: repr(item[0]))
    ]


def _label(index: ResultIndex, entry: Entry) -> str:
    result = entry.result
    notes = [result.variant, *(note for note in entry_marks(index, entry) if note != "your run")]
    if result.standing == "tuned":
        notes.append("tuned")
    if result.budget != "standard":
        notes.append(f"{result.budget} budget")
    title = index.subjects[entry.subject].title
    return f"{title} ({', '.join(filter(None, notes))})" if any(notes) else title


def _per_cent(value: float | None) -> str:
    return "--" if value is None else f"{100 * value:.1f}"


def _caption(index: ResultIndex, entries: Sequence[Entry]) -> str:
    result, seeds = entries[0].result, sorted({len(entry.seeds) for entry in entries})
    about = [index.title(result.dataset), formatting.split_name(result), *trial_marks(result)]
    means = "one seed" if seeds == [1] else f"means over {' or '.join(map(str, seeds))} seeds"
    caveats = "".join(
        f" {index.subjects[each.subject].title}: {index.caveat(each)}" for each in entries if index.caveat(each)
    )
    return (
        f"{', '.join(about)} (task {result.task.name}; {means}). Accuracy (Acc), sensitivity (Se) and positive "
        f"predictivity (+P) are in per cent. The score is the mean F1 of {formatting.scored(result)}, with its 95% "
        f"interval over {formatting.people(result)}.{formatting.leak_sentence(result)}{caveats}"
    )


def _table(index: ResultIndex, entries: Sequence[Entry]) -> ClassTable:
    classes, parts = entries[0].result.task_details.averaged, []
    starts = [0, *range(FIRST_CLASSES, len(classes), FURTHER_CLASSES)]
    for start, stop in zip(starts, [*starts[1:], len(classes)], strict=True):
        rows = []
        for entry in entries:
            value, interval = entry.figure("score")
            score = formatting.decimal(value, interval).replace(" to ", "--")
            overall = [] if start else [score, _per_cent(entry.value("accuracy"))]
            figures = (entry.value(metric, name) for name in classes[start:stop] for metric in ("sensitivity", "ppv"))
            rows.append([_label(index, entry), *overall, *map(_per_cent, figures)])
        parts.append(ClassColumns([] if start else ["Score", "Acc"], classes[start:stop], rows))
    return ClassTable(_caption(index, entries), parts)


def class_tables(index: ResultIndex) -> str:
    return markup.render("class_tables.tex", tables=[_table(index, entries) for entries in _by_task(index)])


def _plain(*words: str) -> str:
    return re.sub(r"[^a-z0-9_.]+", "-", " ".join(words).lower()).strip("-.")[:120]


def write_figures(index: ResultIndex, folder: Path) -> None:
    """For each entry with a leaderboard or a paper's split: its confusion matrix, ROC and training curves."""
    for old in (*folder.glob("*.pdf"), *folder.glob("*.svg")):
        old.unlink()
    taken: set[str] = set()

    def save(figure: result_figures.Figure, *words: str) -> None:
        name, number = _plain(*words), 1
        while (numbered := name if number == 1 else f"{name}-{number}") in taken:
            number += 1
        taken.add(numbered)
        result_figures.save(figure, folder / numbered, ("pdf", "svg"))

    with chart_style.styled():
        for entries in _by_task(index):
            result = entries[0].result
            if not (result.task_details.ranked or result.task_details.paper_split):
                continue
            task = result.task.name.partition("@")[0]
            save(
                result_figures.scores([(_label(index, each), each.figure("score")) for each in entries]), task, "scores"
            )
            for entry in entries:
                for kind, figure in result_figures.of_entry(entry).items():
                    save(figure, task, name_of(entry), kind)
                for chart in training_charts(entry):
                    save(charts.figure_of(chart), task, name_of(entry), chart.title)
        for chart in learning_curves.charts(index.entries):
            save(charts.figure_of(chart), chart.title)
