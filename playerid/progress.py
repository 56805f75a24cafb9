"""The progress bar."""

from typing import NoReturn

from tqdm import tqdm

from playerid.errors import printable


def progress_bar(title: str, frames: int, shown: bool) -> "tqdm[NoReturn]":
    return tqdm(desc=printable(title), total=frames or None, unit=" frames", disable=not shown, mininterval=0.5)
