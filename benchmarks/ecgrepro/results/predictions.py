"""`predictions.csv.gz`, and the most confident mistakes in it. pandas is imported only to read or write one."""

import gzip
import json
import zlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
lazy import pandas as pd

from ecgrepro.config.schema import parse
from ecgrepro.errors import UserError
from ecgrepro.files import atomic, write_text
from ecgrepro.scoring.metrics import NO_BEAT
from ecgrepro.tasks.scorers import Prediction, Scorer

PREDICTIONS_FILE = "predictions.csv.gz"
MISTAKES_FILE = "mistakes.json"
MOST_MISTAKES = 6


@dataclass(frozen=True)
class Mistake:
    record: str
    sample: int
    label: str
    predicted: str
    probability: float


def read_predictions(folder: Path) -> pd.DataFrame:
    text = dict.fromkeys(("record", "label", "predicted"), str)
    return pd.read_csv(folder / PREDICTIONS_FILE, dtype=text, keep_default_na=False)


def write_predictions(predictions: Sequence[Prediction], scorer: Scorer, folder: Path) -> None:
    classes = predictions[0].tested.dataset.classes
    names = np.array([*classes, NO_BEAT])
    frames = []
    for each in predictions:
        columns = {"record": each.tested.names, "sample": each.tested.samples, "label": names[scorer.labels(each)]}
        columns["predicted"] = names[each.predicted]
        if each.probabilities is not None:
            columns |= {f"p_{name}": p for name, p in zip(classes, each.probabilities.T.round(6), strict=True)}
        frames.append(pd.DataFrame(columns))
    with atomic(folder / PREDICTIONS_FILE) as file:
        file.write(gzip.compress(pd.concat(frames).to_csv(index=False, lineterminator="\n").encode(), 3, mtime=0))


def write_mistakes(mistakes: Sequence[Mistake], folder: Path) -> None:
    write_text(folder / MISTAKES_FILE, json.dumps([asdict(each) for each in mistakes]) + "\n")


def read_mistakes(folder: Path) -> list[Mistake]:
    """The surest mistake of each record, or those that `publish` kept; none if there are no probabilities."""
    try:
        if (folder / MISTAKES_FILE).exists():
            return parse(list[Mistake], json.loads((folder / MISTAKES_FILE).read_bytes()), folder / MISTAKES_FILE)
        if not (folder / PREDICTIONS_FILE).exists():
            return []
        frame = read_predictions(folder)
        wrong = frame[frame["label"] != frame["predicted"]]
        wrong = wrong.assign(probability=wrong.filter(regex="^p_").max(axis=1)).dropna(subset="probability")
        surest = wrong.sort_values("probability", ascending=False, kind="stable").drop_duplicates("record")
        rows = surest[["record", "sample", "label", "predicted", "probability"]].head(MOST_MISTAKES)
        return parse(list[Mistake], rows.to_dict("records"), folder)
    except (ValueError, KeyError, EOFError, OSError, zlib.error) as error:
        raise UserError(f"The predictions or mistakes in {folder} are damaged: {error}") from None
