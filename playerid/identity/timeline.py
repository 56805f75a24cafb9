"""Everyone's box and identity in every frame of a video, with the frames between detections filled in."""

from collections.abc import Iterator, Sequence

import numpy as np

from playerid.arrays import Floats, Ints
from playerid.boxes import moved, sizes, undone
from playerid.evidence import Table, table
from playerid.identity.assign import Identity
from playerid.identity.vote import confirms
from playerid.match import ObservedVideo
from playerid.numbers import INDEX

ROW = np.dtype(
    [("frame", "i4"), ("time", "f8"), ("shot", "i4"), ("track", "i4"), ("xyxy", "f4", 4), ("who", "i4"), ("read", "?")]
)
_PAUSE_SECONDS = 2.0
_BLOCK = 1000  # frames worked out at a time, so that memory does not grow with the video


class Timeline:
    """`who` gives each observed box its place in `identities`."""

    def __init__(self, video: ObservedVideo, who: Ints, identities: Sequence[Identity]) -> None:
        self.video, self.identities, self.who = video, identities, who
        boxes, reads = video.evidence.boxes, video.evidence.reads
        order = np.argsort(boxes["track"], kind="stable")
        goes_on = boxes["track"][order[:-1]] == boxes["track"][order[1:]]
        self._next = np.arange(len(boxes))
        self._next[order[:-1][goes_on]] = order[1:][goes_on]
        self._frame_of = np.ascontiguousarray(boxes["frame"])
        self._spans = np.maximum(self._frame_of[self._next] - self._frame_of, 1)
        self._longest = int(self._spans.max(initial=1))

        players: dict[tuple[str, str], int] = {}
        self._player = np.array(
            [players.setdefault((i.team, i.number), len(players)) if i.number else -1 for i in identities]
        )
        keys, read_keys = (rows["frame"].astype(np.int64) << 32 | rows["track"] for rows in (boxes, reads))
        by_key = np.argsort(keys)
        self.read_boxes = read_boxes = by_key[np.searchsorted(keys, read_keys, sorter=by_key)]
        numbers = np.array([INDEX.get(identity.number, -1) for identity in identities], int)
        self._read = np.zeros(len(boxes), bool)
        self._read[read_boxes] = confirms(reads, numbers[who[read_boxes]])
        self._cached: tuple[int, Table] | None = None

    def __len__(self) -> int:
        return len(self.video.evidence.frames)

    def durations(self) -> Floats:
        """How long each frame is shown. A pause in the recording is nobody's time on screen."""
        times = self.video.evidence.frames["time"]
        durations = np.diff(times, append=times[-1] + 1 / self.video.fps)
        usual = np.median(durations)
        return np.where(durations > max(_PAUSE_SECONDS, 5 * usual), usual, durations)

    def blocks(self) -> Iterator[Table]:
        """All rows, in the order of frame and track."""
        return (self._rows(start) for start in range(0, len(self), _BLOCK))

    def at(self, frame: int) -> Table:
        if not 0 <= frame < len(self):
            raise IndexError(f"{self.video.name} has frames 0 to {len(self) - 1}, not {frame}")
        start = frame - frame % _BLOCK
        if self._cached is None or self._cached[0] != start:
            self._cached = start, self._rows(start)
        rows = self._cached[1]
        return rows[rows["frame"] == frame]

    def _rows(self, start: int) -> Table:
        boxes, frames = self.video.evidence.boxes, self.video.evidence.frames
        near = np.arange(*np.searchsorted(self._frame_of, [start - self._longest, start + _BLOCK]))
        spans = self._spans[near]
        before = np.repeat(near, spans)
        offset = np.arange(len(before)) - np.repeat(np.cumsum(spans) - spans, spans)
        frame = self._frame_of[before] + offset
        inside = (frame >= start) & (frame < start + _BLOCK)
        before, offset, now = before[inside], offset[inside], frames[frame[inside]]
        after = self._next[before]

        # Straight lines over the ground, not over the picture, which the camera moves.
        first, last = (
            moved(boxes["xyxy"][end], undone(frames["camera"][self._frame_of[end]])) for end in (before, after)
        )
        share = (now["time"] - boxes["time"][before]) / (boxes["time"][after] - boxes["time"][before]).clip(1e-9)
        xyxy = moved(first + (last - first) * share[:, None], now["camera"]).clip(0, self.video.size * 2)
        rows = table(
            ROW,
            len(now),
            frame=now["frame"],
            time=now["time"],
            shot=now["shot"],
            track=boxes["track"][before],
            xyxy=xyxy,
            who=self.who[np.where(share <= 0.5, before, after)],
            read=self._read[before] & (offset == 0),
        )
        # A filled-in box between two segments gives way where the player is seen elsewhere.
        bridges = (self.who[before] != self.who[after]) & (offset > 0)
        order = np.argsort(bridges, kind="stable")
        player = self._player[rows["who"][order]].astype(np.int64)
        kept = player < 0
        kept[np.unique(player << 32 | rows["frame"][order], return_index=True)[1]] = True
        rows = rows[order[kept & (sizes(xyxy[order]).min(1) > 0)]]
        return rows[np.lexsort((rows["track"], rows["frame"]))]
