"""Run a method, and print its row."""

import shlex
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ecgrepro import api
from ecgrepro.claims.card import card_of
from ecgrepro.cli.options import Options
from ecgrepro.config import catalog
from ecgrepro.config.settings import Search
from ecgrepro.evaluation.trial_crashes import require_no_crash
from ecgrepro.evaluation.trial_files import JOURNAL_FILE
from ecgrepro.files import write_text
from ecgrepro.report import learning_curves
from ecgrepro.report.terminal import print_row
from ecgrepro.results.entries import Entry
from ecgrepro.results.format import Result
from ecgrepro.tasks.protocol import load_protocol
lazy from ecgrepro.report.charts import draw


def _draw(results: list[Result], output: Path) -> Iterator[Path]:
    """Write the charts that a protocol's results make together."""
    for chart in learning_curves.charts([Entry.of(each) for each in results]):
        write_text(output / chart.path, draw(chart))
        yield output / chart.path


def run(options: Options, search: Search | None = None) -> list[Path]:
    demo = options.method is None and options.dataset is None and search is None
    protocols = [options.protocol] if options.protocol else None
    if demo:
        protocols = protocols or [load_protocol("patient"), load_protocol("beatwise")]
        method, dataset, budget = catalog.method("goa_cnn"), catalog.dataset("synthetic"), catalog.budget("smoke")
        options = replace(options, method=method, dataset=dataset, budget=budget)
    results = api.evaluate(
        options.need_method(),
        options.need_dataset(),
        protocols,
        budget=options.budget,
        seed=options.seed,
        search=search,
        floors=options.floors,
        develop=options.develop,
        split=options.split,
        train_on=options.train_on,
        settings=options.settings,
    )
    print_row(results, card_of(options.need_method()), options.settings.results)
    for path in _draw(results, options.settings.output):
        print(f"Chart:\n  {path}")
    for journal in (options.settings.results / result.id / JOURNAL_FILE for result in results):
        if journal.exists():
            print(f"\nTo browse the search, install optuna-dashboard:\n  optuna-dashboard {shlex.quote(str(journal))}")
    require_no_crash(results)
    if demo:
        print("\nThat was a demo on generated signals. For real data, add: method=goa_cnn dataset=mitbih")
    return [options.settings.results / each.id for each in results]
