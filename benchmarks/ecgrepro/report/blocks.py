"""A page as plain values, which the templates turn into HTML, Markdown and LaTeX."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from ecgrepro.digests import digest
from ecgrepro.results.entries import Figure


@dataclass(frozen=True)
class Term:
    name: str
    meaning: str


@dataclass(frozen=True)
class Cell:
    text: str = ""
    note: str = ""
    """A second line, in small type."""
    sort: float | None = None
    link: str = ""
    """The path of a page, without its suffix."""
    command: str = ""
    """What would fill a cell that was not run."""
    tone: str = ""
    heat: float | None = None
    bar: Figure | None = None
    marks: Sequence[str] = ()
    """Words that qualify it, on a line below the note."""
    caveat: str = ""
    """A remark that stands under its table."""

    @property
    def small(self) -> str:
        return "\n".join(filter(None, [self.note, ", ".join(filter(None, self.marks))]))


@dataclass(frozen=True)
class Table:
    headings: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    caption: str = ""
    sortable: bool = False
    terms: Sequence[Term] = ()
    """Those that the glossary cannot know by their spelling, such as the letters of classes."""

    @property
    def commands(self) -> list[str]:
        return list(dict.fromkeys(cell.command for row in self.rows for cell in row if cell.command))

    @property
    def caveats(self) -> list[str]:
        return list(dict.fromkeys(f"{cell.text}: {cell.caveat}" for row in self.rows for cell in row if cell.caveat))

    @property
    def name_column(self) -> int:
        """The one that says what a row is about."""
        return next((place for row in self.rows[:1] for place, cell in enumerate(row) if cell.link), 0)


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 2

    @property
    def anchor(self) -> str:
        """As GitHub spells it."""
        return re.sub(r"[^\w\- ]", "", self.text.lower()).replace(" ", "-")


@dataclass(frozen=True)
class Text:
    text: str
    small: bool = False


@dataclass(frozen=True)
class Findings:
    items: Sequence[tuple[str, str]]
    """Each is a sentence in bold, and what follows it."""


@dataclass(frozen=True)
class Key:
    terms: Sequence[Term]


@dataclass(frozen=True)
class Contents:
    """The place of the list of a page's sections."""


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Chart:
    """All that decides a figure. Its digest names and seals the file."""

    title: str

    @cached_property
    def digest(self) -> str:
        return digest(repr(self))[:16]

    @property
    def path(self) -> str:
        return f"figures/{re.sub(r'[^a-z0-9]+', '-', self.title.lower()).strip('-')[:40]}-{self.digest[:8]}.svg"


@dataclass(frozen=True)
class Series:
    label: str
    x: Sequence[float]
    y: Sequence[float | None]
    style: int = 0
    """Which colour and marker."""
    line: str = "-"
    marked: bool = False
    band: Sequence[Sequence[float | None]] = ()
    """The interval at each point."""


@dataclass(frozen=True)
class Lines(Chart):
    x_label: str
    y_label: str
    series: Sequence[Series]
    unit: bool = False
    """Whether the y axis runs from 0 to 1."""
    x_ticks: Sequence[str] = ()
    """Names for x = 0, 1, ..."""
    notes: Sequence[tuple[float, float, str]] = ()
    """Text at points. A chart with notes has no y axis."""


@dataclass(frozen=True)
class Point:
    value: float
    text: str
    interval: Sequence[float] | None = None


@dataclass(frozen=True)
class Track:
    """One paper's line in the overview."""

    title: str
    about: str
    percent: bool
    claimed: Point
    paper: Point | None
    patient: Point | None
    floors: Sequence[tuple[str, float]]
    """On the new patients."""


@dataclass(frozen=True)
class Overview(Chart):
    tracks: Sequence[Track]
    narrow: bool = False

    @property
    def path(self) -> str:
        return "figures/overview-narrow.svg" if self.narrow else "figures/overview.svg"


@dataclass(frozen=True)
class Gallery:
    charts: Sequence[Chart]
    key: str = ""
    """How to read them."""
    exported: bool = False
    """Whether Markdown shows it too."""
    narrow: Chart | None = None
    """Stands in for a single wide chart on a phone."""


@dataclass(frozen=True)
class Folded:
    summary: str
    blocks: Sequence[Block]


Block = Table | Heading | Text | Findings | Key | Contents | Bullets | Code | Gallery | Folded


def unfolded(blocks: Sequence[Block]) -> Iterator[Block]:
    for block in blocks:
        yield from unfolded(block.blocks) if isinstance(block, Folded) else [block]


@dataclass(frozen=True)
class Page:
    path: str
    title: str
    blocks: Sequence[Block]

    @property
    def sections(self) -> list[Heading]:
        return [block for block in self.blocks if isinstance(block, Heading) and block.level == 2]


def rounded(value: float | None) -> float | None:
    """For a chart, whose digest must not depend on the last bits of a float."""
    return None if value is None else round(float(value), 5)


def page_of(subject: str) -> str:
    plain = re.sub(r"[^a-z0-9_]+", "-", subject.lower()).strip("-")[:40]
    return f"methods/{plain}" if plain == subject else f"methods/{plain or 'method'}-{digest(subject)[:8]}"
