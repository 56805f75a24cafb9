"""Runs every labelled clip with default settings and scores it: without a roster, with one, and live."""

import argparse
import csv
import json
import sys
import tempfile
from pathlib import Path

import playerid
from benchmarks.common import CLIPS, PLAYERID, SHARED, clips, output_of, print_table
from playerid.video.reader import Video

MEASURES = ("right", "precision", "found", "clutter")


def live(clip: Path, sport: str, out: Path) -> None:
    video = Video(clip / "clip.mp4")
    identifier = playerid.Identifier(clip / "roster.csv", sport, fps=video.fps)
    out.mkdir(parents=True, exist_ok=True)
    with (out / "detections.csv").open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["frame", "x1", "y1", "x2", "y2", "role", "team", "number"])
        for frame in video.frames():
            found = identifier.update(frame.image, time=frame.time)
            who = zip(*(found.data[key] for key in ("role", "team", "number")), strict=True)
            writer.writerows([frame.index, *box, *rest] for box, rest in zip(found.xyxy, who, strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, help="an empty folder for the runs, with annotated videos to look at")
    parser.add_argument("--live", action="store_true", help="score Identifier.update too")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        out = args.keep or Path(scratch)
        for clip in clips():
            sport, plain = json.loads((clip / "meta.json").read_text())["sport"], out / "plain" / clip.name
            output_of(*PLAYERID, "run", clip / "clip.mp4", "--out", plain, "--no-video", "--quiet")
            named = playerid.resolve(plain, clip / "roster.csv", sport)
            named.save(out / "roster" / clip.name)
            if args.keep:
                named.annotate(out / "roster" / clip.name / "clip.named.mp4")
            if args.live:
                live(clip, sport, out / "live" / clip.name)
        titles = {"plain": "No roster, no sport", "roster": "Roster and sport", "live": "Live, with roster and sport"}
        for mode in list(titles)[: 3 if args.live else 2]:
            strict = [] if mode == "plain" else ["--named-teams"]
            scores = json.loads(
                output_of(sys.executable, SHARED / "bench/score.py", CLIPS, out / mode, "--json", *strict)
            )
            print_table(
                [titles[mode], *MEASURES], ([name, *(row[key] for key in MEASURES)] for name, row in scores.items())
            )


if __name__ == "__main__":
    main()
