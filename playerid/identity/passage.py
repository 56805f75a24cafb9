"""Identities within one passage of a match: a thousand segments or so, so that cost grows in step with its length."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from playerid.arrays import Bools, Floats, Ints
from playerid.evidence import Table
from playerid.groups import sums
from playerid.identity.beliefs import Propagation
from playerid.identity.graph import Conflicts, chains, possible_links
from playerid.identity.options import PLAYERS, UNKNOWN, by_kit, reweighted, spread
from playerid.identity.segments import seconds_of
from playerid.numbers import NUMBERS, READER_PRIOR
from playerid.probability import normalised, sigmoid

PASSAGE_SEGMENTS = 1500
_CONTEXT_SECONDS = 15.0
_STRIKES_OUT_AT = 0.6
_ONE_TOO_MANY = 0.2  # line changes and warm-ups do put more on the field than the rules allow
_SUPPORTED = 3.0  # times the odds that the roster alone gives a number


def passages(segments: Table, pinned: Bools) -> Iterator[tuple[Ints, int]]:
    """Indices of segments: first those that the passage decides, with their count, then those around them."""
    videos, starts, ends = segments["video"], segments["start"]["time"], segments["end"]["time"]
    for video in np.unique(videos):
        own = np.flatnonzero(videos == video)
        own = own[np.argsort(starts[own], kind="stable")]
        first, last = starts[own], ends[own]
        for core in np.array_split(own, -(-len(own) // PASSAGE_SEGMENTS)):
            horizon = np.where(pinned[own], ends[core].max(), starts[core[-1]]) + _CONTEXT_SECONDS
            near = (last >= starts[core[0]] - _CONTEXT_SECONDS) & (first <= horizon)
            yield np.concatenate([core, np.setdiff1d(own[near], core)]), len(core)


@dataclass(frozen=True)
class Rules:
    """`persons` gives each option the first that is the same person, as one player's 15 and 44 are.

    `eliminates` is true of the options that may be given for want of any other; `least` is the belief that names.
    """

    prior: Floats
    persons: Ints
    eliminates: Bools
    players_a_side: float
    least: float


@dataclass(frozen=True)
class Verdict:
    """For each segment: its option or UNKNOWN, its beliefs, and whether nothing but elimination speaks for its best."""

    claims: Ints
    beliefs: Floats
    eliminated: Bools


class Passage:
    """Holds how its segments bear on each other; the evidence and the rules come with each question."""

    def __init__(self, segments: Table) -> None:
        self.segments, self.conflicts, self._links = segments, Conflicts(segments), possible_links(segments)

    def evidence(self, roles: Floats) -> Floats:
        """The likelihood of what was seen of each segment under each option, from that of each kit and of none."""
        numbers = np.exp(self.segments["numbers"]) + np.float32(1e-12)
        numbers /= numbers @ READER_PRIOR.astype(np.float32)[:, None]
        return spread(roles.astype(np.float32)) * np.hstack([numbers, numbers, np.ones_like(numbers[:, :1])])

    def linked(self, prior: Floats, evidence: Floats) -> tuple[Floats, Ints]:
        """Beliefs as if anyone could be in two places at once; and each segment's chain."""
        propagation = Propagation(self._links, prior, evidence)
        beliefs = propagation.beliefs(evidence, rounds=20)
        return beliefs, chains(self._links, propagation.link_chances, len(evidence))

    def settled(
        self, rules: Rules, evidence: Floats, expected: Floats, decided: Ints, pinned: Bools, nameless: Bools
    ) -> Verdict:
        """Claims that conflict neither with each other nor with those `decided` already.

        `expected` is how the line-up alone changes each segment's odds. The evidence of the `pinned` is left as it is,
        and the `nameless` claim nothing.
        """
        propagation, lengths = Propagation(self._links, rules.prior, evidence), seconds_of(self.segments)
        beliefs = propagation.beliefs(evidence, rounds=20)
        # What settles a dispute between two confident segments: having shown the number itself, and for longer.
        standing = 0.5 * np.log1p(evidence[:, :PLAYERS] / (evidence @ rules.prior)[:, None])
        standing += 0.5 * np.log1p(lengths)[:, None]
        for _ in range(2):
            _, taken = self._claim(rules, beliefs * ~nameless[:, None], standing, decided, _STRIKES_OUT_AT)
            limited = _without(evidence, taken, rules.prior) * spread(self._room(beliefs, rules.players_a_side))
            beliefs = propagation.beliefs(np.where(pinned[:, None], evidence, limited), rounds=8)
        # A number that the roster would give by itself, once the others are taken, has been given by elimination.
        chance = _without(expected, taken, rules.prior) * rules.prior
        chance, shares = (each / spread(by_kit(each).clip(1e-30)) for each in (chance, beliefs))
        eliminated = shares * (1 - chance) < _SUPPORTED * chance * (1 - shares)
        barred = (eliminated & ~np.append(rules.eliminates, True)) | nameless[:, None]
        claims, _ = self._claim(rules, beliefs * ~barred, standing, decided, rules.least)
        return Verdict(claims, _by_person(beliefs, rules.persons), eliminated[np.arange(len(claims)), claims])

    def _room(self, beliefs: Floats, limit: float) -> Floats:
        """For each kit and for none: less than 1 where a full side of surer players is on screen already."""
        kits, one, other = by_kit(beliefs)[:, :2], self.conflicts.one, self.conflicts.other
        lengths = seconds_of(self.segments) + 1e-3
        merit = kits.max(1) * beliefs[:, :PLAYERS].max(1) ** 0.1 * self.segments["score"]
        shared = (self.conflicts.seconds + 1e-3) / lengths[one] * (merit[other] > merit[one])
        ahead = sums(kits[other] * shared[:, None], one, len(kits))
        room = _ONE_TOO_MANY + (1 - _ONE_TOO_MANY) * sigmoid(6 * (min(limit, 1e6) - 0.4 - ahead))
        room **= (lengths / (lengths + 2))[:, None]  # a chain of short segments would pay it again and again
        return np.column_stack([room, np.ones(len(room))]).astype(np.float32)

    def _claim(
        self, rules: Rules, beliefs: Floats, standing: Floats, decided: Ints, least: float
    ) -> tuple[Ints, Floats]:
        """The surest segments take their options first. Also gives how surely each is taken by a neighbour."""
        best, rows = beliefs[:, :PLAYERS].argmax(1), np.arange(len(beliefs))
        confidence = _by_person(beliefs, rules.persons)[rows, best]
        order = np.argsort(np.log(1.01 - confidence) - standing[rows, best], kind="stable")
        claims, taken = decided.copy(), np.zeros((PLAYERS, len(best)), np.float32)
        for index in np.flatnonzero(decided != UNKNOWN).tolist():
            taken[rules.persons[decided[index]], self.conflicts.of(index)] = 1
        for index in order[(confidence[order] >= least) & (decided[order] == UNKNOWN)].tolist():
            by_whom = taken[rules.persons[best[index]]]
            if not by_whom[index]:
                claims[index], others = best[index], self.conflicts.of(index)
                by_whom[others] = np.maximum(by_whom[others], confidence[index])
        return claims, taken[rules.persons].T


def _by_person(beliefs: Floats, persons: Ints) -> Floats:
    """Each option's belief, with that of the person's other options added."""
    if np.array_equal(persons, np.arange(PLAYERS)):
        return beliefs
    return np.column_stack([beliefs[:, :PLAYERS] @ (persons[:, None] == persons), beliefs[:, -1]]).clip(max=1)


def _without(evidence: Floats, taken: Floats, prior: Floats) -> Floats:
    """Evidence with the taken numbers struck out. Losing a number makes nobody less of a player of their team."""
    evidence, taken = normalised(evidence), np.column_stack([taken, np.zeros_like(taken[:, 0])])
    # The floor leaves room for any number, since reads that name someone else say nothing about this person.
    lost = spread(np.maximum.reduceat(evidence * taken, [0, len(NUMBERS), PLAYERS], 1))
    return reweighted(evidence, (1 - taken).clip(1e-4) * (evidence + np.float32(0.01) * lost), prior)
