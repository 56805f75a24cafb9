"""Scores the vote on eleven public clips that are neither trained on nor among the evaluation clips.

The constants of `playerid/identity/vote.py` are fitted here. `vote-labels.csv` is model-labelled: one box of each
tracklet, with its number, or with none if no number shows anywhere in it. The clips are cloned into --cache.
"""

import argparse
import csv
from collections.abc import Iterator
from itertools import groupby, pairwise
from pathlib import Path

import numpy as np

import playerid
from benchmarks.common import print_table
from playerid.boxes import iou
from playerid.identity.assign import NAMES_AT
from playerid.identity.segments import segments_of
from playerid.numbers import NUMBERS, READER_PRIOR
from playerid.probability import softmax
from playerid.train.sources import checkout


def votes(cache: Path) -> Iterator[tuple[str, str, float]]:
    """For each labelled tracklet that is found: its label, the number voted, and that number's probability."""
    labels = csv.DictReader(Path(__file__).with_name("vote-labels.csv").read_text().splitlines())
    for (repository, commit, file), rows in groupby(
        labels, lambda row: (row["repository"], row["commit"], row["file"])
    ):
        evidence = playerid.identify(checkout(cache, repository, commit) / file).timelines[0].video.evidence
        segment_of = {int(box): segment for segment, boxes in segments_of(0, evidence) for box in boxes}
        for row in rows:
            boxes = np.flatnonzero(evidence.boxes["frame"] == int(row["frame"]))
            overlap = iou(
                np.array([[float(row[key]) for key in ("x1", "y1", "x2", "y2")]]), evidence.boxes["xyxy"][boxes]
            )[0]
            if overlap.max(initial=0) > 0.5:
                chances = softmax(segment_of[int(boxes[overlap.argmax()])].numbers + np.log(READER_PRIOR))
                yield row["number"], NUMBERS[int(chances.argmax())], float(chances.max())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, required=True)
    found, rows = list(votes(parser.parse_args().cache)), []
    for low, high in pairwise([0.0, NAMES_AT, 0.9, 1.01]):
        pairs = [(label, voted) for label, voted, chance in found if low <= chance < high]
        right, plain = sum(label == voted for label, voted in pairs), sum(not label for label, _ in pairs)
        rows.append([f"{low:.1f} to {min(high, 1):.1f}", right, len(pairs) - right - plain, plain])
    print_table(["probability of the vote", "right", "wrong", "no number showed"], rows)


if __name__ == "__main__":
    main()
