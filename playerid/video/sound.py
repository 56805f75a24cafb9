"""Carries a video's main sound track into an MP4, on the picture's clock."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any

import av
from av.container import InputContainer, OutputContainer

_RATE = 48_000
_MP4_LIKE = ("mov", "matroska")  # their AAC can be copied; a transport stream's may be broken or change midway


def sound_packets(source: InputContainer, target: OutputContainer, start: float) -> Iterator["av.Packet[Any]"]:
    """Adds the stream to `target` at once. `start` is the source's time of the first picture."""
    track = source.streams.best("audio")
    if not isinstance(track, av.AudioStream) or track.codec_context is None:
        return iter(())
    if track.codec_context.name == "aac" and source.format.name.startswith(_MP4_LIKE):
        return _copied(source, track, target.add_stream_from_template(track), start)
    stream = target.add_stream("aac", _RATE, layout="mono" if track.channels == 1 else "stereo")
    return _encoded(source, track, stream, start)


def _packets(source: InputContainer, track: av.AudioStream) -> Iterator["av.Packet[Any]"]:
    with suppress(av.FFmpegError):  # the sound ends where the file's damage does; the picture's reader reports it
        yield from source.demux(track)


def _copied(
    source: InputContainer, track: av.AudioStream, stream: av.AudioStream, start: float
) -> Iterator["av.Packet[Any]"]:
    last = None
    for packet in _packets(source, track):
        if packet.pts is not None and packet.time_base and (last is None or packet.pts > last):
            last = packet.pts
            packet.pts = packet.dts = last - round(start / packet.time_base)
            packet.stream = stream
            yield packet


def _encoded(
    source: InputContainer, track: av.AudioStream, stream: av.AudioStream, start: float
) -> Iterator["av.Packet[Any]"]:
    setup, resampler, position = None, av.AudioResampler(), None
    for packet in _packets(source, track):
        try:
            frames = packet.decode()
        except av.FFmpegError:
            continue
        for frame in frames:
            if setup != (setup := (frame.format.name, frame.layout.name, frame.sample_rate)):
                resampler = av.AudioResampler("fltp", stream.layout, _RATE)
            stamp = (position or 0) if frame.pts is None else round((frame.time - start) * _RATE)
            if position is None or stamp > position + _RATE // 10:  # a gap stays a gap
                position = stamp
            elif stamp < position - _RATE:  # the clock restarts where recordings were joined
                start -= (position - stamp) / _RATE
            frame.pts = None
            for part in resampler.resample(frame):
                part.pts, part.time_base = position, Fraction(1, _RATE)
                position += part.samples
                yield from stream.encode(part)
    yield from stream.encode(None)
