"""Every track's box in every frame of a video, with the frames between detections filled in."""

import numpy as np

from playerid.arrays import Floats
from playerid.boxes import moved, sizes, undone
from playerid.evidence import Table, table
from playerid.groups import ranges
from playerid.match import ObservedVideo

# `box` is the nearer of the two observed boxes that the row lies between, and `other` the farther.
PATH = np.dtype(
    [
        ("frame", "i4"),
        ("time", "f8"),
        ("seconds", "f8"),
        ("shot", "i4"),
        ("track", "i4"),
        ("xyxy", "f4", 4),
        ("box", "i4"),
        ("other", "i4"),
        ("observed", "?"),
    ]
)
_PAUSE_SECONDS = 2.0


class Paths:
    """Knows nothing of identities, so one serves every resolve of its video."""

    def __init__(self, video: ObservedVideo) -> None:
        self.video, boxes = video, video.evidence.boxes
        order = np.argsort(boxes["track"], kind="stable")
        goes_on = boxes["track"][order[:-1]] == boxes["track"][order[1:]]
        self._next = np.arange(len(boxes))
        self._next[order[:-1][goes_on]] = order[1:][goes_on]
        self.numbers = np.ascontiguousarray(video.evidence.frames["frame"])
        self._place = np.searchsorted(self.numbers, boxes["frame"])
        self._stop = np.maximum(self._place[self._next], self._place + 1)
        self._longest = int((self._stop - self._place).max(initial=1))
        self.durations = _durations(video)

    def rows(self, start: int, stop: int) -> Table:
        """Of these places in the table of frames, in no particular order."""
        boxes, frames = self.video.evidence.boxes, self.video.evidence.frames
        near = np.arange(*np.searchsorted(self._place, [start - self._longest, stop]))
        which, places = ranges(np.maximum(self._place[near], start), np.minimum(self._stop[near], stop))
        before, now = near[which], frames.take(places)
        after = self._next[before]
        # Lines over the ground, not over the picture, which the camera moves.
        first, last = (moved(boxes["xyxy"][end], undone(frames["camera"][self._place[end]])) for end in (before, after))
        share = (now["time"] - boxes["time"][before]) / (boxes["time"][after] - boxes["time"][before]).clip(1e-9)
        cubics = 13.5 * (share * (1 - share))[:, None] * (share[:, None] * [-1, 1] + [2 / 3, -1 / 3])
        bent = np.einsum("ij,ijk->ik", cubics, boxes["bend"][before].astype(float))
        xyxy = moved(first + (last - first) * share[:, None] + np.tile(bent, 2), now["camera"])
        rows = table(
            PATH,
            len(now),
            frame=now["frame"],
            time=now["time"],
            seconds=self.durations[places],
            shot=now["shot"],
            track=boxes["track"][before],
            xyxy=xyxy.clip(0, self.video.size * 2),
            box=np.where(share <= 0.5, before, after),
            other=np.where(share <= 0.5, after, before),
            observed=places == self._place[before],
        )
        return rows.compress(sizes(rows["xyxy"]).min(1) > 0)

    def box_seconds(self) -> Floats:
        """How long each observed box stands for its track."""
        clock = np.append(0, np.cumsum(self.durations))
        return clock[self._stop] - clock[self._place]

    def at(self, frame: int) -> Table:
        return self.rows(*np.searchsorted(self.numbers, [frame, frame + 1]))


def _durations(video: ObservedVideo) -> Floats:
    """How long each frame is shown. A pause in the recording, or a passage left out, is nobody's time on screen."""
    frames = video.evidence.frames
    durations = np.diff(frames["time"], append=frames["time"][-1] + 1 / video.fps)
    usual, skips = np.median(durations), np.diff(frames["frame"], append=0) > 1
    return np.where(skips | (durations > max(_PAUSE_SECONDS, 5 * usual)), usual, durations)
