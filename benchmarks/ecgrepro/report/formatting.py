"""Figures and protocols in words, the same in every format."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import get_args

from ecgrepro.claims.judgements import Judgement
from ecgrepro.claims.verdicts import ComparisonVerdict, Verdict
from ecgrepro.results.format import Result
from ecgrepro.results.identity import object_digest

Span = tuple[float, float] | None
VERDICT_ORDER = [*get_args(ComparisonVerdict)[:3], *get_args(Verdict)]
TEST_SETS = {"mitbih-patient": "DS2"}
"""What the literature calls the test set of a task."""
DATABASES = {"svdb": "SVDB", "qtdb": "QT"}


def _in_per_cent(metric: str) -> bool:
    return metric.endswith("accuracy")


def span(metric: str, interval: Span) -> str:
    if interval is None:
        return ""
    low, high = interval
    return f"{100 * low:.1f} to {100 * high:.1f}" if _in_per_cent(metric) else f"{low:.2f} to {high:.2f}"


def shown(metric: str, value: float | None, interval: Span = None) -> str:
    """Accuracies in per cent, the rest as fractions."""
    if value is None:
        return "undefined"
    text = f"{value:.2%}" if _in_per_cent(metric) else f"{value:.3f}"
    return f"{text} ({span(metric, interval)})" if interval else text


def percent(value: float | None, interval: Span = None) -> str:
    return shown("accuracy", value, interval)


def decimal(value: float | None, interval: Span = None) -> str:
    return shown("score", value, interval)


def change(metric: str, value: float | None) -> str:
    """A difference with its sign: in points for accuracies."""
    if value is None:
        return "undefined"
    return f"{100 * value:+z.2f} points" if _in_per_cent(metric) else f"{value:+z.3f}"


def change_span(metric: str, interval: Span) -> str:
    if interval is None:
        return ""
    low, high = interval
    return f"{100 * low:+z.1f} to {100 * high:+z.1f}" if _in_per_cent(metric) else f"{low:+z.2f} to {high:+z.2f}"


def count(value: float | None) -> str:
    return "undefined" if value is None else f"{value:,.0f}"


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s" if seconds >= 1 else f"{seconds:.2f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def setting(value: object) -> str:
    return f"{value:.3g}" if isinstance(value, float) else str(value)


def spelled(count: int) -> str:
    return {2: "two", 3: "three", 4: "four", 5: "five"}.get(count, str(count))


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def tally(verdicts: Iterable[str]) -> str:
    """Such as `3 reproduced and 1 close`."""
    counts = sorted(Counter(verdicts).items(), key=lambda item: VERDICT_ORDER.index(item[0]))
    return listed([f"{count} {'hold' if verdict == 'holds' and count > 1 else verdict}" for verdict, count in counts])


def seeds(numbers: Sequence[int]) -> str:
    return f"seed {numbers[0]}" if len(numbers) == 1 else f"seeds {', '.join(map(str, numbers))}"


def rank(best: int, worst: int) -> str:
    return str(best) if best == worst else f"{best}-{worst}"


def database_names(result: Result) -> list[str]:
    """Short names for the databases of a suite. The first is the test set of the `patient` task."""
    names = [DATABASES.get(each.name, each.name) for each in result.task_details.databases]
    if names and not result.task_details.changes:
        names[0] = TEST_SETS.get(f"{result.dataset}-patient", names[0])
    return names


def head_count(result: Result, kind: str = "") -> str:
    """Such as `22 new patients`. Where a suite's database names none, some of its records may be one person."""
    if any(not each.names_patients for each in result.task_details.databases):
        return f"up to {len(result.patients):,} {kind}patients"
    return f"{len(result.patients):,} {kind}{people(result)}"


def split_name(result: Result) -> str:
    name = result.task_details.title
    name = name.replace("patient-wise", "record-wise") if "record-wise" in result.marks else name
    return f"{name} {result.condition}".strip()


def custom_task(result: Result) -> str:
    """The name of a task that was changed, to show wherever it could be taken for the usual one."""
    return f"custom task {result.task.name}" if result.task_details.changes else ""


def which_object(result: Result) -> str:
    """What tells two objects of one class apart."""
    if not (digest := object_digest(result)):
        return ""
    values = list((result.config["method"].get("params") or {}).items())[:3]
    return " ".join([*(f"{key}={setting(value)}" for key, value in values), f"#{digest[:6]}"])


def people(result: Result) -> str:
    return "records" if "record-wise" in result.marks else "patients"


def scored(result: Result) -> str:
    return ", ".join(result.scored) if len(result.scored) < 6 else f"{len(result.scored)} classes"


def _shared(result: Result) -> str:
    overlap = result.overlap
    if 0 < overlap.examples < (tested := sum(fold.test_examples for fold in result.folds)):
        return f"{overlap.examples:,} of the {tested:,} test examples are also trained on"
    if overlap.examples:
        return "the test records are in the training set"
    if overlap.patients >= len(result.patients):
        return f"all the test {people(result)} are also trained on"
    if overlap.patients:
        return f"training includes {overlap.patients} of the {len(result.patients)} test {people(result)}"
    return ""


def _leaks(result: Result) -> list[str]:
    found = [leak for leak in (result.task_details.order_leak, _shared(result)) if leak]
    return found or (["the split ignores patients"] if "leaking" in result.marks else [])


def flaw(result: Result) -> str:
    """What the result's split leaks, if anything."""
    return ", and ".join(_leaks(result))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def leak_sentence(result: Result) -> str:
    return f" Leaking: {flaw(result)}." if flaw(result) else ""


def caveats(judged: Judgement, said: str = "") -> str:
    """Whether the split behind a verdict is our assumption, and then those of its leaks that are not `said` already."""
    if judged.entry is None:
        return ""
    leak = ", and ".join(each for each in _leaks(judged.entry.result) if each not in said)
    if judged.split_assumed:
        return f"The split is our assumption; on it, {leak}." if leak else "The split is our assumption."
    return f"On the paper's split, {leak}." if leak else ""


def error_rates(judged: Judgement, separator: str = ", ") -> str:
    if judged.error_rates is None:
        return ""
    ours, claimed = judged.error_rates
    return f"error rate {ours:.2%}{separator}claimed {claimed:.2%}"
