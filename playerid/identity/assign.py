"""Gives each segment a role, a team and a number, with nobody in two places at once."""

from collections.abc import Sequence
from dataclasses import dataclass

import networkx as nx
import numpy as np

from playerid.arrays import Floats, Ints
from playerid.identity.beliefs import Propagation
from playerid.identity.graph import conflict_graph, possible_links
from playerid.identity.kits import Kits, find_kits
from playerid.identity.segments import Segment
from playerid.identity.teams import Team, name_teams, number_prior
from playerid.numbers import NUMBERS, READER_PRIOR
from playerid.probability import normalised, sigmoid, softmax
from playerid.roster import Roster
from playerid.sports import Sport

NAMES_AT = 0.6  # the least confidence at which a number is reported
UNKNOWN = -1
# An identity is a team and a number, or the last one: not a player.
_PLAYERS = 2 * len(NUMBERS)
_BYSTANDERS = 0.2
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
    kits, conflicts = find_kits(segments), conflict_graph(segments)
    wears = kits.likelihoods(segments)
    evidence = _evidence(segments, kits, wears, conflicts, sport)
    propagation = Propagation(possible_links(segments), *evidence.shape)
    number_priors = np.array([READER_PRIOR] * 2)
    beliefs = propagation.beliefs(_prior(number_priors), evidence, rounds=20)

    seen = beliefs[wears[:, 2] < 0.5, :_PLAYERS].max(0, initial=0).reshape(2, -1)
    teams = name_teams(kits.colours, seen, roster, known)
    for index, team in enumerate(teams):
        if team.on_roster:
            number_priors[index] = number_prior(roster, team.name)
    # Whoever was read clearly once is likely to be seen again.
    prior = _prior(normalised(6 * number_priors + (seen > _ESTABLISHED)))
    beliefs = propagation.beliefs(prior, evidence, rounds=6)
    standing = _standing(segments, evidence)
    for _ in range(2):
        _, taken = _claim(beliefs, standing, conflicts, NAMES_AT)
        beliefs = propagation.beliefs(prior, _without(evidence, taken, prior), rounds=8)
    claims, _ = _claim(beliefs, standing, conflicts, least)

    by_team = np.column_stack([beliefs[:, :_PLAYERS].reshape(len(segments), 2, -1).sum(2), beliefs[:, -1]])
    wearers = {claim: _wearer(claim, teams, roster) for claim in set(claims.tolist()) - {UNKNOWN}}
    identities = []
    for index, (segment, claim) in enumerate(zip(segments, claims.tolist(), strict=True)):
        if by_team[index, 2] > 0.5:
            identities.append(Identity("referee" if segment.referee > 0.4 else "other"))
            continue
        role = (sport.odd_kit_role or "player") if wears[index, 2] > 0.9 else "player"
        side = int(by_team[index, :2].argmax())
        if claim == UNKNOWN or side >= len(teams):
            identities.append(
                Identity(role, teams[side].name if side < len(teams) and by_team[index, side] > 0.7 else "")
            )
        else:
            confidence = float(beliefs[index, claim]) * teams[side].certainty
            identities.append(Identity(role, *wearers[claim], confidence=confidence))
    return Assignment(identities, teams)


def _prior(number_priors: Floats) -> Floats:
    return np.append(number_priors * (1 - _BYSTANDERS) / 2, _BYSTANDERS)


def _wearer(claim: int, teams: list[Team], roster: Roster) -> tuple[str, str, str, str]:
    """Team, number, player id and name."""
    team, number = teams[min(claim // len(NUMBERS), len(teams) - 1)], NUMBERS[claim % len(NUMBERS)]
    entry = roster.wearer(team.name, number) if team.on_roster else None
    return team.name, number, (entry and entry.player_id) or f"{team.name}:{number}", entry.name if entry else ""


def _evidence(
    segments: Sequence[Segment], kits: Kits, wears: Floats, conflicts: "nx.Graph[int]", sport: Sport
) -> Floats:
    """The likelihood of what was seen of each segment, under each identity."""
    numbers = softmax(np.array([segment.numbers for segment in segments]))
    referee, score = np.array([(segment.referee, segment.score) for segment in segments]).T
    # Goalkeepers and liberos wear other colours, as officials and staff do, but with a number.
    keeps_goal = (0.05 + 3 * numbers.max(1) ** 2) * (1 - referee) ** 2 if sport.odd_kit_role else 0.02 * (1 - referee)
    odd = (wears[:, 2] * keeps_goal)[:, None] * _sides(segments, wears, conflicts)
    plays = wears[:, :2] + odd * (np.arange(2) < len(kits.centres))
    # An official may dress much like a team. If the whole team looks like officials, that is only their kit.
    seen = np.array([segment.kit_weight for segment in segments])
    team_norm = wears[:, :2] @ ((seen * referee) @ wears[:, :2] / (seen @ wears[:, :2] + 1e-9))
    officiates = 30 * sigmoid((referee - np.maximum(team_norm, 0.15) - 0.45) * 16) * seen / (seen + 3)
    # A bystander may wear anything, and the fainter the detections, the likelier it is that this is one.
    stands_by = wears[:, 2] + (1 - wears[:, 2]) * (0.01 + officiates + 2 * sigmoid((0.3 - score) * 25))
    likelihoods = numbers / (numbers @ READER_PRIOR)[:, None]
    return np.column_stack([(plays[:, :, None] * likelihoods[:, None]).reshape(len(segments), -1), stands_by])


def _sides(segments: Sequence[Segment], wears: Floats, conflicts: "nx.Graph[int]") -> Floats:
    """For someone in neither kit, the chance of each team: a goalkeeper's own side stands nearer, on the whole."""
    sides = np.full((len(segments), 2), 0.5)
    for index in np.flatnonzero(wears[:, 2] > 0.5).tolist():
        others, own = list(conflicts[index]), segments[index]
        weights = wears[others, :2] * np.array([min(segments[other].seconds, own.seconds) for other in others])[:, None]
        if others and weights.sum(0).min() > max(own.seconds, 0.1):
            places = np.array([segments[other].start.centre + segments[other].end.centre for other in others])
            distances = normalised(weights.T) @ np.linalg.norm(places - own.start.centre - own.end.centre, axis=1)
            sides[index] = 0.1 + 0.8 * softmax(-8 * distances / max(distances.mean(), 1e-9))
    return sides


def _standing(segments: Sequence[Segment], evidence: Floats) -> Floats:
    """What settles a dispute between two confident segments: having shown the number itself, and for longer."""
    seconds = np.array([segment.seconds for segment in segments])
    return 0.5 * np.log1p(evidence[:, :_PLAYERS]) + 0.5 * np.log1p(seconds)[:, None]


def _claim(beliefs: Floats, standing: Floats, conflicts: "nx.Graph[int]", least: float) -> tuple[Ints, Floats]:
    """The surest segments take their identities first. Also gives how surely each is taken by a neighbour."""
    best = beliefs[:, :_PLAYERS].argmax(1)
    rows = np.arange(len(best))
    confidence = beliefs[rows, best]
    order = np.argsort(np.log(1.01 - confidence) - standing[rows, best], kind="stable")
    claims, taken = np.full(len(best), UNKNOWN), np.zeros((len(best), _PLAYERS), np.float32)
    for index in order[confidence[order] >= least].tolist():
        if not taken[index, best[index]]:
            claims[index], others = best[index], list(conflicts[index])
            taken[others, best[index]] = np.maximum(taken[others, best[index]], confidence[index])
    return claims, taken


def _without(evidence: Floats, taken: Floats, prior: Floats) -> Floats:
    """Evidence with the taken numbers struck out. Losing a number makes nobody less of a player of their team."""
    before, by_team = evidence[:, :_PLAYERS].reshape(len(evidence), 2, -1), prior[:_PLAYERS].reshape(2, -1)
    # The floor leaves room for any number, since reads that name someone else say nothing about this person.
    lost = (before * taken.reshape(before.shape)).max(2, keepdims=True)
    left = (1 - taken.reshape(before.shape)).clip(1e-4) * (before + 0.01 * lost)
    scale = (before * by_team).sum(2, keepdims=True) / (left * by_team).sum(2, keepdims=True).clip(1e-300)
    return np.column_stack([(left * scale).reshape(len(evidence), -1), evidence[:, -1]])
