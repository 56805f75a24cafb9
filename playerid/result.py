"""Who is who in a match, and the ways to take it away."""

import hashlib
import os
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import av

from playerid.arrays import Image
from playerid.errors import InputError
from playerid.identity.resolve import players_in, resolve_match
from playerid.identity.timeline import Timeline
from playerid.match import ObservedVideo, Player
from playerid.output.summary import summary
from playerid.output.tables import write_detections, write_players
from playerid.progress import progress_bar
from playerid.roster import Roster
from playerid.sports import Sport
from playerid.store import DETECTIONS, PLAYERS, ResultFolder
from playerid.video.reader import Frame, Video
from playerid.video.writer import write_redrawn

if TYPE_CHECKING:
    import supervision as sv


class Result:
    """Made by `playerid.identify` and `playerid.resolve`.

    Where a method takes `video`, it is a name from `videos` or a place in that list; one video needs none.
    """

    def __init__(self, videos: Sequence[ObservedVideo], roster: Roster, sport: Sport, saved_in: Path | None) -> None:
        self.roster, self._sport, self._saved_in = roster, sport, saved_in and saved_in.resolve()
        self.timelines, self.teams = resolve_match(videos, roster, sport)
        self.videos = [video.name for video in videos]

    @cached_property
    def players(self) -> list[Player]:
        """One entry for each player who was identified, by team and number."""
        return players_in(self.timelines)

    def frame_count(self, video: str | int | None = None) -> int:
        """How many frames of the video decoded."""
        return len(self._timeline(video))

    def at(self, frame: int, video: str | int | None = None) -> "sv.Detections":
        """Everyone in a frame, with role, team, number, name, player_id, confidence, source and label in `.data`."""
        from playerid.output.detections import as_detections  # supervision takes half a second to import

        timeline = self._timeline(video)
        rows = timeline.at(frame)
        return as_detections(
            rows["xyxy"], rows["track"], [timeline.identities[who] for who in rows["who"]], rows["read"]
        )

    def annotate(self, path: str | os.PathLike[str], video: str | int | None = None, *, progress: bool = False) -> None:
        """Write the video with everyone's name on it, as H.264 in MP4 with the source's sound."""
        from playerid.output.drawing import Painter

        observed, target = self._timeline(video).video, Path(path)
        if target.exists() and any(t.video.path.exists() and target.samefile(t.video.path) for t in self.timelines):
            raise InputError(f"{target}: is a video of this match, and would be lost; choose another name")
        if target.is_dir():
            raise InputError(f"{target}: is a folder; give the name of a file, such as named.mp4")
        source = Video(observed.path)
        if source.fingerprint != observed.fingerprint:
            raise InputError(f"{observed.path}: has changed since it was observed; run it again")
        target.parent.mkdir(parents=True, exist_ok=True)
        paint, count = Painter(self.teams, observed.size), self.frame_count(video)
        with progress_bar(f"drawing {observed.name}", count, progress) as bar:

            def draw(frame: Frame) -> Image:
                bar.update()
                return paint(frame.image, self.at(frame.index, video)) if frame.index < count else frame.image

            try:
                write_redrawn(source, target, draw)
            except av.FFmpegError as error:
                raise OSError(error.errno, f"the video could not be written ({error.strerror})", str(target)) from error

    def save(self, folder: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Write the tables and the evidence. A result of another video is replaced only with `overwrite`."""
        store, videos = ResultFolder(Path(folder)), [timeline.video for timeline in self.timelines]
        store.prepare((video.fingerprint for video in videos), (), overwrite)
        chunks = []
        for index, video in enumerate(videos):
            count = store.chunk_files(video.fingerprint, video.models).count()
            if not (count and store.path.resolve() == self._saved_in):
                # Named by its content, since a callable detector has no other fingerprint.
                content = hashlib.sha256(video.evidence.boxes.tobytes() + video.evidence.reads.tobytes()).hexdigest()
                videos[index], count = replace(video, models=f"whole{content[:16]}"), 1
                store.chunk_files(video.fingerprint, videos[index].models).save(0, video.evidence)
            chunks.append(count)
        store.save(videos, chunks, self.roster, self._sport.name)
        write_detections(self.timelines, store.path / DETECTIONS)
        write_players(self.players, store.path / PLAYERS)

    def summary(self) -> str:
        """Who was seen, as lines of text."""
        return summary(self.players, self.teams, self.roster)

    def _timeline(self, video: str | int | None) -> Timeline:
        if video is None and len(self.videos) == 1:
            video = 0
        if isinstance(video, int) and 0 <= video < len(self.videos):
            return self.timelines[video]
        if video not in self.videos:
            raise InputError(f"say which video of the match with video=, one of: {', '.join(self.videos)}")
        return self.timelines[self.videos.index(str(video))]
