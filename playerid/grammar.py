"""The commands and their options."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from playerid import __version__
from playerid.errors import printable
from playerid.export.formats import FORMATS, TABLES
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


def command_line() -> argparse.ArgumentParser:
    parser = _Parser(prog="playerid", description="Says who is who in sports video.")
    parser.add_argument("--version", action="version", version=f"playerid {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary[0].upper() + summary[1:] + ".")

    demo = command("demo", "name the players of a rendered sample match, offline")
    run = command("run", "name the players in a video, or in several that are one match")
    resolve = command("resolve", "work out identities again from a run's saved evidence")
    review = command("review", "check and correct a run's result in the browser, with the video")
    export = command("export", "write a run's result for other tools, or cut one player's reel")
    live = command("live", "name the players of a camera or a stream, as JSON Lines on stdout")
    read = command("read", "read jersey numbers from pictures, as CSV on stdout")
    roster = command("roster", "print rosters as they are understood, as CSV on stdout")
    label = command(
        "label", "cut crops from your videos into a folder for each proposed number, to correct and train on"
    )
    synth = command("synth", "draw synthetic jersey numbers to train on")
    train = command("train", "train a jersey reader on crops, or the detector on a YOLO folder (extra `torch`)")
    evaluate = command("evaluate", "score a run against labelled boxes, or a jersey reader on labelled crops")

    def option(takers: Sequence[argparse.ArgumentParser], name: str, summary: str, **details: Any) -> None:
        for taker in takers:
            taker.add_argument(name, help=summary, **details)

    videos: dict[str, Any] = {"type": Path, "nargs": "+", "metavar": "VIDEO"}
    option([run], "videos", "video files, folders of them, or folders of frames", **videos)
    option([label], "videos", "videos, or the folder of a run, whose corrections then count", **videos)
    option([live], "source", "a camera's index, a stream's URL, or a file to play at its own pace", metavar="SOURCE")
    option([resolve, review, export], "folder", "the --out folder of a run", type=Path, metavar="DIR")
    option([read], "paths", "pictures, or folders of them", type=Path, nargs="*", metavar="PATH")
    option([roster], "files", "roster files", type=Path, nargs="+", metavar="FILE")
    crops = "folders with a labels.csv, or with a subfolder for each number"
    option(
        [train],
        "data",
        f"{crops}, or in YOLO's format; none means synthetic numbers",
        type=Path,
        nargs="*",
        metavar="DATA",
    )
    option([evaluate], "data", f"the folder of a run, or {crops}", type=Path, nargs="+", metavar="DATA")

    option([run, label, synth, train], "--out", "the folder to write", type=Path, required=True, metavar="DIR")
    for taker, default in ((demo, "playerid-demo"), (evaluate, "playerid-evaluation")):
        option(
            [taker], "--out", "the folder to write (default: %(default)s)", type=Path, default=default, metavar="DIR"
        )

    matches, watchers = [run, resolve, label, live], [run, label, live]
    option(matches, "--roster", "CSV, TSV, xlsx or JSON; may be repeated", type=Path, action="append", metavar="FILE")
    option([*matches, roster], "--teams", "the ones that play, of a roster with more", nargs="+", metavar="TEAM")
    option(matches, "--sport", ", ".join(SPORTS), metavar="NAME")
    toggle = argparse.BooleanOptionalAction
    option([run, resolve, live], "--practice", "one team in several kits, any number on the field", action=toggle)
    option([run, resolve, live], "--field", 'its corners in a fixed camera\'s pixels: "X,Y X,Y ..."', metavar="POLYGON")
    period = "when a period begins, as in 45:00=52:10 or 45:00=second.mp4@0:12; may be repeated"
    option([run, resolve], "--period", period, action="append", dest="periods", metavar="CLOCK=TIME")
    option([run, resolve], "--corrections", "CSV of video,frame,x,y,role,team,number", type=Path, metavar="FILE")
    detectors = (
        "an Ultralytics model, a Hugging Face name, a folder that `playerid train` wrote, or a MOTChallenge file"
    )
    option(watchers, "--detector", detectors, metavar="MODEL")
    option([run, live, read], "--device", "cpu, or torch's cuda or mps (default: cpu)", default="cpu", metavar="NAME")
    option([run, label], "--fps", "the frame rate of a folder of frames", type=float, metavar="N")
    option([run], "--start", "where to begin in each video, as in 90 or 1:30", metavar="TIME")
    option([run], "--end", "where to stop", metavar="TIME")
    option(
        [run], "--exclude", "a passage to leave out; may be repeated", action="append", default=[], metavar="FROM-TO"
    )
    option([run], "--every-frame", "detect and read everyone in every frame: several times slower", action="store_true")
    option([run], "--workers", "processes (default: one for two cores, up to 8)", type=_positive, metavar="N")
    option([run], "--ray", "observe on this Ray cluster (needs the extra `ray`)", metavar="ADDRESS")

    option([review], "--port", "on 127.0.0.1 (default: any free one)", type=_whole, default=0, metavar="N")
    option([review], "--no-browser", "only print the page's address", action="store_true")
    option([export], "--format", ", ".join(FORMATS), choices=FORMATS, metavar="NAME")
    tables = f"for csv, parquet and jsonl: {', '.join(TABLES)} (default: %(default)s)"
    option([export], "--table", tables, choices=TABLES, default=TABLES[0], metavar="NAME")
    option([export], "--player", "cut this player's reel: an id, a name, or team:number", metavar="WHO")
    option([export], "--out", "the file or folder to write (default: in DIR/export)", type=Path, metavar="PATH")
    option([export], "--overwrite", "replace what is at --out", action="store_true")
    point = "pixels=metres, as in 212,640=0,68; positions need four or more"
    option([export], "--point", point, action="append", default=[], metavar="X,Y=X,Y")
    option([export], "--field-size", "in metres (default: the sport's)", metavar="LENGTHxWIDTH")
    option([evaluate], "--labels", "CSV of frame,person,x1,y1,x2,y2,role,team,number", type=Path, metavar="FILE")
    option([evaluate], "--named-teams", "the labels' team names must be the run's", action="store_true")

    readers = [*watchers, read, evaluate]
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
    option([train], "--from", "fine-tune this one: `default` or a folder", dest="start", metavar="MODEL")
    option(
        [train], "--backbone", "of a new reader (default: playerid)", choices=["playerid", "three-layer", "resnet50"]
    )
    option([train], "--imagenet", "download ImageNet weights for resnet50 to start from", action="store_true")
    stages = ["simple", "complex", "painted", "real"]
    option([train], "--stages", "of the curriculum (default: all)", nargs="+", choices=stages, default=stages)
    option([train], "--steps", "batches (default: 6000 for a new reader, else 600)", type=_positive, metavar="N")
    option([train], "--device", "cpu, cuda or mps (default: a GPU if torch finds one)", metavar="NAME")
    option(
        [demo, run, resolve, export, label, synth, train],
        "--quiet",
        "no progress bar and no summary",
        action="store_true",
    )
    return parser
