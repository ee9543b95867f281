"""Does the database hold as many examples as the paper tests on?"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ecgrepro.claims.findings import AuditFinding
from ecgrepro.config.dataset_spec import DatasetSpec
from ecgrepro.data.dataset import Record

CHECK = "test size"
# Each database's annotations by symbol, for an audit without the data. A test counts them again.
PUBLISHED_SYMBOLS = {
    "mitdb/1.0.0": {"N": 75052, "L": 8075, "R": 7259, "V": 7130, "/": 7028, "A": 2546, "f": 982, "F": 803, "!": 472}
    | {"j": 229, "x": 193, "a": 150, "|": 132, "E": 106, "J": 83, "Q": 33, "e": 16, "S": 2}
}
# What some papers also count into a class: escape beats, blocked P waves, flutter waves, paced fusions and artefacts.
ALSO_COUNTED = {"N": "/", "S": "ejnx", "V": "!F", "F": "f", "Q": "|!x"}
SLACK = 1.05
"""A paper that finds the beats itself, or counts other annotations as beats, has a few more."""


@dataclass(frozen=True)
class Supply:
    """The annotations that a test set can be drawn from."""

    title: str
    symbols: Mapping[str, int]
    spec: DatasetSpec

    @classmethod
    def of(cls, title: str, records: Sequence[Record], spec: DatasetSpec) -> Supply:
        return cls(title, Counter(symbol for record in records for symbol in record.symbols.tolist()), spec)

    @classmethod
    def published(cls, spec: DatasetSpec) -> Supply | None:
        symbols = PUBLISHED_SYMBOLS.get(spec.folder or "")
        return cls(f"the {spec.title}", symbols, spec) if symbols else None

    def count(self, classes: Sequence[str], generous: bool = False) -> int:
        """The examples of some classes; if `generous`, under the widest mapping of symbols that papers use."""
        symbols = {symbol for name in classes for symbol in self.spec.label_set.classes[name]}
        if generous and self.spec.kind == "beat":
            symbols.update(*(ALSO_COUNTED.get(name, "") for name in classes))
        return sum(self.symbols.get(symbol, 0) for symbol in symbols)

    def lacking(self, counts: Mapping[str, int]) -> list[str]:
        """The classes of which no mapping gives that many, the most overdrawn first."""
        known = [name for name in counts if name in self.spec.label_set.classes]
        over = [name for name in known if counts[name] > SLACK * self.count([name], generous=True)]
        return sorted(over, key=lambda name: self.count([name]) / counts[name])


def check_size(counts: Mapping[str, int], size: int, supply: Supply, declared: bool) -> Iterator[AuditFinding]:
    """Set a test set beside the database.

    Args:
        counts: the paper's test examples of each class, if it states them.
        size: their total.
        supply: what the database holds.
        declared: whether the paper says that it oversampled before the split.
    """
    classes, beats = tuple(supply.spec.label_set.classes), supply.spec.kind == "beat"
    unit = "beats" if beats else "recordings"
    facts = [
        f"{counts[name]:,} {name} {unit}, but there are only {supply.count([name]):,} in {supply.title}"
        for name in supply.lacking(counts)[:1]
    ]
    facts += [f"{counts[name]:,} {name} against {supply.count([name]):,}" for name in supply.lacking(counts)[1:]]
    if size > SLACK * supply.count(classes, generous=True):
        facts.append(f"{size:,} examples in all, but there are only {supply.count(classes):,} {unit} in {supply.title}")
    if facts:
        cause = "oversampled, or counts some beats more than once" if beats else "oversampled, or cut into segments"
        text = f"The test set has {'; '.join(facts)}. So it was {cause}."
        if not declared:
            text += " If that was done before the split, copies of test examples were trained on."
        yield AuditFinding("note" if declared else "unusual", CHECK, text)
        return
    compared = [(count, name, supply.count([name])) for name, count in counts.items() if name in classes]
    compared.append((size, "examples in all", supply.count(classes)))
    if more := [f"{stated:,} {name} (we count {held:,})" for stated, name, held in compared if stated > held]:
        text = f"The test set has {', '.join(more)}. Another way of finding or grouping the {unit} could give that."
        yield AuditFinding("note", CHECK, text)
    else:
        yield AuditFinding("fine", CHECK, f"There are enough {unit} in {supply.title} for the stated test set.")
