"""Cuts tracks where their association was in doubt, and sums up each piece."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from playerid.arrays import Floats, Ints
from playerid.boxes import centres, moved, sizes, undone
from playerid.evidence import Evidence, Table
from playerid.identity.vote import number_evidence

DOUBTFUL = 0.03
SHORTEST_SECONDS = 0.4  # between two cuts of a track
END_SECONDS = 0.4  # over which the velocity at either end is measured


@dataclass(frozen=True)
class End:
    """Where a segment begins or ends, in the coordinates of its shot's first frame."""

    time: float
    centre: Floats
    velocity: Floats
    extent: float
    measured_seconds: float


@dataclass(frozen=True)
class Segment:
    """A stretch of one track that is very likely one person. `doubt` is that of its join to the stretch before."""

    video: int
    shot: int
    track: int
    start: End
    end: End
    doubt: float
    score: float
    referee: float
    kit: Floats
    kit_weight: float
    colour: Floats
    numbers: Floats

    @property
    def seconds(self) -> float:
        return self.end.time - self.start.time


def summarised(video: int, shot: int, boxes: Table, cameras: Floats, looks: Table, reads: Table) -> Segment:
    """`cameras` has one row for each box."""
    steady, times = moved(boxes["xyxy"], undone(cameras)), boxes["time"]
    first, last = times <= times[0] + END_SECONDS, times >= times[-1] - END_SECONDS
    clear = (1.02 - looks["covered"].astype(float)) ** 2
    kit = clear @ looks["kit"]
    return Segment(
        video,
        shot,
        track=int(boxes["track"][0]),
        start=_end(times[first], steady[first], 0),
        end=_end(times[last], steady[last], -1),
        doubt=float(boxes["doubt"][0]),
        score=float(boxes["score"].mean(dtype=float)),
        referee=float(boxes["referee"].mean(dtype=float)),
        kit=kit / max(float(np.linalg.norm(kit)), 1e-9),
        kit_weight=float(clear.sum()),
        colour=clear @ looks["colour"] / max(clear.sum(), 1e-9),
        numbers=number_evidence(reads),
    )


def _end(times: Floats, boxes: Floats, index: int) -> End:
    offsets, points = times - times.mean(), centres(boxes)
    velocity = offsets @ (points - points.mean(0)) / (offsets @ offsets + 0.003)  # shrunk, where boxes are few
    extent = float(sizes(boxes).max(1).mean())
    return End(float(times[index]), points[index], velocity, extent, float(times[-1] - times[0]))


def segments_of(video: int, evidence: Evidence) -> Iterator[tuple[Segment, Ints]]:
    """Each segment, with the indices of its boxes."""
    count = evidence.boxes["track"].max(initial=-1) + 1
    by_track = (_by_track(rows, count) for rows in (evidence.boxes, evidence.looks, evidence.reads))
    for box_rows, look_rows, read_rows in zip(*by_track, strict=True):
        if not len(box_rows):
            continue
        for rows in np.split(box_rows, _cuts(evidence.boxes[box_rows])):
            boxes = evidence.boxes[rows]
            frames = evidence.frames[boxes["frame"] - evidence.frames["frame"][0]]
            looks, reads = (
                source[
                    own[slice(*np.searchsorted(source["frame"][own], [frames["frame"][0], frames["frame"][-1] + 1]))]
                ]
                for source, own in ((evidence.looks, look_rows), (evidence.reads, read_rows))
            )
            yield summarised(video, int(frames["shot"][0]), boxes, frames["camera"], looks, reads), rows


def _by_track(rows: Table, count: int) -> list[Ints]:
    order = np.argsort(rows["track"], kind="stable")
    return np.split(order, np.searchsorted(rows["track"][order], np.arange(1, count)))


def _cuts(boxes: Table) -> list[int]:
    """The most doubtful joins, none too near another."""
    doubts, times, cuts = boxes["doubt"].astype(float), boxes["time"], []
    doubts[0] = 0
    doubtful = np.flatnonzero(doubts >= DOUBTFUL)
    for index in doubtful[np.argsort(-doubts[doubtful], kind="stable")].tolist():
        if doubts[index]:
            cuts.append(index)
            doubts[slice(*np.searchsorted(times, times[index] + np.array([-SHORTEST_SECONDS, SHORTEST_SECONDS])))] = 0
    return sorted(cuts)
