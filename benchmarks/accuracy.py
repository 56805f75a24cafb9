"""Runs every labelled clip with default settings and scores it: without a roster, with one, and live."""

import argparse
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import playerid
from benchmarks.common import PLAYERID, clips, output_of, print_table, scored, sport_of, write_run
from playerid.scoring import paired, read_labels
from playerid.video.reader import Video

MEASURES = ("right", "precision", "found", "clutter")


def live_rows(clip: Path, counts: Counter[str]) -> Iterator[list[object]]:
    video, shown = Video(clip / "clip.mp4"), dict[int, str]()
    identifier = playerid.Identifier(clip / "roster.csv", sport_of(clip), fps=video.fps)
    for frame in video.frames():
        for box, _, _, _, track, who in identifier.update(frame.image, time=frame.time):
            assert track is not None
            counts["track milliseconds"] += round(1000 / video.fps)
            counts["changes"] += shown.get(int(track), "") not in ("", who["player_id"])
            shown[int(track)] = str(who["player_id"])
            yield [frame.index, *box, who["role"], who["team"], who["number"]]


def count_confidence(result: playerid.Result, clip: Path, counts: Counter[str]) -> None:
    labels, identities = read_labels(clip / "labels.csv", result.videos), result.timelines[0].identities
    for label, segment in paired(result, labels):
        if segment is not None and (said := identities[segment]).number and (label.who.number or not label.plays):
            right = (said.team.casefold(), said.number) == (label.who.team, label.who.number)
            counts[f"{'sure' if said.confidence >= 0.9 else 'unsure'} {'right' if right else 'wrong'}"] += 1
    looked = set(result.timelines[0].video.evidence.boxes["frame"].tolist())
    counts.update(labelled=len(labels), between=sum(frame not in looked for _, frame in labels))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, help="an empty folder for the runs, with annotated videos to look at")
    parser.add_argument("--live", action="store_true", help="score Identifier.update too")
    parser.add_argument("--every-frame", action="store_true", help="score detecting and reading every frame too")
    args, counts = parser.parse_args(), Counter[str]()
    with tempfile.TemporaryDirectory() as scratch:
        out = args.keep or Path(scratch)
        for clip in clips():
            for options in ([], ["--every-frame"])[: 1 + args.every_frame]:
                plain, named = (out / " ".join([mode, *options]) / clip.name for mode in ("no roster", "roster"))
                output_of(*PLAYERID, "run", clip / "clip.mp4", "--out", plain, "--no-video", "--quiet", *options)
                result = playerid.resolve(plain, clip / "roster.csv", sport_of(clip))
                result.save(named)
                if not options:
                    count_confidence(result, clip, counts)
                if args.keep and not options:
                    result.annotate(named / "clip.named.mp4")
            if args.live:
                write_run(live_rows(clip, counts), out / "roster, live" / clip.name)
        for runs in sorted(out.iterdir()):
            scores = scored(runs, named_teams=runs.name.startswith("roster"))
            print_table(
                [runs.name, *MEASURES], ([name, *(row[key] for key in MEASURES)] for name, row in scores.items())
            )
    sure = counts["sure right"]
    figures = {
        "boxes of confidence 0.9 or more that are right": sure / (sure + counts["sure wrong"]),
        "right boxes that have that confidence": sure / (sure + counts["unsure right"]),
        "labelled frames that fell between two detections": counts["between"] / counts["labelled"],
    }
    if args.live:
        figures["live: names changed or withdrawn, a track-minute"] = (
            6e4 * counts["changes"] / counts["track milliseconds"]
        )
    print_table(["with roster", "measured"], figures.items())


if __name__ == "__main__":
    main()
