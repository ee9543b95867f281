"""Bringing MLflow up to date: once, or from a second process for as long as jobs run."""

import logging
import subprocess
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ecgrepro.config.settings import Settings
from ecgrepro.errors import UserError
from ecgrepro.evaluation import attempts
from ecgrepro.files import locked, write_text
from ecgrepro.tracking import sessions, store
lazy from ecgrepro.tracking import runs

log = logging.getLogger(__name__)
FAILED = "MLflow tracking failed (%s). The results are saved; `track` copies them to MLflow later."
SECONDS_AFTER_INTERRUPT = 2


def _uncopied(settings: Settings, again: bool = False) -> list[Path]:
    notes = store.copied(settings)
    trusted = not again and (store.server_uri(settings) or (settings.output / store.DATABASE).exists())
    folders = sorted(settings.results.glob("[!.]*"))
    return [each for each in folders if not (trusted and (notes / each.name).exists())]


def update(client: Any, settings: Settings, own: sessions.Session | None = None, again: bool = False) -> list[str]:
    """Show how the `own` jobs stand, end the runs of dead processes, and copy the results that MLflow lacks.

    Returns:
        Why each result that cannot be read was left out.
    """
    problems = []
    with locked(settings.lock("mlflow")):
        experiment = runs.Experiment(client, store.experiment(client, settings))
        for session in filter(None, [own, *sessions.abandoned(settings)]):
            session.show(experiment)
        folders = _uncopied(settings, again)
        watched = sessions.results_in_hand(settings)
        for folder in folders:
            try:
                if folder.name not in watched:
                    experiment.copy(folder)
                    write_text(store.copied(settings) / folder.name, "")
            except UserError as error:
                problems.append(f"Not tracked: {error}")
    return problems


def reason(error: Exception) -> str:
    """Whatever went wrong in MLflow, its server or its database, in a line."""
    return f"{type(error).__name__}: {error}".splitlines()[0][:300]


def mirror(settings: Settings, again: bool = False) -> bool:
    """Copy the results that MLflow lacks, and say whether that worked. `again` distrusts our notes of what it has."""
    if settings.tracking is False or not (_uncopied(settings, again) or sessions.abandoned(settings)):
        return True
    try:
        problems = update(store.connect(settings), settings, again=again)
    except Exception as error:
        log.warning(FAILED, reason(error))
        return False
    for problem in problems:
        log.warning(problem)
    return True


@contextmanager
def mirroring(settings: Settings, busy: bool) -> Iterator[None]:
    """Mirror the block's jobs. If it will be `busy`, a second process does so, and no fit ever waits for MLflow."""
    if settings.tracking is False or not busy:
        yield
        mirror(settings)
        return
    session = sessions.Session(settings, uuid.uuid4().hex)
    arguments = [str(settings.output), store.server_uri(settings) or "", session.name]
    with session.held():
        # In a process group of its own, it outlives a Ctrl-C or a kill for long enough to end the run.
        watcher = subprocess.Popen(
            [sys.executable, "-P", "-m", "ecgrepro.tracking.watcher", *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        token, patience = attempts.NOTES.set(session.folder), None
        try:
            yield
        except KeyboardInterrupt:
            patience = SECONDS_AFTER_INTERRUPT
            raise
        finally:
            attempts.NOTES.reset(token)
            with suppress(subprocess.TimeoutExpired):
                for line in watcher.communicate(b"stop\n", patience)[0].decode().splitlines():
                    log.warning(line)
                if watcher.returncode:
                    log.warning(FAILED, f"its process ended with status {watcher.returncode}")
