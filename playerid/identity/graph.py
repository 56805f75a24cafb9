"""How segments bear on each other: which are on screen together, and which may continue which."""

from collections.abc import Sequence
from dataclasses import dataclass

import networkx as nx
import numpy as np

from playerid.arrays import Floats, Ints
from playerid.identity.segments import END_SECONDS, End, Segment

LONGEST_GAP = 3.0  # seconds across which motion says anything
_WEAKEST_LINK = 0.2
_OUTCLASSED = 7.0  # a link is dropped if both its ends have one that is better by this many nats


def conflict_graph(segments: Sequence[Segment]) -> "nx.Graph[int]":
    """An edge joins two segments that share a moment of one video, and so are two people."""
    graph: nx.Graph[int] = nx.empty_graph(len(segments))
    present: list[int] = []
    for index in sorted(graph, key=lambda index: (segments[index].video, segments[index].start.time)):
        new = segments[index]
        present = [
            old for old in present if segments[old].video == new.video and segments[old].end.time >= new.start.time
        ]
        graph.add_edges_from((old, index) for old in present)
        present.append(index)
    return graph


@dataclass(frozen=True)
class Links:
    """`odds` that segment `after` continues `before`, against the one leaving and the other being new."""

    before: Ints
    after: Ints
    odds: Floats


def possible_links(segments: Sequence[Segment]) -> Links:
    """By motion, size and kit, within one shot."""
    place = np.array([(segment.video, segment.shot, segment.track) for segment in segments])
    starts, ends = (_columns([getattr(segment, end) for segment in segments]) for end in ("start", "end"))
    clock = (np.abs(ends[0]).max() + 2 * LONGEST_GAP) * 2 * place[:, 0]  # lays the videos end to end
    order = np.argsort(starts[0] + clock, kind="stable")
    first, last = (np.searchsorted((starts[0] + clock)[order], ends[0] + clock + gap) for gap in (1e-6, LONGEST_GAP))
    before = np.repeat(np.arange(len(segments)), last - first)
    after = order[np.concatenate([np.arange(*span) for span in zip(first, last, strict=True)])]
    same_shot = place[before, 1] == place[after, 1]
    before, after = before[same_shot], after[same_shot]

    left, left_at, left_speed, left_extent, left_known = (column[before] for column in ends)
    came, came_at, came_speed, came_extent, came_known = (column[after] for column in starts)
    gap, extent = (came - left)[:, None], np.sqrt(left_extent * came_extent)[:, None]
    # The mean of the two velocities carries a steady turn or sprint across the gap; in the long run neither holds.
    expected = (left_speed + came_speed) / 2 * gap / (1 + 0.25 * gap)
    unknown = 1 - (left_known + came_known)[:, None] / (2 * END_SECONDS)
    spread = np.array([1, 0.7]) * (0.13 + (0.4 + 0.6 * unknown) * gap)
    missed = (((came_at - left_at - expected) / extent / spread) ** 2).sum(1)
    swerved = (((came_speed - left_speed) / extent / (0.8 + gap + 2 * unknown)) ** 2).sum(1)
    grown = (np.log(came_extent / left_extent) / (0.15 + 0.08 * gap[:, 0])) ** 2
    logs = 3.5 - np.log(spread.prod(1)) - gap[:, 0] - 4 * np.log1p(missed / 5) - 2 * np.log1p((swerved + grown) / 3)

    possible = logs > np.log(_WEAKEST_LINK)
    continues = place[before, 2] == place[after, 2]
    before, after, logs, continues = (column[possible | continues] for column in (before, after, logs, continues))
    kits, sure = np.array([s.kit for s in segments]), np.array([s.kit_weight / (s.kit_weight + 1) for s in segments])
    unlike = 1 - np.einsum("ij,ij->i", kits[before], kits[after])
    logs -= 22 * (unlike - 0.04).clip(0) * np.minimum(sure[before], sure[after])
    # The tracker weighed the same motion frame by frame, so its verdict counts by half.
    doubt = np.array([segment.doubt for segment in segments])[after].clip(0.01, 0.5)
    logs += continues * (0.5 + 0.5 * np.log((1 - doubt) / doubt))
    kept = logs > np.log(_WEAKEST_LINK)
    best = np.full((2, len(segments)), -np.inf)
    for row, ends in zip(best, (before, after), strict=True):
        np.maximum.at(row, ends, logs)
    kept &= logs > np.minimum(best[0, before], best[1, after]) - _OUTCLASSED
    return Links(before[kept], after[kept], np.exp(logs[kept]))


def _columns(ends: list[End]) -> list[Floats]:
    return [np.array(column) for column in zip(*(vars(end).values() for end in ends), strict=True)]
