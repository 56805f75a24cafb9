"""A bounded summary of the past for live video, from which the same assignment is made again and again."""

from dataclasses import dataclass, field

import numpy as np

from playerid.arrays import Floats
from playerid.evidence import BOX, LOOK, READ, Evidence, Table
from playerid.identity.assign import Identity, assign
from playerid.identity.graph import LONGEST_GAP
from playerid.identity.segments import DOUBTFUL, SHORTEST_SECONDS, Segment, summarised
from playerid.identity.teams import Team
from playerid.identity.vote import strengths
from playerid.probability import softmax
from playerid.roster import Roster
from playerid.sports import Sport

_ASSIGN_SECONDS = 0.2
_END_BOXES, _MOST_LOOKS, _MOST_READS = 30, 40, 60  # kept for each stretch of track
_MOST_RECENT, _MOST_REMEMBERED = 120, 60
# A name appears at one confidence and goes at a lower one, so that it does not flicker.
_NAMES_AT, _HOLDS_AT = 0.8, 0.5


@dataclass(eq=False)
class _Stretch:
    """A segment that may still be growing."""

    shot: int
    boxes: Table = field(default_factory=lambda: np.zeros(0, BOX))
    cameras: Floats = field(default_factory=lambda: np.zeros((0, 3)))
    looks: Table = field(default_factory=lambda: np.zeros(0, LOOK))
    reads: Table = field(default_factory=lambda: np.zeros(0, READ))
    pending: list[tuple[Evidence, int]] = field(default_factory=list)
    began: float = 0.0
    seen: float = 0.0
    identity: Identity = field(default_factory=lambda: Identity("player"))
    _segment: Segment | None = None

    def segment(self) -> Segment:
        if self.pending or self._segment is None:
            self._absorb()
            self._segment = summarised(0, self.shot, self.boxes, self.cameras, self.looks, self.reads)
        return self._segment

    def _absorb(self) -> None:
        def grown(rows: Table, name: str) -> Table:
            news = [(getattr(frame, name), track) for frame, track in self.pending]
            return np.concatenate([rows, *(new[new["track"] == track] for new, track in news)], dtype=rows.dtype)

        self.boxes, self.looks, self.reads = (
            grown(self.boxes, "boxes"),
            grown(self.looks, "looks"),
            grown(self.reads, "reads"),
        )
        self.cameras = np.vstack([self.cameras, *(frame.frames["camera"][-1] for frame, _ in self.pending)])
        self.pending = []
        if len(self.boxes) > 2 * _END_BOXES:
            ends = np.r_[:_END_BOXES, -_END_BOXES:0]
            self.boxes, self.cameras = self.boxes[ends], self.cameras[ends]
        if len(self.looks) > _MOST_LOOKS:
            self.looks = self.looks[::2].copy()
        if len(self.reads) > _MOST_READS:
            self.reads = self.reads[np.sort(np.argsort(-strengths(self.reads))[:_MOST_READS])]


class Memory:
    """Holds the stretches of the last seconds, and the most telling of the older ones."""

    def __init__(self, roster: Roster, sport: Sport) -> None:
        self._roster, self._sport = roster, sport
        self._current: dict[int, _Stretch] = {}
        self._stretches: list[_Stretch] = []
        self._assigned = -np.inf
        self.teams: list[Team] = []

    def update(self, frame: Evidence) -> dict[int, Identity]:
        """The identity of each track in this one frame's evidence."""
        time, shot = float(frame.frames["time"][-1]), int(frame.frames["shot"][-1])
        tracks: list[int] = frame.boxes["track"].tolist()
        for track, doubt in zip(tracks, frame.boxes["doubt"].tolist(), strict=True):
            stretch = self._current.get(track)
            if stretch is None or (doubt >= DOUBTFUL and time - stretch.began >= SHORTEST_SECONDS):
                inherited = stretch.identity if stretch else Identity("player")
                stretch = self._current[track] = _Stretch(shot, began=time, identity=inherited)
                self._stretches.append(stretch)
            stretch.pending.append((frame, track))
            stretch.seen = time
        if time - self._assigned >= _ASSIGN_SECONDS and tracks:
            self._assigned = time
            self._forget(time)
            self._assign()
        shown, worn = {}, set()
        for track in sorted(tracks, key=lambda track: -self._current[track].identity.confidence):
            who = self._current[track].identity  # a hidden track may come back with a name that has moved on
            shown[track] = Identity(who.role, who.team) if (who.team, who.number) in worn else who
            worn.add((who.team, who.number))
        return shown

    def _assign(self) -> None:
        segments = [stretch.segment() for stretch in self._stretches]
        assignment = assign(segments, self._roster, self._sport, least=_HOLDS_AT, known=self.teams)
        self.teams = assignment.teams
        for stretch, who in zip(self._stretches, assignment.identities, strict=True):
            holds = (who.team, who.number) == (stretch.identity.team, stretch.identity.number)
            stretch.identity = who if holds or who.confidence >= _NAMES_AT else Identity(who.role, who.team)

    def _forget(self, time: float) -> None:
        """Of the old stretches, each player's best read is kept, and then the longest, which show the kits."""
        by_age = sorted(self._stretches, key=lambda stretch: -stretch.seen)
        count = sum(stretch.seen == time for stretch in by_age)
        count = max(count, min(_MOST_RECENT, sum(time - stretch.seen <= 2 * LONGEST_GAP for stretch in by_age)))
        recent, old = by_age[:count], by_age[count:]
        if len(old) > _MOST_REMEMBERED:
            best: dict[str, _Stretch] = {}
            for stretch in sorted(old, key=lambda stretch: softmax(stretch.segment().numbers).max()):
                best[stretch.identity.player_id] = stretch
            old.sort(key=lambda stretch: (best[stretch.identity.player_id] is stretch, stretch.segment().kit_weight))
        self._stretches = old[-_MOST_REMEMBERED:] + recent[::-1]
        kept = set(self._stretches)
        self._current = {track: stretch for track, stretch in self._current.items() if stretch in kept}
