"""Reading and comparing stored results from Python. The command line calls these same functions."""

import logging
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

lazy import pandas as pd

from ecgrepro.config import paths
from ecgrepro.config.settings import Settings
from ecgrepro.results.format import Result
from ecgrepro.results.store import read_results
lazy from ecgrepro.results.planned_comparison import PlannedComparison, planned_comparison
lazy from ecgrepro.results.result_index import ResultIndex

log = logging.getLogger(__name__)


def load_results(output: str | Path = "runs", *, published: bool = False) -> list[Result]:
    """The stored results. A damaged one is named in a warning, and skipped.

    Args:
        output: an output folder, of this release or an earlier one.
        published: put the published results first.
    """
    found, own = [], Path(output).expanduser() / "results"
    for folder in (paths.PUBLISHED, own) if published else (own,):
        stored, problems = read_results(folder)
        found += [each.result for each in stored]
        for problem in problems:
            warnings.warn(problem, stacklevel=2)
    return found


def compare(
    a: str | Result,
    b: str | Result,
    *,
    dataset: str | None = None,
    protocol: str | None = None,
    settings: Settings | None = None,
) -> PlannedComparison:
    """One planned, paired comparison of two stored entries, published or yours, with no correction for others.

    Args:
        a: a method, `METHOD:VARIANT` or `METHOD:tuned`; or a result or its folder, for the entry that it is a seed of.
        b: the same, for the other side.
        dataset: chooses among the tasks that both were run on. By default the official patient-wise one is taken.
        protocol: chooses among them too.
        settings: the output folder that holds your results.

    Returns:
        `difference` (a less b, with its interval), `p`, and `patients`, the most deciding first.
    """
    index = ResultIndex.with_published((settings or Settings()).output, paths.PUBLISHED)
    for problem in index.problems:
        log.warning("Skipped: %s", problem)
    first, second = (side.id if isinstance(side, Result) else side for side in (a, b))
    return planned_comparison(index, first, second, dataset, protocol)


def results_frame(results: Iterable[Result]) -> pd.DataFrame:
    """A table with one row for each result. An undefined figure is NaN.

    Args:
        results: from `evaluate`, `score` or `load_results`.
    """
    rows = []
    for result in results:
        about = ("method", "dataset", "protocol", "condition", "budget", "seed", "standing", "variant")
        row: dict[str, Any] = {name: getattr(result, name) for name in about} | {"marks": ", ".join(result.marks)}
        row |= {"task": result.task.name, "official": result.task.official, "method_version": result.method_version}
        metrics = result.metrics
        figures = {"score": metrics.score}
        figures |= zip(("score_low", "score_high"), metrics.score_interval or (None, None), strict=True)
        figures |= {
            name: getattr(metrics, name) for name in ("accuracy", "balanced_accuracy", "macro_f1", "kappa", "auc")
        }
        for metric in ("f1", "sensitivity", "ppv"):
            figures |= {f"{metric}_{name}": value for name, value in getattr(metrics, metric).items()}
        row |= {name: float("nan") if value is None else value for name, value in figures.items()}
        rows.append(row | {"seconds": result.seconds, "id": result.id})
    return pd.DataFrame(rows)
