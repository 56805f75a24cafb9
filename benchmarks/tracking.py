"""HOTA and IDF1 on the labelled clips, against the `trackers` package, all on the same detections in every frame."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import supervision as sv
import trackers

import playerid
from benchmarks.common import clips, print_table
from playerid.boxes import iou
from playerid.detect.embedded import PlayerDetector
from playerid.export.mot import person_rows
from playerid.people import GIVEN_SCORE_POWER
from playerid.scoring import Label, Tracked, read_labels, track_scores
from playerid.video.reader import Video

RIVALS = ("BoTSORTTracker", "CBIoUTracker", "OCSORTTracker", "ByteTrackTracker", "SORTTracker")


def without_bystanders(found: Tracked, labels: list[Label]) -> Tracked:
    """As MOTChallenge leaves out distractors, so that telling roles earns nothing here."""
    overlap = iou(found[0], np.array([label.box for label in labels]))
    kept = (overlap.max(1) < 0.4) | np.array([label.plays for label in labels])[overlap.argmax(1)]
    return found[0][kept], np.array(found[1])[kept].tolist()


def scores_of(clip: Path) -> Iterator[tuple[str, tuple[float, float]]]:
    """playerid is scored twice: as its tracker alone matches the detections, and as its result has them."""
    video, detect, found = Video(clip / "clip.mp4"), PlayerDetector(), []
    rivals = {name: getattr(trackers, name)(frame_rate=video.fps) for name in RIVALS}
    tracks: dict[str, dict[tuple[int, int], Tracked]] = defaultdict(dict)
    for frame in video.frames():
        people = detect(frame.image, frame.time)
        found.append(sv.Detections(people.boxes, confidence=people.scores ** (1 / GIVEN_SCORE_POWER)))
        for name, tracker in rivals.items():
            given = sv.Detections(people.boxes.copy(), confidence=people.scores.copy())
            tracked = tracker.update(given, frame=frame.image) if name == RIVALS[0] else tracker.update(given)
            tracked = tracked[tracked.tracker_id >= 0]
            tracks[name][0, frame.index] = tracked.xyxy, tracked.tracker_id.tolist()
    result, labels = playerid.identify(clip / "clip.mp4", detections=found), read_labels(clip / "labels.csv", [""])
    final, ids = (np.concatenate(column) for column in zip(*person_rows(result, 0), strict=True))
    for key in labels:
        rows = result.timelines[0].at(key[1])
        tracks["playerid, tracker alone"][key] = (
            rows["xyxy"][rows["observed"]],
            rows["track"][rows["observed"]].tolist(),
        )
        tracks["playerid, result"][key] = (
            final["xyxy"][final["frame"] == key[1]],
            ids[final["frame"] == key[1]].tolist(),
        )
    for name, own in tracks.items():
        yield name, track_scores(labels, {key: without_bystanders(own[key], labels[key]) for key in labels})


def main() -> None:
    scores = defaultdict(list)
    for clip in clips():
        for name, pair in scores_of(clip):
            scores[name].append(pair)
    rows = ([name, *(hota for hota, _ in own), *np.mean(own, 0).tolist()] for name, own in scores.items())
    print_table(["HOTA", *(clip.name for clip in clips()), "mean", "mean IDF1"], rows)


if __name__ == "__main__":
    main()
