"""Following the jobs of one process, from the notes and curves that they leave on disk."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

lazy from filelock import FileLock, Timeout

from ecgrepro.config.schema import adapter
from ecgrepro.config.settings import Settings
from ecgrepro.errors import UserError
from ecgrepro.evaluation.attempts import Attempt
from ecgrepro.evaluation.curves import CURVES_FILE, read_points
from ecgrepro.evaluation.trial_files import finished_trials
from ecgrepro.files import locked, write_text
from ecgrepro.tracking import store
lazy from ecgrepro.tracking.runs import Experiment


def _root(settings: Settings) -> Path:
    copied = store.copied(settings)
    return copied.with_name(f"{copied.name}-running")


def _attempts(folder: Path, pattern: str) -> Iterator[tuple[Path, Attempt]]:
    for path in sorted(folder.glob(pattern)):
        with suppress(FileNotFoundError, ValueError):  # A power cut can leave a note empty.
            yield path, adapter(Attempt).validate_json(path.read_bytes())


@dataclass
class Session:
    """The attempts of one call of `evaluate`. Each note is deleted once MLflow knows how its attempt ended."""

    settings: Settings
    name: str
    over: bool = False
    """Whether its process has finished or died."""
    _offsets: dict[tuple[str, Path], int] = field(default_factory=dict)
    _trials_shown: dict[tuple[str, int], int] = field(default_factory=dict)

    @property
    def folder(self) -> Path:
        return _root(self.settings) / self.name

    @contextmanager
    def held(self) -> Iterator[None]:
        """Tell other processes that this one lives. The lock dies with it."""
        with locked(self.settings.lock(f"session-{self.name}")):
            yield
        self.settings.lock(f"session-{self.name}").unlink(missing_ok=True)

    def is_held(self) -> bool:
        try:
            with FileLock(self.settings.lock(f"session-{self.name}"), blocking=False):
                return False
        except Timeout:
            return True

    def mark_time(self) -> None:
        """Leave the last time at which the session was known to live, to stand as the end of a killed run."""
        with suppress(OSError):
            (self.folder / "alive").touch()

    def show(self, experiment: Experiment) -> None:
        for path, attempt in sorted(_attempts(self.folder, "*.json"), key=lambda each: each[1].started):
            if self.over and attempt.ended is None:
                alive = max(each.stat().st_mtime for each in self.folder.iterdir())
                attempt = replace(attempt, status="KILLED", ended=max(alive, attempt.started))
            self._show_attempt(experiment, attempt)
            if attempt.ended is not None:
                path.unlink()
        if self.over:
            shutil.rmtree(self.folder, ignore_errors=True)

    def _show_attempt(self, experiment: Experiment, attempt: Attempt) -> None:
        name = attempt.heading.id
        run = experiment.run_of(attempt)
        if attempt.status == "FINISHED":
            try:
                experiment.finish(run, self.settings.results / name, attempt.ended)
                write_text(store.copied(self.settings) / name, "")
            except UserError as error:  # The result has since been deleted or damaged.
                experiment.end(run, replace(attempt, status="FAILED", error=str(error)))
            return
        for path in (self.settings.output / "work" / name).glob(f"fold-*/{CURVES_FILE}"):
            points, offset = read_points(path, self._offsets.get((attempt.id, path), 0))
            own = [each for each in points if attempt.started <= each.time <= (attempt.ended or each.time)]
            experiment.log_points(run, int(path.parent.name.split("-")[1]), attempt.folds, own)
            self._offsets[attempt.id, path] = offset
        for fold, study in enumerate(attempt.studies, 1):
            limit = attempt.heading.config["tune"]["trials"]
            trials = finished_trials(self.settings.output / "studies" / study, limit)
            if len(trials) > self._trials_shown.get((attempt.id, fold), 0):
                experiment.log_trials(run, fold, trials)
                self._trials_shown[attempt.id, fold] = len(trials)
        if attempt.ended is not None:
            experiment.end(run, attempt)


def abandoned(settings: Settings) -> list[Session]:
    """The sessions that ended before MLflow heard of it: they were killed, or its server was down."""
    found = (Session(settings, folder.name, over=True) for folder in _root(settings).glob("*"))
    return [session for session in found if not session.is_held()]


def results_in_hand(settings: Settings) -> set[str]:
    """The results that have a run under way, which their own session will finish."""
    return {attempt.heading.id for _, attempt in _attempts(_root(settings), "*/*.json")}
