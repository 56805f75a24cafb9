"""How a detector learns, from the public sets or from a user's own pictures."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch

from playerid.arrays import Image
from playerid.networks.detector import DetectorNet
from playerid.train.detector_loss import detector_loss
from playerid.train.export import export_detector
from playerid.train.fit import Losses, Schedule, fit
from playerid.train.scenes import Scene

_SCENES_A_STEP = 16


def teach_detector(
    net: DetectorNet,
    make_scene: Callable[[np.random.Generator], Scene],
    schedule: Schedule,
    checkpoint: Path,
    out: Path,
    device: str | torch.device = "cpu",
    progress: bool = True,
) -> None:
    """Trains `net`, and writes its weights into `out`."""
    net.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]

    def batch(rng: np.random.Generator, count: int) -> tuple[Image, list[Scene]]:
        scenes = [make_scene(rng) for _ in range(count)]
        return np.stack([scene.image for scene in scenes]), scenes

    def step_loss(rng: np.random.Generator, _: float) -> Losses:
        pictures, scenes = batch(rng, _SCENES_A_STEP)
        return detector_loss(net(torch.from_numpy(pictures).to(device)), scenes)

    fit(net, step_loss, schedule, checkpoint, progress)
    export_detector(net.cpu(), out, batch(np.random.default_rng(0), 128)[0])
