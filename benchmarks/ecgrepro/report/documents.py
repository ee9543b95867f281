"""Everything that is made from an index of results: the pages, and the files that hold them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ecgrepro.claims import evidence
from ecgrepro.claims.judgements import cards_of, paper_rows
from ecgrepro.digests import digest
from ecgrepro.files import atomic
from ecgrepro.report import bibliography, boards, exports, layout, markup, overview
from ecgrepro.report.blocks import Block, Chart, Folded, Gallery, Key, Page, unfolded
from ecgrepro.report.front_page import front_page
from ecgrepro.report.latex_tables import latex_tables
from ecgrepro.report.method_page import method_page
from ecgrepro.report.stress_page import stress_page
from ecgrepro.results.result_index import ResultIndex
lazy from ecgrepro.report.charts import draw

GENERATED = ("figures/*.svg", "methods/*.md", "methods/*.html")


@dataclass(frozen=True)
class Documents:
    texts: dict[str, str]
    charts: dict[str, Chart]

    def strays(self, folder: Path) -> list[Path]:
        """Generated files that an earlier build left."""
        found = (path for pattern in GENERATED for path in sorted(folder.glob(pattern)))
        wanted = {*self.texts, *self.charts}
        return [path for path in found if path.relative_to(folder).as_posix() not in wanted]

    def write(self, folder: Path) -> None:
        """A chart whose file bears the right seal is not drawn again."""
        for path in self.strays(folder):
            path.unlink()
        for name, text in self.texts.items():
            _write(folder / name, text)
        for name, chart in self.charts.items():
            if not is_sealed(folder / name, chart):
                svg = draw(chart)
                _write(folder / name, svg + _seal(svg, chart))


def _write(path: Path, text: str) -> None:
    with atomic(path, durable=False) as file:
        file.write(text.encode())


def _seal(svg: str, chart: Chart) -> str:
    """It ties a drawing to the figures in it, so that either can be checked without matplotlib."""
    return f"<!-- seal {digest(svg.encode(), chart.digest)[:32]} -->\n"


def is_sealed(path: Path, chart: Chart) -> bool:
    text = path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
    svg = re.sub(r"<!-- seal \w+ -->\n\Z", "", text)
    return text == svg + _seal(svg, chart)


def _charts(pages: Sequence[Page], site: bool) -> Iterator[Chart]:
    for block in (block for page in pages for block in unfolded(page.blocks)):
        if isinstance(block, Gallery) and (site or block.exported):
            yield from block.charts
            yield from [block.narrow] if site and block.charts and block.narrow else []


def documents(index: ResultIndex, published: Path, site: bool) -> Documents:
    """The exports, and with `site` the HTML beside them. Only a site depends on the data at hand.

    `published` is the `results` folder that holds what the audits found. What cannot be read joins `index.problems`.
    """
    cards = cards_of(index)
    audits = evidence.audits(index, cards, published, use_data=site)
    summary = list(paper_rows(index, cards))
    pages = [front_page(index, cards, summary), stress_page(index)]
    for name, subject in index.subjects.items():
        own = [row for row in summary if row.subject is subject]
        pages.append(method_page(index, subject, cards.get(name), own, audits.get(name, []), signals=site))
    texts = {}
    for page in pages:
        name = "README.md" if page is pages[0] else f"{page.path}.md"
        texts[name] = markup.render_page(layout.finished(page, markdown=True), "md")
        if site:
            texts[f"{page.path}.html"] = markup.render_page(layout.finished(page, markdown=False), "html")
    texts["leaderboard.tex"] = latex_tables(index, summary)
    texts["leaderboard.csv"], texts["claims.csv"] = exports.results_csv(index), exports.claims_csv(index, cards)
    texts["references.bib"] = bibliography.bibtex(index, cards)
    if site:
        texts |= {name: markup.render(name) for name in ("style.css", "page.js")}
    return Documents(texts, {chart.path: chart for chart in _charts(pages, site)})


def readme_block(index: ResultIndex, folder: str) -> str:
    """The chart, the verdicts and the headline board for the project's README; `folder` leads to the reports."""
    summary = list(paper_rows(index, cards_of(index)))
    blocks: list[Block] = [overview.chart(index, summary), overview.brief_table(index, summary)]
    if index.headline_board:
        blocks.append(boards.brief_table(index, index.headline_board))
    terms = dict.fromkeys(term for block in blocks for term in layout.terms_of(block))
    blocks.append(Folded("What the terms mean", [Key(list(terms))]))
    return markup.render("block.md", blocks=blocks, root=f"{folder}/")
