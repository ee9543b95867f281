"""Check a paper's numbers, or someone's split, and draft a review."""

import shlex
import textwrap
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from ecgrepro.claims import evidence
from ecgrepro.claims.card import card_of
from ecgrepro.claims.findings import ASSUMED, AuditFinding
from ecgrepro.claims.floors import NEAREST
from ecgrepro.claims.leaks import audit_split
from ecgrepro.claims.printed_matrix import Recomputed
from ecgrepro.claims.review import review
from ecgrepro.claims.reviewed_paper import read_reviewed
from ecgrepro.cli.options import Options
from ecgrepro.config import catalog, paths
from ecgrepro.config.overrides import Edit, spelled
from ecgrepro.errors import UserError
from ecgrepro.evaluation.audit_floor import floor_fitter
from ecgrepro.files import write_text
from ecgrepro.report import review_page
from ecgrepro.results.result_index import ResultIndex


def _print(title: str, findings: Sequence[AuditFinding]) -> None:
    print(f"Audit of {title}\n")
    for each in findings:
        level = each.level.upper() if each.level in ("impossible", "leak") else each.level
        text = f"{level:<12} {each.check}: {each.text}"
        print(textwrap.fill(text, 110, subsequent_indent=" " * 13, break_long_words=False, break_on_hyphens=False))
    counts = Counter(each.level for each in findings if each.level not in ("fine", "note"))
    print(f"\n{', '.join(f'{count} {level}' for level, count in counts.items()) or 'Nothing found'}.")


def _print_recomputed(recomputed: Recomputed) -> None:
    rows = review_page.table_rows(recomputed)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    print(f"\n{review_page.overall(recomputed)}\n")
    for name, *cells in rows:
        print(name.ljust(widths[0]), *map(str.rjust, cells, widths[1:], strict=True), sep="  ")
    print()


def _stored_floors(options: Options) -> ResultIndex:
    return ResultIndex.with_published(options.settings.output, paths.PUBLISHED, f"{NEAREST}*")


def _command(options: Options, path: Path) -> str:
    words = ["python", "bench.py", "audit", f"paper={spelled(str(path))}"]
    if options.dataset:
        changes = Edit.between("dataset", options.dataset, catalog.dataset(options.dataset.name))
        words += [f"dataset={options.dataset.name}", *changes.overrides().values()]
    if not options.floors:
        words.append("floors=false")
    return shlex.join(words)


def _audit_paper(options: Options, path: Path) -> None:
    paper = read_reviewed(path, options.dataset)
    found = review(paper, _stored_floors(options), floor_fitter(options.settings) if options.floors else None)
    _print(found.title, found.findings)
    if found.recomputed:
        _print_recomputed(found.recomputed)
    if paper.split:
        print(ASSUMED)
    page = options.settings.output / "audit" / path.stem / "review.md"
    write_text(page, review_page.review_markdown(found, _command(options, path)))
    print(f"A draft of the review: {page}")


def _audit_method(options: Options) -> None:
    method, index = options.need_method(), _stored_floors(options)
    if (card := card_of(method)) is None or not card.claims:
        raise UserError(f"{method.name} has no paper.yaml with claims to check. Describe a paper with paper=FILE.")
    spec = evidence.spec_of(index, card)
    if options.dataset is not None:
        if spec is None or spec.name != options.dataset.name:
            raise UserError(f"dataset={options.dataset.name} is not the dataset of the paper's first protocol.")
        spec = options.dataset
    _print(card.citation.title, evidence.findings(index, card, method.name, evidence.look(card, spec)))
    if card.protocols:
        print(ASSUMED)


def run(options: Options) -> None:
    if sum(each is not None for each in (options.method, options.paper, options.split)) != 1:
        raise UserError("Give `audit` one of method=NAME, paper=FILE, or dataset=NAME split=FILE.")
    if options.split is not None:
        _print(f"{options.split} on {options.need_dataset().name}", audit_split(options.need_dataset(), options.split))
    elif options.paper is not None:
        _audit_paper(options, options.paper)
    else:
        _audit_method(options)
