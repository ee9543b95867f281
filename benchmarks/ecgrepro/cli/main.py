"""The entry point: pick the command, and turn a user's mistake into one message."""

import sys
from collections.abc import Sequence
from pathlib import Path
lazy from importlib.metadata import version

from ecgrepro.cli.commands import COMMANDS, help_text
from ecgrepro.errors import UserError, explain, unknown
lazy from ecgrepro import log
lazy from ecgrepro.cli import listing
lazy from ecgrepro.cli.flags import parser
lazy from ecgrepro.cli.launch import launch
lazy from ecgrepro.cli.supervisor import supervised


def _program() -> str:
    return "python bench.py" if Path(sys.argv[0]).name == "bench.py" else "ecgrepro"


def _command(name: str) -> str:
    if name not in COMMANDS:
        raise unknown("command", name, COMMANDS)
    return name


def _launch(arguments: Sequence[str]) -> None:
    log.show()
    flags = parser(_program()).parse_intermixed_args(arguments)
    named = flags.overrides and "=" not in flags.overrides[0] and not flags.overrides[0].startswith("~")
    launch(_command(flags.overrides.pop(0)) if named else "run", flags)


def _dispatch(arguments: Sequence[str], own_process: bool) -> None:
    """Each branch imports only what it needs: Hydra alone would double the time of `list`."""
    if arguments[:1] == ["help"] or {"-h", "--help"} & set(arguments):
        words = [each for each in arguments if each.isidentifier() and each != "help"]
        print(help_text(_program(), _command(words[0]) if words else None))
    elif "--version" in arguments:
        print(f"ecgrepro {version('ecgrepro')}")
    elif arguments == ["list"]:
        listing.run()
    elif own_process:
        with supervised():
            _launch(arguments)
    else:
        _launch(arguments)


def main(arguments: Sequence[str] | None = None) -> None:
    try:
        _dispatch(list(sys.argv[1:] if arguments is None else arguments), own_process=arguments is None)
    except BrokenPipeError:
        sys.exit(1)
    except (UserError, OSError, MemoryError) as error:
        print(f"error: {explain(error)}", file=sys.stderr)
        sys.exit(1)
    except KeyboardInterrupt:
        print("\nInterrupted. The same command resumes from here.", file=sys.stderr)
        sys.exit(130)
