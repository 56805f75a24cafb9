"""How the camera moved between two frames."""

from dataclasses import dataclass

import cv2
import numpy as np

from playerid.arrays import Floats, Image
from playerid.pictures import resized

_AREA = 320 * 180
_LEAST_POINTS = 8


@dataclass(frozen=True)
class Glance:
    """A small copy of a frame; `scale` takes its pixels to the frame's."""

    grey: Image
    colours: Floats
    scale: float

    @classmethod
    def at(cls, image: Image) -> "Glance":
        scale = max(1.0, float(np.sqrt(image.shape[0] * image.shape[1] / _AREA)))
        small = resized(image, max(32, image.shape[1] / scale), max(32, image.shape[0] / scale))
        counts = cv2.calcHist([np.ascontiguousarray(small[::3, ::3])], [0, 1, 2], None, [6] * 3, [0, 256] * 3).ravel()
        grey = cv2.cvtColor(small, cv2.COLOR_BGR2GRAY)
        # Optical flow assumes steady light, which a flash or a change of exposure would break.
        mean, spread = (value.item() for value in cv2.meanStdDev(grey))
        gain = 40 / max(spread, 10)
        return cls(cv2.addWeighted(grey, gain, grey, 0, 120 - gain * mean), np.sqrt(counts / counts.sum()), scale)


@dataclass(frozen=True)
class Move:
    """`camera` is zoom, x and y: a point p of the earlier frame is at zoom * p + (x, y) in the later."""

    camera: Floats
    followed: float  # share of the scenery's corners that moved as one


def camera_move(before: Glance, after: Glance, people: Floats) -> Move:
    """`people` are boxes in the earlier frame; they move on their own, so their corners are not followed."""
    scenery = np.full(before.grey.shape, 255, np.uint8)
    for x1, y1, x2, y2 in (people / before.scale).clip(0).astype(int).tolist():
        scenery[y1 : y2 + 1, x1 : x2 + 1] = 0
    # Weak corners far apart: the playing surface must outvote a score graphic, which never moves.
    corners = cv2.goodFeaturesToTrack(before.grey, 150, 0.001, 14, mask=scenery)
    matrix, followed = np.eye(2, 3), 0.0
    if corners is not None and len(corners) >= _LEAST_POINTS:
        ends, found, _ = cv2.calcOpticalFlowPyrLK(
            before.grey, after.grey, corners, corners.copy(), winSize=(13, 13), maxLevel=3, criteria=(3, 8, 0.03)
        )
        found = found.ravel() > 0
        if found.sum() >= _LEAST_POINTS:
            fitted, agree = cv2.estimateAffinePartial2D(
                corners[found], ends[found], ransacReprojThreshold=1.0, maxIters=200
            )
            if fitted is not None and agree.sum() >= _LEAST_POINTS and 0.8 < fitted[0, 0] < 1.25:
                matrix, followed = fitted, float(agree.sum() / len(corners))
    middle, zoom = np.array(before.grey.shape[::-1]) / 2, np.hypot(*matrix[0, :2])
    camera = np.array([zoom, *((matrix @ [*middle, 1] - zoom * middle) * before.scale)])
    return Move(camera, followed)


def likeness(before: Glance, after: Glance, camera: Floats) -> float:
    """Correlation of the part that both frames show. A change of exposure, such as a flash, leaves it high."""
    zoom, x, y = camera
    size = (before.grey.shape[1] // 4, before.grey.shape[0] // 4)
    matrix = np.array([[zoom, 0, x / before.scale / 4], [0, zoom, y / before.scale / 4]])
    earlier, later = (resized(glance.grey, *size).astype(np.float32) for glance in (before, after))
    earlier = cv2.warpAffine(earlier, matrix, size, borderValue=np.nan)
    shared = np.isfinite(earlier)
    if shared.mean() < 0.1:
        return 1.0
    first, second = earlier[shared] - earlier[shared].mean(), later[shared] - later[shared].mean()
    floor = 4.0 * len(first)  # two blank pictures are alike
    return float((first @ second + floor) / np.sqrt((first @ first + floor) * (second @ second + floor)))
