"""The quick phase: a pure function from a match's evidence, and what the user knows of it, to who is who."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from playerid.arrays import Ints
from playerid.corrections import Correction
from playerid.evidence import Table, joined
from playerid.facts import Facts
from playerid.field import off_field, require_fixed_camera
from playerid.identity.anchors import Anchor, anchored, merged, needed_cuts, overruled
from playerid.identity.assign import Assignment
from playerid.identity.cuts import SUSPECT, cut_tracks
from playerid.identity.naming import Identity
from playerid.identity.paths import Paths
from playerid.identity.segments import SEGMENT, summarised
from playerid.identity.timeline import Timeline
from playerid.identity.tracks import blocks_of_tracks
from playerid.match import ObservedVideo, Player
from playerid.roster import Roster
from playerid.threads import one_blas_thread

_LONGEST_HIDDEN = 2.0  # seconds


class Resolution:
    """`owners` gives each video's boxes their segments. `reviewed` corrections outrank those among the facts."""

    def __init__(self, videos: Sequence[ObservedVideo], facts: Facts, reviewed: Sequence[Correction] = ()) -> None:
        self.facts, self.paths = facts, [Paths(video) for video in videos]
        for video in videos if facts.polygon else ():
            require_fixed_camera(video, "a field polygon")
        anchors, self._cuts = self._anchors(reviewed), [set[int]() for _ in videos]
        segments = self._segments()
        while any(new := self._new_cuts(anchors, segments)):
            self._cuts = [made | more for made, more in zip(self._cuts, new, strict=True)]
            segments = self._segments()
        pins = self._pins(anchors)
        segments["off_field"][[segment for segment, pin in pins.items() if pin.plays]] = False
        with one_blas_thread():  # which also makes its sums the same on any number of cores
            self.assignment = Assignment(segments, facts, pins, [video.name for video in videos])

    @property
    def timelines(self) -> list[Timeline]:
        identities = list(self.assignment.identities)
        return [Timeline(self._bridged(index), who, identities) for index, who in enumerate(self.owners)]

    def _bridged(self, video: int) -> Paths:
        """A named player who is hidden for a moment, and comes back as another track, was there all along."""
        segments, chains, owners = self.assignment.segments, self.assignment.chains, self.owners[video]
        players = np.unique([who.player_id for who in self.assignment.identities], return_inverse=True)[1]
        named = np.flatnonzero(np.array([bool(who.number) for who in self.assignment.identities], bool))
        named = named[segments["video"][named] == video]
        named = named[np.lexsort((segments["start"]["time"][named], players[named]))]
        before, after = named[:-1], named[1:]
        hidden = (players[before] == players[after]) & (chains[before] == chains[after])
        hidden &= segments["start"]["time"][after] - segments["end"]["time"][before] <= _LONGEST_HIDDEN
        hidden &= segments["track"][before] != segments["track"][after]
        first, last = np.zeros((2, len(segments)), int)
        first[owners[::-1]], last[owners] = np.arange(len(owners))[::-1], np.arange(len(owners))
        return self.paths[video].bridged(last[before[hidden]], first[after[hidden]])

    def amend(self, reviewed: Sequence[Correction]) -> bool:
        """A quick stand-in for resolving again with other corrections, which learns nothing anew from them.

        It changes nothing, and returns False, if they need a track to be cut, or are off the field.
        """
        anchors, segments = self._anchors(reviewed), self.assignment.segments
        if any(self._new_cuts(anchors, segments)) or segments["off_field"][list(self._pins(anchors))].any():
            return False
        self.assignment.amend(self._pins(anchors))
        return True

    def _anchors(self, reviewed: Sequence[Correction]) -> list[Anchor]:
        given, later = (anchored(each, self.paths) for each in (self.facts.corrections, reviewed))
        dropped = overruled(given, later, self.paths)
        return [anchor for anchor in given if anchor not in dropped] + later

    def _segments(self) -> Table:
        parts, count = [], 0
        self.owners: list[Ints] = []
        for index, paths in enumerate(self.paths):
            self.owners.append(np.zeros(len(paths.video.evidence.boxes), np.int32))
            for tracks in blocks_of_tracks(paths.video.evidence):
                outside = off_field(tracks.boxes["xyxy"], self.facts.polygon)
                doubts = cut_tracks(tracks, outside)
                doubts[np.isin(tracks.rows, list(self._cuts[index]))] = SUSPECT
                self.owners[index][tracks.rows] = count + np.cumsum(np.isfinite(doubts)) - 1
                parts.append(summarised(index, tracks, doubts, outside))
                count += len(parts[-1])
        return joined(parts, SEGMENT)

    def _new_cuts(self, anchors: Sequence[Anchor], segments: Table) -> list[set[int]]:
        """For each video, those that the corrections need and that were not yet made."""
        return [
            needed_cuts([one for one in anchors if one.video == index], paths.video.evidence.boxes, owners, segments)
            - made
            for index, (paths, owners, made) in enumerate(zip(self.paths, self.owners, self._cuts, strict=True))
        ]

    def _pins(self, anchors: Sequence[Anchor]) -> dict[int, Correction]:
        pins: dict[int, Correction] = {}
        for anchor in anchors:
            segment, said = int(self.owners[anchor.video][anchor.box]), anchor.correction
            pins[segment] = merged(pins[segment], said) if segment in pins else said
        return pins


def players_in(timelines: Sequence[Timeline], roster: Roster) -> list[Player]:
    """Everyone who was given a number, by team and number."""
    identities = timelines[0].identities
    seconds = np.zeros(len(identities))
    for timeline in timelines:
        for rows in timeline.blocks():
            seconds += np.bincount(rows["who"], rows["seconds"], len(identities))
    return players_of(identities, seconds.tolist(), roster)


def players_of(identities: Sequence[Identity], seconds: Sequence[float], roster: Roster) -> list[Player]:
    """From each segment's identity and time on screen."""
    shares: dict[str, list[tuple[float, Identity]]] = defaultdict(list)
    for identity, time in zip(identities, seconds, strict=True):
        if identity.number and time:
            shares[identity.player_id].append((time, identity))
    players, extras = [], {roster.id_of(entry): dict(entry.extra) for entry in roster.entries}
    for player_id, own in shares.items():
        who, total = max(own, key=lambda share: share[0])[1], sum(time for time, _ in own)
        confidence = sum(time * identity.confidence for time, identity in own) / total
        players.append(Player(player_id, who.team, who.number, who.name, confidence, total, extras.get(player_id, {})))
    return sorted(players, key=lambda player: (player.team, int(player.number), player.number, player.name))
