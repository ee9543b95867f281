"""The splits, and the guards that every one of them passes."""

from dataclasses import dataclass, replace

import numpy as np

from ecgrepro.data.dataset import Dataset, Selection, remembered
from ecgrepro.data.load import group, relabelled
from ecgrepro.errors import UserError, some
from ecgrepro.method import Ints
from ecgrepro.protocols.draws import lots, number, patient_folds, ranks
from ecgrepro.protocols.spec import BudgetSpec, PaperProtocol

FOLDS = 5
RARE_CLASS = 12  # A smoke subset keeps this many examples of each class, where there are as many.


@dataclass(frozen=True)
class Fold:
    train: Selection
    test: Selection
    by_patient: bool
    """Whether the inner validation splits keep patients whole."""

    @property
    def _one_database(self) -> bool:
        """Names mean the same on both sides only within one database."""
        train, test = self.train.dataset.spec, self.test.dataset.spec
        return (train.name, train.path) == (test.name, test.path)

    def shared_patients(self) -> list[str]:
        if not self._one_database:
            return []
        return sorted({each.patient for each in self.train.records} & {each.patient for each in self.test.records})

    def shared_records(self) -> list[str]:
        """The test records whose very signal is also trained on, under any name."""
        trained = {each.signal_digest for each in self.train.recordings}
        pairs = zip(self.test.records, self.test.recordings, strict=True)
        return [record.name for record, recording in pairs if recording.signal_digest in trained]

    def shared_examples(self) -> int:
        if not self._one_database:
            return 0
        return int(np.isin(lots(self.test, "identity"), lots(self.train, "identity")).sum())


def guarded(fold: Fold, patientwise: bool, shares_examples: bool = False) -> Fold:
    """The fold, unless it leaks in a way that its protocol does not own up to."""
    for side, selection in (("training", fold.train), ("test", fold.test)):
        if not len(selection):
            raise UserError(f"The split leaves no {side} examples. Check the records, their labels and their sides.")
    if patientwise and (patients := fold.shared_patients()):
        raise UserError(f"The split has patient {some(patients)} on both sides. Put each patient on one side.")
    if patientwise and (records := fold.shared_records()):
        raise UserError(f"The signal of test record {some(records)} is also in the training set. Remove the copy.")
    if not shares_examples and (examples := fold.shared_examples()):
        raise UserError(f"{examples:,} test examples are also trained on. A paper.yaml must declare shares_examples.")
    return fold


def _require_patients(dataset: Dataset) -> None:
    if dataset.spec.grouping == "none":
        raise UserError(
            f"{dataset.spec.name} cannot be split by patient: its files name neither patients nor records, and one "
            "person's beats are on both sides. Use protocol=provided for the files' own split, or dataset=mitbih."
        )


def _between(dataset: Dataset, train: str, test: str) -> Fold:
    return Fold(dataset.select(group(dataset, train)), dataset.select(group(dataset, test)), by_patient=True)


@remembered
def patient_cv(dataset: Dataset) -> list[Fold]:
    """Five folds of patients, balanced under the default labels so that every label set has the same ones."""
    _require_patients(dataset)
    default = relabelled(dataset, None)
    pool = default.select(default.group("cv") if "cv" in default.groups else None)
    if (patients := len(set(pool.patients))) < 2:
        raise UserError(f"A patient-wise split needs two patients or more, and {dataset.spec.name} has {patients}.")
    count = min(FOLDS, patients)
    folds = patient_folds(pool, count)
    sides = ((np.unique(pool[folds != i].names), np.unique(pool[folds == i].names)) for i in range(count))
    return [guarded(Fold(dataset.select(train), dataset.select(test), True), True) for train, test in sides]


@remembered
def patient(dataset: Dataset) -> Fold:
    """The dataset's own patient-wise split if it has one, and otherwise the first fold of `patient_cv`."""
    _require_patients(dataset)
    if "train" in dataset.groups:
        return guarded(_between(dataset, "train", "test"), patientwise=True)
    return patient_cv(dataset)[0]


def provided(dataset: Dataset) -> Fold:
    """The split that the files come in."""
    if "train" not in dataset.groups:
        raise UserError(f"{dataset.spec.name} comes with no split of its own. Use protocol=patient.")
    return guarded(replace(_between(dataset, "train", "test"), by_patient=False), patientwise=False)


def beatwise(pool: Selection, share: float = 0.8, share_by_class: dict[str, float] | None = None) -> Fold:
    """A random split within each class, blind to patients."""
    shares = np.array([(share_by_class or {}).get(name, share) for name in pool.dataset.classes])
    quotas = np.floor(shares * np.bincount(pool.labels, minlength=len(shares)) + 0.5)
    training = ranks(pool, pool.labels, "beatwise") < quotas[pool.labels]
    return guarded(Fold(pool[training], pool[~training], by_patient=False), patientwise=False)


@remembered
def paper(dataset: Dataset, protocol: PaperProtocol) -> Fold:
    labelled = relabelled(dataset, protocol.labels).keeping(protocol.classes)
    if protocol.split == "provided":
        return provided(labelled)
    if protocol.split == "beatwise":
        pool = labelled.select(group(labelled, protocol.train))
        return beatwise(pool, protocol.train_share, protocol.train_share_by_class)
    fold = _between(labelled, protocol.train, protocol.test)
    if protocol.test_labels is not None:
        scored = relabelled(dataset, protocol.test_labels).keeping(labelled.classes)
        fold = replace(fold, test=scored.select(group(scored, protocol.test)))
    return guarded(fold, patientwise=False, shares_examples=protocol.shares_examples)


def leaked(fold: Fold) -> Fold:
    """Halve each test record into A and B; train on as many beats as before, drawn from the old ones and A; test B."""
    in_a = ranks(fold.test, fold.test.owners, "halves") % 2 == 1
    pool = Selection(fold.train.dataset, np.union1d(fold.train.rows, fold.test.rows[in_a]))
    drawn = ranks(pool, np.zeros(len(pool), np.int64), "leak") < len(fold.train)
    return guarded(Fold(pool[drawn], fold.test[~in_a], fold.by_patient), patientwise=False)


def development(dataset: Dataset) -> Dataset:
    """Only the records that the `patient` protocol trains on: the place to make choices."""
    fold = provided(dataset) if dataset.spec.grouping == "none" else patient(dataset)
    return replace(dataset, records=tuple(fold.train.records), groups={}, marks=(*dataset.marks, "development"))


def inner_splits(train: Selection, by_patient: bool, count: int) -> list[tuple[Ints, Ints]]:
    """Up to `count` (train, validation) pairs of rows. A lone patient can only be split by example."""
    patients = len(set(train.patients))
    if by_patient and patients > 1:
        folds = patient_folds(train, min(max(count, 2), patients))
    else:
        folds = ranks(train, train.labels, "inner") % max(count, 2)
    return [(np.flatnonzero(folds != i), np.flatnonzero(folds == i)) for i in np.unique(folds)[:count]]


def within(selection: Selection, budget: BudgetSpec) -> Selection:
    """The fixed subset that a small budget runs on."""
    beats = selection.dataset.spec.kind == "beat"
    if beats and budget.beat_records:
        names = sorted((record.name for record in selection.records), key=lambda name: number(name, "smoke"))
        selection = selection[np.isin(selection.names, names[: budget.beat_records])]
    if most := budget.beats if beats else budget.strips:
        quotas = np.maximum(np.bincount(selection.labels) * most // len(selection), RARE_CLASS)
        selection = selection[ranks(selection, selection.labels, "smoke") < quotas[selection.labels]]
    return selection
