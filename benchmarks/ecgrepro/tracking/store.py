"""Opening MLflow's store, embedded or on a server, and our experiment in it."""

import os
import shutil
import time
from pathlib import Path
from typing import Any

lazy from mlflow import MlflowClient
lazy from mlflow.store.tracking.sqlalchemy_store import SqlAlchemyStore
lazy from sqlalchemy import URL

from ecgrepro.config.settings import Settings
from ecgrepro.digests import digest
from ecgrepro.files import locked

EXPERIMENT = "ecgrepro"
DATABASE = "mlflow.db"
ARTIFACTS = "mlartifacts"
TAGS = {
    "mlflow.experimentKind": "custom_model_development",
    "mlflow.note.content": "The runs are under Model training, at the top left.",
}
ENVIRONMENT = {
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "MLFLOW_LOGGING_LEVEL": "ERROR",
    "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true",
    # MLflow's own defaults keep trying a dead server for many minutes.
    "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "1",
    "MLFLOW_HTTP_REQUEST_TIMEOUT": "10",
}


def server_uri(settings: Settings) -> str | None:
    """None stands for the embedded store."""
    return (settings.tracking if isinstance(settings.tracking, str) else os.environ.get("MLFLOW_TRACKING_URI")) or None


def copied(settings: Settings) -> Path:
    """A folder with an empty file for each result that has been copied, so that a rerun need not import MLflow."""
    return settings.output / "tracked" / digest(server_uri(settings))[:10]


def sqlite_uri(path: Path) -> str:
    return URL.create("sqlite", database=str(path)).render_as_string()


def connect(settings: Settings) -> Any:
    """A client. The embedded store is built under another name, as a kill half-way would leave it unusable."""
    for name, value in ENVIRONMENT.items():
        os.environ.setdefault(name, value)
    if uri := server_uri(settings):
        return MlflowClient(uri)
    database = settings.output / DATABASE
    with locked(settings.lock("mlflow")):
        if not database.exists():
            shutil.rmtree(copied(settings), ignore_errors=True)
            for leftover in settings.output.glob(f".{DATABASE}-*"):
                leftover.unlink()
            partial = database.with_name(f".{DATABASE}-{time.time_ns()}")
            SqlAlchemyStore(sqlite_uri(partial), (settings.output / ARTIFACTS).as_uri()).engine.dispose()
            partial.replace(database)
        return MlflowClient(sqlite_uri(database))


def experiment(client: Any, settings: Settings) -> str:
    """The id of our experiment, which is made or restored if need be."""
    found = client.get_experiment_by_name(EXPERIMENT)
    if found is None:
        shutil.rmtree(copied(settings), ignore_errors=True)
        artifacts = None if server_uri(settings) else (settings.output / ARTIFACTS).as_uri()
        return str(client.create_experiment(EXPERIMENT, artifacts, TAGS))
    if found.lifecycle_stage == "deleted":
        client.restore_experiment(found.experiment_id)
    for key in TAGS.keys() - found.tags.keys():
        client.set_experiment_tag(found.experiment_id, key, TAGS[key])
    return str(found.experiment_id)
