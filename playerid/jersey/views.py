"""The two views of a player that the reader's networks see, cut alike in training and in use."""

import cv2
import numpy as np

from playerid.arrays import Floats, Image
from playerid.pictures import resized

BODY_SIZE = (48, 64)  # width, height
ZOOM_SIDE = 32
_CONTEXT = 1.5  # the zoom shows the shirt's edges too, which tell whether a digit may be hidden
_TIGHT_MARGIN = 0.2


def body_view(crop: Image) -> Image:
    """The whole crop, in which the locator looks for a number."""
    return resized(crop, *BODY_SIZE)


def zoom_view(crop: Image, box: Floats, angle: float = 0.0) -> Image:
    """A square around the number in `box`, turned by `angle` degrees."""
    x1, y1, x2, y2 = box.tolist()
    side = _CONTEXT * max(y2 - y1, 0.8 * (x2 - x1), 2.0)
    middle = np.array([x1 + x2, y1 + y2]) / 2
    if side > 1.5 * ZOOM_SIDE:  # warping alone would alias
        left, top = (middle - side).clip(0, np.array(crop.shape[1::-1]) - 1).astype(int)
        part = crop[top : top + int(2 * side), left : left + int(2 * side)]
        crop = resized(part, part.shape[1] * ZOOM_SIDE / side, part.shape[0] * ZOOM_SIDE / side)
        middle, side = (middle - [left, top]) * np.array(crop.shape[1::-1]) / part.shape[1::-1], ZOOM_SIDE
    move = cv2.getRotationMatrix2D((middle - 0.5).tolist(), angle, ZOOM_SIDE / side)
    move[:, 2] += ZOOM_SIDE / 2 - middle
    return cv2.warpAffine(crop, move, (ZOOM_SIDE, ZOOM_SIDE), flags=cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def tight_box(crop: Image) -> Floats:
    """Where the number is taken to be in a crop of the number alone."""
    return np.array([_TIGHT_MARGIN] * 2 + [1 - _TIGHT_MARGIN] * 2) * (crop.shape[1::-1] * 2)


def whole(crop: Image) -> Floats:
    return np.array([0.0, 0.0, crop.shape[1], crop.shape[0]])


def upper_part(crop: Image) -> Floats:
    """A standing player without the lower legs; all of one who crouches, lies or fills the picture."""
    height, width = crop.shape[:2]
    return np.array([0.0, 0.0, width, round(np.clip(1.6 * width, 0.7 * height, height))])


def is_close_up(crop: Image) -> bool:
    """Whether a small number on the shorts could be read."""
    return len(crop) >= 200 and not lies(crop)


def shorts(crop: Image) -> Image:
    return crop[round(0.42 * len(crop)) : round(0.75 * len(crop))]


def leans(crop: Image) -> bool:
    """Whether the player may be crouching or bent double."""
    return bool(crop.shape[1] > 0.6 * crop.shape[0])


def lies(crop: Image) -> bool:
    """Whether the player may be lying or diving."""
    return bool(crop.shape[1] > 1.25 * crop.shape[0])


def stood_up(crop: Image, number: Floats) -> Image:
    """Turned a quarter so that the head is up: the box of the number is nearer the head than the feet."""
    head_left = number[0] + number[2] < crop.shape[1]
    return cv2.rotate(crop, cv2.ROTATE_90_CLOCKWISE if head_left else cv2.ROTATE_90_COUNTERCLOCKWISE)
