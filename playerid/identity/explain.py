"""Why a segment has its identity."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playerid.evidence import unpacked
from playerid.identity.assign import Assignment
from playerid.identity.naming import Identity
from playerid.identity.timeline import Timeline
from playerid.identity.vote import read_weights
from playerid.numbers import INDEX, NUMBERS

_TELLING = 0.05  # a read's probability of the number, from which it counts as support


@dataclass(frozen=True)
class Support:
    """One read. `number` is its own best guess, and `probability` what it gives the number that it supports.

    `via` says how it reaches the box asked about: `track` within the same stretch of track, `link` through
    stretches joined by motion, or `appearance` from the player's other tracks. `weight` is its part in their vote.
    """

    video: str
    frame: int
    track_id: int
    number: str
    probability: float
    weight: float
    via: str


@dataclass(frozen=True)
class Explanation:
    """`best` is the identity itself or, where no number is reported, the guess that fell short.

    `reads` support `best`, the nearest and strongest first.
    """

    identity: Identity
    best: Identity
    runner_up: Identity
    reads: list[Support]


def explain(assignment: Assignment, timelines: Sequence[Timeline], segment: int) -> Explanation:
    identity, verdict = assignment.identities[segment], assignment.verdicts[segment]
    best = (
        identity
        if identity.number
        else assignment.candidate(segment, int(verdict["options"][0]), float(verdict["chances"][0]))
    )
    nearness = np.where([who.player_id == best.player_id for who in assignment.identities], 2, 3)
    nearness[assignment.chains == assignment.chains[segment]], nearness[segment] = 1, 0
    found = []
    for timeline in timelines if best.number in INDEX else ():
        owners = timeline.who[timeline.read_boxes]
        rows = np.flatnonzero(nearness[owners] < 3)
        rows = rows[np.argsort(owners[rows], kind="stable")]
        reads = timeline.video.evidence.reads[rows]
        chances, weights = unpacked(reads["surprise"][:, INDEX[best.number]]), read_weights(reads, owners[rows])
        for place in np.flatnonzero((chances >= _TELLING) & (weights > 1e-3)).tolist():
            read, rank = reads[place], nearness[owners[rows[place]]]
            where = timeline.video.name, int(read["frame"]), int(read["track"])
            said = NUMBERS[read["surprise"].argmin()], float(chances[place]), float(weights[place])
            found.append((rank, -said[1] * said[2], Support(*where, *said, ("track", "link", "appearance")[rank])))
    return Explanation(
        identity,
        best,
        assignment.runner_up(segment),
        [support for *_, support in sorted(found, key=lambda one: one[:2])],
    )
