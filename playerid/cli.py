"""The command line: its grammar, and how errors reach the user."""

import argparse
import io
import os
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from playerid import __version__
from playerid.errors import InputError, InputWarning, printable
from playerid.sports import SPORTS


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {printable(message)} (see {self.prog} --help)\n")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="playerid", description="Says who is who in sports video.")
    parser.add_argument("--version", action="version", version=f"playerid {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary[0].upper() + summary[1:] + ".")

    demo = command("demo", "name the players of a rendered sample match, offline")
    demo.add_argument("--out", type=Path, default=Path("playerid-demo"), metavar="DIR", help="default: %(default)s")

    run = command("run", "name the players in a video, or in several that are one match")
    run.add_argument("videos", type=Path, nargs="+", metavar="VIDEO")
    run.add_argument("--out", type=Path, required=True, metavar="DIR", help="folder for the tables, video and evidence")
    run.add_argument("--detector", type=Path, metavar="MODEL", help="an Ultralytics model, in place of the embedded one")
    run.add_argument("--no-video", action="store_true", help="write the tables only")
    run.add_argument("--separate", action="store_true", help="each video is a match of its own, in its own subfolder")
    run.add_argument("--overwrite", action="store_true", help="replace another video's result in DIR")

    resolve = command("resolve", "work out identities again from a run's saved evidence")
    resolve.add_argument("folder", type=Path, metavar="DIR")
    resolve.add_argument("--video", action="store_true", help="draw the annotated video again too")

    for match in (run, resolve):
        match.add_argument(
            "--roster", type=Path, action="append", metavar="FILE", help="CSV of team,number,name; may be repeated"
        )
        match.add_argument("--sport", metavar="NAME", help=", ".join(SPORTS))
    for job in (demo, run, resolve):
        job.add_argument("--quiet", action="store_true", help="no progress bar and no summary")

    read = command("read", "read jersey numbers from pictures, as CSV on stdout")
    read.add_argument("paths", type=Path, nargs="*", metavar="PATH", help="pictures, or folders of them")
    read.add_argument("--crop", choices=["player", "torso", "number"], default="player", help="what the pictures show")
    read.add_argument("--tracklets", type=Path, metavar="DIR", help="a folder of crops for each player; prints JSON")

    roster = command("roster", "print rosters as they are understood, as CSV on stdout")
    roster.add_argument("files", type=Path, nargs="+", metavar="FILE")
    return parser


def _complain(message: object) -> None:
    print(f"playerid: {printable(str(message))}", file=sys.stderr)


def main(arguments: Sequence[str] | None = None) -> int:
    """Returns the exit status: 0, 1 where the work failed or input was left out, 2 for bad input."""
    args = _parser().parse_args(arguments)
    from playerid import commands

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("default", InputWarning)
            warnings.showwarning = lambda message, *_: _complain(f"warning: {message}")  # type: ignore[assignment]
            status: int = getattr(commands, args.command)(args)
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
        _complain("stopped; the same command goes on from the evidence saved so far")
        return 130
    return status
