"""Cutting and scaling pictures."""

import cv2
import numpy as np

from playerid.arrays import Floats, Image
from playerid.errors import InputError


def resized(image: Image, width: float, height: float) -> Image:
    """Halves while it can, which averages as INTER_AREA does at a fraction of its cost."""
    size = (max(1, round(width)), max(1, round(height)))
    while image.shape[1] >= 2 * size[0] and image.shape[0] >= 2 * size[1]:
        image = cv2.resize(image, (image.shape[1] // 2, image.shape[0] // 2), interpolation=cv2.INTER_LINEAR)
    return cv2.resize(image, size, interpolation=cv2.INTER_LINEAR)


def pixel_box(image: Image, box: Floats) -> tuple[int, int, int, int]:
    """`box` in whole pixels within the picture, at least one pixel each way."""
    height, width = image.shape[:2]
    x1, y1, x2, y2 = np.rint(box).astype(int).tolist()
    left, top = min(max(x1, 0), width - 1), min(max(y1, 0), height - 1)
    return left, top, min(max(x2, left + 1), width), min(max(y2, top + 1), height)


def cut(image: Image, box: Floats) -> Image:
    """A view of the picture inside `box`."""
    left, top, right, bottom = pixel_box(image, box)
    return image[top:bottom, left:right]


def as_bgr(image: Image) -> Image:
    """A user's grey, BGR or BGRA array as BGR."""
    if not isinstance(image, np.ndarray) or image.dtype != np.uint8 or not image.size:
        found = f"{image.dtype} of shape {image.shape}" if isinstance(image, np.ndarray) else type(image).__name__
        raise InputError(f"a picture must be a uint8 array with at least one pixel, not {found}")
    if image.ndim == 2 or image.shape[2:] == (1,):
        return cv2.cvtColor(image, cv2.COLOR_GRAY2BGR)
    if image.shape[2:] not in ((3,), (4,)):
        raise InputError(f"a picture must have the shape (height, width, 3), not {image.shape}")
    return np.ascontiguousarray(image[..., :3])
