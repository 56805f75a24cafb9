"""The annotated video, and one player's reel."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeAlias

import av
import numpy as np
import supervision as sv

from playerid.arrays import Image
from playerid.clock import Passage
from playerid.errors import InputError
from playerid.groups import firsts
from playerid.identity.teams import Team
from playerid.identity.timeline import Timeline
from playerid.match import Player
from playerid.output.detections import detections_at
from playerid.output.drawing import Painter
from playerid.output.stints import stints
from playerid.progress import progress_bar
from playerid.video.frames import Frame
from playerid.video.sources import reopened
from playerid.video.writer import Clip, write_clips

_Paint: TypeAlias = Callable[[Image, sv.Detections], Image]
_LEAD_SECONDS = 1.0  # of a reel, before and after each time that the player is seen


def write_annotated(timeline: Timeline, teams: Sequence[Team], path: Path, progress: bool) -> None:
    """Of the passages that were observed."""
    frames, footage = timeline.video.evidence.frames, reopened(timeline.video)
    starts = firsts(frames["frame"] - np.arange(len(frames)))
    lasts = np.append(starts[1:], len(frames)) - 1
    ends = frames["time"][lasts] + 0.9 * timeline.paths.durations[lasts]
    if footage.times is not None and ends[-1] >= footage.times[-1]:
        ends[-1] = math.inf
    passages = list(zip(frames["time"][starts].tolist(), ends.tolist(), strict=True))
    _write([(timeline, passages, Painter(teams, footage.size))], path, len(frames), progress)


def write_reel(
    timelines: Sequence[Timeline], teams: Sequence[Team], player: Player, path: Path, progress: bool
) -> None:
    parts, count = [], 0.0
    for timeline in timelines:
        passages: list[Passage] = []
        last = timeline.video.evidence.frames["time"][-1] + timeline.paths.durations[-1]
        for stint in stints(timeline):
            start, end = max(0.0, stint.start - _LEAD_SECONDS), min(last, stint.end + _LEAD_SECONDS)
            if stint.player_id == player.player_id:
                passages.append((passages.pop()[0] if passages and passages[-1][1] >= start else start, end))
        if passages:
            parts.append((timeline, passages, Painter(teams, timeline.video.size).spotlight(player.player_id)))
            count += sum(end - start for start, end in passages) * timeline.video.fps
    _write(parts, path, round(count), progress)


def find_player(typed: str, players: Sequence[Player]) -> Player:
    key = typed.casefold().strip()
    tests: list[Callable[[Player], bool]] = [
        lambda one: key == one.player_id.casefold(),
        lambda one: key in (one.name.casefold(), *(f"{one.team}{mark}{one.number}".casefold() for mark in ": ")),
        lambda one: key.removeprefix("#") == one.number or key in one.name.casefold().split(),
    ]
    found = next(filter(None, ([player for player in players if test(player)] for test in tests)), [])
    if len(found) != 1:
        listed = ", ".join(f"{one.team}:{one.number} {one.name}".strip() for one in found or players) or "nobody"
        raise InputError(
            f"{typed!r} is {'more than one player' if found else 'nobody who was seen'}; choose from {listed}"
        )
    return found[0]


def _write(parts: Sequence[tuple[Timeline, list[Passage], _Paint]], path: Path, count: int, progress: bool) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with progress_bar(f"drawing {path.name}", count, progress) as bar:

        def drawing(timeline: Timeline, paint: _Paint) -> Callable[[Frame], Image]:
            def draw(frame: Frame) -> Image:
                bar.update()
                number = timeline.frame_at(frame.time)
                return frame.image if number is None else paint(frame.image, detections_at(timeline, number))

            return draw

        clips = []
        for timeline, passages, paint in parts:
            footage = reopened(timeline.video)
            clips += [Clip(footage, drawing(timeline, paint), *passage) for passage in passages]
        try:
            write_clips(clips, path)
        except av.FFmpegError as error:
            raise OSError(error.errno, f"the video could not be written ({error.strerror})", str(path)) from error
