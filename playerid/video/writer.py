"""Writes a redrawn copy of a video: H.264 in MP4 that browsers play, with the source's sound and timing."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import cv2
from av.container import InputContainer, OutputContainer
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter

from playerid.arrays import Image
from playerid.files import replacing
from playerid.video.reader import Frame, Video

_TICK = Fraction(1, 90_000)
_BT709 = 1


def write_redrawn(video: Video, path: Path, draw: Callable[[Frame], Image]) -> None:
    """Encode `draw(frame)` for every frame of `video`."""
    with (
        replacing(path) as partial,
        video.open() as source,
        av.open(str(partial.absolute()), "w", "mp4", container_options={"movflags": "+faststart"}) as target,
    ):
        stream = _picture_stream(video, source, target)
        sound = _sound_packets(video, source, target)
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


def _sound_packets(video: Video, source: InputContainer, target: OutputContainer) -> Iterator["av.Packet[Any]"]:
    """The main sound track on the picture's clock: copied if it is AAC, and made AAC otherwise."""
    track = source.streams.best("audio")
    if not isinstance(track, av.AudioStream) or track.codec_context is None:
        return
    copies = track.codec_context.name == "aac"
    if copies:
        stream = target.add_stream_from_template(track)
    else:
        stream = target.add_stream("aac", 48_000, layout="mono" if track.channels == 1 else "stereo")
    last = None
    with suppress(av.FFmpegError):  # the sound ends where the file's damage does; the picture's reader reports it
        for packet in source.demux(track):
            for ready in [packet] if copies else _encoded(packet, stream):
                if ready.pts is None or ready.time_base is None:
                    continue
                ready.pts = ready.dts = ready.pts - round(video.start / ready.time_base)
                if last is None or ready.pts > last:
                    last, ready.stream = ready.pts, stream
                    yield ready


def _encoded(packet: "av.Packet[Any]", stream: av.AudioStream) -> Iterator["av.Packet[Any]"]:
    with suppress(av.InvalidDataError):
        for frame in packet.decode():
            yield from stream.encode(frame)
    if not packet.size:  # the demuxer's last packet is empty
        yield from stream.encode(None)
