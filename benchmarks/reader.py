"""Measures the shipped reader: on the two evaluation sets, on the clips' labelled players, and its time a crop."""

import argparse
import csv
import json
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from benchmarks.common import PLAYERID, clips, output_of, print_table, unpacked
from playerid.jersey.evaluation import evaluate
from playerid.jersey.labelled import labelled_crops
from playerid.jersey.reader import JerseyReader
from playerid.pictures import cut
from playerid.video.reader import Video


def cut_tracklets(clip: Path, out: Path) -> dict[str, str]:
    """A folder of crops for each labelled player. Returns their numbers, empty where the labels have none."""
    by_frame, numbers = defaultdict(list), {}
    for row in csv.DictReader((clip / "labels.csv").read_text().splitlines()):
        if row["role"] in ("player", "goalkeeper"):
            by_frame[int(row["frame"])].append(row)
            numbers[row["person"]] = row["number"]
    for frame in Video(clip / "clip.mp4").frames():
        for row in by_frame[frame.index]:
            (out / row["person"]).mkdir(parents=True, exist_ok=True)
            box = np.array([float(row[key]) for key in ("x1", "y1", "x2", "y2")])
            cv2.imwrite(str(out / row["person"] / f"{frame.index}.png"), cut(frame.image, box))
    return numbers


def tracklet_rows(scratch: Path, options: list[str]) -> Iterator[list[object]]:
    totals = np.zeros(3, int)
    for clip in clips():
        truth = cut_tracklets(clip, scratch / clip.name)
        said = json.loads(output_of(*PLAYERID, "read", "--tracklets", scratch / clip.name, *options))
        pairs = [(int(number), said[person]) for person, number in truth.items() if number]
        missed = [(number, answer) for number, answer in pairs if number != answer]
        counts = [len(pairs), len(pairs) - len(missed), sum(answer != -1 for _, answer in missed)]
        totals += counts
        yield [clip.name, *counts, ", ".join(f"{n} as {'none' if answer == -1 else answer}" for n, answer in missed)]
    yield ["all", *totals, f"{totals[1] / totals[0]:.3f} right"]


def crop_rows(scratch: Path, weights: str | None, pose: str | None) -> Iterator[list[object]]:
    for archive in ("nba-numbers", "volleyball-players"):
        crops = list(labelled_crops([unpacked(archive, scratch)]))
        for head in ("ensemble", "holistic", "digits"):
            reader = JerseyReader(weights, head=head, pose=pose)
            evaluate(reader, crops[:64])
            start = time.perf_counter()
            found = evaluate(reader, crops)
            milliseconds = 1000 * (time.perf_counter() - start) / len(crops)
            invented = "" if np.isnan(found.invented) else found.invented
            yield [archive, head, found.accuracy, invented, found.calibration_error, f"{milliseconds:.2f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reader")
    parser.add_argument("--pose")
    args = parser.parse_args()
    options = [f"--{name}={value}" for name, value in vars(args).items() if value]
    with tempfile.TemporaryDirectory() as folder:
        header = ["crops", "head", "accuracy", "invented", "calibration error", "ms a crop"]
        print_table(header, crop_rows(Path(folder), args.reader, args.pose))
        print_table(["clip", "numbered players", "right", "wrong", "misses"], tracklet_rows(Path(folder), options))


if __name__ == "__main__":
    main()
