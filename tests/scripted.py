"""Evidence written by hand, for testing identity logic with no model."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from playerid.boxes import STILL
from playerid.corrections import Correction
from playerid.evidence import BOX, FIGURE, FRAME, LOOK, READ, TRAITS, Evidence, packed_logs, table
from playerid.facts import Facts
from playerid.match import ObservedVideo
from playerid.numbers import INDEX, NUMBERS, READER_PRIOR
from playerid.people import ROLES
from playerid.result import Result
from playerid.roster import Entry, Roster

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
    looks_like: str = "player"
    declared: str = ""  # the class that the user's detector gave
    face: int | None = None  # walks with one face look alike
    score: float = 0.8
    ground: tuple = (50, -30, 30)
    changes: tuple = (np.inf, "")  # a frame, and the kit from then on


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
    boxes, looks, figures, reads = [], [], [], []
    for track, walk in enumerate(walks):
        frames = np.array(walk.frames)
        key = {"frame": frames, "time": frames / FPS, "track": track}
        left = walk.x + walk.speed * (frames - frames[0])
        xyxy = left[:, None] * [1, 0, 1, 0] + [0, 300, 40, 400]
        doubts = [walk.doubts.get(frame, 0) for frame in walk.frames]
        declared = np.array(ROLES) == walk.declared
        boxes.append(table(BOX, len(frames), **key, xyxy=xyxy, score=walk.score, doubt=doubts, roles=declared))
        kits = [walk.kit if frame < walk.changes[0] else walk.changes[1] for frame in walk.frames]
        kit = 255 * np.eye(128)[[list(SHIRTS).index(kit) for kit in kits]]
        looks.append(table(LOOK, len(frames), **key, kit=kit, colour=[SHIRTS[kit] for kit in kits]))
        traits = np.random.default_rng(1000 + track if walk.face is None else walk.face).normal(0, 30, (2, TRAITS))
        roles = 0.02 + 0.92 * (np.array(ROLES) == walk.looks_like) if walk.looks_like else [0.45, 0.05, 0.25, 0.25]
        figures.append(table(FIGURE, len(frames), **key, roles=roles, traits=traits, ground=walk.ground))
        reads.append(reads_table(walk.reads, track))
    tables = [np.concatenate(rows) for rows in (boxes, looks, figures, reads)]
    evidence = Evidence(
        table(FRAME, len(index), frame=index, time=index / FPS, shot=shots, camera=STILL),
        *(rows[np.argsort(rows["frame"], kind="stable")] for rows in tables),
    )
    fingerprint = f"{sum(name.encode()):016x}"
    return ObservedVideo(name, Path(name), fingerprint, (4000, 720), FPS, "given", "0", (), evidence)


def pointing(walk, frame, *who, video="", **more):
    """A correction that points at a walk."""
    return Correction(video, frame, walk.x + walk.speed * (frame - walk.frames[0]) + 20, 350, *who, **more)


def roster_of(**teams):
    return Roster(tuple(Entry(team, n, f"{team} {n}") for team, numbers in teams.items() for n in numbers.split()))


def resolved(*videos, roster=None, sport=None, **facts):
    videos = [video if isinstance(video, ObservedVideo) else scripted_video(video) for video in videos]
    return Result(videos, Facts().updated(roster, sport, **facts))


def who(result, track, frame, video=0):
    found = result.at(frame, video)
    (row,) = np.flatnonzero(found.tracker_id == track)
    return {key: values[row].item() for key, values in found.data.items()}
