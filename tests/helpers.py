import csv
from collections import Counter

import numpy as np
import supervision as sv

from playerid.boxes import iou
from playerid.pictures import cut
from playerid.render import RenderedMatch


def read_csv(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def true_detections(match, frame):
    return sv.Detections(np.array([one.box for one in match.frame(frame)[1]]).reshape(-1, 4))


def tally(match, detections_at, frames):
    """How many true boxes were named rightly, wrongly or not at all, and how many rightly with no number in view."""
    counts = Counter()
    for frame in frames:
        found = detections_at(frame)
        for one in match.frame(frame)[1]:
            overlap = iou(one.box[None], found.xyxy)[0]
            name = found.data["name"][overlap.argmax()] if overlap.max(initial=0) > 0.5 else ""
            counts["all"] += 1
            counts["right" if name == one.actor.name else "wrong" if name else "unnamed"] += 1
            counts["right unseen"] += name == one.actor.name and not one.number_shows
    return counts


def rendered_crops(seeds, showing):
    """Crops of figures who stand clear of others, with their numbers: seen from behind, or from the front."""
    crops = []
    for seed in seeds:
        match = RenderedMatch(seed, seconds=4, cuts=())
        for frame in range(0, 100, 20):
            image, truth = match.frame(frame)
            boxes = np.array([one.box for one in truth])
            for one, neighbours in zip(truth, (iou(boxes, boxes) > 0).sum(1), strict=True):
                across, away = one.actor.velocity(frame / match.fps)
                whole = one.box[0] > 0 and one.box[2] < match.size[0]
                if neighbours == 1 and whole and (away if showing else -away) > 2 * abs(across):
                    crops.append((cut(image, one.box).copy(), one.actor.number))
    return crops


def who_shows_a_number(match):
    """The actors whose back faces the camera for about half a second or more."""
    samples = range(0, match.frame_count, 5)
    counts = Counter(one.actor for frame in samples for one in match.frame(frame)[1] if one.number_shows)
    assert len(counts) >= len(match.cast) - 2
    return [actor for actor, count in counts.items() if count >= 3]
