"""A split as a paper under review describes it, which may be loosely or not at all."""

from dataclasses import dataclass, replace
from typing import Literal

from ecgrepro.config.dataset_spec import DatasetSpec
from ecgrepro.data.dataset import Dataset
from ecgrepro.data.load import relabelled
from ecgrepro.tasks import splits
from ecgrepro.tasks.folds import Fold
from ecgrepro.tasks.paper_split import PaperSplit

SplitKind = Literal["beatwise", "oversampled", "patient", "records", "provided", "unstated"]


@dataclass(frozen=True)
class DescribedSplit:
    kind: SplitKind
    protocol: PaperSplit
    """The data, classes, records and share. For any kind but `records` and `provided`, its `split` is `beatwise`."""
    folds: int | None = None

    @property
    def as_protocol(self) -> PaperSplit | None:
        """`protocol`, if that says all there is to say of the split."""
        return self.protocol if self.kind == self.protocol.split and not self.folds else None

    def plausible(self, spec: DatasetSpec) -> list[DescribedSplit]:
        """Itself, or each split that a paper which does not say may have used."""
        if self.kind != "unstated":
            return [self]
        if spec.grouping == "none":
            first = DescribedSplit("provided", replace(self.protocol, split="provided"))
        else:
            first = replace(self, kind="patient")
        return [first, replace(self, kind="beatwise"), replace(self, kind="oversampled")]

    def title(self, spec: DatasetSpec) -> str:
        unit = "beats" if spec.kind == "beat" else "recordings"
        share = round(100 * self.protocol.train_share)
        drawn = f"{self.folds}-fold" if self.folds else f"{share}/{100 - share}"
        if self.protocol.train_share_by_class:
            drawn = "per-class"
        return {
            "beatwise": f"a random {drawn} split of {unit}",
            "oversampled": f"a random {drawn} split after the classes were balanced by copying",
            "patient": f"a {drawn} split by patient" if self.folds else "a split by patient",
            "records": "the paper's split of records",
            "provided": "the split that the files come in",
        }[self.kind]

    def make(self, dataset: Dataset) -> list[Fold]:
        """The folds of a stated split."""
        if self.as_protocol:
            return [splits.paper(dataset, replace(self.protocol, shares_examples=True))]
        if self.kind == "patient":
            labelled = relabelled(dataset, self.protocol.labels).keeping(self.protocol.classes)
            return splits.patient_cv(labelled, self.folds) if self.folds else [splits.patient(labelled)]
        if self.kind == "oversampled":
            whole = replace(self.protocol, split="oversampled", train_share_by_class={}, folds=self.folds)
        else:
            whole = replace(self.protocol, folds=self.folds)
        return splits.paper_folds(dataset, whole)
