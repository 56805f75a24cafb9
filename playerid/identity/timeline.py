"""Everyone's box and identity in every frame of a video."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from playerid.arrays import Bools, Ints
from playerid.evidence import Table
from playerid.identity.naming import Identity
from playerid.identity.paths import PATH, Paths
from playerid.identity.vote import confirms
from playerid.numbers import INDEX

ROW = np.dtype([*PATH.descr, ("who", "i4"), ("read", "?")])
_BLOCK = 1000  # frames worked out at a time, so that memory does not grow with the video


class Timeline:
    """`who` gives each observed box its place in `identities`."""

    def __init__(self, paths: Paths, who: Ints, identities: Sequence[Identity]) -> None:
        self.paths, self.video, self.identities, self.who = paths, paths.video, identities, who
        self._times = np.ascontiguousarray(self.video.evidence.frames["time"])
        self._cached: tuple[int, Table] | None = None

    def __len__(self) -> int:
        return int(self.paths.numbers[-1]) + 1

    @cached_property
    def read_boxes(self) -> Ints:
        """The box of each read."""
        return self.video.evidence.box_of(self.video.evidence.reads)

    @cached_property
    def _read(self) -> Bools:
        """Whether each box itself shows the number that it was given."""
        numbers = np.array([INDEX.get(identity.number, -1) for identity in self.identities], int)
        read = np.zeros(len(self.who), bool)
        read[self.read_boxes] = confirms(self.video.evidence.reads, numbers[self.who[self.read_boxes]])
        return read

    @cached_property
    def player_of(self) -> Ints:
        """For each identity, a number that is the same for one player; -1 for those without a jersey number."""
        players: dict[str, int] = {}
        return np.array(
            [players.setdefault(i.player_id, len(players)) if i.number else -1 for i in self.identities], int
        )

    def blocks(self) -> Iterator[Table]:
        """All rows, in the order of frame and track."""
        return (self._rows(start) for start in range(0, len(self.paths.numbers), _BLOCK))

    def frame_at(self, time: float) -> int | None:
        """The observed frame that has this time, if any."""
        place = int(np.searchsorted(self._times, time - 1e-6))
        return int(self.paths.numbers[place]) if place < len(self._times) and self._times[place] < time + 1e-6 else None

    def at(self, frame: int) -> Table:
        """No rows for a frame outside the chosen passages."""
        if not 0 <= frame < len(self):
            raise IndexError(f"{self.video.name} has frames 0 to {len(self) - 1}, not {frame}")
        start = int(np.searchsorted(self.paths.numbers, frame)) // _BLOCK * _BLOCK
        if self._cached is None or self._cached[0] != start:
            self._cached = start, self._rows(start)
        rows = self._cached[1]
        return rows[slice(*np.searchsorted(rows["frame"], [frame, frame + 1]))]

    def _rows(self, start: int) -> Table:
        paths = self.paths.rows(start, start + _BLOCK)
        rows = np.zeros(len(paths), ROW)
        rows[list(PATH.names or ())] = paths
        rows["who"], rows["read"] = self.who[paths["box"]], self._read[paths["box"]] & paths["observed"]
        # A filled-in box between two segments gives way where the player is seen elsewhere.
        order = np.argsort((rows["who"] != self.who[paths["other"]]) & ~paths["observed"], kind="stable")
        player = self.player_of[rows["who"][order]].astype(np.int64)
        kept = player < 0
        kept[np.unique(player << 32 | rows["frame"][order], return_index=True)[1]] = True
        order = order[kept]
        return rows.take(order[np.lexsort((rows["track"][order], rows["frame"][order]))])
