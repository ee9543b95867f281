"""Commands as a user types them, on small inputs and on whole databases. `report.py` and `predict.py` time the rest."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from ecgrepro.config import catalog, paths

BENCH = Path(__file__).parents[2] / "bench.py"


def bench(*words: str) -> None:
    subprocess.run([sys.executable, BENCH, *words], check=True, capture_output=True)


def seconds(*words: str) -> float:
    started = time.perf_counter()
    bench(*words)
    return time.perf_counter() - started


def timed(title: str, *words: str) -> float:
    print(f"{title:<48} {(taken := seconds(*words)):6.2f} s", flush=True)
    return taken


def small(folder: Path) -> None:
    output = f"output={folder / 'runs'}"
    timed("--help", "--help")
    timed("list", "list")
    timed("the demo", output)
    timed("the demo again", output)
    timed("new", "new", "name=timed_method", f"dir={folder / 'plugin'}")
    timed("check method=nearest_neighbor", "check", "method=nearest_neighbor")
    timed("track", "track", output)
    timed("cache", "cache", output)


def databases(folder: Path) -> None:
    """The first command on a database decodes it."""
    output = f"output={folder / 'runs'}"
    for dataset in ("synthetic", "mitbih", "cinc2017"):
        rows, score = folder / f"{dataset}.csv", ("score", f"dataset={dataset}", output, "tracking=false")
        timed(f"score dataset={dataset} template, decoding", *score, f"template={rows}")
        rows.write_text(rows.read_text().replace(",\n", ",N\n"))
        timed(f"score dataset={dataset} predictions", *score, f"predictions={rows}", "name=normal")
    timed("leaderboard dry_run=true, decoding SVDB", "leaderboard", "dry_run=true", output)
    timed("leaderboard dry_run=true", "leaderboard", "dry_run=true", output)
    for name in paths.files("method"):
        for dataset in ("mitbih", "cinc2017"):
            if catalog.dataset(dataset).kind in catalog.method(name).kinds:
                words = f"method={name}", f"dataset={dataset}"
                timed(f"smoke: {name} on {dataset}", *words, "protocol=patient", "budget=smoke", output)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        small(Path(scratch))
        databases(Path(scratch))
