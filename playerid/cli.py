"""The command line: its grammar, and how errors reach the user."""

import argparse
import io
import os
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from playerid import __version__
from playerid.errors import InputError, InputWarning, printable
from playerid.sports import SPORTS


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {printable(message)} (see {self.prog} --help)\n")


def _whole(text: str, least: int = 0) -> int:
    if not text.isdecimal() or int(text) < least:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from {least} up")
    return int(text)


def _positive(text: str) -> int:
    return _whole(text, 1)


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="playerid", description="Says who is who in sports video.")
    parser.add_argument("--version", action="version", version=f"playerid {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary[0].upper() + summary[1:] + ".")

    demo = command("demo", "name the players of a rendered sample match, offline")
    run = command("run", "name the players in a video, or in several that are one match")
    resolve = command("resolve", "work out identities again from a run's saved evidence")
    read = command("read", "read jersey numbers from pictures, as CSV on stdout")
    roster = command("roster", "print rosters as they are understood, as CSV on stdout")
    label = command(
        "label", "cut crops from your videos into a folder for each proposed number, to correct and train on"
    )
    synth = command("synth", "draw synthetic jersey numbers to train on")
    train = command("train", "train or fine-tune a jersey reader on labelled crops (needs the extra `torch`)")
    evaluate = command("evaluate", "measure a jersey reader on labelled crops")

    def option(takers: Sequence[argparse.ArgumentParser], name: str, summary: str, **details: Any) -> None:
        for taker in takers:
            taker.add_argument(name, help=summary, **details)

    option([run, label], "videos", "video files", type=Path, nargs="+", metavar="VIDEO")
    option([resolve], "folder", "the --out folder of a run", type=Path, metavar="DIR")
    option([read], "paths", "pictures, or folders of them", type=Path, nargs="*", metavar="PATH")
    option([roster], "files", "roster files", type=Path, nargs="+", metavar="FILE")
    crops = "folders with a labels.csv, or with a subfolder for each number"
    option([train], "data", f"{crops}; none trains on synthetic numbers alone", type=Path, nargs="*", metavar="DATA")
    option([evaluate], "data", crops, type=Path, nargs="+", metavar="DATA")

    option([run, label, synth, train], "--out", "the folder to write", type=Path, required=True, metavar="DIR")
    for taker, default in ((demo, "playerid-demo"), (evaluate, "playerid-evaluation")):
        option(
            [taker], "--out", "the folder to write (default: %(default)s)", type=Path, default=default, metavar="DIR"
        )

    matches = [run, resolve, label]
    option(matches, "--roster", "CSV of team,number,name; may be repeated", type=Path, action="append", metavar="FILE")
    option(matches, "--sport", ", ".join(SPORTS), metavar="NAME")
    option([run, label], "--detector", "an Ultralytics model, in place of the embedded one", type=Path, metavar="MODEL")
    readers = [run, read, label, evaluate]
    option(readers, "--reader", "a folder that `playerid train` wrote, in place of the shipped reader", metavar="PATH")
    option(
        [*readers, train],
        "--pose",
        "an Ultralytics pose model, to look for numbers on the torso",
        type=Path,
        metavar="MODEL",
    )
    option(
        [read, evaluate],
        "--head",
        "default: %(default)s",
        choices=["ensemble", "holistic", "digits"],
        default="ensemble",
    )
    option(
        [read, train, evaluate],
        "--crop",
        "what the pictures show (default: player)",
        choices=["player", "torso", "number"],
    )

    option([run], "--no-video", "write the tables only", action="store_true")
    option([run], "--separate", "each video is a match of its own, in its own subfolder", action="store_true")
    option([run], "--overwrite", "replace another video's result in DIR", action="store_true")
    option([read], "--partial", "add a column: the probability that a digit is hidden", action="store_true")
    option([resolve], "--video", "draw the annotated video again too", action="store_true")
    option([read], "--tracklets", "a subfolder of crops for each player; prints JSON", type=Path, metavar="DIR")
    option(
        [label],
        "--per-tracklet",
        "most crops with a number (default: %(default)s)",
        type=_positive,
        default=6,
        metavar="N",
    )

    option(
        [synth],
        "--kind",
        "Simple2D, or Complex2D (the default with --backgrounds)",
        choices=["simple", "complex"],
        default=None,
    )
    option([synth], "--augment", "default: a mix of the three", choices=["light", "medium", "hard"])
    option([synth], "--count", "how many pictures (default: %(default)s)", type=_positive, default=10_200, metavar="N")
    several: dict[str, Any] = {"nargs": "+", "action": "extend", "default": []}
    option(
        [synth, train],
        "--fonts",
        "font files or folders, in place of the shipped ones",
        type=Path,
        metavar="PATH",
        **several,
    )
    option([synth, train], "--colours", "kits, such as navy or navy/white", metavar="SHIRT[/INK]", **several)
    option([synth, train], "--backgrounds", "pictures or folders for Complex2D", type=Path, metavar="PATH", **several)
    option([synth, train], "--seed", "the same seed draws the same pictures", type=_whole, default=0, metavar="N")
    option([train], "--from", "fine-tune this reader: `default` or a folder", dest="start", metavar="READER")
    option(
        [train], "--backbone", "of a new reader (default: playerid)", choices=["playerid", "three-layer", "resnet50"]
    )
    option([train], "--imagenet", "download ImageNet weights for resnet50 to start from", action="store_true")
    stages = ["simple", "complex", "painted", "real"]
    option([train], "--stages", "of the curriculum (default: all)", nargs="+", choices=stages, default=stages)
    option([train], "--steps", "batches of 64 (default: 6000, or 600 with --from)", type=_positive, metavar="N")
    option([train], "--device", "cpu, cuda or mps (default: a GPU if torch finds one)", metavar="NAME")
    option([demo, run, resolve, label, synth, train], "--quiet", "no progress bar and no summary", action="store_true")
    return parser


def _complain(message: object) -> None:
    print(f"playerid: {printable(str(message))}", file=sys.stderr)


def main(arguments: Sequence[str] | None = None) -> int:
    """Returns the exit status: 0, 1 where the work failed or `read` left a picture out, 2 for bad input."""
    args = _parser().parse_args(arguments)
    from playerid import commands

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    left_out = []

    def warn(message: Warning | str, category: type[Warning], *_: object, **__: object) -> None:
        _complain(f"warning: {message}")
        left_out.append(category is InputWarning)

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
    return int(any(left_out) and args.command == "read")
