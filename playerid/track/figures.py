"""Looks at each person as a whole: their role, and what tells them from a team-mate."""

import numpy as np

from playerid.arrays import Floats, Image
from playerid.boxes import sizes
from playerid.colours import lab
from playerid.evidence import TRAITS
from playerid.people import ROLES
from playerid.pictures import cut, resized
from playerid.probability import softmax
from playerid.runtime import WEIGHTS, Runtime

FIGURE_SIZE = (48, 112)  # width, height
_MARGINS = np.array([-0.08, -0.03, 0.08, 0.04])  # a box often clips hair and boots, which tell the most


def figure_view(image: Image, box: Floats) -> Image:
    return resized(cut(image, box + np.tile(sizes(box), 2) * _MARGINS), *FIGURE_SIZE)


def ground_colours(image: Image, boxes: Floats) -> Floats:
    """In CIELAB, of the strip below each one's feet; NaN where the picture ends there."""
    if not len(boxes):
        return np.zeros((0, 3))
    strips = boxes[:, [0, 3, 2, 3]] + sizes(boxes).max(1)[:, None] * [-0.1, 0.0, 0.1, 0.12]
    colours = np.median([resized(cut(image, strip), 7, 3).reshape(-1, 3) for strip in strips], axis=1)
    return np.where((strips[:, 3] <= len(image))[:, None], lab(colours), np.nan)


class FigureReader:
    """Gives each box's probability of each role, and its traits: a unit vector, alike by the dot product."""

    def __init__(self, runtime: Runtime) -> None:
        self._network = runtime.network(WEIGHTS / "figure.onnx")

    def __call__(self, image: Image, boxes: Floats) -> tuple[Floats, Floats]:
        if not len(boxes):
            return np.zeros((0, len(ROLES))), np.zeros((0, TRAITS))
        roles, traits = np.split(self._network(np.stack([figure_view(image, box) for box in boxes])), [len(ROLES)], 1)
        return softmax(roles), traits / np.linalg.norm(traits, axis=1, keepdims=True).clip(1e-9)
