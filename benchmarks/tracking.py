"""HOTA and IDF1 on the labelled clips, against the `trackers` package, all on the same detections in every frame."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import supervision as sv
import trackers

import playerid
from benchmarks.common import clips, print_table
from playerid.detect.embedded import PlayerDetector
from playerid.scoring import Tracked, read_labels, track_scores
from playerid.video.reader import Video

RIVALS = ("BoTSORTTracker", "CBIoUTracker", "OCSORTTracker", "ByteTrackTracker", "SORTTracker")


def scores_of(clip: Path) -> Iterator[tuple[str, tuple[float, float]]]:
    """Bystanders' boxes count against every tracker alike, so that only the tracking differs."""
    video, detect, found = Video(clip / "clip.mp4"), PlayerDetector(), []
    rivals = {name: getattr(trackers, name)(frame_rate=video.fps) for name in RIVALS}
    tracks: dict[str, dict[tuple[int, int], Tracked]] = defaultdict(dict)
    for frame in video.frames():
        people = detect(frame.image, frame.time)
        found.append(
            sv.Detections(people.boxes, confidence=people.scores**2)
        )  # playerid takes the root of given scores
        for name, tracker in rivals.items():
            given = sv.Detections(people.boxes.copy(), confidence=people.scores.copy())
            tracked = tracker.update(given, frame=frame.image) if name == RIVALS[0] else tracker.update(given)
            tracked = tracked[tracked.tracker_id >= 0]
            tracks[name][0, frame.index] = tracked.xyxy, tracked.tracker_id.tolist()
    result, labels = playerid.identify(clip / "clip.mp4", detections=found), read_labels(clip / "labels.csv", [""])
    for key in labels:
        rows = result.timelines[0].at(key[1])
        tracks["playerid, tracks alone"][key] = rows["xyxy"], rows["track"].tolist()
    yield from ((name, track_scores(labels, own)) for name, own in tracks.items())
    final = result.evaluate(clip / "labels.csv")
    yield "playerid, with roles, links and numbers", (final.hota or 0, final.idf1 or 0)


def main() -> None:
    scores = defaultdict(list)
    for clip in clips():
        for name, pair in scores_of(clip):
            scores[name].append(pair)
    rows = ([name, *(hota for hota, _ in own), *np.mean(own, 0).tolist()] for name, own in scores.items())
    print_table(["HOTA", *(clip.name for clip in clips()), "mean", "mean IDF1"], rows)


if __name__ == "__main__":
    main()
