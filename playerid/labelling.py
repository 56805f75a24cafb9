"""Cuts training crops from a user's own videos, sorted into a folder for each proposed number."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image as Picture

from playerid.arrays import Floats
from playerid.identity.timeline import Timeline
from playerid.jersey.labelled import NONE_FOLDER, TRACKLET_MARK, UNSURE_FOLDER
from playerid.numbers import INDEX
from playerid.output.text import write_rows
from playerid.people import PLAYING
from playerid.pictures import cut
from playerid.progress import progress_bar
from playerid.result import Result
from playerid.video.frames import Cursor
from playerid.video.sources import reopened

PROPOSALS = "proposals.csv"
_APART_SECONDS = 0.3  # nearer crops are twins
_LEGIBLE, _PLAIN = 0.5, 0.1
_SMALLEST = 40  # pixels of a person


@dataclass(frozen=True)
class Proposal:
    """One crop. `folder` is the tracklet's voted number, or says that none shows or that the vote was unsure."""

    frame: int
    track: int
    box: Floats
    legible: float
    folder: str
    confidence: float


def write_proposals(result: Result, out: Path, per_tracklet: int, progress: bool) -> int:
    """The crops, and a list of them with the most legible first. Returns how many."""
    listed = []
    for timeline in result.timelines:
        wanted: dict[int | None, list[Proposal]] = defaultdict(list)
        for proposal in _proposals(timeline, per_tracklet):
            wanted[proposal.frame].append(proposal)
        video = timeline.video
        stem = re.sub(r"[^\w.-]+", "_", video.name).lstrip(".")
        with progress_bar(f"cutting {video.name}", len(video.evidence.frames), progress) as bar:
            first, last = video.evidence.frames["time"][[0, -1]]
            for frame in Cursor(reopened(video)).passage(first, last + 1e-6):
                bar.update()
                for one in wanted.get(timeline.frame_at(frame.time), ()):
                    file = Path(one.folder, f"{stem}{TRACKLET_MARK}{one.track:05d}-frame-{one.frame:06d}.png")
                    (out / one.folder).mkdir(exist_ok=True)
                    Picture.fromarray(cut(frame.image, one.box)[..., ::-1]).save(out / file, compress_level=1)
                    figures = (
                        f"{one.legible:.3f}",
                        f"{one.confidence:.3f}",
                        video.name,
                        str(one.frame),
                        str(one.track),
                    )
                    listed.append((file.as_posix(), one.folder, *figures))
    with (out / PROPOSALS).open("w", newline="", encoding="utf-8", errors="replace") as table:
        header = ["file", "proposed", "legible", "confidence", "video", "frame", "track_id"]
        write_rows(table, header, sorted(listed, key=lambda row: row[2], reverse=True))
    return len(listed)


def _proposals(timeline: Timeline, per_tracklet: int) -> Iterator[Proposal]:
    """A tracklet's most legible crops, and a third as many in which no number shows."""
    boxes = timeline.video.evidence.boxes
    legible = np.zeros(len(boxes))
    legible[timeline.read_boxes] = timeline.video.evidence.reads["legible"]
    plays = np.array([who.role in PLAYING for who in timeline.identities], bool)
    large = boxes["xyxy"][:, 3] - boxes["xyxy"][:, 1] >= _SMALLEST
    candidates = np.flatnonzero(plays[timeline.who] & large & ((legible >= _LEGIBLE) | (legible < _PLAIN)))
    taken: dict[tuple[int, str], list[float]] = defaultdict(list)
    for index in candidates[np.lexsort((-boxes["score"][candidates], -legible[candidates]))].tolist():
        box, who, shows = boxes[index], timeline.identities[timeline.who[index]], legible[index] >= _LEGIBLE
        folder = (who.number if who.number in INDEX else UNSURE_FOLDER) if shows else NONE_FOLDER
        times = taken[int(box["track"]), folder]
        if len(times) < (per_tracklet if shows else -(-per_tracklet // 3)) and all(
            abs(box["time"] - time) >= _APART_SECONDS for time in times
        ):
            times.append(box["time"])
            yield Proposal(int(box["frame"]), int(box["track"]), box["xyxy"], legible[index], folder, who.confidence)
