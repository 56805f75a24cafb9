"""The command line: how it starts, and how errors reach the user."""

import io
import os
import sys
import warnings
from collections.abc import Sequence

from playerid.errors import InputError, InputWarning, LeftOutWarning, printable
from playerid.grammar import command_line


def _complain(message: object) -> None:
    print(f"playerid: {printable(str(message))}", file=sys.stderr)


def main(arguments: Sequence[str] | None = None) -> int:
    """Returns the exit status: 0, 1 where the work failed or a file was left out, 2 for bad input."""
    args = command_line().parse_args(arguments)
    from playerid import commands

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    left_out = []

    def warn(message: Warning | str, category: type[Warning], *_: object, **__: object) -> None:
        _complain(f"warning: {message}")
        left_out.append(category is LeftOutWarning)

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("default", InputWarning)
            warnings.showwarning = warn
            getattr(commands, args.command)(args)
        sys.stdout.flush()
    except InputError as error:
        _complain(error)
        return 2
    except BrokenPipeError:  # as in `playerid read crops | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except OSError as error:
        _complain(f"{error.filename}: {error.strerror}" if error.filename else error)
        return 1
    except KeyboardInterrupt:
        _complain(
            "stopped" + ("; the same command resumes from what was saved" if args.command in ("run", "train") else "")
        )
        return 130
    return int(any(left_out))
