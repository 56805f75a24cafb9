"""Times as people type them, and the passages of a video that they choose."""

import math
import re
from collections.abc import Iterable
from typing import TypeAlias

from playerid.errors import InputError

Time: TypeAlias = float | str
Passage: TypeAlias = tuple[float, float]
WHOLE: tuple[Passage, ...] = ((0.0, math.inf),)


def seconds_of(time: Time) -> float:
    """Of a number of seconds, or of `90`, `1:30`, `1:30.5` or `1:01:30`."""
    if not isinstance(time, str):
        if not time >= 0:
            raise InputError(f"{time} is not a time; give seconds from 0 up")
        return float(time)
    if not re.fullmatch(r"\d{1,9}(:[0-5]\d){0,2}(\.\d+)?", time.strip()):
        raise InputError(f"{time!r} is not a time; write seconds, or 12:30, or 1:12:30")
    return sum(float(part) * 60**place for place, part in enumerate(reversed(time.split(":"))))


def clock_text(seconds: float) -> str:
    return f"{int(seconds // 60)}:{seconds % 60:06.3f}".removesuffix(".000")


def chosen_passages(
    start: Time | None, end: Time | None, exclude: Iterable[str | tuple[Time, Time]]
) -> tuple[Passage, ...]:
    """From `start` to `end`, without the pairs of times, or texts such as `45:00-60:00`, in `exclude`."""
    passages = [(seconds_of(start or 0), math.inf if end is None else seconds_of(end))]
    for pair in [exclude] if isinstance(exclude, str) else exclude:
        if not isinstance(pair, Iterable):
            raise InputError(f"exclude takes a list of passages, as in [(2700, 3600)], not {exclude!r}")
        times = [seconds_of(time) for time in (pair.split("-") if isinstance(pair, str) else pair)]
        if len(times) != 2 or times[0] >= times[1]:
            raise InputError(f"{pair!r} is not a passage; give its start and its end, as in 45:00-60:00")
        passages = [part for a, b in passages for part in ((a, min(b, times[0])), (max(a, times[1]), b))]
    if not (passages := [(a, b) for a, b in passages if a < b]):
        raise InputError("start, end and exclude leave nothing of the video")
    return tuple(passages)
