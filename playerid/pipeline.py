"""The whole job in one call: check the input, observe each video, resolve the match."""

import os
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from playerid import __version__
from playerid.errors import InputError
from playerid.evidence import Evidence, stitched
from playerid.files import StrPath
from playerid.finders import DetectorSource, ReadyDetections, digest, finder_for, ready_finder
from playerid.identity.resolve import match_roster
from playerid.jersey.reader import JerseyReader, as_reader
from playerid.match import ObservedVideo
from playerid.observe import CHUNK_SECONDS, SAMPLE_SECONDS, Finder, chunked, observe_chunk
from playerid.progress import progress_bar
from playerid.result import Result
from playerid.roster import RosterSource, load_roster
from playerid.runtime import WEIGHTS
from playerid.sports import find_sport
from playerid.store import ChunkFiles, ResultFolder, annotated_name, file_stem
from playerid.video.reader import Frame, Video


def identify(
    videos: StrPath | Iterable[StrPath],
    roster: RosterSource = None,
    sport: str | None = None,
    *,
    detector: DetectorSource = None,
    detections: "ReadyDetections | None" = None,
    reader: JerseyReader | StrPath | None = None,
    progress: bool = False,
) -> Result:
    """Say who is who in a video, or in several that are one match.

    `detector` replaces the embedded one: an Ultralytics model or its path, or a function from a BGR
    frame to `sv.Detections`. `detections` are ready ones, tracked or not, for each frame of one video.
    `reader` is a `JerseyReader`, or a folder that `playerid train` wrote.
    """
    players, rules = match_roster(load_roster(roster)), find_sport(sport)
    sources = open_videos([videos] if isinstance(videos, str | os.PathLike) else videos)
    if detections is not None and (detector is not None or len(sources) > 1):
        raise InputError("ready detections are for one video, and take the place of a detector")
    watcher = _Watcher(detector, detections, reader, progress)
    return Result([watcher.observe(name, video, None) for name, video in sources.items()], players, rules, None)


def run(
    videos: Sequence[StrPath],
    out: Path,
    roster: RosterSource,
    sport: str | None,
    *,
    detector: Path | None = None,
    reader: JerseyReader | None = None,
    separate: bool = False,
    annotate: bool = True,
    overwrite: bool = False,
    progress: bool = False,
) -> Iterator[tuple[Path, Result]]:
    """`identify` into a folder, keeping evidence as it comes, and reusing what an earlier run left there."""
    players, rules, sources = match_roster(load_roster(roster)), find_sport(sport), open_videos(videos)
    matches = {out: sources}
    if separate:
        matches = {out / file_stem(name): {name: sources[name]} for name in sources}
    watcher = _Watcher(detector, None, reader, progress)
    for folder, match in matches.items():
        outputs = [annotated_name(name) for name in match] if annotate else []
        ResultFolder(folder).prepare((video.fingerprint for video in match.values()), outputs, overwrite)
    for folder, match in matches.items():
        observed = [watcher.observe(name, video, ResultFolder(folder)) for name, video in match.items()]
        result = Result(observed, players, rules, folder)
        result.save(folder, overwrite=overwrite)
        if annotate:
            annotate_all(result, folder, progress)
        yield folder, result


def resolve(folder: StrPath, roster: RosterSource = None, sport: str | None = None) -> Result:
    """Identities again, from saved evidence and without the video. Roster and sport default to the saved ones."""
    players, rules = match_roster(load_roster(roster)), find_sport(sport)
    videos, saved_roster, saved_sport = ResultFolder(Path(folder)).load()
    return Result(
        videos, saved_roster if roster is None else players, rules if sport else find_sport(saved_sport), Path(folder)
    )


def annotate_all(result: Result, folder: Path, progress: bool) -> None:
    for name in result.videos:
        result.annotate(folder / annotated_name(name), name, progress=progress)


def open_videos(paths: Iterable[StrPath]) -> dict[str, Video]:
    """By name: the file's, with as many of its folders as it takes to tell them apart."""
    videos = [Video(Path(path)) for path in paths]
    if not videos:
        raise InputError("no video was given")
    first: dict[str, Video] = {}
    for video in videos:
        if first.setdefault(video.fingerprint, video) is not video:
            raise InputError(f"{video.path}: the same video as {first[video.fingerprint].path}; give it once")
    parts = [Path(os.path.abspath(video.path)).parts[1:] for video in videos]
    for depth in range(1, max(map(len, parts)) + 1):
        names = ["/".join(own[-depth:]) for own in parts]
        if len({annotated_name(name).casefold() for name in names}) == len(names):
            return dict(zip(names, videos, strict=True))
    raise InputError(f"{videos[-1].path}: two videos have names too alike to tell apart; rename one")


class _Watcher:
    """The models of one job, loaded once for all its videos."""

    def __init__(
        self,
        detector: DetectorSource,
        detections: "ReadyDetections | None",
        reader: JerseyReader | StrPath | None,
        progress: bool,
    ) -> None:
        self._find: Finder = finder_for(detector) if detections is None else ready_finder(detections)
        self._reader, self._progress = as_reader(reader), progress
        self._sample_seconds = SAMPLE_SECONDS if detections is None else 0.0
        files = [WEIGHTS / "detector.onnx", *self._reader.files]
        self._detector = "embedded" if detector is None and detections is None else "given"
        if isinstance(detector, str | os.PathLike):
            self._detector, files = Path(detector).name, [*files, Path(detector)]
        self._models = digest(files, f"{__version__} {self._detector} {self._sample_seconds} {CHUNK_SECONDS}")

    def observe(self, name: str, video: Video, folder: ResultFolder | None) -> ObservedVideo:
        files = folder.chunk_files(video.fingerprint, self._models) if folder else None
        with progress_bar(f"watching {name}", round(video.seconds * video.fps), self._progress) as bar:

            def counted() -> Iterator[Frame]:
                for frame in video.frames():
                    yield frame
                    bar.update()
                bar.total = bar.n  # containers misstate their length

            evidence = stitched(self._chunks(counted(), files))
        path = video.path.resolve()
        return ObservedVideo(
            name, path, video.fingerprint, video.size, video.fps, self._detector, self._models, evidence
        )

    def _chunks(self, frames: Iterator[Frame], files: ChunkFiles | None) -> Iterator[Evidence]:
        for index, run_of_frames in enumerate(chunked(frames)):
            chunk = None
            with suppress(InputError):  # not there yet, or damaged
                chunk = files.load(index) if files else None
            if chunk is None:
                chunk = observe_chunk(run_of_frames, self._find, self._reader, self._sample_seconds)
                if files:
                    files.save(index, chunk)
            deque(run_of_frames, maxlen=0)
            yield chunk
