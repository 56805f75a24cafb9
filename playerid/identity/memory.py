"""A bounded summary of the past for live video, from which the same assignment is made again and again."""

from dataclasses import dataclass

import numpy as np

from playerid.arrays import Ints
from playerid.evidence import BOX, FIGURE, LOOK, READ, Evidence, Table, joined, table, track_keys
from playerid.facts import Facts
from playerid.field import off_field
from playerid.groups import firsts, ranks
from playerid.identity.assign import NAMES_AT, Assignment
from playerid.identity.cuts import SHORTEST_SECONDS
from playerid.identity.graph import LONGEST_GAP
from playerid.identity.naming import Identity
from playerid.identity.segments import SEGMENT, summarised
from playerid.identity.teams import Team
from playerid.identity.tracks import Tracks
from playerid.identity.vote import strengths
from playerid.track.tracker import DOUBTFUL, PATIENCE_SECONDS

_ASSIGN_SECONDS = 0.19
_FIRST_BOXES, _MOST_ROWS = 8, 40  # kept of each table, for each stretch that still grows
_MOST_RECENT, _MOST_REMEMBERED = 100, 60
_HOLDS_AT = 0.35  # a name goes at a lower confidence than it appears at, so that it does not flicker
_PLACED_BOX = np.dtype([*BOX.descr, ("shot", "i4"), ("camera", "f8", 3)])
_TABLES = {"boxes": _PLACED_BOX, "looks": LOOK, "figures": FIGURE, "reads": READ}


@dataclass
class _Stretch:
    """A segment that may still be growing. `summary` is its row, as of the last assignment."""

    track: int
    began: float
    seen: float
    identity: Identity
    summary: Table | None = None


class Memory:
    """Holds the stretches of the last seconds, and the most telling of the older ones."""

    def __init__(self, facts: Facts) -> None:
        self._facts, self._assigned, self._time, self._count = facts, -np.inf, -np.inf, 0
        self._stretches: dict[int, _Stretch] = {}
        self._growing: dict[int, int] = {}  # each track's stretch
        # The growing stretches' rows, with the stretch in place of the track.
        self._rows: dict[str, list[Table]] = {name: [] for name in _TABLES}
        self.teams: list[Team] = []

    def __len__(self) -> int:
        """How many stretches and rows it holds."""
        return len(self._stretches) + sum(len(rows) for parts in self._rows.values() for rows in parts)

    def add(self, seen: Evidence) -> None:
        """One frame's evidence."""
        frame, boxes = seen.frames[-1], seen.boxes
        self._time = float(frame["time"])
        for track, doubt in zip(boxes["track"].tolist(), boxes["doubt"].tolist(), strict=True):
            stretch = self._stretches.get(self._growing.get(track, -1))
            if stretch is None or (doubt >= DOUBTFUL and self._time - stretch.began >= SHORTEST_SECONDS):
                stretch = _Stretch(track, self._time, self._time, stretch.identity if stretch else Identity("player"))
                self._stretches[self._count], self._growing[track] = stretch, self._count
                self._count += 1
            stretch.seen = self._time
        placed = table(_PLACED_BOX, len(boxes), shot=frame["shot"], camera=frame["camera"])
        placed[list(BOX.names or ())] = boxes
        for name, parts in self._rows.items():
            parts.append(placed if name == "boxes" else getattr(seen, name).copy())
            parts[-1]["track"] = [self._growing[track] for track in parts[-1]["track"].tolist()]

    def identities(self, tracks: Ints) -> dict[int, Identity]:
        """Of tracks in the last frame, as of the last assignment."""
        held = {track: self._stretches[self._growing[track]].identity for track in tracks.tolist()}
        shown, worn = {}, set()
        for track, who in sorted(held.items(), key=lambda pair: -pair[1].confidence):
            # A hidden track may come back with a name that has moved on.
            shown[track] = Identity(who.role, who.team) if who.player_id in worn else who
            worn |= {who.player_id} - {""}
        return shown

    def assign_if_due(self, in_a_hurry: bool = False) -> None:
        """In a hurry, only if it is long overdue."""
        if self._time - self._assigned < _ASSIGN_SECONDS * (2.5 if in_a_hurry else 1):
            return
        self._assigned = self._time
        self._summarise()
        self._forget()
        if not self._growing:
            return
        segments = joined((one.summary for one in self._stretches.values() if one.summary is not None), SEGMENT)
        assignment = Assignment(segments, self._facts, least=_HOLDS_AT, known=self.teams)
        self.teams = assignment.teams
        for stretch, who in zip(self._stretches.values(), assignment.identities, strict=True):
            holds = who.player_id == stretch.identity.player_id
            stretch.identity = who if holds or who.confidence >= NAMES_AT else Identity(who.role, who.team)

    def _summarise(self) -> None:
        """Brings the growing stretches' summaries up to date, and keeps only the rows that may count again."""
        tables = {name: joined(parts, _TABLES[name]) for name, parts in self._rows.items()}
        boxes, *others = (rows.take(np.argsort(track_keys(rows))) for rows in tables.values())
        if len(boxes):
            starts, doubts = firsts(boxes["track"]), np.full(len(boxes), np.nan)
            doubts[starts] = boxes["doubt"][starts]
            tracks = Tracks(np.arange(len(boxes)), boxes, boxes["shot"], boxes["camera"], *others)
            segments = summarised(0, tracks, doubts, off_field(boxes["xyxy"], self._facts.polygon))
            for place, number in enumerate(boxes["track"][starts].tolist()):
                segments["track"][place] = self._stretches[number].track
                self._stretches[number].summary = segments[place : place + 1].copy()
        self._growing = {
            track: number
            for track, number in self._growing.items()
            if self._time - self._stretches[number].seen <= PATIENCE_SECONDS
        }
        for name, rows in tables.items():
            rows = rows.compress(np.isin(rows["track"], list(self._growing.values())))
            kept = ranks(strengths(rows) if name == "reads" else rows["time"], rows["track"]) < _MOST_ROWS
            if name == "boxes":
                kept |= ranks(-rows["time"], rows["track"]) < _FIRST_BOXES
            self._rows[name] = [rows.compress(kept)]

    def _forget(self) -> None:
        """Of the old stretches, each player's best read is kept, and then the longest, which show the kits."""
        growing = set(self._growing.values())
        closed = sorted(self._stretches.keys() - growing, key=lambda number: -self._stretches[number].seen)
        recent = sum(self._time - self._stretches[number].seen <= 2 * LONGEST_GAP for number in closed)
        old = {number: self._stretches[number] for number in closed[min(recent, max(0, _MOST_RECENT - len(growing))) :]}
        if len(old) <= _MOST_REMEMBERED:
            return
        rows = joined((one.summary for one in old.values() if one.summary is not None), SEGMENT)
        players = np.unique([one.identity.player_id for one in old.values()], return_inverse=True)[1]
        best_read = ranks(-np.exp(rows["numbers"]).sum(1), players) == 0
        for number in np.array(list(old))[np.lexsort((rows["kit_weight"], best_read))[:-_MOST_REMEMBERED]].tolist():
            del self._stretches[number]
