"""The costly phase: detects, tracks and reads frame after frame, and gives evidence in chunks."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Protocol

import numpy as np

from playerid.arrays import Image, Ints
from playerid.boxes import STILL, sizes, then
from playerid.evidence import BOX, FRAME, LOOK, READ, Evidence, Table, packed_logs, table
from playerid.jersey.reader import JerseyReader
from playerid.people import NOBODY, UNTRACKED, People
from playerid.pictures import cut
from playerid.track.kit import describe
from playerid.track.shots import ShotWatch
from playerid.track.tracker import CONFIRMED_HITS, Tracker

CHUNK_SECONDS = 60
SAMPLE_SECONDS = 0.06  # the least time between two frames that are looked at; boxes between are interpolated
_LOOK_SECONDS = 0.2
_SMALLEST_READ = 30  # pixels of a person, under which a number is a blur of four
_WORTH_KEEPING = 0.1


class Picture(Protocol):
    """A frame, from a file or live."""

    @property
    def index(self) -> int: ...
    @property
    def time(self) -> float: ...
    @property
    def image(self) -> Image: ...


class Finder(Protocol):
    """Finds the people in a frame. `new_shot` is true for the first of each shot and chunk."""

    def __call__(self, frame: Picture, new_shot: bool) -> People: ...


class Observer:
    """Looks at frames in order, using only the past."""

    def __init__(self, find: Finder, reader: JerseyReader) -> None:
        self._find, self._reader = find, reader
        self._shots, self._tracker = ShotWatch(), Tracker()
        self._people, self._shot, self._camera, self._started = NOBODY, 0, STILL, False
        self._looked, self._read = -np.inf, -np.inf
        self.tracks: Ints = np.zeros(0, int)  # of the last frame's people, in the finder's order

    def observe(self, frame: Picture, skipped: Sequence[Picture] = ()) -> Evidence:
        """The frames `skipped` since the last call are looked at too, if a cut lies among them."""
        change = self._shots.compare(frame.image, frame.time, self._people.boxes)
        if change.cut and skipped:
            return Evidence.joined([self.observe(each) for each in (*skipped, frame)])
        self._shots.accept(change)
        if change.cut:
            self._tracker.end_shot()
            self._shot, self._camera = self._shot + 1, STILL
        before, self._camera = self._camera, then(self._camera, change.move.camera)
        frames = table(
            FRAME,
            len(skipped) + 1,
            frame=[each.index for each in (*skipped, frame)],
            time=[each.time for each in (*skipped, frame)],
            shot=self._shot,
            camera=np.linspace(before, self._camera, len(skipped) + 2)[1:],
        )
        people = self._people = self._find(frame, change.cut or not self._started)
        self._started = True
        looks = describe(frame.image, people.boxes)
        known = self.tracks
        self.tracks, doubts = self._tracker.update(people, looks, frame.time, change.move.camera)

        def rows(dtype: np.dtype[np.void], chosen: Ints, **columns: Table) -> Table:
            return table(dtype, len(chosen), frame=frame.index, time=frame.time, track=self.tracks[chosen], **columns)

        on = np.flatnonzero(self.tracks != UNTRACKED)
        boxes = rows(
            BOX, on, xyxy=people.boxes[on], score=people.scores[on], referee=people.referee[on], doubt=doubts[on]
        )
        kept = on[~np.isin(self.tracks[on], known) | (doubts[on] > 0.02)]
        if frame.time - self._looked >= _LOOK_SECONDS:
            kept, self._looked = on, frame.time
        kits = rows(
            LOOK, kept, covered=looks.covered[kept], kit=(looks.kits[kept] * 255).round(), colour=looks.colours[kept]
        )

        tried = on[:0]
        if frame.time - self._read >= SAMPLE_SECONDS:
            tried, self._read = on[sizes(people.boxes[on]).max(1) >= _SMALLEST_READ], frame.time
        legible, logs = self._reader.distributions([cut(frame.image, box) for box in people.boxes[tried]], hasty=True)
        reads = rows(READ, tried, covered=looks.covered[tried], legible=legible, surprise=packed_logs(logs))
        return Evidence(frames, boxes, kits, reads[legible >= _WORTH_KEEPING])


def chunked(frames: Iterable[Picture]) -> Iterator[Iterator[Picture]]:
    """Runs of frames with fixed borders. Each begins with the last frame of the one before; use each up in turn."""
    remaining = iter(frames)
    upcoming = next(remaining, None)
    border: list[Picture] = []

    def run() -> Iterator[Picture]:
        nonlocal upcoming
        assert upcoming is not None
        end = (upcoming.time // CHUNK_SECONDS + 1) * CHUNK_SECONDS
        while upcoming is not None and upcoming.time < end:
            border[:] = [upcoming]
            yield upcoming
            upcoming = next(remaining, None)

    while upcoming is not None:
        yield chain(border.copy(), run())


def observe_chunk(frames: Iterable[Picture], find: Finder, reader: JerseyReader, sample_seconds: float) -> Evidence:
    """A pure function of the frames, models and settings: it starts cold."""
    observer, parts, skipped, sampled = Observer(find, reader), [], list[Picture](), -np.inf
    for frame in frames:
        if frame.time - sampled >= sample_seconds:
            parts.append(observer.observe(frame, skipped))
            skipped, sampled = [], frame.time
        else:
            skipped.append(frame)
    if skipped:
        parts.append(observer.observe(skipped[-1], skipped[:-1]))
    return _without_flickers(Evidence.joined(parts), len(parts))


def _without_flickers(evidence: Evidence, samples: int) -> Evidence:
    """Drops tracks too short to be a person, unless the chunk's end cut them short."""
    boxes = evidence.boxes
    ids, hits = np.unique(boxes["track"], return_counts=True)
    at_border = boxes["track"][np.isin(boxes["frame"], evidence.frames["frame"][[0, -1]]) & (boxes["score"] > 0.5)]
    kept = np.union1d(ids[hits >= min(CONFIRMED_HITS, samples)], at_border)
    return Evidence(
        evidence.frames, *(rows[np.isin(rows["track"], kept)] for rows in (boxes, evidence.looks, evidence.reads))
    )
