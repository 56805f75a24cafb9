"""The whole job in one call: check the input, observe each video, resolve the match."""

import os
import warnings
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from playerid.clock import Time, chosen_passages
from playerid.corrections import CorrectionSource
from playerid.detect.choice import DetectorChoice, DetectorSource, ReadyDetections
from playerid.errors import InputError, LeftOutWarning
from playerid.facts import Facts, PolygonSource
from playerid.files import StrPath, annotated_name, file_stem, remove_partial_files
from playerid.identity.lineups import MatchClock
from playerid.jersey.reader import JerseyReader, ReaderChoice
from playerid.match import ObservedVideo
from playerid.observe.models import Recipe
from playerid.observe.watcher import Task, Watcher
from playerid.result import Result, load_result
from playerid.roster import RosterSource
from playerid.store import ResultFolder
from playerid.video.frames import Footage
from playerid.video.sources import open_videos


def identify(
    videos: StrPath | Iterable[StrPath],
    roster: RosterSource = None,
    sport: str | None = None,
    *,
    teams: Sequence[str] | None = None,
    practice: bool = False,
    periods: Iterable[str] = (),
    field: PolygonSource = (),
    corrections: CorrectionSource = None,
    detector: DetectorSource = None,
    detections: "ReadyDetections | None" = None,
    reader: JerseyReader | StrPath | None = None,
    start: Time | None = None,
    end: Time | None = None,
    exclude: Iterable[str | tuple[Time, Time]] = (),
    fps: float | None = None,
    every_frame: bool = False,
    device: str = "cpu",
    workers: int | None = None,
    ray: str | None = None,
    progress: bool = False,
) -> Result:
    """Say who is who in a video, or in several that are one match. The keywords are the options of `playerid run`.

    `detector` replaces the embedded one: a model, its path or name, a MOTChallenge file, or a function from a BGR
    frame to `sv.Detections`. `detections` are ready ones, tracked or not, for each frame of one video.
    `reader` is a `JerseyReader`, or a folder that `playerid train` wrote.
    """
    facts = Facts().updated(roster, sport, teams, practice, periods, field, corrections)
    sources = open_videos([videos] if isinstance(videos, str | os.PathLike) else videos, fps)
    recipe = Recipe(DetectorChoice.of(detector, detections), ReaderChoice.of(reader), device, every_frame)
    _check(facts, recipe, [sources])
    watcher = Watcher(recipe, chosen_passages(start, end, exclude), workers, ray, progress)
    answers = watcher.observe([Task(name, footage, None) for name, footage in sources.items()])
    return Result(_usable(list(answers)), facts)


def resolve(
    folder: StrPath,
    roster: RosterSource = None,
    sport: str | None = None,
    *,
    teams: Sequence[str] | None = None,
    practice: bool | None = None,
    periods: Iterable[str] | None = None,
    field: PolygonSource | None = None,
    corrections: CorrectionSource = None,
) -> Result:
    """Identities again, from saved evidence and without the video. Whatever is not given stays as it was saved.

    The folder's own corrections.csv, which `playerid review` writes, always applies as well.
    """
    store = ResultFolder(Path(folder))
    return load_result(store, store.facts().updated(roster, sport, teams, practice, periods, field, corrections))


def run(
    sources: dict[str, Footage],
    out: Path,
    facts: Facts,
    watcher: Watcher,
    *,
    separate: bool = False,
    annotate: bool = True,
    overwrite: bool = False,
) -> Iterator[tuple[Path, Result]]:
    """`identify` into a folder, keeping evidence as it comes, and reusing what an earlier run left there."""
    matches = {out / file_stem(name): {name: sources[name]} for name in sources} if separate else {out: sources}
    _check(facts, watcher.recipe, list(matches.values()))
    for folder, match in matches.items():
        outputs = [annotated_name(name) for name in match] if annotate else []
        ResultFolder(folder).prepare((video.fingerprint for video in match.values()), outputs, overwrite)
        remove_partial_files(folder)
    answers = watcher.observe(
        [Task(name, video, ResultFolder(folder)) for folder, match in matches.items() for name, video in match.items()]
    )
    for folder, match in matches.items():
        try:
            store, own = ResultFolder(folder), [next(answers) for _ in match]
            errors = [answer for answer in own if isinstance(answer, InputError)]
            if errors and store.holds_more_than([answer for answer in own if isinstance(answer, ObservedVideo)]):
                raise errors[0]  # going on without it would lose its earlier result
            observed = _usable(own)
            result = Result(observed, facts, store.reviewed(observed))
            result.save(folder, overwrite=overwrite)
            if annotate:
                annotate_all(result, folder, watcher.progress)
        except InputError as error:
            if len(matches) == 1:
                raise
            warnings.warn(f"{error}; it is left out", LeftOutWarning, stacklevel=2)
            continue
        yield folder, result


def annotate_all(result: Result, folder: Path, progress: bool) -> None:
    for name in result.videos:
        result.annotate(folder / annotated_name(name), name, progress=progress)


def _check(facts: Facts, recipe: Recipe, matches: Sequence[dict[str, Footage]]) -> None:
    """What can be refused before the long work."""
    if recipe.detector.is_ready and sum(map(len, matches)) > 1:
        raise InputError("ready detections are for one video")
    for match in matches:
        MatchClock(facts.periods, list(match))


def _usable(answers: Sequence[ObservedVideo | InputError]) -> list[ObservedVideo]:
    """A video that fails costs none of the others."""
    errors = [answer for answer in answers if isinstance(answer, InputError)]
    if len(errors) == len(answers):
        raise errors[0]
    for error in errors:
        warnings.warn(f"{error}; it is left out", LeftOutWarning, stacklevel=3)
    return [answer for answer in answers if isinstance(answer, ObservedVideo)]
