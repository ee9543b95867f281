"""Mistakes that the user can mend."""

import difflib
import errno
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from ecgrepro import activity


class UserError(Exception):
    """Its message names the cause and the remedy; the command line prints it without a traceback."""


class PluginError(UserError):
    """A method, protocol or reader raised an exception, or broke its contract."""


class PluginCrash(PluginError):
    """A plugin ended its process or tried to, or ran past the time limit."""


@contextmanager
def blaming(name: str, step: str) -> Iterator[None]:
    """Turn whatever a plugin's code raises into an error that names it. Whoever watches this process names a crash."""
    try:
        with activity.calling(name, step):
            yield
    except UserError, KeyboardInterrupt, GeneratorExit:
        raise
    except (OSError, MemoryError) as error:  # The machine may be at fault, so they keep their type.
        error.add_note(f"{name} failed in {step}:")
        raise
    except SystemExit as error:
        raise PluginCrash(f"{name} failed in {step}: it called sys.exit({error.code!r}).") from error
    except BaseException as error:
        raise PluginError(f"{name} failed in {step}: {type(error).__name__}: {error}") from error


def _cause(error: UserError | OSError | MemoryError) -> str:
    if isinstance(error, MemoryError):
        return "Out of memory. Use fewer jobs or a smaller budget; finished folds and trials are kept."
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "The disk is full. Free some space (`cache clear=true` helps) and rerun: finished work is kept."
    if isinstance(error, OSError) and error.filename:
        return f"Cannot use {error.filename}: {error.strerror}."
    return str(error)


def explain(error: UserError | OSError | MemoryError) -> str:
    """The message to print."""
    return " ".join([*getattr(error, "__notes__", [])[:1], _cause(error)])


def unknown(what: str, name: str, valid: Iterable[str]) -> UserError:
    """The error for a name that is not among `valid`, with the nearest ones."""
    choices = sorted(valid)
    nearest = difflib.get_close_matches(name.lower(), choices, n=3, cutoff=0.55)
    hint = f"Did you mean {' or '.join(nearest)}?" if nearest else f"Choose from: {', '.join(choices) or 'nothing'}."
    return UserError(f"Unknown {what} '{name}'. {hint}")


def some(items: Iterable[object], most: int = 5) -> str:
    """The first few items, and how many more there are."""
    names = [str(item) for item in items]
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")
