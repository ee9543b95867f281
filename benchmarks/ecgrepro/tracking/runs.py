"""Attempts and results as MLflow runs. A step that is repeated after an interruption adds only what is missing."""

import json
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from mlflow.entities import Dataset, DatasetInput, InputTag, LoggedModelOutput, Metric, Param, Run, RunTag

from ecgrepro.config.schema import adapter
from ecgrepro.digests import digest
from ecgrepro.evaluation.attempts import Attempt, RunHeading
from ecgrepro.evaluation.curves import CurvePoint
from ecgrepro.results.format import Result, Trial
from ecgrepro.results.models import MODEL_FILE
from ecgrepro.results.store import read_result
from ecgrepro.scoring.summary import Metrics
lazy from ecgrepro.report import chart_style, result_figures
lazy from ecgrepro.tracking import model_folder

# MLflow refuses most punctuation in a metric's name.
CLASS_WORDS = {"~": "noisy", "/": "paced", "!": "flutter"}
PARENT = "mlflow.parentRunId"
COMPLETE = "mlflow.ecgrepro.complete"
"""On a run that has its figures and model. The UI hides a tag of this prefix."""
MODEL_NAME = "model"
MOST_RUNS = 50_000


def _word(key: object) -> str:
    text = CLASS_WORDS.get(str(key), str(key))
    return "".join(c if c.isalnum() or c in "_- " else "_" for c in text[:100]) or "_"


def _flat(value: Any, name: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for key, each in value.items():
            yield from _flat(each, f"{name}.{_word(key)}" if name else _word(key))
    elif name.endswith("interval") and isinstance(value, list | tuple) and len(value) == 2:
        yield from ((f"{name}.low", value[0]), (f"{name}.high", value[1]))
    elif value is not None:
        yield name, value


def _params(values: dict[str, Any]) -> list[Param]:
    return [Param(key, str(value)[:500]) for key, value in dict(_flat(values)).items()]


def _milliseconds(seconds: float) -> int:
    return round(seconds * 1000)


def _metric(key: str, value: float | None, time: float, step: int = 0) -> Metric:
    """MLflow would store an infinity as 1.8e308, which flattens the rest of its chart."""
    return Metric(key, value if value is not None and math.isfinite(value) else math.nan, _milliseconds(time), step)


def _curve_key(fold: int, folds: int, curve: str) -> str:
    return f"fold{fold}.{_word(curve)}" if folds > 1 else f"fit.{_word(curve)}"


def _inputs(heading: RunHeading) -> list[DatasetInput]:
    profile = json.dumps({"task": heading.task, "data_digest": heading.data, "split_digest": heading.split})
    inputs = []
    for name in heading.datasets:
        source = json.dumps({"tags": {"dataset": name}})
        dataset = Dataset(name, digest(heading.data, heading.split)[:8], "code", source, profile=profile)
        inputs.append(DatasetInput(dataset, [InputTag("mlflow.data.context", heading.task[:500])]))
    return inputs


@dataclass(frozen=True)
class Experiment:
    client: Any
    id: str

    def _search(self, condition: str) -> list[Run]:
        return list(self.client.search_runs([self.id], condition, max_results=MOST_RUNS))

    def _create(self, heading: RunHeading, started: float, tags: dict[str, str]) -> Run:
        return self.client.create_run(self.id, _milliseconds(started), {"result": heading.id} | tags, heading.id)

    def _describe(self, run: Run, heading: RunHeading) -> None:
        """The dataset comes last, so a run that has one has the rest."""
        if run.inputs and run.inputs.dataset_inputs:
            return
        about = {"task": heading.task, "method": heading.method, "method_version": str(heading.method_version)}
        tags = [RunTag(key, value[:5000]) for key, value in (about | {"command": heading.command}).items()]
        params = [each for each in _params(heading.config) if each.key not in run.data.params]
        self.client.log_batch(run.info.run_id, params=params, tags=tags, synchronous=True)
        self.client.log_inputs(run.info.run_id, _inputs(heading))

    def run_of(self, attempt: Attempt) -> Run:
        """The attempt's run, which is started if there is none."""
        found = self._search(f"tags.attempt = '{attempt.id}'")
        run = found[0] if found else self._create(attempt.heading, attempt.started, {"attempt": attempt.id})
        self._describe(run, attempt.heading)
        return self.client.get_run(run.info.run_id) if attempt.ended else run

    def log_points(self, run: Run, fold: int, folds: int, points: Iterable[CurvePoint]) -> None:
        metrics = [_metric(_curve_key(fold, folds, each.curve), each.value, each.time, each.step) for each in points]
        self.client.log_batch(run.info.run_id, metrics, synchronous=True)

    def log_trials(self, run: Run, fold: int, trials: Iterable[Trial]) -> None:
        """A child run for each."""
        children = {each.info.run_name: each for each in self._search(f"tags.`{PARENT}` = '{run.info.run_id}'")}
        for trial in trials:
            name = f"fold {fold} trial {trial.number}"
            child = children.get(name)
            if child is not None and child.info.status != "RUNNING":
                continue
            ended = run.info.start_time / 1000 + trial.seconds
            if trial.finished:
                ended = datetime.fromisoformat(trial.finished).timestamp()
            tags = {"result": run.data.tags["result"], PARENT: run.info.run_id, "state": trial.state}
            child = child or self.client.create_run(self.id, _milliseconds(ended - trial.seconds), tags, name)
            scores = [_metric("validation_score", score, ended, step) for step, score in enumerate(trial.scores)]
            self.client.log_batch(child.info.run_id, scores, _params(trial.params), synchronous=True)
            status = "FAILED" if trial.state == "failed" else "FINISHED"
            self.client.set_terminated(child.info.run_id, status, _milliseconds(ended))

    def end(self, run: Run, attempt: Attempt) -> None:
        """End the run of an attempt that made no result."""
        assert attempt.ended is not None
        if attempt.error:
            self.client.set_tag(run.info.run_id, "error", attempt.error[:5000])
        self.client.set_terminated(run.info.run_id, attempt.status, _milliseconds(attempt.ended))

    def copy(self, folder: Path) -> None:
        """Make the result in `folder` a finished run, unless it is one already."""
        result = read_result(folder)
        own = [run for run in self._search(f"tags.result = '{result.id}'") if PARENT not in run.data.tags]
        finished = [run for run in own if run.info.status == "FINISHED"]
        if any(COMPLETE in run.data.tags for run in finished):
            return
        # An earlier release's run is completed, and so is an interrupted copy.
        run = next(iter(finished + [run for run in own if run.info.status == "RUNNING"]), None)
        if run is None:
            started = datetime.fromisoformat(result.finished).timestamp() - result.seconds
            run = self._create(RunHeading.of_result(result), started, {})
        self._describe(run, RunHeading.of_result(result))
        self.finish(self.client.get_run(run.info.run_id), folder, None)

    def finish(self, run: Run, folder: Path, ended: float | None) -> None:
        """Give a run all that the result in `folder` holds. Without `ended`, it lasts as long as the fits did."""
        result, run_id = read_result(folder), run.info.run_id
        ended = ended or run.info.start_time / 1000 + result.seconds
        self.client.log_batch(run_id, self._missing_metrics(run, result, ended), synchronous=True)
        for number, fold in enumerate(result.folds, 1):
            if fold.study:
                self.log_trials(run, number, fold.study.trials)
        with TemporaryDirectory() as scratch:
            with chart_style.styled():
                for name, figure in result_figures.of_result(result).items():
                    result_figures.save(figure, Path(scratch, name))
            for path in [*folder.iterdir(), *Path(scratch).iterdir()]:
                if path.is_file() and path.suffix != ".pkl":
                    self.client.log_artifact(run_id, path)
        if (folder / MODEL_FILE).exists() and not (run.outputs and run.outputs.model_outputs):
            self._log_model(run_id, result, folder)
        about = {"standing": result.standing, "marks": " ".join(result.marks), "model_from": result.model_from}
        tags = [RunTag(key, value) for key, value in about.items() if value]
        self.client.log_batch(run_id, tags=[*tags, RunTag(COMPLETE, "true")], synchronous=True)
        self.client.set_terminated(run_id, "FINISHED", _milliseconds(ended))

    def _missing_metrics(self, run: Run, result: Result, time: float) -> list[Metric]:
        figures = adapter(Metrics).dump_python(result.metrics) | {"seconds": result.seconds}
        metrics = [_metric(key, value, time) for key, value in _flat(figures) if key not in run.data.metrics]
        for number, fold in enumerate(result.folds, 1):
            for name, curve in fold.history.items():
                key = _curve_key(number, len(result.folds), name)
                shown = self.client.get_metric_history(run.info.run_id, key) if key in run.data.metrics else []
                latest = {each.step: each.value for each in sorted(shown, key=lambda each: each.timestamp)}
                for step, value in curve.items():
                    if step not in latest or (value is not None and value != latest[step]):
                        metrics.append(_metric(key, value, time, step))
        return metrics

    def _log_model(self, run_id: str, result: Result, folder: Path) -> None:
        model = self.client.create_logged_model(self.id, MODEL_NAME, run_id, {"result": result.id})
        with TemporaryDirectory() as scratch:
            model_folder.save(result, folder, Path(scratch), run_id, model.model_id)
            self.client.log_model_artifacts(model.model_id, scratch)
        self.client.finalize_logged_model(model.model_id, "READY")
        self.client.log_outputs(run_id, [LoggedModelOutput(model.model_id, 0)])
