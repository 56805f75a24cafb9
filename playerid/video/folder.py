"""A folder of pictures as the frames of a video."""

import hashlib
import math
import warnings
from collections.abc import Generator
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from playerid.arrays import Floats, Image
from playerid.errors import InputError, InputWarning
from playerid.picture_files import load_picture, natural_order, picture_size, pictures_in
from playerid.pictures import resized
from playerid.video.frames import Footage, Frame, check_size

_SAMPLED = 64  # files whose bytes, and not only their sizes, go into the fingerprint


class FrameFolder(Footage):
    """The pictures directly in the folder, with 9.jpg before 10.jpg."""

    def __init__(self, path: Path, fps: float | None) -> None:
        self.path, self._files = path, sorted(pictures_in(path), key=natural_order)
        if not self._files:
            raise InputError(f"{path}: is a folder with neither videos nor pictures in it")
        if fps is None or not 0 < fps < math.inf:
            raise InputError(f"{path}: is a folder of pictures; give their frame rate with --fps")
        self.fps, self.seconds = fps, len(self._files) / fps
        check_size(self._files[0], *picture_size(self._files[0]))
        height, width = load_picture(self._files[0]).shape[:2]
        self.size = width, height

    @cached_property
    def fingerprint(self) -> str:
        digest = hashlib.sha256(repr((float(self.fps), [file.stat().st_size for file in self._files])).encode())
        for file in self._files[:: -(-len(self._files) // _SAMPLED)]:
            digest.update(file.read_bytes())
        return digest.hexdigest()[:16]

    @property
    def times(self) -> Floats:
        return np.arange(len(self._files)) / self.fps

    def frames(self, since: float = 0.0, threads: int = 0) -> Generator[Frame, None, None]:
        for index in range(max(0, int(since * self.fps) - 2), len(self._files)):
            yield Frame(index, index / self.fps, partial(self._image, self._files[index]))

    def _image(self, file: Path) -> Image:
        try:
            return resized(load_picture(file), *self.size)
        except InputError as error:
            warnings.warn(f"{error}; it counts as a black frame", InputWarning, stacklevel=2)
            return np.zeros((*self.size[::-1], 3), np.uint8)
