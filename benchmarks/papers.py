"""The two papers' methods at one small budget: trained on `web-numbers` and `futsal-torsos`, tested on `nba-numbers`.

Needs the extras `torch` and `bench`.
"""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import get_args

import cv2
import numpy as np
from skimage.feature import hog
from sklearn.svm import SVC

from benchmarks.common import print_table, unpacked
from playerid.arrays import Floats, Image
from playerid.jersey.evaluation import evaluate
from playerid.jersey.labelled import labelled_crops
from playerid.jersey.reader import Head, JerseyReader
from playerid.jersey.views import tight_box, zoom_view
from playerid.train.tuning import Plan, split, train_reader

RUNS = [
    ("three-layer", ("real",)),
    ("three-layer", ("simple", "complex", "real")),
    ("playerid", ("real",)),
    ("playerid", ("simple", "real")),
    ("playerid", ("complex", "real")),
    ("playerid", ("simple", "complex", "real")),
    ("playerid", ("simple", "complex", "painted", "real")),
    ("playerid", ("simple", "complex")),
]


def gradients(image: Image) -> Floats:
    grey = cv2.cvtColor(zoom_view(image, tight_box(image)), cv2.COLOR_BGR2GRAY)
    return np.asarray(hog(grey, pixels_per_cell=(4, 4), cells_per_block=(2, 2)))


def rows(scratch: Path, steps: int) -> Iterator[list[object]]:
    web, futsal = (unpacked(name, scratch) for name in ("web-numbers", "futsal-torsos"))
    test = [pair for pair in labelled_crops([unpacked("nba-numbers", scratch)]) if pair[0].number]
    training, _, _ = split(list(labelled_crops([web])), seed=0)
    svm = SVC(C=10).fit([gradients(image) for _, image in training], [crop.number for crop, _ in training])
    accuracy = svm.score([gradients(image) for _, image in test], [crop.number for crop, _ in test])
    yield ["HOG + SVM", "real (`web-numbers` alone)", "", accuracy, ""]
    for index, (backbone, stages) in enumerate(RUNS):
        out = scratch / f"reader-{index}"
        train_reader([web, futsal], out, Plan(backbone=backbone, stages=stages, steps=steps, device="cpu"))
        yield [
            backbone,
            ", ".join(stages),
            *(evaluate(JerseyReader(out, head=head), test).accuracy for head in get_args(Head)),
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=600, help="batches of 64 for every network")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        print_table(["model", "stages", *get_args(Head)], rows(Path(folder), args.steps))


if __name__ == "__main__":
    main()
