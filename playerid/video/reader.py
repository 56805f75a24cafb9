"""Opens a video and streams its frames, upright and with their times."""

import hashlib
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from playerid.arrays import Image
from playerid.errors import InputError, InputWarning

MOST_PIXELS = 8192 * 4320
_FINGERPRINT_BLOCKS, _BLOCK = 64, 1 << 16


@dataclass
class Frame:
    """A decoded frame; `time` is seconds since the first one. Its pixels are converted only when asked for."""

    index: int
    time: float
    raw: av.VideoFrame
    _video: "Video"
    _reformatter: VideoReformatter

    @cached_property
    def image(self) -> Image:
        # Every frame takes the first one's size, so that boxes keep their meaning if the stream changes.
        width, height = self._video.size[:: -1 if self._video.quarter_turns % 2 else 1]
        image = self._reformatter.reformat(self.raw, width, height, "bgr24", threads=1).to_ndarray()
        return np.ascontiguousarray(np.rot90(image, self._video.quarter_turns))


class Video:
    """A video file whose first frame is known to decode."""

    def __init__(self, path: Path) -> None:
        self.path = path
        if not path.is_file():
            raise InputError(f"{path}: {'is a folder, not a video' if path.is_dir() else 'no such video file'}")
        if not path.stat().st_size:
            raise InputError(f"{path}: the file is empty")
        try:
            with self.open() as container:
                self._probe(container)
        except av.FFmpegError as error:
            raise InputError(f"{path}: cannot be read as a video ({error.strerror})") from error

    def open(self) -> InputContainer:
        # An absolute path is never taken for a URL, and a playlist inside the file may name local files only.
        options = {"protocol_whitelist": "file"}
        return av.open(str(self.path.absolute()), container_options=options, metadata_errors="ignore")

    def _probe(self, container: InputContainer) -> None:
        stream = container.streams.best("video")
        if not isinstance(stream, av.VideoStream) or container.format.name == "tty":  # FFmpeg would film a text file
            raise InputError(f"{self.path}: holds no video")
        if stream.disposition & av.stream.Disposition.attached_pic or stream.codec_context is None:
            raise InputError(f"{self.path}: holds no video that can be decoded")
        if stream.width * stream.height > MOST_PIXELS:
            raise InputError(f"{self.path}: {stream.width}x{stream.height} is beyond the limit of 8192x4320 pixels")
        first = next(_decoded(container, stream, []), None)
        if first is None:
            raise InputError(f"{self.path}: no frame of it can be decoded")
        self.stream_index = stream.index
        self.fps = float(stream.average_rate or stream.guessed_rate or 25)
        self.seconds = (container.duration or 0) / av.time_base
        # The container's length may be that of a longer sound track.
        own = float(stream.duration * stream.time_base) if stream.duration and stream.time_base else 0.0
        self._stated_seconds = own or (self.seconds - (first.time or 0.0) if len(container.streams) == 1 else 0.0)
        self.start = first.time or 0.0
        self.quarter_turns = round(first.rotation / 90) % 4
        self.size = (first.height, first.width) if self.quarter_turns % 2 else (first.width, first.height)

    @cached_property
    def fingerprint(self) -> str:
        """Of the length and of blocks spread over the file: quick for any size, and the same after a move."""
        length = self.path.stat().st_size
        digest = hashlib.sha256(str(length).encode())
        with self.path.open("rb") as file:
            for offset in np.linspace(0, max(0, length - _BLOCK), _FINGERPRINT_BLOCKS).astype(int).tolist():
                file.seek(offset)
                digest.update(file.read(_BLOCK))
        return digest.hexdigest()[:16]

    def frames(self) -> Iterator[Frame]:
        """Every frame that decodes, with times that always rise. Damage is skipped, and named in a warning."""
        reformatter, damage = VideoReformatter(), list[str]()
        time, shift, first_damage = -1 / self.fps, -self.start, None
        with self.open() as container:
            stream = container.streams[self.stream_index]
            assert isinstance(stream, av.VideoStream)
            stream.thread_type = "AUTO"
            for index, raw in enumerate(_decoded(container, stream, damage)):
                if damage and first_damage is None:
                    first_damage = time
                stamp = None if raw.pts is None else raw.time + shift
                if stamp is not None and stamp < time - 1:  # the clock restarts where recordings were joined
                    shift += time + 1 / self.fps - stamp
                time = stamp if stamp is not None and stamp > time else time + 1 / self.fps
                yield Frame(index, time, raw, self, reformatter)
        if not damage and time < self._stated_seconds - max(1.0, 3 / self.fps):
            damage.append(f"it ends early, and claims {self._stated_seconds:.1f} s")
        if damage:
            place = max(0.0, time if first_damage is None else first_damage)
            message = f"{self.path}: damaged near {place:.1f} s ({damage[0]}); the readable frames were used"
            warnings.warn(message, InputWarning, stacklevel=2)


def _decoded(container: InputContainer, stream: av.VideoStream, damage: list[str]) -> Iterator[av.VideoFrame]:
    try:
        for packet in container.demux(stream):
            if packet.is_corrupt:
                damage.append("a broken packet")
            try:
                yield from packet.decode()
            except av.FFmpegError as error:
                damage.append(str(error.strerror))
    except av.FFmpegError as error:
        damage.append(str(error.strerror))
