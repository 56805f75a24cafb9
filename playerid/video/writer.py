"""Writes a redrawn copy of a video: H.264 in MP4 that browsers play, with the source's sound and timing."""

from collections.abc import Callable
from fractions import Fraction
from pathlib import Path

import av
import cv2
from av.container import InputContainer, OutputContainer
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter

from playerid.arrays import Image
from playerid.files import replacing
from playerid.video.reader import Frame, Video
from playerid.video.sound import sound_packets

_TICK = Fraction(1, 90_000)
_BT709 = 1
_MARK = "drawn by playerid from"


def write_redrawn(video: Video, path: Path, draw: Callable[[Frame], Image]) -> None:
    """Encode `draw(frame)` for every frame of `video`."""
    with (
        replacing(path) as partial,
        video.open() as source,
        av.open(str(partial.absolute()), "w", "mp4", container_options={"movflags": "+faststart"}) as target,
    ):
        target.metadata["comment"] = f"{_MARK} {video.fingerprint}"
        stream = _picture_stream(video, source, target)
        sound = sound_packets(source, target, video.start)
        waiting, reformatter, last_tick = next(sound, None), VideoReformatter(), -1
        for frame in video.frames():
            image = draw(frame)
            if image.shape[:2] != (stream.height, stream.width):
                image = cv2.copyMakeBorder(image, 0, len(image) % 2, 0, image.shape[1] % 2, cv2.BORDER_REPLICATE)
            drawn = reformatter.reformat(
                av.VideoFrame.from_numpy_buffer(image, "bgr24"),
                format="yuv420p",
                dst_colorspace=Colorspace.ITU709,
                dst_color_range=ColorRange.MPEG,
            )
            last_tick = max(last_tick + 1, round(frame.time / _TICK))
            drawn.pts, drawn.time_base = last_tick, _TICK
            target.mux(stream.encode(drawn))
            while waiting is not None and (waiting.pts or 0) * (waiting.time_base or 0) <= frame.time:
                target.mux(waiting)
                waiting = next(sound, None)
        target.mux(stream.encode())
        while waiting is not None:
            target.mux(waiting)
            waiting = next(sound, None)


def _picture_stream(video: Video, source: InputContainer, target: OutputContainer) -> av.VideoStream:
    rate = Fraction(video.fps).limit_denominator(1001)
    stream = target.add_stream("libx264", rate, {"preset": "superfast", "crf": "23"})
    assert isinstance(stream, av.VideoStream)
    stream.width, stream.height = (side + side % 2 for side in video.size)  # 4:2:0 needs even sides
    stream.time_base = stream.codec_context.time_base = _TICK
    stream.thread_type = "FRAME"
    context = stream.codec_context
    context.colorspace = context.color_primaries = context.color_trc = _BT709
    context.color_range = ColorRange.MPEG
    if pixel_shape := getattr(source.streams[video.stream_index], "sample_aspect_ratio", None):
        context.sample_aspect_ratio = 1 / pixel_shape if video.quarter_turns % 2 else pixel_shape
    return stream


def drawn_from(path: Path) -> str | None:
    """The fingerprint of the video that this file is a redrawn copy of; None if it is no such copy."""
    try:
        with av.open(str(path.absolute()), format="mp4", metadata_errors="ignore") as container:
            mark, _, fingerprint = container.metadata.get("comment", "").rpartition(" ")
    except av.FFmpegError:
        return None
    return fingerprint if mark == _MARK else None
