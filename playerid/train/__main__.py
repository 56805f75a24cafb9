"""Rebuilds a shipped network from public data: `python -m playerid.train detector|reader --cache DIR`.

The same command fetches what the cache lacks, and resumes from its last checkpoint there.
"""

import argparse
from pathlib import Path

import numpy as np
import torch

from playerid.arrays import Image
from playerid.jersey.reader import Crop
from playerid.jersey.settings import ReaderSettings
from playerid.pictures import cut
from playerid.train.bodies import filmed
from playerid.train.calibrate import calibrate
from playerid.train.corpus import Corpus
from playerid.train.detector_loss import detector_loss
from playerid.train.detector_net import DetectorNet
from playerid.train.export import export_detector, export_reader
from playerid.train.fit import Losses, Schedule, fit
from playerid.train.reader_lessons import ReaderLessons
from playerid.train.reader_net import ReaderNet

_SCENES_A_STEP = 16


def train_detector(corpus: Corpus, steps: int | None, out: Path) -> None:
    net, make_scene = DetectorNet(pretrained=True), corpus.scene_maker()
    net.to(memory_format=torch.channels_last)

    def step_loss(rng: np.random.Generator, _: float) -> Losses:
        scenes = [make_scene(rng) for _ in range(_SCENES_A_STEP)]
        return detector_loss(net(torch.from_numpy(np.stack([scene.image for scene in scenes]))), scenes)

    fit(net, step_loss, Schedule(steps or 9500, rate=1.5e-3), corpus.cache / "detector.pt")
    export_detector(net, out)


def train_reader(corpus: Corpus, steps: int | None, out: Path) -> None:
    net = ReaderNet()
    net.to(memory_format=torch.channels_last)
    bodies = [*corpus.basketball_bodies(), *corpus.crop_bodies(), *corpus.labelled_bodies()]
    fit(net, ReaderLessons(net, bodies), Schedule(steps or 14_300, rate=3e-3, decay=0.05), corpus.cache / "reader.pt")
    export_reader(net, out, ReaderSettings())
    calibrate(out, _held_back_crops(corpus))


def _held_back_crops(corpus: Corpus) -> list[tuple[Image, Crop, str]]:
    """Each as it is, and twice as video would show it."""
    rng = np.random.default_rng(0)
    bodies = [body for body in corpus.labelled_bodies(validation=True) if body.number is not None]
    views = [view for body in bodies for view in (body, filmed(body, rng, 8), filmed(body, rng, 8))]
    return [(cut(view.image, view.person), "player", str(view.number)) for view in views if view.person is not None]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m playerid.train", description=__doc__)
    parser.add_argument("network", choices=["detector", "reader"])
    parser.add_argument("--cache", type=Path, required=True, help="pictures, teacher's labels and checkpoints")
    parser.add_argument("--shared", type=Path, default=Path("../shared"), help="holds data/boxes and data/crops")
    parser.add_argument("--out", type=Path, help="where the weights go (default: CACHE/weights)")
    parser.add_argument("--steps", type=int, help="another length than the shipped network's")
    args = parser.parse_args()
    out = args.out or args.cache / "weights"
    out.mkdir(parents=True, exist_ok=True)
    train = train_detector if args.network == "detector" else train_reader
    train(Corpus(args.cache, args.shared), args.steps, out)


if __name__ == "__main__":
    main()
