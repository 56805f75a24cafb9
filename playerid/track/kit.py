"""Describes what each person wears, as colour histograms of the shirt and the shorts."""

from dataclasses import dataclass

import numpy as np

from playerid.arrays import Floats, Image
from playerid.boxes import areas, intersections, sizes
from playerid.colours import lab
from playerid.pictures import cut, resized
from playerid.probability import normalised

_COLUMNS, _ROWS = 12, 16
_MARGIN = 0.2  # of the box's width, on either side: a sample of the background
_X = (np.arange(_COLUMNS) + 0.5) / _COLUMNS * (1 + 2 * _MARGIN) - _MARGIN
_Y = (np.arange(_ROWS) + 0.5) / _ROWS * 0.8
_BESIDE = np.tile((_X < 0) | (_X > 1), _ROWS).astype(np.float32)
_PARTS = np.array(
    [
        np.outer(np.exp(-(((_Y - middle) / reach) ** 4)), np.exp(-(((_X - 0.5) / 0.3) ** 4))).ravel()
        for middle, reach in ((0.31, 0.15), (0.57, 0.08))
    ],
    np.float32,
)
_PART_WEIGHTS = np.sqrt([[0.75], [0.25]])
_LEVELS = np.array([25, 90, 160, 230], np.uint8)
_SWATCHES = np.stack(np.meshgrid(_LEVELS, _LEVELS, _LEVELS), -1).reshape(-1, 3)
_AXES = np.array([0.8, 1, 1], np.float32) / 13  # shade changes lightness more than hue
_SWATCH_POINTS = lab(_SWATCHES) * _AXES
_VIVID = 1 + np.linalg.norm(lab(_SWATCHES)[:, 1:], axis=1) / 25


@dataclass(frozen=True)
class Looks:
    """`kits` are unit vectors, alike by their dot product. `covered` is the share of the trunk that others hide."""

    kits: Floats
    colours: Floats
    covered: Floats


def swatch_shares(pixels: Image) -> Floats:
    """Each pixel, shared out among the 64 swatches that it is near."""
    closeness = (lab(pixels) * _AXES) @ _SWATCH_POINTS.T - (_SWATCH_POINTS**2).sum(1) / 2
    return normalised(np.exp(closeness - closeness.max(-1, keepdims=True)))


def describe(image: Image, boxes: Floats) -> Looks:
    if not len(boxes):
        return Looks(np.zeros((0, 2 * len(_SWATCHES))), np.zeros((0, 3)), np.zeros(0))
    size = np.tile(sizes(boxes), 2)
    patches = np.stack(
        [resized(cut(image, box), _COLUMNS, _ROWS) for box in boxes + size * [-_MARGIN, 0, _MARGIN, -0.2]]
    )
    pixels = patches.reshape(len(boxes), -1, 3)
    shares = swatch_shares(pixels)
    # A colour that also fills the picture beside the person is more likely the ground than the kit.
    background = normalised(_BESIDE @ shares)
    own = 1 / (1 + 25 * (shares @ background[..., None])[..., 0])
    weights = _PARTS * own[:, None]
    histograms = normalised(weights @ shares)
    kits = (np.sqrt(histograms) * _PART_WEIGHTS).reshape(len(boxes), -1)
    # Red and white stripes are "red", so of two common colours the more vivid one stands for the shirt.
    typical = weights[:, 0] * (shares @ (histograms[:, 0] * _VIVID)[..., None])[..., 0] ** 4
    colours = (normalised(typical)[:, None] @ pixels)[:, 0]

    trunks = boxes + size * [0.15, 0.12, -0.15, -0.45]
    hidden = intersections(trunks, boxes) / areas(trunks)[:, None].clip(1e-9)
    hidden *= np.where(boxes[:, 3] > boxes[:, 3, None], 1.0, 0.4)  # whoever stands lower in the picture is in front
    np.fill_diagonal(hidden, 0)
    return Looks(kits, colours, hidden.max(1))
