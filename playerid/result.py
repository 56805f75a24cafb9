"""Who is who in a match, and the ways to take it away."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from playerid.corrections import Correction, write_corrections
from playerid.errors import InputError
from playerid.facts import Facts
from playerid.files import StrPath
from playerid.identity.explain import Explanation, explain
from playerid.identity.resolve import Resolution, players_in
from playerid.identity.timeline import Timeline
from playerid.match import ObservedVideo, Player
from playerid.output.summary import summary
from playerid.output.tables import write_detections, write_players
from playerid.review.report import write_report
from playerid.store import DETECTIONS, PLAYERS, REPORT, REVIEWED, ResultFolder

if TYPE_CHECKING:
    import pandas as pd
    import supervision as sv

    from playerid.export.ground import PointSource
    from playerid.scoring import Scores


class Result:
    """Made by `playerid.identify` and `playerid.resolve`.

    Where a method takes `video`, it is a name from `videos` or a place in that list; one video needs none.
    """

    def __init__(self, videos: Sequence[ObservedVideo], facts: Facts, reviewed: Sequence[Correction] = ()) -> None:
        self.roster, self.reviewed = facts.roster, tuple(reviewed)
        # One that stood in the saved facts too could not be undone.
        self.facts = replace(facts, corrections=tuple(one for one in facts.corrections if one not in reviewed))
        self.resolution = Resolution(videos, self.facts, reviewed)
        self.timelines, self.teams = self.resolution.timelines, self.resolution.assignment.teams
        self.videos = [video.name for video in videos]

    @cached_property
    def players(self) -> list[Player]:
        """One entry for each player who was identified, by team and number."""
        return players_in(self.timelines, self.roster)

    def frame_count(self, video: str | int | None = None) -> int:
        """How many frames the video has, up to the end of the last chosen passage."""
        return len(self._timeline(video))

    def at(self, frame: int, video: str | int | None = None) -> "sv.Detections":
        """Everyone in a frame, with role, team, number, name, player_id, confidence, source and label in `.data`."""
        from playerid.output.detections import detections_at  # supervision takes half a second to import

        return detections_at(self._timeline(video), frame)

    def explain(self, frame: int, track_id: int, video: str | int | None = None) -> Explanation:
        """Why this track has its identity in this frame: the reads that support it, and the runner-up."""
        timeline = self._timeline(video)
        rows = timeline.at(frame)
        if track_id not in rows["track"]:
            raise InputError(
                f"{timeline.video.name}: frame {frame} has the tracks {rows['track'].tolist()}, not {track_id}"
            )
        return explain(self.resolution.assignment, self.timelines, int(rows["who"][rows["track"] == track_id][0]))

    def annotate(self, path: StrPath, video: str | int | None = None, *, progress: bool = False) -> None:
        """Write the video with everyone's name on it, as H.264 in MP4 with the source's sound."""
        from playerid.output.films import write_annotated

        write_annotated(self._timeline(video), self.teams, self._free(path), progress)

    def reel(self, player: str, path: StrPath, *, progress: bool = False) -> None:
        """Write the passages that show one player, highlighted. `player` is an id, a name, or team:number."""
        from playerid.output.films import find_player, write_reel

        write_reel(self.timelines, self.teams, find_player(player, self.players), self._free(path), progress)

    def dataframe(self, table: str = "detections", *, points: "PointSource" = ()) -> "pd.DataFrame":
        """`detections`, `players` or `stints`; with `points`, also `positions` and `distances`."""
        from playerid.export.flat import dataframe
        from playerid.export.tables import table_of

        return dataframe(table_of(self, table, points))

    def export(
        self,
        path: StrPath,
        format: str,
        *,
        table: str = "detections",
        points: "PointSource" = (),
        field_size: Iterable[float] | str | None = None,
        overwrite: bool = False,
    ) -> list[Path]:
        """Write one of the formats of `playerid export`, and return the files written."""
        from playerid.export.dispatch import export

        return export(self, self._free(path, folder=True), format, table, points, field_size, overwrite)

    def evaluate(self, labels: StrPath, *, named_teams: bool = False) -> "Scores":
        """Score against labelled boxes. With `named_teams`, the labels' team names must be the result's."""
        from playerid.scoring import score

        return score(self, Path(labels), named_teams)

    def save(self, folder: StrPath, *, overwrite: bool = False) -> None:
        """Write the tables, the report and the evidence. Another video's result is replaced only with `overwrite`."""
        store, videos = ResultFolder(Path(folder)), [timeline.video for timeline in self.timelines]
        store.prepare((video.fingerprint for video in videos), (), overwrite)
        store.save([_kept(video, store) for video in videos], self.facts)
        if self.reviewed and not (store.path / REVIEWED).exists():
            write_corrections(self.reviewed, store.path / REVIEWED)
        write_detections(self.timelines, store.path / DETECTIONS)
        write_players(self.players, self.roster, store.path / PLAYERS)
        write_report(self.resolution, self.players, store.path / REPORT)

    def summary(self) -> str:
        """Who was seen, as lines of text."""
        return summary(self.players, self.teams, self.roster)

    def _free(self, path: StrPath, folder: bool = False) -> Path:
        """A path that may be written."""
        target = Path(path)
        if target.exists() and any(t.video.path.exists() and target.samefile(t.video.path) for t in self.timelines):
            raise InputError(f"{target}: is a video of this match, and would be lost; choose another name")
        if target.is_dir() and not folder:
            raise InputError(f"{target}: is a folder; give the name of a file, such as named.mp4")
        return target

    def _timeline(self, video: str | int | None) -> Timeline:
        if video is None and len(self.videos) == 1:
            video = 0
        if isinstance(video, int) and 0 <= video < len(self.videos):
            return self.timelines[video]
        if video not in self.videos:
            raise InputError(f"say which video of the match with video=, one of: {', '.join(self.videos)}")
        return self.timelines[self.videos.index(str(video))]


def load_result(store: ResultFolder, facts: Facts) -> Result:
    videos = store.videos()
    return Result(videos, facts, store.reviewed(videos))


def _kept(video: ObservedVideo, store: ResultFolder) -> ObservedVideo:
    """The video, with its evidence in this folder."""
    if video.chunks and all(map(store.chunk_files(video.fingerprint, video.models).has, video.chunks)):
        return video
    # Named by its content, since a callable detector has no other fingerprint.
    content = hashlib.sha256(video.evidence.boxes.tobytes() + video.evidence.reads.tobytes()).hexdigest()
    video = replace(video, models=content[:16], chunks=("whole",))
    store.chunk_files(video.fingerprint, video.models).save("whole", video.evidence)
    return video
