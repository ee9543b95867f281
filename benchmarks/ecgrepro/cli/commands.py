"""The table of commands, and the help that is made from it. It imports nothing, so that `--help` is instant."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Command:
    summary: str
    examples: tuple[str, ...]
    keys: str
    module: str
    """In `ecgrepro.cli`; it has a function `run(options)`."""


MACHINE = "output device jobs threads tracking cache_gb time_limit cluster"
RUN = f"method dataset protocol split train_on budget seed develop floors {MACHINE}"
COMMANDS = {
    "run": Command(
        "Run a method and print claimed beside reproduced. The default command.",
        ("", "method=goa_cnn dataset=mitbih", "-m method=hnn,resnet dataset=mitbih seed=0,1,2"),
        RUN,
        "run",
    ),
    "list": Command("Show the methods, datasets and protocols, and which combine.", ("list",), "", "listing"),
    "tune": Command(
        "Search inside the training patients, then test once.",
        ("tune method=resnet dataset=mitbih trials=20",),
        f"trials timeout tune worker {RUN}",
        "tune",
    ),
    "report": Command(
        "Build the report from the published results and your own.",
        ("report", "report only=my_method,de_chazal"),
        "only output",
        "report",
    ),
    "compare": Command(
        "Test whether one method scores higher than another on the same patients.",
        ("compare a=reference b=de_chazal", "compare a=hnn b=hnn:no_filter dataset=mitbih protocol=patient"),
        "a b dataset protocol output",
        "compare",
    ),
    "audit": Command(
        "Check a paper's numbers, or someone's split, and draft a review.",
        ("audit method=goa_cnn", "audit paper=FILE", "audit dataset=mitbih split=FILE"),
        "method paper dataset split floors output threads",
        "audit",
    ),
    "score": Command(
        "Score predictions made elsewhere.",
        ("score dataset=mitbih template=FILE", "score dataset=mitbih predictions=FILE name=NAME"),
        "dataset protocol split train_on template predictions name budget develop output tracking",
        "score",
    ),
    "predict": Command(
        "Label the beats of your own recording, or of a folder of them.",
        ("predict record=holter.edf", "predict record=ecg.csv fs=250", "predict record=DIR model=RESULT_FOLDER"),
        "record model lead fs units output device threads tracking",
        "predict",
    ),
    "new": Command("Write a new method's plugin.", ("new name=my_method dir=DIR",), "name dir", "new"),
    "check": Command(
        "Test a method against the contract.",
        ("check method=NAME",),
        "method device threads time_limit output",
        "check",
    ),
    "leaderboard": Command(
        "Run every entry of the leaderboard that is not done yet.",
        ("leaderboard dry_run=true", "leaderboard jobs=2"),
        "only dry_run skip_published output device jobs threads tracking cache_gb time_limit",
        "leaderboard",
    ),
    "publish": Command(
        "Copy results into reports/ and rebuild its tables.", ("publish",), "result dir output", "publish"
    ),
    "verify": Command(
        "Check the published results against their tasks and counts, or rerun one.",
        ("verify", "verify rerun=RESULT_FOLDER"),
        "dir rerun output device threads",
        "verify",
    ),
    "track": Command("Copy stored results to MLflow.", ("track",), "output tracking", "track"),
    "ui": Command("Browse your runs in MLflow.", ("ui",), "output tracking", "ui"),
    "cache": Command(
        "Show, shrink or clear the cache.", ("cache", "cache clear=true"), "clear cache_gb output", "cache"
    ),
}
KEYS = {
    "method": "see `list`; also method.variant=NAME and method.params.KEY=VALUE",
    "dataset": "see `list`; also dataset.path=DIR, 'dataset.classes=[N,S,V]' and its other keys",
    "protocol": "see `list`; by default patient, then paper if the method has a claim; also protocol.KEY=VALUE",
    "train_on": "whole databases to add to the training set, as in 'train_on=[svdb]'",
    "budget": "smoke, standard (default) or paper",
    "seed": "of the method; splits never change (default 0)",
    "develop": "true confines the run to the training patients",
    "floors": "false leaves out majority and nearest_neighbor",
    "output": "the folder for results (default runs)",
    "device": "auto (default), cpu or cuda",
    "jobs": "folds, trials or runs side by side (default 1, or more if a fit leaves cores idle)",
    "threads": "in all, shared among the jobs (default: every core)",
    "tracking": "true (default), false or an MLflow URI",
    "cache_gb": "the most that cached features may take (default 4)",
    "time_limit": "seconds after which a fit or a prediction is stopped, and its job fails (default: none)",
    "cluster": "slurm sends the jobs of -m to Slurm",
    "trials": "in each fold (default 20)",
    "timeout": "seconds of search in each fold",
    "tune": "tune.folds (default 3) inner folds; tune.parallel (default 4) trials at once at most",
    "worker": "with -m, worker=0,1,2 has three jobs share one search",
    "paper": "a YAML file of a paper's claims",
    "split": "a table with the columns record,split",
    "template": "where to write the rows to fill in",
    "predictions": "a table, a folder of WFDB annotations or a CinC answers file",
    "name": "of your method",
    "dir": "the folder to write to or read from",
    "model": "a result folder that holds a fitted model (default: reference on mitbih, fitted on first use)",
    "record": "a WFDB record, an EDF file, a CSV signal, or a folder of them",
    "lead": "the channel or column to read, by name or number (default: those named as an ECG)",
    "fs": "the sampling rate in Hz, if the file states none",
    "units": "mV (default), uV or V, if the file states none",
    "result": "one result folder, instead of all in output",
    "rerun": "a result folder to run again and compare, by default with its own threads and device",
    "only": "names with commas between: for report as in a=; for leaderboard its parts, methods or datasets",
    "a": "a method, METHOD:VARIANT, METHOD:tuned or a result folder",
    "b": "the same, for the other side",
    "dry_run": "true lists what remains and estimates the time",
    "skip_published": "true leaves out what the published results already have, at today's versions",
    "clear": "true empties the cache",
}


def help_text(program: str, name: str | None) -> str:
    command = COMMANDS[name or "run"]
    lines = [command.summary]
    if name is None:
        lines = ["Published ECG methods: claimed, beside reproduced, beside patient-wise.", ""]
        lines += [f"Usage: {program} [COMMAND] key=value ...", "", "Commands (each has its own --help):"]
        lines += [f"  {each:<12} {about.summary}" for each, about in COMMANDS.items()]
    lines += [
        "",
        "Examples:",
        *(f"  {program} {each or '   # a short demo on synthetic data'}" for each in command.examples),
    ]
    if command.keys:
        lines += ["", "Keys:", *(f"  {key:<12} {KEYS[key]}" for key in command.keys.split())]
    if name in (None, "run", "tune"):
        lines += [
            "",
            "-m sweeps over comma-separated values. --cfg job prints the config; --hydra-help lists the flags.",
        ]
        lines += ["+experiment=NAME applies a file of experiment/ in a folder that --config-dir names."]
        lines += ["ECGREPRO_DATA names the data folder; a missing database is downloaded there."]
    return "\n".join(lines)
