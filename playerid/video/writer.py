"""Writes redrawn video: H.264 in MP4 that browsers play, with the source's sound and timing."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby
from pathlib import Path

import av
import cv2
from av.container import OutputContainer
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter

from playerid.arrays import Image
from playerid.files import replacing
from playerid.pictures import resized
from playerid.threads import ahead
from playerid.video.frames import Cursor, Footage, Frame
from playerid.video.sound import sound_packets

_TICK = Fraction(1, 90_000)
_BT709 = 1
_MARK = "drawn by playerid from"


@dataclass(frozen=True)
class Clip:
    """The frames from `start` until before `end`, each as `draw` gives it."""

    footage: Footage
    draw: Callable[[Frame], Image]
    start: float = 0.0
    end: float = math.inf


def write_clips(clips: Sequence[Clip], path: Path) -> None:
    """One after another, at the size of the first. Only the last may be without an end."""
    first = clips[0].footage
    offsets = [sum(clip.end - clip.start for clip in clips[:place]) for place in range(len(clips))]
    with (
        replacing(path) as partial,
        av.open(str(partial.absolute()), "w", "mp4", container_options={"movflags": "+faststart"}) as target,
    ):
        target.metadata["comment"] = f"{_MARK} {first.fingerprint}"
        stream = _picture_stream(first, target)
        pieces = [(clip.footage, clip.start, clip.end, offset) for clip, offset in zip(clips, offsets, strict=True)]
        sound, last_tick = sound_packets(pieces, target), -1
        waiting = next(sound, None)
        with closing(ahead(_drawn(clips, offsets, stream.width, stream.height), 4)) as frames:
            for time, drawn in frames:
                last_tick = max(last_tick + 1, round(time / _TICK))
                drawn.pts, drawn.time_base = last_tick, _TICK
                target.mux(stream.encode(drawn))
                while waiting is not None and (waiting.pts or 0) * (waiting.time_base or 0) <= time:
                    target.mux(waiting)
                    waiting = next(sound, None)
        target.mux(stream.encode())
        while waiting is not None:
            target.mux(waiting)
            waiting = next(sound, None)


def _drawn(
    clips: Sequence[Clip], offsets: list[float], width: int, height: int
) -> Iterator[tuple[float, av.VideoFrame]]:
    reformatter = VideoReformatter()
    for footage, own in groupby(zip(clips, offsets, strict=True), lambda pair: pair[0].footage):
        cursor = Cursor(footage)
        for clip, offset in own:
            for frame in cursor.passage(clip.start, clip.end):
                picture = av.VideoFrame.from_numpy_buffer(_fitted(clip.draw(frame), width, height), "bgr24")
                colours = {"dst_colorspace": Colorspace.ITU709, "dst_color_range": ColorRange.MPEG}
                yield (
                    frame.time - clip.start + offset,
                    reformatter.reformat(picture, format="yuv420p", threads=1, **colours),
                )


def _fitted(image: Image, width: int, height: int) -> Image:
    """With black bars, if it is of another shape."""
    if image.shape[:2] == (height, width):
        return image
    if (image.shape[0] + 1) // 2 * 2 != height or (image.shape[1] + 1) // 2 * 2 != width:
        scale = min(width / image.shape[1], height / image.shape[0])
        image = resized(image, image.shape[1] * scale, image.shape[0] * scale)
    down, across = height - image.shape[0], width - image.shape[1]
    kind = cv2.BORDER_REPLICATE if max(down, across) == 1 else cv2.BORDER_CONSTANT
    return cv2.copyMakeBorder(image, down // 2, down - down // 2, across // 2, across - across // 2, kind)


def _picture_stream(footage: Footage, target: OutputContainer) -> av.VideoStream:
    rate = Fraction(footage.fps).limit_denominator(1001)
    stream = target.add_stream("libx264", rate, {"preset": "superfast", "crf": "23"})
    assert isinstance(stream, av.VideoStream)
    stream.width, stream.height = (side + side % 2 for side in footage.size)  # 4:2:0 needs even sides
    stream.time_base = stream.codec_context.time_base = _TICK
    stream.thread_type = "FRAME"
    context = stream.codec_context
    context.colorspace = context.color_primaries = context.color_trc = _BT709
    context.color_range = ColorRange.MPEG
    return stream


def drawn_from(path: Path) -> str | None:
    """The fingerprint of the video that this file is a redrawn copy of; None if it is no such copy."""
    try:
        with av.open(str(path.absolute()), format="mp4", metadata_errors="ignore") as container:
            mark, _, fingerprint = container.metadata.get("comment", "").rpartition(" ")
    except av.FFmpegError:
        return None
    return fingerprint if mark == _MARK else None
