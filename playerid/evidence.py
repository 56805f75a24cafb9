"""What observation found in a video: plain tables that know nothing of rosters."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from playerid.arrays import Bools, Floats, Ints
from playerid.boxes import STILL, iou, then
from playerid.numbers import NUMBERS
from playerid.people import ROLES

Table: TypeAlias = NDArray[Any]
TRAITS = 64  # of each kind: those that the figure network learned, and the colours of head, arms, legs and feet

# `camera` takes the shot's first frame to this one.
FRAME = np.dtype([("frame", "<i4"), ("time", "<f8"), ("shot", "<i4"), ("camera", "<f8", 3)])
_KEY = [("frame", "<i4"), ("time", "<f8"), ("track", "<i4")]
_ROLES, _COVERED = ("roles", "<f2", len(ROLES)), ("covered", "<f2")
# `doubt` is the probability that the box is not the person of the track's box before. `bend` is how far the
# smoothed path to the track's next box lies from a straight line, a third and two thirds of the way along.
BOX = np.dtype([*_KEY, ("xyxy", "<f4", 4), ("score", "<f2"), _ROLES, ("doubt", "<f2"), ("bend", "<f2", (2, 2))])
LOOK = np.dtype([*_KEY, _COVERED, ("kit", "u1", 128), ("colour", "u1", 3)])
# `ground` is the colour underfoot in CIELAB, or NaN where the picture ends there.
FIGURE = np.dtype([*_KEY, _COVERED, _ROLES, ("traits", "i1", (2, TRAITS)), ("ground", "<f2", 3)])
READ = np.dtype([*_KEY, _COVERED, ("legible", "<f2"), ("surprise", "u1", len(NUMBERS))])
# The JPEG files of the thumbnails lie end to end in a table of their own; `length` is each one's bytes.
THUMB = np.dtype([*_KEY, ("merit", "<f2"), ("length", "<i4")])
TABLES = {
    "frames": FRAME,
    "boxes": BOX,
    "looks": LOOK,
    "figures": FIGURE,
    "reads": READ,
    "thumbs": THUMB,
    "jpegs": np.dtype("u1"),
}
TRACKED = ("boxes", "looks", "figures", "reads", "thumbs")
_STEPS_A_NAT = 16


def table(dtype: np.dtype[Any], count: int, **columns: Any) -> Table:
    rows = np.zeros(count, dtype)
    for name, values in columns.items():
        rows[name] = values
    return rows


def joined(parts: Iterable[Table], dtype: np.dtype[Any]) -> Table:
    """As bytes, since NumPy joins tables field by field, at many times the cost."""
    data = bytearray()
    for part in parts:
        data += part.tobytes()
    return np.frombuffer(data, dtype)


def track_keys(rows: Table) -> Ints:
    """They sort rows by track, and within it by frame."""
    return rows["track"].astype(np.int64) << 32 | rows["frame"]


def packed_logs(logs: Floats) -> Floats:
    return (-logs * _STEPS_A_NAT).round().clip(0, 255)


def unpacked(surprise: Ints) -> Floats:
    """A read's stored bytes as probabilities."""
    return np.exp(surprise / np.float32(-_STEPS_A_NAT))


@dataclass(frozen=True)
class Evidence:
    """Of one frame, a chunk or a whole video. Every table is in the order of frames.

    `frames` has a row for every frame of the chosen passages; `boxes` only for those that were looked at.
    """

    frames: Table
    boxes: Table
    looks: Table
    figures: Table
    reads: Table
    thumbs: Table = field(default_factory=lambda: np.zeros(0, THUMB))
    jpegs: Table = field(default_factory=lambda: np.zeros(0, np.uint8))

    @classmethod
    def joined(cls, parts: Iterable["Evidence"]) -> "Evidence":
        parts = list(parts)
        return cls(*(joined((getattr(part, name) for part in parts), dtype) for name, dtype in TABLES.items()))

    def only(self, chosen: dict[str, Bools]) -> "Evidence":
        """A copy with the chosen rows of the tables named, and all of the others."""
        if "thumbs" in chosen:
            chosen = chosen | {"jpegs": np.repeat(chosen["thumbs"], self.thumbs["length"])}
        return Evidence(**{name: rows[chosen[name]] if name in chosen else rows.copy() for name, rows in self.tables})

    @property
    def tables(self) -> list[tuple[str, Table]]:
        return [(name, getattr(self, name)) for name in TABLES]

    def places(self, frames: Ints) -> Ints:
        """The rows of these frame numbers in `frames`."""
        return np.searchsorted(self.frames["frame"], frames)

    def box_of(self, rows: Table) -> Ints:
        """For each row of another table, the box that it is about."""
        keys, wanted = (track_keys(each) for each in (self.boxes, rows))
        order = np.argsort(keys, kind="stable")
        return order[np.searchsorted(keys[order], wanted)]


def stitched(chunks: Iterable[Evidence]) -> Evidence:
    """One video's chunks as one. Neighbours share a frame, in which tracks that coincide become one track."""
    parts: list[Evidence] = []
    next_track = 0
    for chunk in chunks:
        first, last = chunk.frames[0], parts[-1].frames[-1] if parts else None
        goes_on = last is not None and first["time"] <= last["time"]
        border = first["frame"] - (not goes_on)
        part = chunk.only({name: getattr(chunk, name)["frame"] > border for name in ("frames", *TRACKED)})
        renamed = np.full(chunk.boxes["track"].max(initial=-1) + 1, -1)
        if last is not None:
            same_shot = goes_on & (part.frames["shot"] == 0)
            part.frames["camera"] = then(np.where(same_shot[:, None], last["camera"], STILL), part.frames["camera"])
            part.frames["shot"] += last["shot"] + (not goes_on)
            before = parts[-1].boxes[parts[-1].boxes["frame"] == last["frame"]]
            for old, new in _coinciding(before, chunk.boxes[chunk.boxes["frame"] == border]):
                renamed[new] = -1 if old in renamed else old
            # A chunk that began with a seek numbered its frames as if none before it were damaged.
            shift = last["frame"] - border if goes_on else max(0, last["frame"] - border)
            for name in ("frames", *TRACKED):
                getattr(part, name)["frame"] += shift
        fresh = np.setdiff1d(part.boxes["track"], np.flatnonzero(renamed >= 0))
        renamed[fresh] = next_track + np.arange(len(fresh))
        next_track += len(fresh)
        for name in TRACKED:
            getattr(part, name)["track"] = renamed[getattr(part, name)["track"]]
        parts += [part] if len(part.frames) else []
    return Evidence.joined(parts)


def _coinciding(before: Table, after: Table) -> list[tuple[int, int]]:
    """Pairs of tracks whose boxes overlap each other more than any others."""
    overlap = iou(before["xyxy"], after["xyxy"])
    best = (overlap > 0.5) & (overlap == overlap.max(0, initial=0)) & (overlap == overlap.max(1, initial=0)[:, None])
    return [(before["track"][old], after["track"][new]) for old, new in zip(*np.nonzero(best), strict=True)]
