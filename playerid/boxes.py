"""Geometry of boxes held as rows of x1, y1, x2, y2."""

import numpy as np

from playerid.arrays import Floats


def sizes(boxes: Floats) -> Floats:
    return boxes[..., 2:4] - boxes[..., :2]


def centres(boxes: Floats) -> Floats:
    return (boxes[..., :2] + boxes[..., 2:4]) / 2


def heights(boxes: Floats) -> Floats:
    return boxes[..., 3] - boxes[..., 1]


def areas(boxes: Floats) -> Floats:
    return np.asarray(sizes(boxes).clip(0).prod(-1))


def from_centres(centre: Floats, size: Floats) -> Floats:
    return np.concatenate([centre - size / 2, centre + size / 2], -1)


def intersections(first: Floats, second: Floats) -> Floats:
    """Shared area of every pair."""
    sides = np.minimum(first[:, None, 2:4], second[:, 2:4]) - np.maximum(first[:, None, :2], second[:, :2])
    return np.asarray(sides.clip(0).prod(-1))


def iou(first: Floats, second: Floats) -> Floats:
    """Intersection over union of every pair."""
    both = intersections(first, second)
    return both / np.maximum(areas(first)[:, None] + areas(second) - both, 1e-9)
