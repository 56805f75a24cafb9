"""Evidence written by hand, for testing identity logic with no model."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from playerid.boxes import STILL
from playerid.evidence import BOX, FRAME, LOOK, READ, Evidence, packed_logs, table
from playerid.match import ObservedVideo
from playerid.numbers import INDEX, NUMBERS, READER_PRIOR
from playerid.result import Result
from playerid.roster import Entry, Roster
from playerid.sports import find_sport

FPS = 10
SHIRTS = {"red": (40, 40, 200), "white": (230, 230, 230), "yellow": (50, 210, 220), "black": (25, 25, 25)}


@dataclass
class Walk:
    """One track: `reads` maps a frame to a number, or to a number and its probability."""

    kit: str
    frames: range
    x: float
    speed: float = 0.0
    reads: dict = field(default_factory=dict)
    doubts: dict = field(default_factory=dict)
    referee: float = 0.0


def reading(number, frames):
    return dict.fromkeys(frames, number)


def reads_table(reads, track=0):
    logs = np.zeros((len(reads), len(NUMBERS)))
    for row, read in zip(logs, reads.values(), strict=True):
        number, chance = (read, 0.98) if isinstance(read, str) else read
        row[:] = np.log((1 - chance) * READER_PRIOR)  # a reader in doubt falls back on its prior
        row[INDEX[number]] = np.log(chance)
    frames = np.array(list(reads), int)
    return table(
        READ, len(reads), frame=frames, time=frames / FPS, track=track, legible=0.99, surprise=packed_logs(logs)
    )


def scripted_video(walks, name="video.mp4", cuts=()):
    index = np.arange(max(walk.frames.stop for walk in walks))
    shots = np.searchsorted(cuts, index, "right")
    boxes, looks, reads = [], [], []
    for track, walk in enumerate(walks):
        frames = np.array(walk.frames)
        key = {"frame": frames, "time": frames / FPS, "track": track}
        left = walk.x + walk.speed * (frames - frames[0])
        xyxy = left[:, None] * [1, 0, 1, 0] + [0, 300, 40, 400]
        doubts = [walk.doubts.get(frame, 0) for frame in walk.frames]
        boxes.append(table(BOX, len(frames), **key, xyxy=xyxy, score=0.8, doubt=doubts, referee=walk.referee))
        kit = 255 * (np.arange(128) == list(SHIRTS).index(walk.kit))
        looks.append(table(LOOK, len(frames), **key, kit=kit, colour=SHIRTS[walk.kit]))
        reads.append(reads_table(walk.reads, track))
    tables = [np.concatenate(rows) for rows in (boxes, looks, reads)]
    evidence = Evidence(
        table(FRAME, len(index), frame=index, time=index / FPS, shot=shots, camera=STILL),
        *(rows[np.argsort(rows["frame"], kind="stable")] for rows in tables),
    )
    return ObservedVideo(name, Path(name), f"{sum(name.encode()):016x}", (4000, 720), FPS, "given", "0", evidence)


def roster_of(**teams):
    return Roster(tuple(Entry(team, n, f"{team} {n}") for team, numbers in teams.items() for n in numbers.split()))


def resolved(*videos, roster=None, sport=None):
    videos = [video if isinstance(video, ObservedVideo) else scripted_video(video) for video in videos]
    return Result(videos, roster or Roster(), find_sport(sport), None)


def who(result, track, frame, video=0):
    found = result.at(frame, video)
    (row,) = np.flatnonzero(found.tracker_id == track)
    return {key: values[row].item() for key, values in found.data.items()}
