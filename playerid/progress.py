"""The progress bar."""

from typing import NoReturn

from tqdm import tqdm

from playerid.errors import printable


def progress_bar(title: str, total: int, shown: bool, unit: str = "frames") -> "tqdm[NoReturn]":
    return tqdm(desc=printable(title), total=total or None, unit=f" {unit}", disable=not shown, mininterval=0.5)
