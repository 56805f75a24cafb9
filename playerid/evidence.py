"""What observation found in a video: plain tables that know nothing of rosters."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from playerid.arrays import Floats, Ints
from playerid.boxes import STILL, iou, then
from playerid.numbers import NUMBERS

Table: TypeAlias = NDArray[Any]

# `camera` takes the shot's first frame to this one.
FRAME = np.dtype([("frame", "<i4"), ("time", "<f8"), ("shot", "<i4"), ("camera", "<f8", 3)])
_KEY = [("frame", "<i4"), ("time", "<f8"), ("track", "<i4")]
# `doubt` is the probability that the box is not the person of the track's box before.
BOX = np.dtype([*_KEY, ("xyxy", "<f4", 4), ("score", "<f2"), ("referee", "<f2"), ("doubt", "<f2")])
LOOK = np.dtype([*_KEY, ("covered", "<f2"), ("kit", "u1", 128), ("colour", "u1", 3)])
READ = np.dtype([*_KEY, ("covered", "<f2"), ("legible", "<f2"), ("surprise", "u1", len(NUMBERS))])
_STEPS_A_NAT = 16


def table(dtype: np.dtype[Any], count: int, **columns: Any) -> Table:
    rows = np.zeros(count, dtype)
    for name, values in columns.items():
        rows[name] = values
    return rows


def packed_logs(logs: Floats) -> Floats:
    return (-logs * _STEPS_A_NAT).round().clip(0, 255)


def unpacked(surprise: Ints) -> Floats:
    """A read's stored bytes as probabilities."""
    return np.exp(surprise / np.float32(-_STEPS_A_NAT))


@dataclass(frozen=True)
class Evidence:
    """Of one frame, a chunk or a whole video. Every table is in the order of frames.

    `frames` has a row for every frame; `boxes` only for those that were looked at.
    """

    frames: Table
    boxes: Table
    looks: Table
    reads: Table

    @classmethod
    def joined(cls, parts: Iterable["Evidence"]) -> "Evidence":
        return cls(*(np.concatenate(tables) for tables in zip(*(vars(part).values() for part in parts), strict=True)))


def stitched(chunks: Iterable[Evidence]) -> Evidence:
    """One video's chunks as one. Neighbours share a frame, in which tracks that coincide become one track."""
    parts: list[Evidence] = []
    next_track, last = 0, None
    for chunk in chunks:
        frames, boxes = chunk.frames.copy(), chunk.boxes
        border = -1 if last is None else last.frames["frame"][-1]
        renamed = np.full(boxes["track"].max(initial=-1) + 1, -1)
        if last is not None:
            frames["shot"] += last.frames["shot"][-1]
            goes_on = frames["shot"] == last.frames["shot"][-1]
            frames["camera"] = then(np.where(goes_on[:, None], last.frames["camera"][-1], STILL), frames["camera"])
            before, after = last.boxes[last.boxes["frame"] == border], boxes[boxes["frame"] == border]
            if len(before) and len(after):
                overlap = iou(before["xyxy"], after["xyxy"])
                best = (overlap > 0.5) & (overlap == overlap.max(0)) & (overlap == overlap.max(1, keepdims=True))
                for old, new in zip(*np.nonzero(best), strict=True):
                    if before["track"][old] not in renamed:
                        renamed[after["track"][new]] = before["track"][old]
        fresh = np.setdiff1d(boxes["track"][boxes["frame"] > border], np.flatnonzero(renamed >= 0))
        renamed[fresh] = next_track + np.arange(len(fresh))
        next_track += len(fresh)
        tables = [rows[rows["frame"] > border] for rows in (boxes, chunk.looks, chunk.reads)]
        for rows in tables:
            rows["track"] = renamed[rows["track"]]
        last = Evidence(frames[frames["frame"] > border], *tables)
        parts.append(last)
    return Evidence.joined(parts)
