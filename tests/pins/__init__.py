"""What each built-in method answers on a small fixed task, so that no change to it goes unnoticed.

After adding a method or editing its code, record it: `PYTHONPATH=tests python -m pins NAME ...`.
"""

import hashlib
import json
import platform
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd

import ecgrepro
from ecgrepro.caching.source import source_of

FILE = Path(__file__).parent / "smoke.json"
DATASETS = {"beat": "synthetic", "strip": "synthetic_strips"}
LIBRARIES = ("numpy", "scipy", "scikit-learn", "torch", "numba")


def short_digest(value):
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


def processor():
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else [platform.processor()]
    return sorted({line for line in lines if line.startswith(("model", "cache size", "flags"))} or lines)


def measure(method, kind, output):
    """The pin of a method's smoke run. `answers` holds the mean probabilities that each true class gets."""
    settings = ecgrepro.Settings(output, device="cpu", threads=1, tracking=False)
    with mock.patch("torch.cpu.get_capabilities", dict):  # No bfloat16, which only some processors have.
        (result,) = ecgrepro.evaluate(method.name, DATASETS[kind], "patient", budget="smoke", settings=settings)
    table = pd.read_csv(settings.results / result.id / "predictions.csv.gz", keep_default_na=False)
    answers = table.filter(regex="^p_").groupby(table["label"]).mean()
    return {
        "version": method.version,
        "settings": short_digest([method.resolved(kind, budget) for budget in ("standard", "paper")]),
        "answers": np.round(answers.to_numpy(), 8).tolist(),
        "code": source_of([method.module]).digest[:12],
        "platform": short_digest([processor(), [result.versions[name] for name in LIBRARIES]]),
    }


def has_moved(pinned, found):
    """Other processors round differently and training amplifies that, so there only edited code is judged, loosely."""
    gap = np.abs(np.subtract(pinned["answers"], found["answers"])).max()
    if pinned["settings"] != found["settings"]:
        return True
    if pinned["platform"] == found["platform"]:
        return gap > 1e-7
    return pinned["code"] != found["code"] and gap > 0.05


def read():
    return json.loads(FILE.read_text())


def write(pins):
    lines = (f"{json.dumps(key)}: {json.dumps(pin)}" for key, pin in sorted(pins.items()))
    FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n")
