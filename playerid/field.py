"""The field in a fixed camera's picture: who stands outside it, and where on it everyone is, in metres."""

from collections.abc import Sequence

import cv2
import numpy as np

from playerid.arrays import Bools, Floats
from playerid.boxes import moved
from playerid.errors import InputError
from playerid.match import ObservedVideo

_SWAY, _SWAY_SECONDS = 0.02, 10  # of the picture's longer side. Over longer, errors of measurement would add up


def feet(boxes: Floats) -> Floats:
    return np.column_stack([(boxes[:, 0] + boxes[:, 2]) / 2, boxes[:, 3]])


def off_field(boxes: Floats, polygon: Sequence[tuple[float, float]]) -> Bools:
    """Nobody is, without a polygon."""
    if not len(polygon):
        return np.zeros(len(boxes), bool)
    outline = np.array(polygon, np.float32)
    # Feet that the picture's edge cuts off are on that edge, as the polygon's own side may be.
    return np.array([cv2.pointPolygonTest(outline, point, True) < -2 for point in feet(boxes).tolist()], bool)


def require_fixed_camera(video: ObservedVideo, purpose: str) -> None:
    frames, (width, height) = video.evidence.frames, video.size
    corners = moved(np.array([0.0, 0.0, width, height]), frames["camera"])
    earlier = np.searchsorted(frames["time"], frames["time"] - _SWAY_SECONDS)
    earlier = np.maximum(earlier, np.searchsorted(frames["shot"], frames["shot"]))
    moves = np.abs(corners - corners[earlier]).max(1) > _SWAY * max(width, height)
    cuts = np.append(False, (np.diff(frames["shot"]) > 0) & (np.diff(frames["frame"]) == 1))
    if (moves | cuts).any():
        place = int((moves | cuts).argmax())
        raise InputError(
            f"{video.name}: the camera {'cuts' if cuts[place] else 'has moved'} at {frames['time'][place]:.1f} s, and"
            f" {purpose} needs a fixed one; leave that passage out with --exclude"
        )
