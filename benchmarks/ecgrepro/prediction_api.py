"""Labelling recordings from Python. The command line calls these same functions."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ecgrepro.api import evaluate
from ecgrepro.config.settings import Settings
from ecgrepro.errors import UserError, explain, some
from ecgrepro.method import Recording
from ecgrepro.results.format import Result
from ecgrepro.tasks.protocols.detected import Detected
from ecgrepro.tasks.protocols.patient import Patient
lazy from ecgrepro.inference import labelling, prediction_files, recordings
lazy from ecgrepro.inference.defaults import predict_defaults
lazy from ecgrepro.inference.labelling import Labelled, SavedModel, find_model
lazy from ecgrepro.inference.stored_results import default_result
lazy from ecgrepro.report.recording_plot import draw

log = logging.getLogger(__name__)


def _saved_model(model: str | Path | Result | None, settings: Settings) -> SavedModel:
    """The one named, or else the user's own default, which is fitted if there is none yet."""
    if model is None:
        defaults, model = predict_defaults(), default_result(settings)
        if model is None:
            log.info("No model= was given, so %s is first fitted on %s, once.", defaults.method, defaults.dataset)
            model = evaluate(defaults.method, defaults.dataset, [Patient.name, Detected.name], settings=settings)[0]
        log.info("Using your %s result on %s: %s", defaults.method, model.task.name, settings.results / model.id)
    return find_model(settings.results / model.id if isinstance(model, Result) else Path(model).expanduser())


def _labelled(model: SavedModel, name: str, recording: Recording, save: bool, settings: Settings) -> Labelled:
    labelled = labelling.label(model, name, recording, settings)
    if not save:
        return labelled
    folder = prediction_files.save(labelled, settings)
    draw(labelled, folder / f"{name}.png")
    return replace(labelled, folder=folder)


def predict(
    model: str | Path | Result | None = None,
    record: str | Path | Recording | None = None,
    *,
    fs: float | None = None,
    units: str | None = None,
    lead: str | Sequence[str] | None = None,
    save: bool = True,
    settings: Settings | None = None,
) -> Labelled:
    """Label a recording with a result's model. Opening a model runs code: use only results that you made or trust.

    Args:
        model: a result, or its folder. By default your `reference` result on MIT-BIH, which is made on first use.
        record: the path of a WFDB record, an EDF file or a CSV signal; or a `Recording`, whose `beats` are used if it
            has any.
        fs: the sampling rate in Hz, if the file states none.
        units: `mV`, `uV` or `V`, if the file states none.
        lead: the name or number of the channel to read, or several. By default those named as an ECG.
        save: write a table, a summary, WFDB annotations and a plot to a new folder in the output folder.
        settings: the output folder and the threads.
    """
    settings = settings or Settings()
    if record is None:
        raise UserError("Name the recording to label, with record=PATH.")
    if isinstance(record, Recording):
        if fs is not None or units is not None:
            raise UserError("A Recording has its own sampling rate, and is in mV. Leave out fs and units.")
        name, recording = "recording", recordings.accept(record, lead)
    elif recordings.is_folder(Path(record).expanduser()):
        raise UserError(f"{record} is a folder. Give it to predict_folder.")
    else:
        name, recording = recordings.read_own(Path(record).expanduser(), fs, units, lead)
    return _labelled(_saved_model(model, settings), name, recording, save, settings)


def predict_folder(
    folder: str | Path,
    *,
    model: str | Path | Result | None = None,
    fs: float | None = None,
    units: str | None = None,
    lead: str | Sequence[str] | None = None,
    save: bool = True,
    settings: Settings | None = None,
) -> Iterator[tuple[Path, Labelled | UserError]]:
    """Label every recording under a folder, one at a time as the answers are asked for.

    Args:
        folder: holds WFDB records, EDF files or CSV signals. Its subfolders are searched too.
        model: as for `predict`.
        fs: as for `predict`, for every file.
        units: as for `predict`, for every file.
        lead: as for `predict`, for every file.
        save: as for `predict`.
        settings: the output folder and the threads.

    Yields:
        Each file, with its labels or the reason why it has none.
    """
    settings = settings or Settings()
    files, others = recordings.in_folder(Path(folder).expanduser(), prediction_files.predictions_folder(settings))
    if others:
        log.warning("Left out, as they are not WFDB, EDF or CSV recordings: %s", some(others))
    saved = _saved_model(model, settings)
    for path in files:
        try:
            yield path, _labelled(saved, *recordings.read_own(path, fs, units, lead), save, settings)
        except (UserError, OSError, MemoryError) as error:
            yield path, UserError(explain(error))
