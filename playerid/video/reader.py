"""Opens a video file and streams its frames: upright, progressive, in square pixels, and with their times."""

import hashlib
import warnings
from collections.abc import Generator, Iterable, Iterator
from contextlib import suppress
from functools import cached_property, partial
from itertools import chain, groupby
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from av.filter import Graph
from av.video.reformatter import VideoReformatter

from playerid.arrays import Floats, Image
from playerid.errors import InputError, InputWarning
from playerid.video.frames import Footage, Frame, check_size

_FINGERPRINT_BLOCKS, _BLOCK = 64, 1 << 16
_INDEXED = ("mov", "matroska")  # containers in which a seek lands on a key frame
_REORDERED = 20  # frames by which the order of decoding can differ from that of showing
_QUIET_SECONDS = 60  # after a warning of damage


class Video(Footage):
    """A video file whose first frame is known to decode."""

    def __init__(self, path: Path) -> None:
        self.path = path
        if not path.is_file():
            raise InputError(f"{path}: no such video file")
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
        check_size(self.path, stream.width, stream.height)
        first = next(_decoded(container, stream, []), None)
        if first is None:
            raise InputError(f"{self.path}: no frame of it can be decoded")
        self._stream_index, self._interlaced = stream.index, first.interlaced_frame
        self.fps = float(stream.average_rate or stream.guessed_rate or 25)
        self.seconds = (container.duration or 0) / av.time_base
        # The container's length may be that of a longer sound track.
        own = float(stream.duration * stream.time_base) if stream.duration and stream.time_base else 0.0
        self._stated_seconds = own or (self.seconds - (first.time or 0.0) if len(container.streams) == 1 else 0.0)
        self.start = first.time or 0.0
        self._quarter_turns = round(first.rotation / 90) % 4
        self._lying_size = (max(1, round(first.width * (stream.sample_aspect_ratio or 1))), first.height)
        self.size = self._lying_size[::-1] if self._quarter_turns % 2 else self._lying_size
        check_size(self.path, *self.size)

    @cached_property
    def fingerprint(self) -> str:
        """Of the length, and of blocks spread over the file."""
        length = self.path.stat().st_size
        digest = hashlib.sha256(str(length).encode())
        with self.path.open("rb") as file:
            for offset in np.linspace(0, max(0, length - _BLOCK), _FINGERPRINT_BLOCKS).astype(int).tolist():
                file.seek(offset)
                digest.update(file.read(_BLOCK))
        return digest.hexdigest()[:16]

    @cached_property
    def times(self) -> Floats | None:
        """From the packets, if each is one frame and their clock never goes back."""
        with self.open() as container, suppress(av.FFmpegError):
            if self._interlaced or not container.format.name.startswith(_INDEXED):
                return None  # a field may be a packet of its own
            stream = container.streams[self._stream_index]
            ticks = np.array([one.pts for one in container.demux(stream) if one.size and not one.is_discard], float)
            assert stream.time_base
            stamps = ticks * stream.time_base.numerator / stream.time_base.denominator - self.start
            times = np.sort(stamps[stamps >= 0])
            displaced = np.abs(np.argsort(stamps) - np.arange(len(stamps))).max(initial=0)
            if len(times) and displaced <= _REORDERED and np.all(np.diff(times) > 0):
                return times
        return None

    def frames(self, since: float = 0.0, threads: int = 0) -> Generator[Frame, None, None]:
        reformatter, damage = VideoReformatter(), list[str]()
        time, shift, index, warned = -1 / self.fps, -self.start, -1, -np.inf
        times = self.times if since else None
        with self.open() as container:
            stream = container.streams[self._stream_index]
            assert isinstance(stream, av.VideoStream) and stream.time_base
            stream.thread_type, stream.codec_context.thread_count = "AUTO", threads
            if times is not None:
                # With a margin, since a file's index may be by decoding time, and frames may lean on earlier ones.
                target = times[max(0, int(np.searchsorted(times, since)) - _REORDERED)]
                container.seek(round((target + self.start) / stream.time_base), stream=stream)
            decoded = _decoded(container, stream, damage)
            for raw in _deinterlaced(decoded) if self._interlaced else decoded:
                if damage and time > warned + _QUIET_SECONDS:
                    self._warn(time, damage[0])
                    warned = time
                damage.clear()
                stamp = None if raw.pts is None else raw.time + shift
                if stamp is not None and stamp < time - 1:  # the clock restarts where recordings were joined
                    shift += time + 1 / self.fps - stamp
                time = stamp if stamp is not None and stamp > time else time + 1 / self.fps
                index = int(np.searchsorted(times, time - 1e-6)) if index < 0 and times is not None else index + 1
                yield Frame(index, time, partial(self._image, raw, reformatter))
        if time < self._stated_seconds - max(1.0, 3 / self.fps):
            damage.append(f"it ends early, and claims {self._stated_seconds:.1f} s")
        if damage and time > warned + _QUIET_SECONDS:
            self._warn(time, damage[0])

    def _image(self, raw: av.VideoFrame, reformatter: VideoReformatter) -> Image:
        # Every frame takes the first one's size, so that boxes keep their meaning if the stream changes.
        image = reformatter.reformat(raw, *self._lying_size, "bgr24", threads=1).to_ndarray()
        return np.ascontiguousarray(np.rot90(image, self._quarter_turns))

    def _warn(self, time: float, cause: str) -> None:
        message = f"{self.path}: damaged near {max(time, 0):.1f} s ({cause}); the readable frames were used"
        warnings.warn(message, InputWarning, stacklevel=3)


def _decoded(container: InputContainer, stream: av.VideoStream, damage: list[str]) -> Iterator[av.VideoFrame]:
    try:
        for packet in container.demux(stream):
            if packet.is_corrupt:
                damage.append("a broken packet")
            try:
                for frame in packet.decode():
                    if frame.is_corrupt:
                        damage.append("a broken frame")
                    yield frame
            except av.FFmpegError as error:
                damage.append(str(error.strerror))
    except av.FFmpegError as error:
        damage.append(str(error.strerror))


def _deinterlaced(frames: Iterable[av.VideoFrame]) -> Iterator[av.VideoFrame]:
    """Combed digits cannot be read. A filter holds one shape of picture, so each change of shape gets its own."""
    for (width, height, layout), alike in groupby(frames, lambda frame: (frame.width, frame.height, frame.format.name)):
        first, graph = next(alike), Graph()
        source = graph.add_buffer(width=width, height=height, format=layout, time_base=first.time_base)
        graph.link_nodes(source, graph.add("yadif", "deint=interlaced"), graph.add("buffersink")).configure()
        for frame in chain([first], alike, [None]):
            graph.vpush(frame)
            with suppress(BlockingIOError, EOFError):
                while True:
                    yield graph.vpull()
