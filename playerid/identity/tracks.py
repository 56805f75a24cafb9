"""A video's evidence sorted by track, a block of tracks at a time, so that memory does not grow with the match."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from playerid.arrays import Floats, Ints
from playerid.evidence import Evidence, Table, track_keys

_BLOCK_BOXES = 40_000


@dataclass(frozen=True)
class Tracks:
    """Every table is in the order of track and frame. `rows` are the boxes' places in the video's evidence."""

    rows: Ints
    boxes: Table
    shots: Ints
    cameras: Floats
    looks: Table
    figures: Table
    reads: Table

    def box_of(self, rows: Table) -> Ints:
        """For each look, figure or read, the place of its box; or of its track's last box before it."""
        return np.searchsorted(track_keys(self.boxes), track_keys(rows), "right") - 1


def blocks_of_tracks(evidence: Evidence) -> Iterator[Tracks]:
    tables = (evidence.boxes, evidence.looks, evidence.figures, evidence.reads)
    orders = [np.argsort(rows["track"], kind="stable") for rows in tables]
    borders = np.unique(evidence.boxes["track"][orders[0][::_BLOCK_BOXES]])
    parts = [
        np.split(order, np.searchsorted(rows["track"][order], borders))[1:]
        for rows, order in zip(tables, orders, strict=True)
    ]
    numbers = np.ascontiguousarray(evidence.frames["frame"])
    for chosen in zip(*parts, strict=True):
        boxes, *others = (rows.take(own) for rows, own in zip(tables, chosen, strict=True))
        frames = evidence.frames.take(np.searchsorted(numbers, boxes["frame"]))
        yield Tracks(chosen[0], boxes, frames["shot"], frames["camera"], *others)
