"""Writing files so that a half-written one never passes for a whole one."""

import os
import re
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

from playerid.errors import InputError

StrPath: TypeAlias = str | os.PathLike[str]
_LONGEST_STEM = 240  # bytes, of the 255 that file systems allow
_PARTIAL = ".partial-"


def annotated_name(video_name: str) -> str:
    return f"{file_stem(video_name)}.named.mp4"


def file_stem(video_name: str) -> str:
    """For the files made from a video. Only the usual ending is dropped, so that a.mp4 and a.mov stay apart."""
    stem, dot, ending = re.sub(r"[/\\]", "_", video_name).rpartition(".")
    name = stem if ending.lower() == "mp4" and stem.strip(".") else f"{stem}-{ending}" if dot else f"{ending}-video"
    return os.fsencode(name)[-_LONGEST_STEM:].decode(errors="ignore")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a path to write to, which takes the place of `path` only if the block succeeds."""
    partial = path.with_name(f"{_PARTIAL}{uuid.uuid4().hex[:12]}{path.suffix}")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def remove_partial_files(folder: Path) -> None:
    """Those that a killed process left."""
    for file in folder.glob(f"{_PARTIAL}*"):
        file.unlink(missing_ok=True)


def writable_folder(path: Path, empty: bool = False) -> None:
    """Makes the folder and proves that it can be written. With `empty`, one that holds anything is refused."""
    try:
        path.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path).close()
    except OSError as error:
        cause = "it is a file" if path.is_file() else error.strerror
        raise InputError(f"{path}: cannot write to this folder ({cause})") from error
    if empty and any(path.glob("[!.]*")):
        raise InputError(f"{path}: is not empty, and its files would be mixed up or lost; choose another folder")
