"""What each protocol asks of the evaluation loop: one plan for each result."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

from ecgrepro.data.dataset import Selection
from ecgrepro.data.load import load
from ecgrepro.data.spec import DatasetSpec
from ecgrepro.digests import digest
from ecgrepro.errors import UserError
from ecgrepro.protocols import splits
from ecgrepro.protocols.detection import with_detected_beats
from ecgrepro.protocols.noise import NOISE_DATABASE, with_noise
from ecgrepro.protocols.spec import STRESS_TESTS, PaperProtocol, ProtocolSpec
from ecgrepro.protocols.splits import Fold
from ecgrepro.runs import catalog
from ecgrepro.runs.fitting import imported
from ecgrepro.runs.spec import Job, MethodSpec

FLOORS = ("majority", "nearest_neighbor")


@dataclass(frozen=True)
class Plan:
    job: Job
    folds: tuple[Fold, ...]
    condition: str = ""
    base: "Plan | None" = None
    """The `patient` run whose model a stress test reuses, or that `leak_control` is compared with."""
    alter: Callable[[Selection], Selection] | None = None
    """What a stress test does to the test set."""
    alteration: str = ""
    """A digest of that."""

    @cached_property
    def split_digest(self) -> str:
        return digest([(fold.train.split_digest, fold.test.split_digest) for fold in self.folds])

    @cached_property
    def data_digest(self) -> str:
        return digest([(fold.train.data_digest, fold.test.data_digest) for fold in self.folds], self.alteration)


def paper_protocols(method: MethodSpec, dataset: DatasetSpec, protocol: ProtocolSpec) -> list[PaperProtocol]:
    card = (catalog.method(protocol.card) if protocol.card else method).card()
    return card.protocols_on(dataset.name) if card else []


def refusal(method: MethodSpec, dataset: DatasetSpec, protocol: ProtocolSpec) -> str | None:
    """Why these three do not combine, if they do not."""
    for what, kinds in ((method.name, method.kinds), (f"protocol={protocol.name}", protocol.kinds)):
        if dataset.kind not in kinds:
            return f"{what} needs {kinds[0]}s, and {dataset.name} has {dataset.kind}s. `list` shows what combines."
    if protocol.name == "paper" and not paper_protocols(method, dataset, protocol):
        return (
            f"{protocol.card or method.name} has no paper's protocol on {dataset.name}. Use protocol=patient, or "
            "borrow another method's with protocol.card=NAME."
        )
    return None


def plans(job: Job, cache: Path | None = None) -> list[Plan]:
    dataset, name = job.dataset, job.protocol.name
    if job.search is not None and name not in ("patient", "patient_cv"):
        raise UserError("A search runs inside training patients: use protocol=patient or protocol=patient_cv.")
    if name == "patient":
        return [_plan(job, splits.patient(dataset))]
    if name == "patient_cv":
        return [_plan(job, *splits.patient_cv(dataset))]
    if name == "beatwise":
        return [_plan(job, splits.beatwise(dataset.select()))]
    if name == "provided":
        return [_plan(job, splits.provided(dataset))]
    if name == "paper":
        condition = partial(_paper_condition, job.protocol)
        return [
            replace(_plan(job, splits.paper(dataset, each)), condition=condition(each.name if i else ""))
            for i, each in enumerate(paper_protocols(job.method, dataset.spec, job.protocol))
        ]
    (base,) = plans(replace(job, protocol=catalog.protocol("patient")))
    if name in STRESS_TESTS:
        return _stress_plans(replace(base, job=job, base=base), cache)
    return [Plan(job, (splits.leaked(base.folds[0]),), base=base)]


def floor_plans(own: Sequence[Plan]) -> list[Plan]:
    """The floors on the same folds. They draw nothing at random, so one seed serves every seed."""
    floors = [catalog.method(name) for name in FLOORS]
    return [
        _for(floor, plan) for floor in floors for plan in own if floor.name != plan.job.method.name and not plan.base
    ]


def _for(floor: MethodSpec, plan: Plan) -> Plan:
    job, protocol = plan.job, plan.job.protocol
    if protocol.name == "paper" and not protocol.card:
        protocol = replace(protocol, card=job.method.name)
        plan = replace(plan, condition=_paper_condition(protocol, plan.condition))
    budget = catalog.budget("standard") if job.budget == catalog.budget("paper") else job.budget
    return replace(plan, job=Job(floor, job.dataset, protocol, budget))


def _paper_condition(protocol: ProtocolSpec, name: str) -> str:
    return f"{protocol.card or ''} {name}".strip()


def _plan(job: Job, *folds: Fold) -> Plan:
    small = partial(splits.within, budget=job.budget)
    return Plan(job, tuple(Fold(small(fold.train), small(fold.test), fold.by_patient) for fold in folds))


def _stress_plans(plan: Plan, cache: Path | None) -> list[Plan]:
    protocol, (fold,) = plan.job.protocol, plan.folds
    if protocol.name == "noise":
        database = load(replace(NOISE_DATABASE, path=protocol.path), cache)
        noises = dict(
            zip(database.group("all"), zip(database.records, database.examples.recordings, strict=True), strict=True)
        )
        return [
            replace(
                plan,
                condition=f"{name} {snr:g} dB",
                alter=partial(with_noise, noise=noises[name][0], snr_db=snr),
                alteration=digest(noises[name][1].signal_digest, snr),
            )
            for name in protocol.noises
            for snr in protocol.snr_db
        ]
    if plan.job.dataset.spec.label_name != "aami":
        raise UserError(f"protocol={protocol.name} needs the AAMI classes. Leave out dataset.labels.")
    if protocol.name == "detected":
        detector = str(protocol.detector)
        return [replace(plan, alter=lambda test: with_detected_beats(test, imported(detector)), alteration=detector)]
    spec = catalog.dataset(str(protocol.dataset), path=protocol.path, records=protocol.records)
    if spec.kind != "beat":
        raise UserError(f"protocol.dataset must be a database of beats, and {spec.name} has strips.")
    test = splits.within(load(spec, cache).select(), plan.job.budget)
    return [replace(plan, folds=(splits.guarded(replace(fold, test=test), patientwise=True),), condition=spec.name)]
