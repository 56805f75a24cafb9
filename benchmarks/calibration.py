"""Scores sixteen public clips that are neither trained on nor among the evaluation clips. Constants are fitted here.

Their labels, in calibration-clips/, are model-labelled: a box every half second from playerid's own tracks, with the
role, team and number read from enlarged crops. So they say nothing of people who were never detected.
"""

import argparse
import csv
from collections.abc import Iterator
from pathlib import Path

import playerid
from benchmarks.common import print_table
from playerid.train.sources import checkout

LABELS = Path(__file__).with_name("calibration-clips")


def rows(cache: Path) -> Iterator[list[object]]:
    for clip in csv.DictReader(LABELS.with_suffix(".csv").read_text().splitlines()):
        video = checkout(cache, clip["repository"], clip["commit"]) / clip["file"]
        scores = playerid.identify(video).evaluate(LABELS / f"{clip['name']}.csv")
        yield [clip["name"], scores.right, scores.precision, scores.found, scores.clutter]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, required=True, help="where the clips' repositories are cloned")
    print_table(["clip", "right", "precision", "found", "clutter"], rows(parser.parse_args().cache))


if __name__ == "__main__":
    main()
