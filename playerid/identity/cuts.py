"""Where a track is cut into segments: at doubtful joins, where its kit or number changes, and at the field's edge."""

from itertools import pairwise

import numpy as np

from playerid.arrays import Bools, Floats, Ints
from playerid.groups import firsts, ranks, unit
from playerid.identity.tracks import Tracks
from playerid.identity.vote import strengths
from playerid.numbers import NUMBERS
from playerid.track.tracker import DOUBTFUL

SHORTEST_SECONDS = 0.4  # between two doubtful joins that are both cut
SUSPECT = 0.4  # the doubt of a join at which something changed
_KIT_LOOKS, _OTHER_KIT = 4, 0.2  # on either side of a change; and the distance (1 - likeness) between the sides
_CLEAR_READ, _CLEAR_READS = 0.8, 3
_SHARE_A_DIGIT = np.array([[bool(set(first) & set(second)) for second in NUMBERS] for first in NUMBERS])


def cut_tracks(tracks: Tracks, off_field: Bools) -> Floats:
    """For each box that begins a segment, the doubt of its join to the box before; NaN for the other boxes."""
    boxes = tracks.boxes
    doubts = boxes["doubt"].astype(float)
    starts = firsts(boxes["track"])
    doubts[starts] = 0
    doubts[firsts(off_field)] = doubts[firsts(off_field)].clip(DOUBTFUL)
    begins = np.zeros(len(boxes), bool)
    begins[starts] = begins[_worst_joins(boxes["time"] + boxes["track"] * (np.ptp(boxes["time"]) + 9), doubts)] = True
    for changes in (_kit_changes, _number_changes):
        while found := changes(tracks, np.cumsum(begins)):
            for after, last in found:
                cut = weakest_join(doubts, after, last)
                begins[cut], doubts[cut] = True, SUSPECT
    return np.where(begins, doubts, np.nan)


def weakest_join(doubts: Floats, after: int, last: int) -> int:
    """Among the boxes beyond `after` up to `last`; the middle one, if no join there is in doubt."""
    places = np.arange(after + 1, last + 1)
    return int(places[np.argmax(doubts[places] - 1e-4 * np.abs(places - places.mean()) / len(places))])


def _worst_joins(clock: Floats, doubts: Floats) -> list[int]:
    """The most doubtful joins, none too near another. On the `clock` the tracks lie far apart."""
    doubtful = np.flatnonzero(doubts >= DOUBTFUL)
    near = np.searchsorted(clock[doubtful], clock[doubtful, None] + [-SHORTEST_SECONDS, SHORTEST_SECONDS]).tolist()
    free, cuts = np.ones(len(doubtful), bool), []
    for place in np.argsort(-doubts[doubtful], kind="stable").tolist():
        if free[place]:
            cuts.append(doubtful[place])
            free[slice(*near[place])] = False
    return cuts


def _kit_changes(tracks: Tracks, segments: Ints) -> list[tuple[int, int]]:
    """Pairs of boxes between which a segment's kit changes: at most one pair for each segment."""
    clear = tracks.looks[tracks.looks["covered"] < 0.4]
    boxes, kits = tracks.box_of(clear), clear["kit"].astype(np.float32)
    count = len(clear) - 2 * _KIT_LOOKS + 1
    if count < 1:
        return []
    windows = unit(np.lib.stride_tricks.sliding_window_view(kits, _KIT_LOOKS, 0).sum(2))
    unlike = 1 - np.einsum("ij,ij->i", windows[:count], windows[_KIT_LOOKS:])
    own = segments[boxes]
    changes = np.flatnonzero((unlike > _OTHER_KIT) & (own[:count] == own[-count:]))
    places = changes[ranks(unlike[changes], own[changes]) == 0] + _KIT_LOOKS
    return list(zip(boxes[places - 1].tolist(), boxes[places].tolist(), strict=True))


def _number_changes(tracks: Tracks, segments: Ints) -> list[tuple[int, int]]:
    """Pairs of boxes between which a run of clear reads gives way to a run of a number with no digit in common."""
    clear = tracks.reads[strengths(tracks.reads) >= _CLEAR_READ]
    boxes, numbers = tracks.box_of(clear), clear["surprise"].argmin(1)
    own = segments[boxes]
    starts = firsts(own * len(NUMBERS) + numbers)
    runs = [run for run in pairwise([*starts.tolist(), len(clear)]) if run[1] - run[0] >= _CLEAR_READS]
    return [
        (boxes[stop - 1], boxes[start])
        for (first, stop), (start, _) in pairwise(runs)
        if own[first] == own[start] and not _SHARE_A_DIGIT[numbers[first], numbers[start]]
    ]
