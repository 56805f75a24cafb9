"""Rebuilds a shipped network from public data: `python -m playerid.train detector|figure|reader --cache DIR`.

The same command fetches what the cache lacks, and resumes from its last checkpoint there.
"""

import argparse
from pathlib import Path

import numpy as np
import torch

from playerid.arrays import Image
from playerid.jersey.reader import Crop
from playerid.jersey.settings import ReaderSettings
from playerid.networks.detector import DetectorNet
from playerid.networks.figure import FigureNet
from playerid.networks.reader import ReaderNet
from playerid.pictures import cut
from playerid.train.bodies import filmed
from playerid.train.calibrate import calibrate
from playerid.train.corpus import Corpus
from playerid.train.detector_lessons import teach_detector
from playerid.train.export import export_figures, export_reader
from playerid.train.figure_lessons import FigureLessons
from playerid.train.fit import Schedule, fit
from playerid.train.reader_lessons import ReaderLessons


def train_detector(corpus: Corpus, steps: int | None, out: Path) -> None:
    schedule = Schedule(steps or 18_700, rate=1.5e-3)
    teach_detector(DetectorNet(pretrained=True), corpus.scene_maker(), schedule, corpus.cache / "detector.pt", out)


def train_figures(corpus: Corpus, steps: int | None, out: Path) -> None:
    net = FigureNet(pretrained=True)
    net.to(memory_format=torch.channels_last)
    lessons = FigureLessons(net, corpus.role_bodies(), corpus.portraits())
    fit(net, lessons, Schedule(steps or 8500, rate=1.5e-3, decay=0.05), corpus.cache / "figure.pt")
    export_figures(net, out, lessons.role_views(np.random.default_rng(0), [0, 0, 2, 3] * 64))


def train_reader(corpus: Corpus, steps: int | None, out: Path) -> None:
    net = ReaderNet()
    net.to(memory_format=torch.channels_last)
    bodies = [*corpus.basketball_bodies(), *corpus.crop_bodies(), *corpus.labelled_bodies()]
    fit(net, ReaderLessons(net, bodies), Schedule(steps or 20_500, rate=3e-3, decay=0.05), corpus.cache / "reader.pt")
    export_reader(net, out, ReaderSettings())
    calibrate(out, _held_back_crops(corpus))


def _held_back_crops(corpus: Corpus) -> list[tuple[Image, Crop, str]]:
    """Each as it is, and twice as video would show it."""
    rng = np.random.default_rng(0)
    bodies = [body for body in corpus.labelled_bodies(validation=True) if body.number is not None]
    views = [view for body in bodies for view in (body, filmed(body, rng, 8), filmed(body, rng, 8))]
    return [(cut(view.image, view.person), "player", str(view.number)) for view in views if view.person is not None]


def main() -> None:
    trainers = {"detector": train_detector, "figure": train_figures, "reader": train_reader}
    parser = argparse.ArgumentParser(prog="python -m playerid.train", description=__doc__)
    parser.add_argument("network", choices=list(trainers))
    parser.add_argument("--cache", type=Path, required=True, help="pictures, teacher's labels and checkpoints")
    parser.add_argument("--shared", type=Path, default=Path("../shared"), help="holds data/boxes and data/crops")
    parser.add_argument("--out", type=Path, help="where the weights go (default: CACHE/weights)")
    parser.add_argument("--steps", type=int, help="another length than the shipped network's")
    args = parser.parse_args()
    out = args.out or args.cache / "weights"
    out.mkdir(parents=True, exist_ok=True)
    trainers[args.network](Corpus(args.cache, args.shared), args.steps, out)


if __name__ == "__main__":
    main()
