"""Keeps the most telling picture of each stretch of each track, for the review page."""

from dataclasses import dataclass

import cv2
import numpy as np

from playerid.arrays import Floats, Image
from playerid.boxes import centres, from_centres, sizes
from playerid.evidence import THUMB, Evidence, Table, unpacked
from playerid.pictures import cut, resized
from playerid.track.tracker import DOUBTFUL

_HEIGHT, _SHAPE = 96, np.array([0.66, 1.06])  # the cut's width and height, in the box's longer sides
_SHORTEST, _FIRST, _LONGEST = 0.4, 1.5, 12.0  # seconds of a stretch; on one track, each is longer than the last


@dataclass
class _Best:
    began: float
    lasts: float
    merit: float = 0.0
    key: tuple[int, float, int] = (0, 0.0, 0)
    picture: Image | None = None
    seconds: float = 0.0


class Thumbnails:
    """Add each frame's evidence in order."""

    def __init__(self) -> None:
        self._current: dict[int, _Best] = {}
        self._all: list[_Best] = []

    def add(self, image: Image, seen: Evidence, covered: Floats) -> None:
        boxes, reads = seen.boxes, seen.reads
        shows = (boxes["track"][:, None] == reads["track"]) @ (reads["legible"] * unpacked(reads["surprise"].min(1)))
        extents = sizes(boxes["xyxy"]).max(1)
        merits = (0.2 + shows) * (1.1 - covered) * boxes["score"] * np.sqrt(np.minimum(extents / 150, 1))
        keys = boxes[["frame", "time", "track"]].tolist()
        for index, (key, doubt, merit) in enumerate(zip(keys, boxes["doubt"].tolist(), merits.tolist(), strict=True)):
            _, time, track = key
            best = self._current.get(track)
            if best is None or time - best.began >= (_SHORTEST if doubt >= DOUBTFUL else best.lasts):
                best = self._current[track] = _Best(time, min(1.4 * best.lasts, _LONGEST) if best else _FIRST)
                self._all.append(best)
            best.seconds = time - best.began
            if merit > 1.15 * best.merit:
                part = cut(image, from_centres(centres(boxes["xyxy"][index]), extents[index] * _SHAPE))
                scale = min(1.0, _HEIGHT / len(part))
                best.merit, best.key, best.picture = merit, key, resized(part, part.shape[1] * scale, len(part) * scale)

    def tables(self) -> tuple[Table, Table]:
        """The thumbnails, and their JPEG files end to end."""
        rows, files = [], []
        for best in sorted(self._all, key=lambda best: best.key):
            if best.picture is not None and best.seconds >= _SHORTEST:
                settings = [cv2.IMWRITE_JPEG_QUALITY, 72, cv2.IMWRITE_JPEG_OPTIMIZE, 1]
                files.append(cv2.imencode(".jpg", best.picture, settings)[1].tobytes())
                rows.append((*best.key, best.merit, len(files[-1])))
        return np.array(rows, THUMB), np.frombuffer(b"".join(files), np.uint8)
