"""Finds the two teams' kits among everything that people on screen wear."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playerid.arrays import Floats
from playerid.colours import Bgr
from playerid.identity.segments import Segment
from playerid.probability import normalised, softmax

_MOST_SAMPLES = 400
_STRAY = 0.3  # the distance (1 - likeness) beyond which a person is simply not in a kit
_ONE_KIT = 0.1  # two kits nearer than this are one, in sun and shade


@dataclass(frozen=True)
class Kits:
    """None, one or two kits as unit vectors, with how far their wearers stray and the shirt's colour."""

    centres: Floats
    spreads: Floats
    colours: list[Bgr]

    def likelihoods(self, segments: Sequence[Segment]) -> Floats:
        """For each segment: of the first kit, of the second, and of any other clothes."""
        logs = np.full((len(segments), 3), -30.0)
        distances = (1 - np.array([segment.kit for segment in segments]) @ self.centres.T).clip(0)
        between = 1 - self.centres[0] @ self.centres[1] if len(self.centres) == 2 else 0.6
        # Where a kit ends: well beyond its wearers' spread, and in proportion to how unlike the teams are.
        limits = np.maximum(4 * self.spreads, min(0.55 * between, _STRAY))
        logs[:, : len(self.centres)] = 12 * (np.sqrt(limits) - np.sqrt(distances)) / np.sqrt(limits.mean())
        logs[:, 2] = 0
        sure = np.array([segment.kit_weight / (segment.kit_weight + 1) for segment in segments])
        return softmax(np.where(logs > -30, logs * sure[:, None], logs))


def find_kits(segments: Sequence[Segment]) -> Kits:
    """The pair of kits that covers most of the screen time, counting people who show a number the most."""
    kits = np.array([segment.kit for segment in segments])
    numbered = np.array([softmax(segment.numbers).max() for segment in segments])
    weights = np.array([s.kit_weight * s.score**2 * (1 - s.referee) for s in segments]) * (0.25 + numbered) + 1e-9
    drawn = np.searchsorted(np.cumsum(weights), (np.arange(_MOST_SAMPLES) + 0.5) / _MOST_SAMPLES * weights.sum())
    chosen, counts = np.unique(drawn, return_counts=True)
    kits, seeds = kits[chosen], np.argsort(-counts, kind="stable")[:80]
    costs = np.minimum(1 - kits[seeds] @ kits.T, _STRAY)
    pair = np.unravel_index(np.argmin(np.minimum(costs[:, None], costs) @ counts), (len(seeds),) * 2)
    centres, members = _refined(kits, counts, kits[seeds[list(pair)]])
    if 1 - centres[0] @ centres[1] < _ONE_KIT or not members.any(1).all():
        centres, members = _refined(kits, counts, centres[[members.sum(1).argmax()]])
    shares, colours = normalised(members), np.array([segments[index].colour for index in chosen])
    spreads = (shares * (1 - centres @ kits.T)).sum(1).clip(0.01)
    order = np.argsort((shares @ colours).sum(1))  # the darker kit first, so that the order is repeatable
    return Kits(
        centres[order], spreads[order], [(b, g, r) for b, g, r in (shares @ colours)[order].astype(int).tolist()]
    )


def _refined(kits: Floats, counts: Floats, centres: Floats) -> tuple[Floats, Floats]:
    members = np.zeros((len(centres), len(kits)))
    for _ in range(4):
        distances = 1 - centres @ kits.T
        members = counts * (distances.argmin(0) == np.arange(len(centres))[:, None]) * (1 - distances / _STRAY).clip(0)
        totals = members @ kits + 1e-9 * centres
        centres = totals / np.linalg.norm(totals, axis=1, keepdims=True).clip(1e-30)
    return centres, members
