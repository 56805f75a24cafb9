"""The first stage: chooses the frames to look at, and finds the camera's move and the people in them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from playerid.arrays import Floats
from playerid.boxes import STILL, centres, moved, sizes, then
from playerid.evidence import FRAME, Table, table
from playerid.people import NOBODY, People
from playerid.track.shots import ShotWatch
from playerid.video.frames import Frame

# Finds the people in a frame; the flag is true for the first of each shot and chunk.
Finder: TypeAlias = Callable[[Frame, bool], People]
_SHORTEST, _LONGEST = 0.095, 0.19  # seconds between two frames that are looked at; boxes between are interpolated
_STRIDE = 0.2  # body heights that the quicker people may move between them


@dataclass(frozen=True)
class Sighting:
    """One frame that was looked at. `frames` has its row, after those of the frames skipped before it."""

    frame: Frame
    frames: Table
    people: People
    camera: Floats
    cut: bool


class Scout:
    """Uses only the past. With `every_frame` it skips none; `eager` never takes the longer pauses."""

    def __init__(self, find: Finder, every_frame: bool = False, eager: bool = False) -> None:
        self._eager = eager
        self._find, self._every_frame, self._shots = find, every_frame, ShotWatch()
        self._people, self._shot, self._camera = NOBODY, 0, STILL
        self._looked, self._pause = -np.inf, _SHORTEST

    def wants(self, time: float) -> bool:
        return self._every_frame or time - self._looked >= self._pause

    def sightings(self, frames: Iterable[Frame]) -> Iterator[Sighting]:
        """The first frame and the last are always among them."""
        skipped: list[Frame] = []
        for frame in frames:
            if self.wants(frame.time):
                yield from self.look(frame, skipped)
                skipped = []
            else:
                skipped.append(frame)
        if skipped:
            yield from self.look(skipped[-1], skipped[:-1])

    def look(self, frame: Frame, skipped: Sequence[Frame] = ()) -> Iterator[Sighting]:
        """If a cut lies among the frames `skipped` since the last call, those on either side are looked at too."""
        change = self._shots.compare(frame.image, frame.time, self._people.boxes)
        if change.cut and skipped:
            middle = len(skipped) // 2
            yield from self.look(skipped[middle], skipped[:middle])
            yield from self.look(frame, skipped[middle + 1 :])
            return
        self._shots.accept(change)
        if change.cut:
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
        fresh = change.cut or self._looked == -np.inf
        earlier, self._people = NOBODY if fresh else self._people, self._find(frame, fresh)
        self._pause = (
            _SHORTEST if self._eager else _pause(earlier, self._people, change.move.camera, frame.time - self._looked)
        )
        self._looked = frame.time
        yield Sighting(frame, frames, self._people, change.move.camera, change.cut)


def _pause(earlier: People, later: People, camera: Floats, seconds: float) -> float:
    """How long to wait for the next look: longer where everyone stands or strolls, and the camera rests."""
    before, after = moved(earlier.boxes, camera), later.boxes[later.scores > 0.6]
    if not len(before) or not len(after):
        return _SHORTEST
    extents = sizes(after).max(1)
    steps = np.linalg.norm(centres(after)[:, None] - centres(before), axis=2).min(1) / extents
    panned = np.abs(moved(after, camera) - after).max(1) / extents
    speed = np.sort(steps + 0.3 * panned)[len(steps) * 4 // 5] / seconds
    return float(np.clip(_STRIDE / max(speed, 1e-9), _SHORTEST, _LONGEST))
