"""A rendered match: frames, their ground truth, and its files."""

import csv
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np

from playerid.arrays import Floats, Image
from playerid.colours import hex_code
from playerid.render.camera import Camera
from playerid.render.cast import Actor, random_cast
from playerid.render.figure import draw_figure
from playerid.render.glyphs import FONTS

_FONT = next(font for font in FONTS if font.stem == "oswald-600")


@dataclass(frozen=True, eq=False)
class TrueBox:
    """A figure in one frame: its box within the picture, and whether its back faces the camera."""

    actor: Actor
    box: Floats
    number_shows: bool


class RenderedMatch:
    """Figures who run, turn, cross, leave the picture and return, under a panning camera with cuts.

    `cuts` are seconds; each moves the camera to the opposite touchline. Give `cast` to script the play.

    >>> image, truth = RenderedMatch(seed=1, size=(640, 360)).frame(0)
    >>> image.shape
    (360, 640, 3)
    """

    def __init__(
        self,
        seed: int = 0,
        *,
        seconds: float = 12.0,
        fps: int = 25,
        size: tuple[int, int] = (1280, 720),
        cuts: Sequence[float] = (6.0,),
        pans: bool = True,
        cast: Sequence[Actor] | None = None,
    ) -> None:
        rng = np.random.default_rng(seed)
        self.fps, self.size, self.cuts = fps, size, sorted(cuts)
        self.frame_count = round(seconds * fps)
        self.cast = list(random_cast(seed, seconds) if cast is None else cast)
        self.cameras = [Camera(rng, size, (-1) ** shot, pans) for shot in range(len(cuts) + 1)]

    def frame(self, index: int) -> tuple[Image, list[TrueBox]]:
        """The picture, and every figure with at least a third of its box inside it."""
        time = index / self.fps
        camera = self.cameras[bisect_right(self.cuts, time)]
        image, truth = camera.background(time), []
        placed = [(*camera.project(actor.position(time), time), order) for order, actor in enumerate(self.cast)]
        for feet, scale, order in sorted(placed, key=lambda place: place[1]):
            if not -scale < feet[0] < self.size[0] + scale:
                continue
            actor = self.cast[order]
            across, away = actor.velocity(time) * camera.side
            stride = np.sin(9 * time + order) * min(1.0, np.hypot(across, away) / 3)
            shadow = (round(0.4 * scale), round(0.09 * scale))
            cv2.ellipse(image, feet.astype(int).tolist(), shadow, 0, 0, 360, (38, 88, 45), -1, cv2.LINE_AA)
            box, shows = draw_figure(image, actor, feet, scale, np.arctan2(across, away), stride, _FONT)
            inside = box.clip(0, self.size * 2)
            if np.prod(inside[2:] - inside[:2]) >= np.prod(box[2:] - box[:2]) / 3:
                truth.append(TrueBox(actor, inside, shows))
        return image, truth

    def write_video(self, path: Path, frames: range | None = None) -> list[list[TrueBox]]:
        """H.264 of the whole match, or of `frames` alone. Returns each frame's figures."""
        truths = []
        with av.open(str(path), "w") as container:
            stream = container.add_stream("libx264", Fraction(self.fps), {"preset": "veryfast", "crf": "20"})
            assert isinstance(stream, av.VideoStream)
            stream.width, stream.height = self.size
            for index in range(self.frame_count) if frames is None else frames:
                image, truth = self.frame(index)
                container.mux(stream.encode(av.VideoFrame.from_ndarray(image, "bgr24")))
                truths.append(truth)
            container.mux(stream.encode())
        return truths

    def write_roster(self, path: Path) -> None:
        """The cast as a roster file."""
        with path.open("w", newline="", encoding="utf-8") as file:
            writer = csv.writer(file)
            writer.writerow(["team", "number", "name", "colour"])
            for actor in self.cast:
                writer.writerow([actor.kit.team, actor.number, actor.name, hex_code(actor.kit.shirt)])
