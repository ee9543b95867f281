"""The page of stress tests, in which each patient-wise model is reused and never refitted."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ecgrepro.report import words
from ecgrepro.report.blocks import (
    Block,
    Cell,
    Gallery,
    Heading,
    Lines,
    Page,
    Series,
    Table,
    Text,
    budget_cell,
    change_cell,
    figure_cell,
    method_cell,
    not_run,
    rounded,
    value_cell,
)
from ecgrepro.report.entries import Entry
from ecgrepro.report.overview import leak_cell
from ecgrepro.report.shelf import Shelf, command
from ecgrepro.scoring.summary import defined

NOISES = {"bw": "baseline wander", "ma": "muscle", "em": "electrode motion"}
UNFILTERED = "no_filter"


def _entries(shelf: Shelf, protocol: str) -> list[Entry]:
    return [entry for name in shelf.subjects for entry in shelf.full(name, protocol)]


def _by_ground(shelf: Shelf, protocol: str) -> list[list[Entry]]:
    """One entry of each method, on each test set."""
    grounds: dict[object, list[Entry]] = {}
    for entry in _entries(shelf, protocol):
        grounds.setdefault(entry.ground, []).append(entry)
    return [shelf.one_of_each(each) for each in grounds.values()]


def _table(
    shelf: Shelf, protocol: str, headings: list[str], entries: Sequence[Entry], cells: list[list[Cell]]
) -> Table:
    """A row for each entry, then one for each method that has a model to stress but was not."""
    dataset, present = entries[0].result.dataset if entries else "mitbih", {entry.subject for entry in entries}
    more = [f"protocol.dataset={entries[0].result.condition}"] if entries and protocol == "external" else []
    body = [
        [method_cell(shelf.subjects[entry.subject], entry), *row, budget_cell(entry)]
        for entry, row in zip(entries, cells, strict=True)
    ]
    for name, subject in shelf.subjects.items():
        if name not in present and subject.spec and "beat" in subject.spec.kinds:
            body.append(
                [method_cell(subject), not_run(command(name, dataset, protocol, *more)), *[Cell()] * len(headings)]
            )
    return Table(["Method", *headings, "Budget"], body, sortable=True)


def _clean(shelf: Shelf, entry: Entry) -> Cell:
    base, result = shelf.base(entry), entry.result
    return (
        figure_cell("score", base.figure("score"))
        if base
        else not_run(command(result.method, result.dataset, "patient"))
    )


def _external(shelf: Shelf) -> Iterator[Block]:
    yield Heading("Another database")
    for entries in _by_ground(shelf, "external") or [[]]:
        classes = entries[0].result.scored if entries else []
        if entries:
            result = entries[0].result
            size = f"{sum(result.metrics.examples.values()):,} beats of {len(result.patients):,} {words.people(result)}"
            yield Text(f"Trained on {shelf.title(result.dataset)}; tested on {shelf.title(result.condition)}, {size}.")
        cells = [
            [
                figure_cell("score", entry.figure("score"), bar=True),
                figure_cell("accuracy", entry.figure("accuracy")),
                *(value_cell("f1", entry.value("f1", name)) for name in classes),
                _clean(shelf, entry),
            ]
            for entry in entries
        ]
        headings = ["Score", "Accuracy", *(f"F1 {name}" for name in classes), "Score at home"]
        yield _table(shelf, "external", headings, entries, cells)


def _level(condition: str) -> tuple[int, float]:
    kind, decibels, *_ = condition.split()
    return list(NOISES).index(kind), -float(decibels)


def _noisy(shelf: Shelf, entry: Entry, variant: str = "") -> dict[str, Entry]:
    """The same model's entry under each noise."""
    same = shelf.usual(entry.subject, entry.result.dataset, "noise", variant)
    same = sorted((each for each in same if each.result.budget == entry.result.budget), key=lambda e: e.preference)
    return {each.result.condition: each for each in same}


def _filters(shelf: Shelf, entry: Entry, conditions: Sequence[str]) -> Iterator[Block]:
    """One method with its filter and without."""
    subject, on, off = shelf.subjects[entry.subject], _noisy(shelf, entry), _noisy(shelf, entry, UNFILTERED)
    yield Heading(f"Does the filter of {subject.title} help?", 3)
    to_run = command(subject.name, entry.result.dataset, "noise", f"method.variant={UNFILTERED}")
    if not off:
        yield Table(["Filter off"], [[not_run(to_run)]])
        return
    for side in (on, off):
        if base := shelf.base(next(iter(side.values()))):
            side["clean"] = base
    charts, body = [], []
    for kind in dict.fromkeys(condition.split()[0] for condition in conditions):
        names = ["clean", *(condition for condition in conditions if condition.split()[0] == kind)]
        steps = list(range(len(names)))
        series = [
            Series(label, steps, [rounded(side[n].value("score")) if n in side else None for n in names], i, line, True)
            for i, (label, side, line) in enumerate([("filter on", on, "-"), ("filter off", off, "--")])
        ]
        ticks = [name.removeprefix(f"{kind} ") for name in names]
        charts.append(Lines(f"{subject.title}: {NOISES[kind]}", "signal to noise", "score", series, True, ticks))
    for name in ("clean", *conditions):
        pair = [side[name] for side in (on, off) if name in side]
        if len(pair) == 2 and pair[0].ground == pair[1].ground:
            first, second = pair[0].with_seeds_of(pair[1]), pair[1].with_seeds_of(pair[0])
            gain = first.less(second.counts)
            low, high = gain[1] or (0, 0)
            said = "helps" if low > 0 else "harms" if high < 0 else "no clear difference"
            scores = (value_cell("score", each.value("score")) for each in (first, second))
            body.append([Cell(name), *scores, change_cell("score", gain), Cell(said)])
        else:
            body.append([Cell(name), Cell(), not_run(to_run), Cell(), Cell()])
    yield Gallery(charts, exported=True)
    yield Table(["Noise", "Filter on", "Filter off", "On less off", "The filter (each row on its own)"], body)
    if len(entry.seeds) == 1:
        yield Text("Each side is one fitted model, so these intervals leave out the spread between seeds.", small=True)


def _noise(shelf: Shelf) -> Iterator[Block]:
    yield Heading("Noise")
    yield Text(
        "Scores with real noise from the Noise Stress Test Database added to the test recordings: baseline wander "
        "(bw), muscle (ma) and electrode motion (em). The fewer decibels, the more noise."
    )
    every = _entries(shelf, "noise")
    for dataset in sorted({entry.result.dataset for entry in every}) or ["mitbih"]:
        own = [entry for name in shelf.subjects for entry in shelf.usual(name, dataset, "noise")]
        entries = shelf.one_of_each(own)
        conditions, cells = sorted({entry.result.condition for entry in own}, key=_level), []
        for entry in entries:
            noisy, absent = _noisy(shelf, entry), not_run(command(entry.subject, dataset, "noise"))
            row = [value_cell("score", noisy[each].value("score")) if each in noisy else absent for each in conditions]
            cells.append([replace(cell, heat=cell.sort, note="") for cell in (_clean(shelf, entry), *row)])
        yield Text(f"On {shelf.title(dataset)}. Each method's page has the intervals.", small=True)
        yield _table(shelf, "noise", ["Clean", *conditions], entries, cells)
        for entry in entries:
            if (spec := shelf.subjects[entry.subject].spec) and UNFILTERED in spec.variants:
                yield from _filters(shelf, entry, conditions)


def _ec57_cell(entry: Entry, name: str) -> Cell:
    figures = [each.result.metrics.ec57 or {} for each in entry.seeds]
    gross, average = (
        defined(np.array([each.get(kind, {}).get(name) for each in figures], float).mean())
        for kind in ("gross", "average")
    )
    return replace(value_cell("accuracy", gross), note=f"average {words.percent(average)}")


def _detected(shelf: Shelf) -> Iterator[Block]:
    yield Heading("Detected beats, by ANSI/AAMI EC57")
    yield Text(
        "Beat positions come from an R-peak detector, so missed and extra beats count. Unlike our other scores, EC57 "
        "counts the escape beats e and j as S and skips the first five minutes. Gross figures pool the beats; "
        "averages weigh each patient alike."
    )
    names = [f"{beats}_{measure}" for beats in ("qrs", "sveb", "veb") for measure in ("sensitivity", "ppv")]
    headings = [f"{beats} {measure}" for beats in ("QRS", "SVEB", "VEB") for measure in ("Se", "+P")]
    for entries in _by_ground(shelf, "detected") or [[]]:
        cells = [[figure_cell("score", e.figure("score")), *(_ec57_cell(e, name) for name in names)] for e in entries]
        yield from [Text(f"On {shelf.title(entries[0].result.dataset)}.", small=True)] if entries else []
        yield _table(shelf, "detected", ["Score (EC57)", *headings], entries, cells)


def _leakage(shelf: Shelf) -> Iterator[Block]:
    yield Heading("Leakage")
    yield Text(
        "The reverse of a stress test. Each test record is halved at random. A model trains on as many beats as the "
        "patient-wise one, drawn from the training set and the first halves; both are scored on the second halves."
    )
    for entries in _by_ground(shelf, "leak_control") or [[]]:
        cells = [
            [cell for m in ("score", "accuracy") for cell in (figure_cell(m, entry.figure(m)), leak_cell(entry, m))]
            for entry in entries
        ]
        yield from [Text(f"On {shelf.title(entries[0].result.dataset)}.", small=True)] if entries else []
        headings = ["Score with leakage", "Of which leakage", "Accuracy with leakage", "Of which leakage"]
        yield _table(shelf, "leak_control", headings, entries, cells)


def stress_page(shelf: Shelf) -> Page:
    lead = Text("Each stress test reuses the model of the patient-wise run. Nothing is refitted.")
    return Page(
        "stress", "Stress tests", [lead, *_external(shelf), *_noise(shelf), *_detected(shelf), *_leakage(shelf)]
    )
