"""The embedded detector beside DETR and YOLO11n-pose: the labelled players that each finds, and its time a frame.

With --cache, it is scored instead on the held-back tenth of its own training sources, by which models are chosen.
"""

import argparse
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment

from benchmarks.common import SHARED, clips, peer_model, print_table, timed
from playerid.boxes import iou
from playerid.detect.choice import DetectorChoice
from playerid.detect.embedded import PlayerDetector
from playerid.people import People
from playerid.runtime import WEIGHTS, Runtime
from playerid.scoring import read_labels
from playerid.track.tracker import STARTS_A_TRACK
from playerid.train.corpus import FRAME_SETS, Corpus
from playerid.train.detector_scores import detector_scores
from playerid.video.frames import Frame
from playerid.video.reader import Video


def measure(name: str, find: Callable[[Frame, bool], People], every: int) -> list[object]:
    """It is run on one frame in `every`, and scored on one in 45, as the slowest is."""
    recalls, times, extra = [], [], []
    for clip in clips():
        labels, found, wanted = read_labels(clip / "labels.csv", [""]), 0, 0
        for frame in Video(clip / "clip.mp4").frames(threads=1):  # so that none is decoded while one is timed
            if frame.index == 0:
                find(frame, True)  # so that no first call's set-up is timed
            if frame.index % every or frame.image is None:
                continue
            seconds, people = timed(lambda: find(frame, False))  # noqa: B023
            times.append(1000 * seconds)
            if frame.index % 45 == 0:
                true = np.array([label.box for label in labels.get((0, frame.index), []) if label.plays]).reshape(-1, 4)
                near = iou(true, people.boxes[people.scores >= STARTS_A_TRACK]) >= 0.4
                hits = int(near[linear_sum_assignment(near, maximize=True)].sum())
                found, wanted = found + hits, wanted + len(true)
                extra.append(near.shape[1] - hits)
        recalls.append(found / wanted)
    return [name, *recalls, float(np.mean(recalls)), *(f"{np.mean(values):.1f}" for values in (extra, times))]


def validation_rows(corpus: Corpus, weights: Path) -> Iterator[list[object]]:
    detect = PlayerDetector(weights)
    for name in (*FRAME_SETS, "photographs"):
        scenes = corpus.frames(name, validation=True) if name in FRAME_SETS else corpus.photos(validation=True)
        yield [name, len(scenes), *vars(detector_scores(detect, scenes)).values()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, help="of `python -m playerid.train`")
    parser.add_argument("--weights", type=Path, default=WEIGHTS)
    args = parser.parse_args()
    if args.cache:
        header = ["held back", "pictures", "AP at 0.5", "recall", "roles right"]
        return print_table(header, validation_rows(Corpus(args.cache, SHARED), args.weights))
    with tempfile.TemporaryDirectory() as scratch:
        models = {
            "playerid": (args.weights, 3),
            "YOLO11n-pose, OpenVINO, 1280": (peer_model(Path(scratch)), 15),
            "DETR ResNet-50, torch": (Path("facebook/detr-resnet-50"), 45),
        }
        rows = (
            measure(name, DetectorChoice.of(path).finder(Runtime()), every) for name, (path, every) in models.items()
        )
        print_table(["recall", *(clip.name for clip in clips()), "mean", "other boxes a frame", "ms a frame"], rows)


if __name__ == "__main__":
    main()
