"""What each protocol costs by itself: `majority`, whose fit is free, on a smoke subset of MIT-BIH and on all of it.

Times are CPU seconds of the whole command, with the databases already decoded and no tracking.
"""

import os
import tempfile

from commands import bench

RUNS = (
    "protocol=patient",
    "protocol=suite",
    "protocol=noise",
    "protocol=detected",
    "protocol=adaptation",
    "protocol=leak_control",
    "protocol=learning_curve",
    "protocol=patient_cv",
    "protocol=sorted_by_class",
    "protocol=beatwise protocol.folds=10",
    "protocol=oversampled protocol.folds=10",
    "protocol=patient train_on=[svdb]",
)


def cpu_seconds(*words: str) -> float:
    before = os.times()
    bench(*words)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as output:
        common = "method=majority", "dataset=mitbih", f"output={output}", "floors=false", "tracking=false"
        cpu_seconds(*common, "protocol=suite", "budget=smoke", "seed=1")
        print(f"{'':<42}{'smoke':>8}{'whole':>8}")
        for run in RUNS:
            small, large = (cpu_seconds(*common, *run.split(), f"budget={each}") for each in ("smoke", "standard"))
            print(f"{run:<42}{small:8.1f}{large:8.1f}", flush=True)
