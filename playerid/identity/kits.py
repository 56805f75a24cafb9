"""Finds the two teams' kits among everything that people on screen wear."""

from dataclasses import dataclass

import numpy as np

from playerid.arrays import Floats, Ints
from playerid.colours import Bgr
from playerid.evidence import Table
from playerid.groups import medians
from playerid.identity.segments import apparent_roles
from playerid.people import PLAYER
from playerid.probability import normalised, softmax

_MOST_SAMPLES = 400
_STRAY = 0.3  # the distance (1 - likeness) beyond which a person is simply not in a kit
_ONE_KIT = 0.07  # two kits nearer than this are one, in sun and shade


@dataclass(frozen=True)
class Kits:
    """None, one or two kits as unit vectors, with the colour of each one's shirt."""

    centres: Floats
    colours: list[Bgr]

    def likelihoods(self, segments: Table) -> Floats:
        """For each segment: of the first kit, of the second, and of any other clothes."""
        distances = (1 - segments["kit"] @ self.centres.T).clip(0)
        looks = segments["kit_weight"]
        # A kit ends well beyond where most of its wearers are in that shot, whose light and distance are its own.
        usual = _usual_distances(segments, distances)
        limits = np.minimum(5 * usual + 0.015, _STRAY) + 0.25 / (looks[:, None] + 1)
        between = 1 - self.centres[0] @ self.centres[-1]
        rivalry = (distances - distances.min(1, keepdims=True)) / max(between, _ONE_KIT)
        logs = np.minimum(4 * np.log(limits / (distances + 1e-3)), 6) - 6 * rivalry
        logs *= (looks / (looks + 0.5))[:, None]
        return softmax(np.column_stack([logs, np.full((len(logs), 2 - len(self.centres)), -30), np.zeros(len(logs))]))


def shots_of(segments: Table) -> tuple[Ints, int]:
    """Each segment's shot, numbered through the match; and how many there are."""
    found, shots = np.unique(segments["video"].astype(np.int64) << 32 | segments["shot"], return_inverse=True)
    return shots, len(found)


def _usual_distances(segments: Table, distances: Floats) -> Floats:
    """For each segment and kit, the weighted median distance of those in its shot who are nearest to that kit."""
    (shots, count), kits, nearest = shots_of(segments), distances.shape[1], distances.min(1)
    groups, weights = shots * kits + distances.argmin(1), _weights(segments) * (nearest < _STRAY)
    return medians(nearest, groups, count * kits, weights, otherwise=0.03).reshape(count, kits)[shots]


def _weights(segments: Table) -> Floats:
    """Time in clear view, counting most for those who look like players and show a number."""
    numbered = 1 / np.exp(segments["numbers"]).sum(1, dtype=float)
    plays = 0.02 + apparent_roles(segments)[:, PLAYER]
    return segments["kit_weight"] * segments["score"] ** 2 * plays * (0.25 + numbered) * ~segments["off_field"] + 1e-9


def find_kits(segments: Table) -> Kits:
    """The pair of kits that covers most of the screen time."""
    kits = segments["kit"]
    weights = _weights(segments)
    drawn = np.searchsorted(np.cumsum(weights), (np.arange(_MOST_SAMPLES) + 0.5) / _MOST_SAMPLES * weights.sum())
    chosen, counts = np.unique(drawn, return_counts=True)
    kits, seeds = kits[chosen], np.argsort(-counts, kind="stable")[:80]
    costs = np.minimum(1 - kits[seeds] @ kits.T, _STRAY)
    pair = np.unravel_index(np.argmin(np.minimum(costs[:, None], costs) @ counts), (len(seeds),) * 2)
    centres, members = _refined(kits, counts, kits[seeds[list(pair)]])
    if 1 - centres[0] @ centres[1] < _ONE_KIT or not members.any(1).all():
        centres, members = _refined(kits, counts, centres[[members.sum(1).argmax()]])
    shares, colours = normalised(members), segments["colour"][chosen]
    order = np.argsort((shares @ colours).sum(1))  # the darker kit first, so that the order is repeatable
    return Kits(centres[order], [(b, g, r) for b, g, r in (shares @ colours)[order].astype(int).tolist()])


def _refined(kits: Floats, counts: Floats, centres: Floats) -> tuple[Floats, Floats]:
    members = np.zeros((len(centres), len(kits)))
    for _ in range(4):
        distances = 1 - centres @ kits.T
        members = counts * (distances.argmin(0) == np.arange(len(centres))[:, None]) * (1 - distances / _STRAY).clip(0)
        totals = members @ kits + 1e-9 * centres
        centres = totals / np.linalg.norm(totals, axis=1, keepdims=True).clip(1e-30)
    return centres, members
