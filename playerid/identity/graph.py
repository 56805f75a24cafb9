"""How segments bear on each other: which are on screen together, and which may continue which."""

from dataclasses import dataclass

import networkx as nx
import numpy as np

from playerid.arrays import Floats, Ints
from playerid.evidence import Table
from playerid.groups import ranges
from playerid.identity.segments import END_SECONDS
from playerid.numbers import NUMBERS
from playerid.probability import normalised

LONGEST_GAP = 3.0  # seconds across which motion says anything
_CONTINUES, _FADES = 3.5, 1.0  # nats for a link that fits perfectly, and less for each second of its gap
_OTHER_NUMBER = 0.02  # the likelihood ratio of one number for both, under which their reads plainly differ
_WEAKEST_LINK = 0.2
_OUTCLASSED = 7.0  # a link is dropped if both its ends have one that is better by this many nats


def _starting_within(segments: Table, earliest: Floats, latest: Floats) -> tuple[Ints, Ints]:
    """Pairs of a segment and one of its video that starts between its two times."""
    clock = (np.abs(segments["end"]["time"]).max() + 2 * LONGEST_GAP) * 2 * segments["video"]  # videos end to end
    starts = segments["start"]["time"] + clock
    order = np.argsort(starts, kind="stable")
    own, places = ranges(*(np.searchsorted(starts[order], times + clock) for times in (earliest, latest)))
    return own, order[places]


class Conflicts:
    """Segments that share a moment of one video are two people: each `one` shares `seconds` with its `other`."""

    def __init__(self, segments: Table) -> None:
        starts, ends = segments["start"]["time"], segments["end"]["time"]
        early, late = _starting_within(segments, starts - 1e-6, ends + 1e-6)
        once = (starts[early] < starts[late]) | (early < late)
        once &= ~(segments["off_field"][early] | segments["off_field"][late])  # they are given no name, so take none
        one, other = np.append(early[once], late[once]), np.append(late[once], early[once])
        order = np.argsort(one, kind="stable")
        self.one, self.other = one[order], other[order]
        self.seconds = np.minimum(ends[self.one], ends[self.other]) - np.maximum(starts[self.one], starts[self.other])
        self._borders = np.searchsorted(self.one, np.arange(len(segments) + 1)).tolist()

    def of(self, segment: int) -> Ints:
        return self.other[self._borders[segment] : self._borders[segment + 1]]


@dataclass(frozen=True)
class Links:
    """`odds` that segment `after` continues `before`, against the one leaving and the other being new."""

    before: Ints
    after: Ints
    odds: Floats


def chains(links: Links, chances: Floats, count: int) -> Ints:
    """For each of `count` segments, the first of those that likely links join it to."""
    likely = chances > 0.5
    labels = np.arange(count)
    graph: nx.Graph[int] = nx.Graph(zip(links.before[likely].tolist(), links.after[likely].tolist(), strict=True))
    for chain in nx.connected_components(graph):
        labels[list(chain)] = min(chain)
    return labels


def possible_links(segments: Table) -> Links:
    """By motion, size and kit, within one shot."""
    ends = segments["end"]["time"]
    before, after = _starting_within(segments, ends + 1e-6, ends + LONGEST_GAP)
    same_shot = segments["shot"][before] == segments["shot"][after]
    before, after = before[same_shot], after[same_shot]

    columns = ("time", "centre", "velocity", "extent", "known")
    left, left_at, left_speed, left_extent, left_known = (segments["end"][column][before] for column in columns)
    came, came_at, came_speed, came_extent, came_known = (segments["start"][column][after] for column in columns)
    gap, extent = (came - left)[:, None], np.sqrt(left_extent * came_extent)[:, None]
    # The mean of the two velocities carries a steady turn or sprint across the gap; in the long run neither holds.
    expected = (left_speed + came_speed) / 2 * gap / (1 + 0.25 * gap)
    unknown = 1 - (left_known + came_known)[:, None] / (2 * END_SECONDS)
    spread = np.array([1, 0.7]) * (0.13 + (0.4 + 0.6 * unknown) * gap)
    missed = (((came_at - left_at - expected) / extent / spread) ** 2).sum(1)
    swerved = (((came_speed - left_speed) / extent / (0.8 + gap + 2 * unknown)) ** 2).sum(1)
    grown = (np.log(came_extent / left_extent) / (0.15 + 0.08 * gap[:, 0])) ** 2
    logs = (
        _CONTINUES
        - np.log(spread.prod(1))
        - _FADES * gap[:, 0]
        - 4 * np.log1p(missed / 5)
        - 2 * np.log1p((swerved + grown) / 3)
    )

    possible = logs > np.log(_WEAKEST_LINK)
    continues = segments["track"][before] == segments["track"][after]
    before, after, logs, continues = (column[possible | continues] for column in (before, after, logs, continues))
    kits, sure = segments["kit"], segments["kit_weight"] / (segments["kit_weight"] + 1)
    unlike = 1 - np.einsum("ij,ij->i", kits[before], kits[after])
    logs -= 22 * (unlike - 0.04).clip(0) * np.minimum(sure[before], sure[after])
    # The tracker weighed the same motion frame by frame, so its verdict counts by half.
    doubt = segments["doubt"][after].clip(0.01, 0.5)
    logs += continues * (0.5 + 0.5 * np.log((1 - doubt) / doubt))
    # Two different numbers are two people, even as bystanders, whose numbers nothing else compares.
    numbers = normalised(np.exp(segments["numbers"]))
    shared = np.einsum("ij,ij->i", numbers[before], numbers[after]) * len(NUMBERS)
    logs += np.log(shared / _OTHER_NUMBER + 1e-4).clip(max=0)
    kept = logs > np.log(_WEAKEST_LINK)
    best = np.full((2, len(segments)), -np.inf)
    for row, ends in zip(best, (before, after), strict=True):
        np.maximum.at(row, ends, logs)
    kept &= logs > np.minimum(best[0, before], best[1, after]) - _OUTCLASSED
    return Links(before[kept], after[kept], np.exp(logs[kept]))
