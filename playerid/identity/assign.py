"""Gives each segment a role, a team and a number, with nobody in two places at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from playerid.identity.kits import find_kits
from playerid.identity.passage import PLAYERS, UNKNOWN, Passage, passages
from playerid.identity.segments import Segment
from playerid.identity.teams import Team, name_teams, number_prior
from playerid.numbers import NUMBERS, READER_PRIOR
from playerid.probability import normalised
from playerid.roster import Roster
from playerid.sports import Sport

NAMES_AT = 0.6  # the least confidence at which a number is reported
_ESTABLISHED = 0.95


@dataclass(frozen=True)
class Identity:
    """Who a segment is. Team and number are empty where unknown; `confidence` is 0 without a number."""

    role: str
    team: str = ""
    number: str = ""
    player_id: str = ""
    name: str = ""
    confidence: float = 0.0


@dataclass(frozen=True)
class Assignment:
    """One identity for each segment, and the teams that were found."""

    identities: list[Identity]
    teams: list[Team]


def assign(
    segments: Sequence[Segment], roster: Roster, sport: Sport, least: float = NAMES_AT, known: Sequence[Team] = ()
) -> Assignment:
    """`known` are the teams of an earlier assignment, whose names are kept where the kits still match."""
    if not segments:
        return Assignment([], [])
    kits, spans = find_kits(segments), list(passages(segments))
    wears = kits.likelihoods(segments)

    @lru_cache(maxsize=1)  # a short video's one passage serves both passes
    def passage(place: int) -> Passage:
        members = spans[place][0]
        return Passage([segments[index] for index in members.tolist()], wears[members], len(kits.centres), sport)

    number_priors, seen = np.array([READER_PRIOR] * 2), np.zeros((2, len(NUMBERS)))
    for place, (members, _) in enumerate(spans):
        in_kit = passage(place).beliefs(number_priors)[wears[members, 2] < 0.5, :PLAYERS]
        seen = np.maximum(seen, in_kit.max(0, initial=0).reshape(2, -1))
    teams = name_teams(kits.colours, seen, roster, known)
    for index, team in enumerate(teams):
        if team.on_roster:
            number_priors[index] = number_prior(roster, team.name)
    # Whoever was read clearly once is likely to be seen again.
    number_priors = normalised(6 * number_priors + (seen > _ESTABLISHED))

    claims, confidences, by_team = (
        np.full(len(segments), UNKNOWN),
        np.zeros(len(segments)),
        np.zeros((len(segments), 3)),
    )
    for place, (members, count) in enumerate(spans):
        claimed, beliefs = (rows[:count] for rows in passage(place).settled(number_priors, claims[members], least))
        core = members[:count]
        claims[core], confidences[core] = claimed, beliefs[np.arange(count), claimed]
        by_team[core] = np.add.reduceat(beliefs, [0, len(NUMBERS), PLAYERS], 1)

    wearers = {claim: _wearer(claim, teams, roster) for claim in set(claims.tolist()) - {UNKNOWN}}
    identities = []
    for index, (segment, claim) in enumerate(zip(segments, claims.tolist(), strict=True)):
        role = (sport.odd_kit_role or "player") if wears[index, 2] > 0.9 else "player"
        side = int(by_team[index, : len(teams)].argmax())
        if by_team[index, 2] > 0.5:
            identities.append(Identity("referee" if segment.referee > 0.4 else "other"))
        elif claim == UNKNOWN:
            identities.append(Identity(role, teams[side].name if by_team[index, side] > 0.7 else ""))
        else:
            identities.append(
                Identity(role, *wearers[claim], confidence=float(confidences[index]) * teams[side].certainty)
            )
    return Assignment(identities, teams)


def _wearer(claim: int, teams: list[Team], roster: Roster) -> tuple[str, str, str, str]:
    """Team, number, player id and name."""
    team, number = teams[min(claim // len(NUMBERS), len(teams) - 1)], NUMBERS[claim % len(NUMBERS)]
    entry = roster.wearer(team.name, number) if team.on_roster else None
    return team.name, number, (entry and entry.player_id) or f"{team.name}:{number}", entry.name if entry else ""
