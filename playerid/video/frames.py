"""What every source of frames offers, whether a video file or a folder of pictures."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from playerid.arrays import Floats, Image
from playerid.errors import InputError

MOST_PIXELS = 8192 * 4320


def check_size(path: Path, width: int, height: int) -> None:
    if width * height > MOST_PIXELS or max(width, height) > 16_384:
        raise InputError(f"{path}: {width}x{height} is beyond the limit of 8192x4320 pixels, and 16,384 a side")


@dataclass
class Frame:
    """`time` is seconds since the first frame. The pixels are converted only when asked for."""

    index: int
    time: float
    convert: Callable[[], Image]

    @cached_property
    def image(self) -> Image:
        return self.convert()


class Footage(ABC):
    """`size` is that of the upright picture in square pixels. `seconds` is only what the file claims."""

    path: Path
    size: tuple[int, int]
    fps: float
    seconds: float

    @property
    @abstractmethod
    def fingerprint(self) -> str:
        """Quick for any size, and the same after a move."""

    @property
    @abstractmethod
    def times(self) -> Floats | None:
        """Of every frame, where they can be had without decoding; only then can `frames` begin in the middle."""

    @abstractmethod
    def frames(self, since: float = 0.0, threads: int = 0) -> Generator[Frame, None, None]:
        """In order, from two frames or more before `since`. Damage is skipped, and named in a warning."""


class Cursor:
    """Gives one passage after another, in order, and decodes between them only where it cannot seek."""

    def __init__(self, footage: Footage, threads: int = 0) -> None:
        self._footage, self._threads = footage, threads
        self._frames: Iterator[Frame] | None = None
        self._last: Frame | None = None
        self._next: Frame | None = None
        self._reached = 0.0

    @property
    def finished(self) -> bool:
        return self._frames is not None and self._next is None

    def passage(self, start: float, end: float, with_previous: bool = False) -> Iterator[Frame]:
        """The frames from `start` until before `end`; `with_previous` puts the one before them first, if any."""
        if self._frames is None or (start > self._reached and self._footage.times is not None):
            self._frames = self._footage.frames(start, self._threads)
            self._last, self._next = None, next(self._frames, None)
        # Here, and not in the thread that takes the frames, where Ctrl-C would have to wait for it.
        while self._next is not None and self._next.time < start:
            self._last, self._next = self._next, next(self._frames, None)
        self._reached = end
        return self._until(self._frames, end, with_previous)

    def _until(self, frames: Iterator[Frame], end: float, with_previous: bool) -> Iterator[Frame]:
        if with_previous and self._last is not None and self._next is not None and self._next.time < end:
            yield self._last
        while self._next is not None and self._next.time < end:
            yield self._next
            self._last, self._next = self._next, next(frames, None)
