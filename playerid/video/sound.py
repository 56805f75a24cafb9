"""Carries videos' main sound tracks into an MP4, on the picture's clock."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any, TypeAlias

import av
from av.container import InputContainer, OutputContainer

from playerid.video.frames import Footage
from playerid.video.reader import Video

Piece: TypeAlias = tuple[Footage, float, float, float]  # from and until when in its video, and its time in the target
_RATE = 48_000
_MP4_LIKE = ("mov", "matroska")  # their AAC can be copied; a transport stream's may be broken or change midway


def sound_packets(pieces: Sequence[Piece], target: OutputContainer) -> Iterator["av.Packet[Any]"]:
    """Adds the stream to `target` at once, if any piece has sound."""
    for video in dict.fromkeys(piece[0] for piece in pieces):
        if not isinstance(video, Video):
            continue
        with video.open() as source:
            if (track := _track(source)) is None:
                continue
            whole = len(pieces) == 1 and pieces[0][1:3] == (0, math.inf)
            if whole and track.codec_context.name == "aac" and source.format.name.startswith(_MP4_LIKE):
                return _copied(video, target.add_stream_from_template(track))
            return _encoded(pieces, target.add_stream("aac", _RATE, layout="mono" if track.channels == 1 else "stereo"))
    return iter(())


def _track(source: InputContainer) -> av.AudioStream | None:
    track = source.streams.best("audio")
    return track if isinstance(track, av.AudioStream) and track.codec_context is not None else None


def _packets(video: Video, since: float) -> Iterator["av.Packet[Any]"]:
    # The sound ends where the file's damage does; the picture's reader reports it.
    with video.open() as source, suppress(av.FFmpegError):
        if (track := _track(source)) is not None:
            if since > 1:
                source.seek(round((since - 1 + video.start) * av.time_base))
            yield from source.demux(track)


def _copied(video: Video, stream: av.AudioStream) -> Iterator["av.Packet[Any]"]:
    last = None
    for packet in _packets(video, 0):
        if packet.pts is not None and packet.time_base and (last is None or packet.pts > last):
            last = packet.pts
            packet.pts = packet.dts = last - round(video.start / packet.time_base)
            packet.stream = stream
            yield packet


def _decoded(video: Video, start: float, end: float) -> Iterator[tuple[float, av.AudioFrame]]:
    """Each with its time since `start`."""
    shift, reached = -video.start, 0.0
    for packet in _packets(video, start):
        with suppress(av.FFmpegError):
            for frame in packet.decode():
                time = reached if frame.pts is None else frame.time + shift
                if time < reached - 1 and reached:  # the clock restarts where recordings were joined
                    shift, time = shift + reached - time, reached
                reached = time + frame.samples / frame.sample_rate
                if time >= end:
                    return
                if reached > start:
                    yield time - start, frame


def _encoded(pieces: Sequence[Piece], stream: av.AudioStream) -> Iterator["av.Packet[Any]"]:
    setup, resampler, position = None, av.AudioResampler(), None
    for video, start, end, offset in pieces:
        for time, frame in _decoded(video, start, end) if isinstance(video, Video) else ():
            if setup != (setup := (frame.format.name, frame.layout.name, frame.sample_rate)):
                resampler = av.AudioResampler("fltp", stream.layout, _RATE)
            stamp = round((time + offset) * _RATE)
            if position is None or stamp > position + _RATE // 10:  # a gap stays a gap
                position = stamp
            elif stamp < position - _RATE // 20 and time < 0.1:  # each piece brings a little too much
                continue
            frame.pts = None
            for part in resampler.resample(frame):
                part.pts, part.time_base = position, Fraction(1, _RATE)
                position += part.samples
                yield from stream.encode(part)
    yield from stream.encode(None)
