"""The shipped player detector, which picks its input scale from the people it sees."""

from pathlib import Path

import cv2
import numpy as np

from playerid.arrays import Floats, Image
from playerid.boxes import areas, intersections, iou, sizes
from playerid.people import People
from playerid.pictures import resized
from playerid.probability import sigmoid, softmax
from playerid.runtime import WEIGHTS, Runtime

_LOWEST_QUALITY = 0.3
# The network scores a box's quality, which for real people lies between 0.45 and 0.85. These make it a probability.
_EVEN_QUALITY, _STEEPNESS = 0.5, 12
_SUREST_ROLE = 0.99  # a probability of 1 stands for a class that the user's own detector gave
_STRIDE, _BLOCK = 8, 32
# Each rung is the side of a square with the input's area, so that portrait and panoramic pictures cost the same.
_LADDER = 120 * 2 ** (np.arange(15) / 4)
_SEARCH_RUNG = 10
_SEARCH_SECONDS = 2.0
_COARSER = 6  # rungs: a second pass at a third of the scale finds those too large for the first
# Pixels of input that the smaller people should take, and the rung up to which that is worth its cost.
_WISHES = np.array([(64, 8), (38, 9), (29, np.inf)])
_LARGEST = 190  # pixels that a person can take


class PlayerDetector:
    """Call it on frames in order, and say which one begins a new shot."""

    def __init__(self, weights: Path = WEIGHTS, runtime: Runtime | None = None) -> None:
        self._network = (runtime or Runtime()).network(weights / "detector.onnx")
        self._reset()

    def _reset(self) -> None:
        self._rung, self._searched, self._large, self._nobody = _SEARCH_RUNG, -np.inf, True, False

    def __call__(self, image: Image, time: float = 0.0, new_shot: bool = False) -> People:
        if new_shot:
            self._reset()
        side = np.sqrt(image.shape[0] * image.shape[1])
        highest = int(np.searchsorted(_LADDER, side).clip(0, len(_LADDER) - 1))
        searches = time - self._searched >= _SEARCH_SECONDS
        if searches:
            self._searched = time
        rung = min(max(self._rung, _SEARCH_RUNG) if searches else self._rung, highest)
        scale = _LADDER[rung] / side
        rows = self._candidates(image, scale)
        if (searches or self._large) and rung > 0:
            # Where nobody was found, heads and shoulders may fill the picture.
            coarse = self._candidates(image, _LADDER[0 if self._nobody else max(0, rung - _COARSER)] / side)
            fits = sizes(rows).max(1) * scale < _LARGEST
            rows = np.vstack([rows[fits], coarse[sizes(coarse).max(1) * scale > 0.7 * _LARGEST]])
        people = _merged(rows, image)
        self._adapt(sizes(people.boxes[people.scores > 0.6]).max(1) / side, rung)
        return people

    def _adapt(self, extents: Floats, rung: int) -> None:
        """`extents` are the sure people's longer sides, as shares of the picture's."""
        self._nobody = not len(extents)
        if self._nobody:
            self._rung, self._large = max(rung, _SEARCH_RUNG - 2), True
            return
        pixels, affordable = _WISHES.T
        wanted = np.minimum(4 * np.log2(pixels / np.quantile(extents, 0.25) / _LADDER[0]), affordable).max()
        # Never far below the search scale: small people who walk into a close-up must still be found.
        if abs(wanted - self._rung) > 0.75:
            self._rung = int(np.clip(round(wanted), _SEARCH_RUNG - 5, len(_LADDER) - 1))
        self._large = bool(extents.max() * _LADDER[self._rung] > 0.6 * _LARGEST)

    def _candidates(self, image: Image, scale: float) -> Floats:
        """Rows of x1, y1, x2, y2, quality and the roles for every cell that may hold someone."""
        size = (np.array(image.shape[1::-1]) * scale / _BLOCK).round().clip(2) * _BLOCK
        out = self._network(resized(image, *size)[None])[0]
        y, x = np.nonzero(out[0] > np.log(_LOWEST_QUALITY / (1 - _LOWEST_QUALITY)))
        # Off a peak a cell may still see a second person behind the first, but more often it sees the first badly.
        peak = out[0, y, x] >= cv2.dilate(out[0], np.ones((3, 3), np.uint8))[y, x]
        cells = out[:, y, x].T
        boxes = np.column_stack([x, y, x, y]) + 0.5 + np.exp(cells[:, 1:5].clip(max=5)) * [-1, -1, 1, 1]
        boxes *= _STRIDE * np.tile(image.shape[1::-1] / size, 2)
        return np.column_stack([boxes, sigmoid(cells[:, 0]) * np.where(peak, 1, 0.85), softmax(cells[:, 5:])])


def _merged(rows: Floats, image: Image) -> People:
    """One box a person: the mean of the cells that agree with the best one."""
    corners_and_sizes = np.hstack([rows[:, :2], sizes(rows)])
    best = rows[np.array(cv2.dnn.NMSBoxes(corners_and_sizes, rows[:, 4], 0, 0.55), int)]
    votes = (iou(best, rows) > 0.65) * rows[:, 4] ** 2
    mean = votes @ rows / votes.sum(1, keepdims=True).clip(1e-9)
    boxes = mean[:, :4].clip(0, image.shape[1::-1] * 2)
    # A box that lies mostly within a better one is often a part of that person.
    within = np.tril(intersections(boxes, boxes) / areas(boxes)[:, None].clip(1e-9), -1).max(1, initial=0)
    quality = best[:, 4] - 0.15 * ((within - 0.4) / 0.5).clip(0, 1)
    people = People(boxes, sigmoid((quality - _EVEN_QUALITY) * _STEEPNESS), mean[:, 5:].clip(max=_SUREST_ROLE))
    return people[(quality > _LOWEST_QUALITY) & (sizes(boxes).min(1) >= 2)]
