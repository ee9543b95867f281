"""Beat-by-beat comparison by ANSI/AAMI EC57, which counts missed and extra beats."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy import wfdb
lazy from wfdb.processing import bxb

from ecgrepro.data.dataset import Record
from ecgrepro.method import Floats, Ints
from ecgrepro.scoring.metrics import NO_BEAT, ratio

CLASSES = ("N", "S", "V", "F", "Q", NO_BEAT)
WINDOW_S = 0.15
N, S, V, F, Q, NONE = range(6)


def compare(reference: Record, samples: Ints, predicted: Sequence[str]) -> Ints:
    """The matrix over `CLASSES` after the first five minutes. EC57 counts the escape beats `e` and `j` as S."""
    truth = wfdb.Annotation(reference.name, "atr", reference.samples, reference.symbols.tolist())
    answers = wfdb.Annotation(reference.name, "test", np.asarray(samples), list(predicted))
    counted = bxb(truth, answers, fs=reference.fs, n_frames=len(reference.signal))
    matrix = np.zeros((len(CLASSES), len(CLASSES)), np.int64)
    for row, name in enumerate("NSVFQOX"):
        for column, answer in enumerate("nsvfqox"):
            if min(row, column) < NONE:
                matrix[min(row, NONE), min(column, NONE)] += counted.count(name, answer)
    return matrix


def statistics(matrix: NDArray[Any]) -> dict[str, Floats]:
    """EC57's figures, over any leading axes. A fusion beat called V, or a Q called S or V, is no false positive."""
    found = matrix[..., :NONE, :NONE].sum(axis=(-2, -1))
    return {
        "qrs_sensitivity": ratio(found, matrix[..., :NONE, :].sum(axis=(-2, -1))),
        "qrs_ppv": ratio(found, matrix[..., :NONE].sum(axis=(-2, -1))),
        "veb_sensitivity": ratio(matrix[..., V, V], matrix[..., V, :].sum(axis=-1)),
        "veb_ppv": ratio(matrix[..., V, V], matrix[..., [N, S, V, NONE], V].sum(axis=-1)),
        "sveb_sensitivity": ratio(matrix[..., S, S], matrix[..., S, :].sum(axis=-1)),
        "sveb_ppv": ratio(matrix[..., S, S], matrix[..., [N, S, V, F, NONE], S].sum(axis=-1)),
    }


def nearest_labels(reference: Ints, labels: Ints, samples: Ints, fs: float) -> Ints:
    """For each detection the label of the nearest reference beat within the match window, or else -1."""
    nearest = np.searchsorted((reference[1:] + reference[:-1]) / 2, samples)
    return np.where(np.abs(reference[nearest] - samples) <= WINDOW_S * fs, labels[nearest], -1)
