"""Writing files so that a half-written one never passes for a whole one."""

import os
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

from playerid.errors import InputError

StrPath: TypeAlias = str | os.PathLike[str]


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a path to write to, which takes the place of `path` only if the block succeeds."""
    partial = path.with_name(f".partial-{uuid.uuid4().hex[:12]}{path.suffix}")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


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
