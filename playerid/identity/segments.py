"""Sums up each segment: a stretch of one track that is very likely one person."""

import numpy as np

from playerid.arrays import Bools, Floats, Ints
from playerid.boxes import centres, moved, sizes, undone
from playerid.evidence import TRAITS, Table, table
from playerid.groups import means, sums, unit
from playerid.identity.tracks import Tracks
from playerid.identity.vote import number_evidence
from playerid.numbers import NUMBERS
from playerid.people import ROLES
from playerid.probability import softmax

_FIGURE, _DETECTOR = 1.0, 0.7  # how far each network is trusted on roles
END_SECONDS = 0.4  # over which the velocity at either end is measured
# Where a segment begins or ends, in the coordinates of its shot's first frame. `known` is the seconds measured.
_END = np.dtype([("time", "f8"), ("centre", "f4", 2), ("velocity", "f4", 2), ("extent", "f4"), ("known", "f4")])
SEGMENT = np.dtype(
    [
        ("video", "i4"),
        ("shot", "i4"),
        ("track", "i4"),
        ("start", _END),
        ("end", _END),
        ("middle", "f4", 2),
        ("roaming", "f4"),  # how far it strays from its middle, in body heights
        ("off_field", "?"),
        ("doubt", "f4"),  # of its join to the track's segment before
        ("score", "f4"),
        ("detected_as", "f4", len(ROLES)),  # the detector's log-probabilities; zeros if it has no roles
        ("declared", "f4", len(ROLES)),  # the share of boxes to which the user's detector gave each class
        ("looks_like", "f4", len(ROLES)),  # the figure network's log-probabilities
        ("ground", "f4", 3),
        ("traits", "f4", 2 * TRAITS),
        ("figure_weight", "f4"),
        ("kit", "f4", 128),
        ("kit_weight", "f4"),
        ("colour", "f4", 3),
        ("numbers", "f4", len(NUMBERS)),
    ]
)


def seconds_of(segments: Table) -> Floats:
    return segments["end"]["time"] - segments["start"]["time"]


def apparent_roles(segments: Table) -> Floats:
    """The probability of each role by looks alone. The fewer the looks, the less sure it is."""
    looks = segments["figure_weight"][:, None]
    return softmax(_FIGURE * segments["looks_like"] * looks / (looks + 1) + _DETECTOR * segments["detected_as"])


def summarised(video: int, tracks: Tracks, doubts: Floats, off_field: Bools) -> Table:
    """`doubts` is NaN for every box but those that begin a segment."""
    boxes, begins = tracks.boxes, np.isfinite(doubts)
    own, starts = np.cumsum(begins) - 1, np.flatnonzero(begins)
    count, lasts = len(starts), np.append(starts[1:], len(boxes)) - 1
    steady, times = moved(boxes["xyxy"], undone(tracks.cameras)), boxes["time"]
    points, extents, roles = centres(steady), sizes(steady).max(1).clip(1e-3), boxes["roles"].astype(np.float32)
    middles = sums(points, own, count) / (lasts + 1 - starts)[:, None]

    def end(edges: Ints) -> Table:
        near = np.abs(times - times[edges][own]) <= END_SECONDS
        group, offsets = own[near], (times - times[edges][own])[near]
        known = np.zeros(count)
        np.maximum.at(known, group, np.abs(offsets))
        offsets = offsets - means(offsets, group, count)[group]
        spread = sums(offsets**2, group, count)[:, None] + 0.003  # shrinks the velocity where boxes are few
        velocity = sums(offsets[:, None] * (points[near] - points[edges][group]), group, count) / spread
        extent = means(extents[near], group, count)
        return table(
            _END, count, time=times[edges], centre=points[edges], velocity=velocity, extent=extent, known=known
        )

    looks, figures = tracks.looks, tracks.figures
    of_look, of_figure, of_read = (own[tracks.box_of(rows)] for rows in (looks, figures, tracks.reads))
    clear_look, clear_figure = ((1.02 - rows["covered"].astype(np.float32)) ** 2 for rows in (looks, figures))
    grounded = np.isfinite(figures["ground"][:, 0])
    ground = means(figures["ground"][grounded], of_figure[grounded], count)
    return table(
        SEGMENT,
        count,
        video=video,
        shot=tracks.shots[starts],
        track=boxes["track"][starts],
        start=end(starts),
        end=end(lasts),
        middle=middles,
        roaming=np.sqrt(means(((points - middles[own]) ** 2).sum(1) / extents**2, own, count)),
        off_field=means(off_field, own, count) > 0.5,
        doubt=doubts[starts],
        score=means(boxes["score"], own, count),
        detected_as=means(np.log(roles + 0.01) * roles.any(1, keepdims=True), own, count),
        declared=means(roles == 1, own, count),
        looks_like=means(np.log(figures["roles"].astype(np.float32) + 0.01), of_figure, count, clear_figure),
        ground=np.where(sums(grounded, of_figure, count)[:, None] > 0, ground, np.nan),
        traits=means(figures["traits"].reshape(-1, 2 * TRAITS), of_figure, count, clear_figure),
        figure_weight=sums(clear_figure, of_figure, count),
        kit=unit(sums(looks["kit"] * clear_look[:, None], of_look, count)),
        kit_weight=sums(clear_look, of_look, count),
        colour=means(looks["colour"], of_look, count, clear_look),
        numbers=number_evidence(tracks.reads, of_read, count),
    )
