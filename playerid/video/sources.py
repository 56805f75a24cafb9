"""From the paths that a user gives to the videos of a match."""

import os
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path

from playerid.errors import InputError, InputWarning, LeftOutWarning
from playerid.files import StrPath, annotated_name
from playerid.match import ObservedVideo
from playerid.picture_files import natural_order
from playerid.video.folder import FrameFolder
from playerid.video.frames import Footage
from playerid.video.reader import Video
from playerid.video.writer import drawn_from

_SUFFIXES = set(".mp4 .m4v .mov .mkv .webm .avi .mts .m2ts .ts .mpg .mpeg .mxf .wmv .flv .3gp .ogv .dv .vob".split())


def open_footage(path: Path, fps: float | None) -> Footage:
    return FrameFolder(path, fps) if path.is_dir() else Video(path)


def reopened(video: ObservedVideo) -> Footage:
    footage = open_footage(video.path, video.fps)
    if footage.fingerprint != video.fingerprint:
        raise InputError(f"{video.path}: has changed since it was observed; run it again")
    return footage


def open_videos(paths: Iterable[StrPath], fps: float | None = None) -> dict[str, Footage]:
    """By name: the file's, with as many of its folders as it takes to tell them apart."""
    first: dict[str, Footage] = {}
    for path in map(Path, paths):
        members = _videos_in(path)
        for video in _usable(members) if members else [open_footage(path, fps)]:
            if first.setdefault(video.fingerprint, video) is not video:
                problem = f"{video.path}: the same video as {first[video.fingerprint].path}"
                if not members:
                    raise InputError(f"{problem}; give it once")
                warnings.warn(f"{problem}; it is used once", InputWarning, stacklevel=2)
    if not (videos := list(first.values())):
        raise InputError("no video was given that can be read")
    parts = [Path(os.path.abspath(video.path)).parts[1:] for video in videos]
    for depth in range(1, max(map(len, parts)) + 1):
        names = ["/".join(own[-depth:]) for own in parts]
        if len({annotated_name(name).casefold() for name in names}) == len(names):
            return dict(zip(names, videos, strict=True))
    raise InputError(f"{videos[-1].path}: two videos have names too alike to tell apart; rename one")


def _videos_in(folder: Path) -> list[Path]:
    """But for those that playerid drew, which would count everyone twice."""
    files = [file for file in folder.glob("[!.]*") if file.suffix.lower() in _SUFFIXES and file.is_file()]
    return sorted((file for file in files if drawn_from(file) is None), key=natural_order)


def _usable(files: list[Path]) -> Iterator[Video]:
    for file in files:
        try:
            yield Video(file)
        except InputError as error:
            warnings.warn(f"{error}; it is left out", LeftOutWarning, stacklevel=2)
