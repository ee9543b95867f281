"""How a paper's card describes its split."""

from dataclasses import dataclass, field, replace
from typing import Annotated, Literal

from pydantic import Field

from ecgrepro.config.schema import Strict

USUAL_SHARE = 0.8


@dataclass(frozen=True)
class PaperSplit(Strict):
    """The records, labels and split of a paper's own evaluation."""

    dataset: str
    split: Literal["beatwise", "oversampled", "records", "provided"]
    """`beatwise` draws examples at random within each class; `oversampled` does so after copying each class up to the
    size of the largest; `records` uses the groups `train` and `test`; `provided` uses the files' own split."""
    name: str = "main"
    """Tells apart several protocols on one dataset. The first is the one that the claims are judged under."""
    labels: str | None = None
    """One of the dataset's label sets; its default if absent."""
    test_labels: str | None = None
    """The label set to score against, if it differs."""
    classes: tuple[str, ...] | None = None
    """Keep only the examples of these classes."""
    train: str = "all"
    test: str = "all"
    train_share: float = USUAL_SHARE
    train_share_by_class: dict[str, float] = field(default_factory=dict)
    shares_examples: bool = False
    """Declares that test examples are also trained on. Undeclared, that is refused."""
    folds: Annotated[int, Field(ge=2, le=100)] | None = None
    """Cross-validate a random split in this many folds."""
    sorted_by_class: bool = False
    """Declares that the examples of both sides are sorted by their true class, as under `protocol=sorted_by_class`."""

    def __post_init__(self) -> None:
        if self.folds and not self.is_random:
            raise ValueError(f"`split: {self.split}` has no folds: they are for `beatwise` and `oversampled`")
        if self.folds and (self.train_share != USUAL_SHARE or self.train_share_by_class):
            raise ValueError("give `folds` or `train_share`, not both: the folds fix the share")
        if self.split == "oversampled" and self.train_share_by_class:
            raise ValueError("`split: oversampled` divides every class alike: leave out `train_share_by_class`")

    @property
    def is_random(self) -> bool:
        """Whether examples are drawn at random, blind to patients."""
        return self.split in ("beatwise", "oversampled")

    @property
    def shares(self) -> Literal["patients", "examples"]:
        return "examples" if self.shares_examples or self.split == "oversampled" else "patients"

    def canonical(self, default_labels: str | None) -> PaperSplit:
        """One spelling for all that describe the same split."""
        return replace(self, name="main", shares_examples=False, labels=self.labels or default_labels)
