"""How well a detector does on labelled pictures."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from playerid.arrays import Image
from playerid.boxes import areas, intersections, iou
from playerid.people import ANYONE, OTHER, People
from playerid.track.tracker import STARTS_A_TRACK
from playerid.train.scenes import Label, Scene

_SAME_BOX = 0.5


@dataclass(frozen=True)
class DetectorScores:
    """At an overlap of 0.5. `recall` is at the score that starts a track; `roles_right` is of those found."""

    average_precision: float
    recall: float
    roles_right: float


def detector_scores(detect: Callable[[Image, float, bool], People], scenes: Iterable[Scene]) -> DetectorScores:
    """Bystanders and doubtful boxes count neither for nor against."""
    outcomes, roles, wanted = [(0.0, False)], [], 0
    for scene in scenes:
        counted = ~np.isin(scene.labels, (Label.DOUBTFUL, OTHER))
        true, labels = scene.boxes[counted], scene.labels[counted]
        detect(scene.image, 0.0, True)  # as in a video, the first look sets the scale
        people, free = detect(scene.image, 0.1, False), np.ones(len(true), bool)
        overlaps, wanted = iou(people.boxes, true), wanted + len(true)
        excused = intersections(people.boxes, scene.boxes[~counted]).max(1, initial=0) > 0.5 * areas(people.boxes)
        for index in np.argsort(-people.scores).tolist():
            if hit := (overlaps[index] * free).max(initial=0) >= _SAME_BOX:
                match = (overlaps[index] * free).argmax()
                free[match] = False
                roles += [people.roles[index].argmax() == labels[match]] if labels[match] != ANYONE else []
            outcomes += [(people.scores[index], hit)] if hit or not excused[index] else []
    scores, hits = np.array(sorted(outcomes, reverse=True)).T
    precision = np.maximum.accumulate((np.cumsum(hits) / np.arange(1, len(hits) + 1))[::-1])[::-1]
    found = hits[scores >= STARTS_A_TRACK].sum()
    return DetectorScores(
        float(precision @ hits) / max(wanted, 1), float(found) / max(wanted, 1), sum(roles) / max(len(roles), 1)
    )
