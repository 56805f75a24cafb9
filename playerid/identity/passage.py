"""Identities within one passage of a match: a few thousand segments, so that memory does not grow with its length."""

from collections.abc import Iterator, Sequence

import networkx as nx
import numpy as np

from playerid.arrays import Floats, Ints
from playerid.identity.beliefs import Propagation
from playerid.identity.graph import conflict_graph, possible_links
from playerid.identity.segments import Segment
from playerid.numbers import NUMBERS, READER_PRIOR
from playerid.probability import normalised, sigmoid, softmax
from playerid.sports import Sport

# An identity is a team and a number, or the last one: not a player.
PLAYERS = 2 * len(NUMBERS)
UNKNOWN = -1
PASSAGE_SEGMENTS = 2500
_CONTEXT_SECONDS = 30.0
_BYSTANDERS = 0.2
_STRIKES_OUT_AT = 0.6


def passages(segments: Sequence[Segment]) -> Iterator[tuple[Ints, int]]:
    """Indices of segments: first those that the passage decides, with their count, then those around them."""
    videos, starts, ends = np.array([(one.video, one.start.time, one.end.time) for one in segments]).T
    for video in np.unique(videos):
        own = np.flatnonzero(videos == video)
        own = own[np.argsort(starts[own], kind="stable")]
        for core in np.array_split(own, -(-len(own) // PASSAGE_SEGMENTS)):
            near = (ends[own] >= starts[core[0]] - _CONTEXT_SECONDS) & (
                starts[own] <= starts[core[-1]] + _CONTEXT_SECONDS
            )
            yield np.concatenate([core, np.setdiff1d(own[near], core)]), len(core)


class Passage:
    """`wears` is each segment's likelihood of either kit and of neither; `teams` how many kits there are."""

    def __init__(self, segments: Sequence[Segment], wears: Floats, teams: int, sport: Sport) -> None:
        self._segments, self._conflicts = segments, conflict_graph(segments)
        self._evidence = _evidence(segments, teams, wears, self._conflicts, sport)
        self._propagation = Propagation(possible_links(segments), *self._evidence.shape)

    def beliefs(self, number_priors: Floats) -> Floats:
        """Each segment's probability of each identity, as if anyone could be in two places at once."""
        return self._propagation.beliefs(_prior(number_priors), self._evidence, rounds=20)

    def settled(self, number_priors: Floats, decided: Ints, least: float) -> tuple[Ints, Floats]:
        """Claims that conflict neither with each other nor with those `decided` earlier; and the beliefs."""
        beliefs, prior, standing = (
            self.beliefs(number_priors),
            _prior(number_priors),
            _standing(self._segments, self._evidence),
        )
        for _ in range(2):
            _, taken = _claim(beliefs, standing, decided, self._conflicts, _STRIKES_OUT_AT)
            beliefs = self._propagation.beliefs(prior, _without(self._evidence, taken, prior), rounds=8)
        return _claim(beliefs, standing, decided, self._conflicts, least)[0], beliefs


def _prior(number_priors: Floats) -> Floats:
    return np.append(number_priors * (1 - _BYSTANDERS) / 2, _BYSTANDERS)


def _evidence(
    segments: Sequence[Segment], teams: int, wears: Floats, conflicts: "nx.Graph[int]", sport: Sport
) -> Floats:
    """The likelihood of what was seen of each segment, under each identity."""
    numbers = softmax(np.array([segment.numbers for segment in segments]))
    referee, score = np.array([(segment.referee, segment.score) for segment in segments]).T
    # Goalkeepers and liberos wear other colours, as officials and staff do, but with a number.
    keeps_goal = (0.05 + 3 * numbers.max(1) ** 2) * (1 - referee) ** 2 if sport.odd_kit_role else 0.02 * (1 - referee)
    odd = (wears[:, 2] ** 2 * keeps_goal)[:, None] * _sides(segments, wears, conflicts)
    plays = wears[:, :2] + odd * (np.arange(2) < teams)
    # An official may dress much like a team. If the whole team looks like officials, that is only their kit.
    seen = np.array([segment.kit_weight for segment in segments])
    team_norm = wears[:, :2] @ ((seen * referee) @ wears[:, :2] / (seen @ wears[:, :2] + 1e-9))
    officiates = 30 * sigmoid((referee - np.maximum(team_norm, 0.08) - 0.35) * 22) * seen / (seen + 3)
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
    return 0.5 * np.log1p(evidence[:, :PLAYERS]) + 0.5 * np.log1p(seconds)[:, None]


def _claim(
    beliefs: Floats, standing: Floats, decided: Ints, conflicts: "nx.Graph[int]", least: float
) -> tuple[Ints, Floats]:
    """The surest segments take their identities first. Also gives how surely each is taken by a neighbour."""
    best = beliefs[:, :PLAYERS].argmax(1)
    rows = np.arange(len(best))
    confidence = beliefs[rows, best]
    order = np.argsort(np.log(1.01 - confidence) - standing[rows, best], kind="stable")
    claims, taken = np.full(len(best), UNKNOWN), np.zeros((len(best), PLAYERS), np.float32)
    for index in np.flatnonzero(decided != UNKNOWN).tolist():
        taken[list(conflicts[index]), decided[index]] = 1
    for index in order[(confidence[order] >= least) & (decided[order] == UNKNOWN)].tolist():
        if not taken[index, best[index]]:
            claims[index], others = best[index], list(conflicts[index])
            taken[others, best[index]] = np.maximum(taken[others, best[index]], confidence[index])
    return claims, taken


def _without(evidence: Floats, taken: Floats, prior: Floats) -> Floats:
    """Evidence with the taken numbers struck out. Losing a number makes nobody less of a player of their team."""
    before, by_team = evidence[:, :PLAYERS].reshape(len(evidence), 2, -1), prior[:PLAYERS].reshape(2, -1)
    # The floor leaves room for any number, since reads that name someone else say nothing about this person.
    lost = (before * taken.reshape(before.shape)).max(2, keepdims=True)
    left = (1 - taken.reshape(before.shape)).clip(1e-4) * (before + 0.01 * lost)
    scale = (before * by_team).sum(2, keepdims=True) / (left * by_team).sum(2, keepdims=True).clip(1e-300)
    return np.column_stack([(left * scale).reshape(len(evidence), -1), evidence[:, -1]])
