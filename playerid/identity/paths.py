"""Every track's box in every frame of a video, with the frames between detections filled in."""

from copy import copy

import numpy as np

from playerid.arrays import Floats, Ints
from playerid.boxes import moved, sizes, undone
from playerid.evidence import Table, joined, table
from playerid.groups import ranges, sums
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
# The way from one observed box to another, over these places in the table of frames.
_STEP = np.dtype([(name, "i4") for name in ("before", "after", "start", "stop", "track")])
_EDGE = 3  # pixels
_PAUSE_SECONDS = 2.0


class Paths:
    """Made from the tracks alone, so that one serves every resolve of its video; `bridged` adds what that found."""

    def __init__(self, video: ObservedVideo) -> None:
        self.video, boxes = video, video.evidence.boxes
        order = np.argsort(boxes["track"], kind="stable")
        goes_on = boxes["track"][order[:-1]] == boxes["track"][order[1:]]
        own, following = np.arange(len(boxes)), np.arange(len(boxes))
        following[order[:-1][goes_on]] = order[1:][goes_on]
        self._ends, self._begins = following == own, np.bincount(following[following != own], minlength=len(own)) == 0
        self.numbers = np.ascontiguousarray(video.evidence.frames["frame"])
        self._place = np.searchsorted(self.numbers, boxes["frame"]).astype(np.int32)
        self._since, self._until = _stands_for(self._place, video.evidence.frames["shot"])
        start = np.where(self._begins, self._since, self._place)
        stop = np.where(self._ends, self._until, self._place[following])
        self._use(table(_STEP, len(own), before=own, after=following, start=start, stop=stop, track=boxes["track"]))
        self.durations = _durations(video)

    def _use(self, steps: Table) -> None:
        self._steps = steps.take(np.argsort(steps["start"], kind="stable"))
        self._starts = np.ascontiguousarray(self._steps["start"])
        self._longest = int((steps["stop"] - steps["start"]).max(initial=1))

    def bridged(self, before: Ints, after: Ints) -> "Paths":
        """Also from each box `before` to its box `after`, of another track, unless the picture's edge lies between."""
        boxes, inner = self.video.evidence.boxes, np.array(self.video.size) - _EDGE
        inside = [
            ((boxes["xyxy"][end, :2] > _EDGE) & (boxes["xyxy"][end, 2:] < inner)).all(1) for end in (before, after)
        ]
        # The rows need a track that is nowhere else in those frames.
        kept = (inside[0] | inside[1]) & (self._ends[before] | self._begins[after])
        before, after = before[kept], after[kept]
        track = boxes["track"][np.where(self._ends[before], before, after)]
        start = np.where(self._ends[before], self._until[before], self._place[before] + 1)
        stop = np.where(self._begins[after], self._since[after], self._place[after])
        bridges = table(_STEP, len(track), before=before, after=after, start=start, stop=stop, track=track)
        longer = copy(self)
        longer._use(joined([self._steps, bridges], _STEP))
        return longer

    def rows(self, start: int, stop: int) -> Table:
        """Of these places in the table of frames, in no particular order."""
        boxes, frames = self.video.evidence.boxes, self.video.evidence.frames
        near = self._steps[slice(*np.searchsorted(self._starts, np.array([start - self._longest, stop], np.int32)))]
        which, places = ranges(np.maximum(near["start"], start), np.minimum(near["stop"], stop))
        before, after, now = near["before"][which], near["after"][which], frames.take(places)
        # Lines over the ground, not over the picture, which the camera moves.
        first, last = (moved(boxes["xyxy"][end], undone(frames["camera"][self._place[end]])) for end in (before, after))
        share = (now["time"] - boxes["time"][before]) / (boxes["time"][after] - boxes["time"][before]).clip(1e-9)
        share = share.clip(0, 1)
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
            track=near["track"][which],
            xyxy=xyxy.clip(0, self.video.size * 2),
            box=np.where(share <= 0.5, before, after),
            other=np.where(share <= 0.5, after, before),
            observed=places == self._place[before],
        )
        return rows.compress(sizes(rows["xyxy"]).min(1) > 0)

    def box_seconds(self) -> Floats:
        """How long each observed box stands for its track."""
        clock = np.append(0, np.cumsum(self.durations))
        return sums(clock[self._steps["stop"]] - clock[self._starts], self._steps["before"], len(self._place))

    def at(self, frame: int) -> Table:
        return self.rows(*np.searchsorted(self.numbers, [frame, frame + 1]))


def _stands_for(places: Ints, shots: Ints) -> tuple[Ints, Ints]:
    """The frames of its shot that are nearer to each detection than to the one before or after, as start and stop.

    A person comes and goes somewhere between two detections, so tracks that ended on one would all be too short.
    Detections that found nobody leave no trace; the shorter of the two waits stands in for both.
    """
    looked, which = np.unique(places, return_inverse=True)
    waits = np.diff(looked, prepend=looked[:1] - 1, append=looked[-1:] + 1)
    wait = np.minimum(waits[:-1], waits[1:])
    start = np.maximum(looked - (wait - 1) // 2, np.searchsorted(shots, shots[looked]))
    stop = np.minimum(looked + wait // 2 + 1, np.searchsorted(shots, shots[looked], "right"))
    return start[which], stop[which]


def _durations(video: ObservedVideo) -> Floats:
    """How long each frame is shown. A pause in the recording, or a passage left out, is nobody's time on screen."""
    frames = video.evidence.frames
    durations = np.diff(frames["time"], append=frames["time"][-1] + 1 / video.fps)
    usual, skips = np.median(durations), np.diff(frames["frame"], append=0) > 1
    return np.where(skips | (durations > max(_PAUSE_SECONDS, 5 * usual)), usual, durations)
