"""Hydra's flags. Its own parser reads only `sys.argv`."""

import argparse
from pathlib import Path
from typing import NoReturn

from ecgrepro.errors import UserError

INFO = ("all", "config", "defaults", "defaults-tree", "plugins", "searchpath")


class FlagParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message[0].upper()}{message[1:]}. --help lists the keys, and --hydra-help the flags.")


def parser(program: str = "ecgrepro") -> FlagParser:
    flags = FlagParser(program, add_help=False, allow_abbrev=False)
    add = flags.add_argument
    add("overrides", nargs="*", help="A command, then key=value")
    add("--run", "-r", action="store_true", help="Run one job")
    add("--multirun", "-m", action="store_true", help="Sweep over comma-separated values")
    add("--cfg", "-c", choices=("job", "hydra", "all"), help="Print the config instead of running")
    add("--resolve", action="store_true", help="With --cfg, fill in the interpolations")
    add("--package", "-p", help="With --cfg, the part to print")
    add("--info", "-i", nargs="?", const="all", choices=INFO, help=f"Print Hydra's state: {', '.join(INFO)}")
    add("--config-dir", "-cd", type=Path, action="append", default=[], help="Another folder of configs")
    add("--config-name", "-cn", default="config", help="Another primary config")
    add(
        "--shell-completion",
        "-sc",
        action="store_true",
        help=f'For tab completion: eval "$({program} -sc install=bash)"',
    )
    add("--hydra-help", action="store_true", help="Print this")
    return flags
