"""Handing the command line to Hydra, and running a command once or as a sweep."""

import sys
import uuid
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path

from hydra._internal.hydra import Hydra
from hydra.core.hydra_config import HydraConfig
from hydra.types import RunMode
from omegaconf import DictConfig

from ecgrepro import activity
from ecgrepro.cli import sweep
from ecgrepro.cli.commands import COMMANDS
from ecgrepro.cli.flags import parser
from ecgrepro.cli.options import Composed, from_config
from ecgrepro.cli.typed_overrides import checked, explain_composition
from ecgrepro.config import composition, paths
from ecgrepro.config.schema import adapter
from ecgrepro.errors import UserError
from ecgrepro.files import write_text
lazy from ecgrepro.cli.completion import answer

LOCAL_LAUNCHER = "basic"


def _composed(config: DictConfig) -> Composed:
    state = HydraConfig.get()
    values = composition.resolved(config)
    return Composed(values, dict(state.runtime.choices), list(state.overrides.task), str(state.job.config_name))


def _job(command: str, composed: Composed, threads: int | None = None) -> list[Path] | None:
    """`threads` is this job's share, in a sweep."""
    options = from_config(composed)
    if threads is not None:
        options = replace(options, settings=options.settings.in_a_sweep(threads))
    with activity.limited(options.settings.time_limit):
        folders: list[Path] | None = import_module(f"ecgrepro.cli.{COMMANDS[command].module}").run(options)
    return folders


def _label(composed: Composed, everyone: Sequence[Composed]) -> str:
    """The overrides that tell one job of a sweep from the others."""
    own = [word for word in composed.typed if any(word not in other.typed for other in everyone)]
    return " ".join(own or composed.typed)


def _launched_job(command: str, outcomes: Path, config: DictConfig) -> None:
    (outcome,) = sweep.attempt_all([partial(_job, command, _composed(config))], 1, None)
    write_text(outcomes / str(HydraConfig.get().job.num), adapter(sweep.JobOutcome).dump_json(outcome).decode())


def _launch_elsewhere(hydra: Hydra, command: str, name: str, overrides: list[str], jobs: list[Composed]) -> None:
    """Hand the sweep to one of Hydra's launchers. Each job leaves its outcome in the output folder."""
    outcomes = from_config(jobs[0]).settings.output / "sweeps" / f"outcomes-{uuid.uuid4().hex}"

    lost = "It did not finish. See the logs in the output folder's sweeps/."
    print(f"Launching {len(jobs)} job(s). Their logs are under {outcomes.parent}", file=sys.stderr)
    try:
        hydra.multirun(name, partial(_launched_job, command, outcomes), overrides)
    except RuntimeError as error:  # submitit's way to say that a job was killed or could not be queued.
        lost = f"No outcome yet; the launcher stopped waiting: {str(error).strip().splitlines()[0]}"
    files = (outcomes / str(number) for number in range(len(jobs)))
    read = adapter(sweep.JobOutcome).validate_json
    ended = [read(file.read_bytes()) if file.exists() else sweep.JobOutcome(lost) for file in files]
    sweep.summarise([_label(job, jobs) for job in jobs], ended)


def _sweep(hydra: Hydra, command: str, name: str, overrides: list[str]) -> None:
    """The configs are collected first, so that nothing runs until Hydra has accepted all of them."""
    overrides = [*overrides, "hydra.mode=MULTIRUN"]
    launcher = hydra.compose_config(name, overrides, RunMode.MULTIRUN).hydra.runtime.choices["hydra/launcher"]
    jobs: list[Composed] = []
    here = [
        word for word in overrides if not word.lstrip("+").startswith(("hydra/launcher", "hydra.launcher", "cluster="))
    ]
    if launcher != LOCAL_LAUNCHER:
        here.append(f"hydra/launcher={LOCAL_LAUNCHER}")
    hydra.multirun(name, lambda config: jobs.append(_composed(config)), here)
    if launcher != LOCAL_LAUNCHER:
        _launch_elsewhere(hydra, command, name, overrides, jobs)
    else:
        sweep.run([(_label(job, jobs), partial(_job, command, job)) for job in jobs], from_config(jobs[0]).settings)


def _run_once(hydra: Hydra, command: str, name: str, overrides: list[str]) -> None:
    """A user's mistake is raised after Hydra's job, which would print a line of its own before it."""

    def task(config: DictConfig) -> Exception | None:
        try:
            _job(command, _composed(config))
        except (UserError, OSError, MemoryError) as error:
            return error
        return None

    if error := hydra.run(name, task, overrides).return_value:
        raise error


def _asks_for_sweep(hydra: Hydra, command: str, flags: Namespace) -> bool:
    """By `-m`, or by `hydra.mode=MULTIRUN` on the command line or in a file that it adds."""
    if flags.multirun:
        return True
    if flags.config_name == composition.PRIMARY and not any(
        word.startswith(("+", "hydra")) for word in flags.overrides
    ):
        return False
    return bool(hydra.get_mode(flags.config_name, checked(command, flags.overrides, sweep=True)) == RunMode.MULTIRUN)


def _complete(hydra: Hydra, flags: Namespace) -> None:
    if any(word.startswith("query=") for word in flags.overrides):
        answer()
        return
    try:
        hydra.shell_completion(flags.config_name, flags.overrides)
    except ValueError:
        raise UserError("-sc takes install=SHELL or uninstall=SHELL, for bash, zsh or fish.") from None


def _act(hydra: Hydra, command: str, flags: Namespace) -> None:
    if flags.resolve and not flags.cfg:
        raise UserError("--resolve goes with --cfg job.")
    name, many = flags.config_name, _asks_for_sweep(hydra, command, flags)
    overrides = checked(command, flags.overrides, many)
    if flags.hydra_help:
        hydra.hydra_help(name, parser(), flags)
    elif flags.cfg:
        hydra.show_cfg(name, overrides, flags.cfg, flags.package, flags.resolve)
    elif flags.info:
        hydra.show_info(flags.info, name, overrides)
    elif many:
        _sweep(hydra, command, name, overrides)
    else:
        _run_once(hydra, command, name, overrides)


def launch(command: str, flags: Namespace) -> None:
    for folder in flags.config_dir:
        if not folder.expanduser().is_dir():
            raise UserError(f"--config-dir {folder} is not a folder.")
        paths.add_folder(folder)
    hydra = Hydra("ecgrepro", composition.loader())
    if flags.shell_completion:
        _complete(hydra, flags)
        return
    try:
        with composition.composing():
            _act(hydra, command, flags)
    except composition.CompositionError as error:
        raise explain_composition(str(error), flags.overrides) from None
