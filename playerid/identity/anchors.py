"""Lays corrections on the evidence: finds the box that each points at, and cuts the tracks where two disagree."""

import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, pairwise

import numpy as np

from playerid.arrays import Ints
from playerid.boxes import centres, sizes
from playerid.corrections import Correction
from playerid.errors import InputError, InputWarning
from playerid.evidence import Table
from playerid.identity.cuts import weakest_join
from playerid.identity.paths import Paths

_SAME_MOMENT = 0.5  # seconds
_REACH = 1.3  # of a box's half sides: a new observation draws its boxes a little differently


@dataclass(frozen=True)
class Anchor:
    """A correction, with its video and the observed box that it points at."""

    correction: Correction
    video: int
    box: int


def anchored(corrections: Sequence[Correction], paths: Sequence[Paths]) -> list[Anchor]:
    names, anchors = [each.video.name for each in paths], []
    for correction in dict.fromkeys(corrections):
        video = _video_of(correction, names)
        rows = paths[video].at(correction.frame)
        offsets = np.abs(centres(rows["xyxy"]) - [correction.x, correction.y]) / sizes(rows["xyxy"]) * 2
        distances = np.where(offsets.max(1) <= _REACH, np.linalg.norm(offsets, axis=1), np.inf)
        if np.isfinite(distances.min(initial=np.inf)):
            anchors.append(Anchor(correction, video, int(rows["box"][distances.argmin()])))
        else:
            warnings.warn(
                f"{correction}: nobody was seen at that point, so it has no effect", InputWarning, stacklevel=2
            )
    return anchors


def overruled(earlier: Sequence[Anchor], later: Sequence[Anchor], paths: Sequence[Paths]) -> list[Anchor]:
    """Those of `earlier` that one of `later` contradicts, on the same track at about the same moment."""

    def meet(old: Anchor, new: Anchor) -> bool:
        if old.video != new.video or not disagree(old.correction, new.correction):
            return False
        first, second = paths[old.video].video.evidence.boxes[[old.box, new.box]]
        return bool(first["track"] == second["track"] and abs(first["time"] - second["time"]) <= _SAME_MOMENT)

    return [old for old in earlier if any(meet(old, new) for new in later)]


def _video_of(correction: Correction, names: Sequence[str]) -> int:
    for same in (str, str.casefold):
        found = [index for index, name in enumerate(names) if same(correction.video) in ("", same(name))]
        if len(found) == 1:
            return found[0]
    raise InputError(f"{correction.where}: the video {correction.video!r} is not one of: {', '.join(names)}")


def disagree(first: Correction, second: Correction) -> bool:
    pairs = [
        (getattr(first, key).casefold(), getattr(second, key).casefold()) for key in ("role", "team", "number", "name")
    ]
    return first.plays != second.plays or any(one and other and one != other for one, other in pairs)


def merged(first: Correction, second: Correction) -> Correction:
    """All that two corrections which agree say."""
    return replace(
        first, **{key: getattr(first, key) or getattr(second, key) for key in ("role", "team", "number", "name")}
    )


def impossible(first: Correction, second: Correction, reason: str) -> InputError:
    return InputError(f"{first} and {second} cannot both hold: {reason}")


def needed_cuts(anchors: Sequence[Anchor], boxes: Table, owners: Ints, segments: Table) -> set[int]:
    """Boxes of one video that must begin a segment, for its corrections to hold. `owners` are the boxes' segments."""
    anchors, cuts = sorted(anchors, key=lambda anchor: anchor.box), set[int]()
    on_segment, of_player = defaultdict(list), defaultdict(list)
    for anchor in anchors:
        on_segment[owners[anchor.box]].append(anchor)
        if anchor.correction.is_numbered or anchor.correction.name:
            of_player[anchor.correction.number or anchor.correction.name.casefold()].append(anchor)
    for segment, own in on_segment.items():
        said = own[0].correction
        for earlier, later in pairwise(own):
            if not disagree(said, later.correction):
                said = merged(said, later.correction)
                continue
            if earlier.box == later.box:
                raise impossible(earlier.correction, later.correction, "they point at one person at one moment")
            rows, said = _boxes_of(segment, owners, earlier.box, later.box + 1), later.correction
            cuts.add(int(rows[weakest_join(boxes["doubt"][rows].astype(float), 0, len(rows) - 1)]))
    for own in of_player.values():
        for earlier, later in combinations(own, 2):
            first, second = owners[earlier.box], owners[later.box]
            overlap = first != second and segments["end"]["time"][first] >= segments["start"]["time"][second]
            # A team may be spelled in two ways, or not at all, so the kit counts too. A needless cut does no harm.
            one_team = earlier.correction.team.casefold() == later.correction.team.casefold()
            if overlap and (one_team or segments["kit"][first] @ segments["kit"][second] > 0.7):
                cuts.update(_handover(earlier, later, boxes, owners))
    return cuts


def _boxes_of(segment: int, owners: Ints, start: int, stop: int) -> Ints:
    return start + np.flatnonzero(owners[start:stop] == segment)


def _handover(earlier: Anchor, later: Anchor, boxes: Table, owners: Ints) -> Iterator[int]:
    """One player on two segments that overlap: the tracks swapped, most likely where they came closest."""
    start, stop = boxes["frame"][[earlier.box, later.box]]
    if start == stop:
        return  # no cut can help
    first, second = (_boxes_of(owners[anchor.box], owners, 0, len(owners)) for anchor in (earlier, later))
    shared, mine, theirs = np.intersect1d(boxes["frame"][first], boxes["frame"][second], return_indices=True)
    apart = np.linalg.norm(centres(boxes["xyxy"][first[mine]]) - centres(boxes["xyxy"][second[theirs]]), axis=1)
    between = (shared > start) & (shared <= stop)
    moment = shared[between][apart[between].argmin()] if between.any() else stop
    for rows in (first, second):
        yield from rows[boxes["frame"][rows] >= moment][:1].tolist()
