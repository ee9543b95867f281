"""Do a paper's averages fit each other and their parts, and which kind of average are they?"""

from collections.abc import Iterator, Sequence

import numpy as np

from ecgrepro.claims import conventions
from ecgrepro.claims.card import Claim
from ecgrepro.claims.conventions import PARTS, harmonic, loosely_rounded, stated_average
from ecgrepro.claims.feasible_matrices import HeldOut
from ecgrepro.claims.findings import ARITHMETIC, CONVENTION, HARMONIC, AuditFinding, listed, sentence
from ecgrepro.scoring.intervals import Interval
from ecgrepro.scoring.metrics import BY_CLASS


def _overlap(first: Interval, second: Interval) -> bool:
    return first[0] <= second[1] and second[0] <= first[1]


def _find(claims: Sequence[Claim], metric: str, kind: str | None) -> Claim | None:
    """The average of a metric that is of this kind, or else one whose kind is not stated."""
    own = [claim for claim in claims if claim.metric == metric and not claim.label]
    return next((claim for wanted in (kind, None) for claim in own if claim.average == wanted), None)


def _harmonic_span(ppv: Claim, recall: Claim) -> Interval:
    low, high = map(harmonic, ppv.span(True), recall.span(True), strict=True)
    return low, high


def _against_harmonic(f1: Claim, ppv: Claim, recall: Claim) -> Iterator[AuditFinding]:
    """For each class P + R - 1 <= F1, and F1 is concave; so these limits hold for any one average over classes."""
    low, high = _harmonic_span(ppv, recall)
    stated = f"{sentence(listed([f1, ppv, recall]))}: the harmonic mean of the last two is {low:.3f} to {high:.3f}"
    (least, most), ppvs, recalls = map(loosely_rounded, (f1, ppv, recall))
    one_kind = stated_average(f1) is not None and stated_average(f1) == ppv.average == recall.average
    if least > harmonic(ppvs[1], recalls[1]):
        fault, mixed = "exceed it", "F1 is weighted and the other two are macro averages"
    elif most < ppvs[0] + recalls[0] - 1:
        fault, mixed = "lie this far below it", "F1 is a macro average and the other two are weighted or micro"
    else:
        if most < low and not one_kind:
            yield AuditFinding(
                "unusual", HARMONIC, f"{stated}. Averages over classes can differ so; one class's cannot."
            )
        return
    if one_kind:
        yield AuditFinding("impossible", ARITHMETIC, f"{stated}, and no average of F1 can {fault}.")
    else:
        text = f"{stated}, and no average of F1 of the same kind can {fault}. They could fit if {mixed}."
        yield AuditFinding("unusual", ARITHMETIC, text)


def _candidates(mean: Claim, claims: Sequence[Claim], test: HeldOut, parts: dict[str, Claim]) -> dict[str, Interval]:
    """What each kind of average would come to, where the other figures tell."""
    metric, kind, found = PARTS.get(mean.metric, mean.metric), stated_average(mean), {}
    counts = dict(zip(test.classes, test.counts or (), strict=False))
    for over in (*conventions.averaged_sets(test.classes), tuple(parts)):
        if len(over) < 2 or not set(over) <= set(parts):
            continue
        spans, words = np.array([parts[name].span(True) for name in over]), conventions.over_words(over, test.classes)
        if kind in (None, "macro"):
            found[f"the macro average{words}"] = tuple(spans.mean(axis=0))
        if kind in (None, "weighted") and any(weights := [counts.get(name, 0) for name in over]):
            found[f"the weighted average{words}"] = tuple(np.average(spans, axis=0, weights=weights))
    if (accuracy := _find(claims, "accuracy", None)) and metric != "specificity":
        if metric == "sensitivity" and kind != "macro":
            found["a weighted or micro average, which is the accuracy again"] = accuracy.span(True)
        elif kind in (None, "micro"):
            found["the micro average, which is the accuracy again"] = accuracy.span(True)
    ppv, recall = _find(claims, "ppv", kind), _find(claims, "sensitivity", kind)
    if metric == "f1" and ppv and recall and parts:
        found[conventions.HARMONIC_OF_MEANS] = _harmonic_span(ppv, recall)
    return found


def _against_parts(mean: Claim, claims: Sequence[Claim], test: HeldOut) -> Iterator[AuditFinding]:
    metric, kind = PARTS.get(mean.metric, mean.metric), stated_average(mean)
    parts = {claim.label: claim for claim in claims if claim.metric == metric and claim.label}
    candidates = _candidates(mean, claims, test, parts)
    if fitting := [name for name, span in candidates.items() if _overlap(span, mean.span(True))]:
        if fitting[0] != f"the {kind} average" and (parts or mean.decimals > 3):
            yield AuditFinding("note", CONVENTION, f"{sentence(listed([mean]))} fits {', or '.join(fitting[:2])}.")
        return
    if not set(test.classes) <= set(parts):
        return
    lows, highs = zip(*map(loosely_rounded, parts.values()), strict=True)
    plain = np.mean([part.value for part in parts.values()])
    stated = f"{sentence(listed([mean]))} is not the mean of the per-class figures, about {plain:.3f}"
    low, high = loosely_rounded(mean)
    if _overlap((low, high), (min(lows), max(highs))):
        if kind != "micro" and not (kind == "weighted" and not test.counts):
            yield AuditFinding("unusual", ARITHMETIC, f"{stated}. It may have other weights, or leave out a class.")
    # A harmonic mean of averages can exceed every F1, and AAMI's rule can lift the parts above a micro average.
    elif kind in ("macro", "weighted") and (metric != "f1" or high < min(lows)):
        yield AuditFinding("impossible", ARITHMETIC, f"{stated}, nor any weighted mean.")
    else:
        text = f"{stated}, nor any weighted mean. It may be defined otherwise, as for normal against abnormal."
        yield AuditFinding("unusual", ARITHMETIC, text)


def check_averages(claims: Sequence[Claim], test: HeldOut) -> Iterator[AuditFinding]:
    """The claims describe one set of predictions."""
    means = [claim for claim in claims if claim.metric in (*BY_CLASS, *PARTS) and not claim.label]
    for f1 in (claim for claim in means if claim.metric in ("f1", "macro_f1")):
        ppv, recall = (_find(claims, metric, stated_average(f1)) for metric in ("ppv", "sensitivity"))
        if ppv and recall:
            yield from _against_harmonic(f1, ppv, recall)
    kappa, accuracy = _find(claims, "kappa", None), _find(claims, "accuracy", None)
    if kappa and accuracy and kappa.span()[0] > accuracy.span(True)[1]:
        text = f"Kappa cannot exceed accuracy, unless that is {conventions.MEAN_SENSITIVITY}"
        yield AuditFinding("unusual", ARITHMETIC, f"{text}: {listed([kappa, accuracy])}.")
    for mean in means:
        yield from _against_parts(mean, claims, test)
