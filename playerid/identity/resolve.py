"""The quick phase: a pure function from a match's evidence to who is who."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from playerid.errors import InputError
from playerid.identity.assign import Identity, assign
from playerid.identity.segments import Segment, segments_of
from playerid.identity.teams import Team
from playerid.identity.timeline import Timeline
from playerid.match import ObservedVideo, Player
from playerid.roster import Roster
from playerid.sports import Sport


def match_roster(roster: Roster) -> Roster:
    """The roster, if it can be that of one match."""
    if len(roster.teams) > 2:
        listed = ", ".join(roster.teams[:12]) + (", ..." if len(roster.teams) > 12 else "")
        raise InputError(
            f"{', '.join(roster.files) or 'the roster'}: {len(roster.teams)} teams ({listed}); keep the two that play"
        )
    return roster


def resolve_match(videos: Sequence[ObservedVideo], roster: Roster, sport: Sport) -> tuple[list[Timeline], list[Team]]:
    segments: list[Segment] = []
    owners = [np.zeros(len(video.evidence.boxes), np.int32) for video in videos]
    for index, video in enumerate(videos):
        for segment, boxes in segments_of(index, video.evidence):
            owners[index][boxes] = len(segments)
            segments.append(segment)
    assignment = assign(segments, roster, sport)
    return [
        Timeline(video, who, assignment.identities) for video, who in zip(videos, owners, strict=True)
    ], assignment.teams


def players_in(timelines: Sequence[Timeline]) -> list[Player]:
    """Everyone who was given a number, by team and number."""
    identities = timelines[0].identities
    seconds = np.zeros(len(identities))
    for timeline in timelines:
        durations = timeline.durations()
        for rows in timeline.blocks():
            seconds += np.bincount(rows["who"], durations[rows["frame"]], len(identities))
    shares: dict[str, list[tuple[float, Identity]]] = defaultdict(list)
    for identity, time in zip(identities, seconds.tolist(), strict=True):
        if identity.number and time:
            shares[identity.player_id].append((time, identity))
    players = []
    for own in shares.values():
        who, total = max(own, key=lambda share: share[0])[1], sum(time for time, _ in own)
        confidence = sum(time * identity.confidence for time, identity in own) / total
        players.append(Player(who.player_id, who.team, who.number, who.name, confidence, total))
    return sorted(players, key=lambda player: (player.team, int(player.number), player.number))
