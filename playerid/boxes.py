"""Geometry of boxes held as rows of x1, y1, x2, y2."""

import numpy as np

from playerid.arrays import Floats

STILL = np.array([1.0, 0.0, 0.0])  # the camera move that changes nothing


def sizes(boxes: Floats) -> Floats:
    return boxes[..., 2:4] - boxes[..., :2]


def centres(boxes: Floats) -> Floats:
    return (boxes[..., :2] + boxes[..., 2:4]) / 2


def heights(boxes: Floats) -> Floats:
    return boxes[..., 3] - boxes[..., 1]


def areas(boxes: Floats) -> Floats:
    return sizes(boxes).clip(0).prod(-1)


def from_centres(centre: Floats, size: Floats) -> Floats:
    return np.concatenate([centre - size / 2, centre + size / 2], -1)


def intersections(first: Floats, second: Floats) -> Floats:
    """Shared area of every pair."""
    sides = np.minimum(first[:, None, 2:4], second[:, 2:4]) - np.maximum(first[:, None, :2], second[:, :2])
    return sides.clip(0).prod(-1)


def iou(first: Floats, second: Floats) -> Floats:
    """Intersection over union of every pair."""
    both = intersections(first, second)
    return both / np.maximum(areas(first)[:, None] + areas(second) - both, 1e-9)


def moved(boxes: Floats, camera: Floats) -> Floats:
    """Boxes under a camera move (zoom, x, y), which takes a point p to zoom * p + (x, y)."""
    return boxes * camera[..., :1] + camera[..., [1, 2, 1, 2]]


def then(first: Floats, second: Floats) -> Floats:
    """Two camera moves as one."""
    return np.concatenate([first[..., :1] * second[..., :1], first[..., 1:] * second[..., :1] + second[..., 1:]], -1)


def undone(camera: Floats) -> Floats:
    """The opposite camera move."""
    return np.concatenate([1 / camera[..., :1], -camera[..., 1:] / camera[..., :1]], -1)
