"""Looks at each person as a whole: their role, and what tells them from a team-mate."""

import numpy as np

from playerid.arrays import Floats, Image
from playerid.boxes import sizes
from playerid.colours import lab
from playerid.evidence import TRAITS
from playerid.groups import unit
from playerid.people import ROLES
from playerid.pictures import cut, resized
from playerid.probability import normalised, softmax
from playerid.runtime import WEIGHTS, Runtime
from playerid.track.kit import swatch_shares

FIGURE_SIZE = (48, 112)  # width, height
_MARGINS = np.array([-0.08, -0.03, 0.08, 0.04])  # a box often clips hair and boots, which tell the most
_COLUMNS, _ROWS = 12, 28
_PARTS = ((1, 4, 0.55), (5, 15, 1.2), (17, 24, 0.95), (24, 28, 1.2))  # first row, end, and reach from the middle
# Each part's histogram is turned another way, so that their sum keeps them apart. Saved evidence depends on these.
_TURNS = np.linalg.qr(np.random.RandomState(0).normal(size=(len(_PARTS), TRAITS, TRAITS)))[0].astype(np.float32)


def figure_view(image: Image, box: Floats) -> Image:
    return resized(cut(image, box + np.tile(sizes(box), 2) * _MARGINS), *FIGURE_SIZE)


def ground_colours(image: Image, boxes: Floats) -> Floats:
    """In CIELAB, of the strip below each one's feet; NaN where the picture ends there."""
    if not len(boxes):
        return np.zeros((0, 3))
    strips = boxes[:, [0, 3, 2, 3]] + sizes(boxes).max(1)[:, None] * [-0.1, 0.0, 0.1, 0.12]
    colours = np.median([resized(cut(image, strip), 7, 3).reshape(-1, 3) for strip in strips], axis=1)
    return np.where((strips[:, 3] <= len(image))[:, None], lab(colours), np.nan)


def part_colours(views: Image) -> Floats:
    """Histograms of hair, sleeves, socks and boots, laid over each other in one unit vector."""
    small = np.stack([resized(view, _COLUMNS, _ROWS) for view in views])
    shares, total = swatch_shares(small), np.zeros((len(views), TRAITS), np.float32)
    for (top, bottom, reach), turn in zip(_PARTS, _TURNS, strict=True):
        beside = normalised(shares[:, max(0, top - 1) : bottom + 1, [0, -1]].sum((1, 2)))
        part = shares[:, top:bottom].reshape(len(views), -1, shares.shape[-1])
        middle = np.tile(np.exp(-((np.linspace(-1, 1, _COLUMNS) / reach) ** 2)), bottom - top)
        own = middle / (1 + 40 * (part @ beside[..., None])[..., 0]) ** 2  # what lies beside them too is the ground
        total += np.sqrt(normalised((own[:, None].astype(np.float32) @ part)[:, 0])) @ turn
    return unit(total)


class FigureReader:
    """Gives each box's probability of each role, and its traits as they are stored."""

    def __init__(self, runtime: Runtime) -> None:
        self._network = runtime.network(WEIGHTS / "figure.onnx")

    def __call__(self, image: Image, boxes: Floats) -> tuple[Floats, Floats]:
        if not len(boxes):
            return np.zeros((0, len(ROLES))), np.zeros((0, 2, TRAITS))
        views = np.stack([figure_view(image, box) for box in boxes])
        roles, learned = np.split(self._network(views), [len(ROLES)], 1)
        return softmax(roles), (np.stack([unit(learned), part_colours(views)], 1) * 250).round().clip(-127, 127)
