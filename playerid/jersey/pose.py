"""The torso of a player, from a pose model's shoulders and hips."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from playerid.arrays import Floats, Image
from playerid.boxes import areas, from_centres
from playerid.errors import InputError
from playerid.yolo import load_yolo

_TORSO = [5, 6, 11, 12]  # shoulders and hips, in COCO's order of 17 keypoints
_EXPANSION = 1.6


def torso_box(points: Floats, size: tuple[int, int]) -> Floats:
    """Around the four points, expanded by 60%, within a picture of this width and height."""
    low, high = points.min(0), points.max(0)
    extent = np.maximum(high - low, 0.5 * (high - low).max())  # side on, the shoulders all but coincide
    return from_centres((low + high) / 2, extent * _EXPANSION).clip(0, size * 2).round()


class TorsoFinder:
    """Runs on each player's crop, so that it serves any detector's boxes, however small."""

    def __init__(self, weights: Path) -> None:
        self._model = load_yolo(weights)
        if self._model.task != "pose":
            raise InputError(f"{weights}: not a pose model; its task is {self._model.task}")

    def __call__(self, crops: Sequence[Image], otherwise: Floats) -> Floats:
        """A box for each crop: the torso of its largest person, or the row of `otherwise` if none is found."""
        boxes = otherwise.copy()
        for index, result in enumerate(self._model.predict(list(crops), imgsz=160, conf=0.2, verbose=False)):
            keypoints = result.keypoints.data.cpu().numpy()
            if len(keypoints) and keypoints.shape[1:] == (17, 3):
                points = keypoints[areas(result.boxes.xyxy.cpu().numpy()).argmax(), _TORSO]
                box = torso_box(points[:, :2], (crops[index].shape[1], crops[index].shape[0]))
                if np.all(points[:, 2] > 0.3) and areas(box) > 16:
                    boxes[index] = box
        return boxes
