"""SoccerNet's jersey JSON: each player's track, with the number that it carries longest, or -1."""

import json
from collections import Counter, defaultdict
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from playerid.people import PLAYING

if TYPE_CHECKING:
    from playerid.result import Result


def write_jerseys(result: "Result", video: int, path: Path) -> None:
    timeline, tracks = result.timelines[video], result.resolution.assignment.segments["track"]
    numbers: dict[int, Counter[int]] = defaultdict(Counter)
    for segment, boxes in zip(*np.unique(timeline.who, return_counts=True), strict=True):
        if (who := timeline.identities[segment]).role in PLAYING:
            numbers[int(tracks[segment])][int(who.number or -1)] += boxes if who.number else 0
    path.write_text(json.dumps({track: numbers[track].most_common(1)[0][0] for track in sorted(numbers)}) + "\n")
