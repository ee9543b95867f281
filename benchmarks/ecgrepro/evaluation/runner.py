"""Carrying out a job: search if asked, fit and predict each fold, and store the result."""

import json
import logging
import shutil
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from ecgrepro import activity
from ecgrepro.caching.source import Source
from ecgrepro.config.settings import Settings
from ecgrepro.digests import digest
from ecgrepro.errors import PluginError, UserError
from ecgrepro.evaluation import attempts, cache_key, command, machine, reuse
from ecgrepro.evaluation.fitting import Recipe, run_fold
from ecgrepro.evaluation.job import Job
from ecgrepro.evaluation.training_score import score_training
from ecgrepro.evaluation.trial_files import JOURNAL_FILE
from ecgrepro.evaluation.workers import run_all
from ecgrepro.files import write_text
from ecgrepro.results.format import Result, Study
from ecgrepro.results.models import MODEL_FILE
from ecgrepro.results.predictions import write_predictions
from ecgrepro.tasks.folds import Fold
from ecgrepro.tasks.order import in_true_order
from ecgrepro.tasks.scorers import Prediction
lazy from ecgrepro.evaluation.assemble import FoldRun, assemble
lazy from ecgrepro.evaluation.optuna_studies import write_journal
lazy from ecgrepro.evaluation.tuning import Tuner

log = logging.getLogger(__name__)


def is_done(job: Job, settings: Settings) -> bool:
    return (settings.results / cache_key.result_id(job, cache_key.source(job).digest)).exists()


def run(job: Job, settings: Settings) -> Result:
    """The job's result, made now unless the store has it."""
    with activity.limited(settings.time_limit):
        return _run(job, settings)


def _run(job: Job, settings: Settings) -> Result:
    source = cache_key.source(job)
    name = cache_key.result_id(job, source.digest)
    done = (settings.results / name).exists()
    base = settings.results / run(job.base, settings).id if job.base and not done else None
    try:
        with attempts.noted(job, name, settings):
            # Outside the result's lock, so that every process with this job joins in the search.
            studies = [] if done else _studies(job, source, settings)
            return reuse.once(settings, name, partial(_make, job, source, settings, name, base, studies))
    except PluginError as error:
        where = f"\nThe traceback is in {settings.output / 'work' / name / reuse.LOG_FILE}" if error.__cause__ else ""
        raise PluginError(f"{error}{where}") from error.__cause__


def _recipe(job: Job, source: Source, settings: Settings) -> Recipe:
    method, threads = job.method, machine.threads(settings)
    device = "cpu" if method.role == "floor" else machine.device(settings.device)
    return Recipe(
        method.name, method.target, job.params, job.seed, device, threads, settings.cache, job.instance, source
    )


def _studies(job: Job, source: Source, settings: Settings) -> list[Study]:
    if job.search is None:
        return []
    if not job.space:
        raise UserError(f"{job.method.name} has nothing to tune. Give its YAML file a `search` section.")
    recipe, studies = _recipe(job, source, settings), []
    for number, fold in enumerate(job.task.folds, 1):
        log.info("Searching %s inside fold %d of %d", job.method.name, number, len(job.task.folds))
        folder = settings.output / "studies" / cache_key.study_id(job, fold, source)
        studies.append(Tuner(recipe, fold.train, job.space, job.search, folder, settings.job_count).run())
    return studies


def _announce(job: Job) -> None:
    task, first = job.task, job.task.folds[0]
    step = " ".join(filter(None, [job.method.name, "on", task.dataset.spec.name, task.protocol.name, task.condition]))
    trained = (
        f"reusing the {task.protocol.builds_on} model" if task.reuses_model else f"fitting on {len(first.train):,}"
    )
    each_fold = f" in the first of {len(task.folds)} folds" if len(task.folds) > 1 else ""
    log.info("%s: %s, testing on %s%s", step, trained, f"{len(first.test):,} {task.dataset.spec.kind}s", each_fold)


def _true_order_control(recipe: Recipe, annotated: Fold, given: Fold, folder: Path, fitted: Path | None) -> Prediction:
    """What the model of a fold that is sorted by class answers when the same examples come as they were recorded."""
    fold = in_true_order(given)
    probabilities, _ = run_fold(recipe, fold, folder / "true-order", fitted or folder / MODEL_FILE)
    return Prediction(annotated.test, fold.test, probabilities.argmax(axis=1))


def _make(
    job: Job,
    source: Source,
    settings: Settings,
    name: str,
    base: Path | None,
    studies: Sequence[Study],
    work: Path,
    staged: Path,
) -> Result:
    _announce(job)
    fitted = base / MODEL_FILE if base and job.task.reuses_model else None
    jobs = min(settings.job_count, len(job.task.folds))
    settings = replace(settings, jobs=jobs, threads=machine.threads(settings) * settings.job_count)
    recipe = _recipe(job, source, settings)
    recipes = [replace(recipe, params=recipe.params | study.chosen) for study in studies] or [recipe] * len(
        job.task.folds
    )
    folders = [work / f"fold-{i}-{digest(each.params)[:8]}" for i, each in enumerate(recipes, 1)]
    try:
        folds = job.task.altered_folds()
        calls = [partial(run_fold, *each, fitted) for each in zip(recipes, folds, folders, strict=True)]
        done = run_all(calls, settings.job_count, recipe.threads)
    except PluginError:
        log.debug("Failed", exc_info=True)
        raise

    runs = []
    for i, (probabilities, effort) in enumerate(done):
        study, suffix = studies[i] if studies else None, f"-{i + 1}" if len(folds) > 1 else ""
        prediction = Prediction(job.task.folds[i].test, folds[i].test, probabilities.argmax(axis=1), probabilities)
        control = None
        if job.task.sorted_by_class:
            control = _true_order_control(recipes[i], job.task.folds[i], folds[i], folders[i], fitted)
        runs.append(FoldRun(prediction, effort, study, control))
        log.debug("Fold %d: fit %.1f s, predict %.1f s", i + 1, effort.fit_seconds, effort.predict_seconds)
        if fitted is None:
            shutil.copyfile(folders[i] / MODEL_FILE, staged / f"model{suffix}.pkl")
        if study is not None:
            write_text(staged / f"tuned{suffix}.yaml", command.tuned_config(job, study, f"tuned{suffix}"))
    if studies:
        write_journal(studies, job.method.name, staged / JOURNAL_FILE)
    write_text(staged / "history.json", json.dumps([each.effort.history for each in runs]))
    write_predictions([each.prediction for each in runs], job.task.protocol.scorer, staged)
    training = score_training(recipes[0], folds[0], folders[0] / MODEL_FILE) if job.scores_training else None
    return replace(assemble(job, name, source.digest, runs, recipe.device, base), training=training)
