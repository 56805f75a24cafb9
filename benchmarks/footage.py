"""Real clips at another size or rate, looped to any length."""

from fractions import Fraction
from itertools import cycle, islice
from pathlib import Path

import av


def looped(clip: Path, path: Path, seconds: float, height: int = 720, repeat: int = 1) -> int:
    """Each frame `repeat` times, at that many times the rate. Returns the number of frames."""
    once = path.with_name("once.mp4")
    with av.open(str(clip)) as source, av.open(str(once), "w") as target:
        rate = Fraction(round(source.streams.video[0].guessed_rate or 25) * repeat)
        stream = target.add_stream("libx264", rate, {"preset": "veryfast", "crf": "21"})
        assert isinstance(stream, av.VideoStream)
        stream.width, stream.height, stream.thread_type = height * 16 // 9, height, "FRAME"
        frames = (frame.reformat(stream.width, height) for frame in source.decode(video=0) for _ in range(repeat))
        for index, frame in enumerate(frames):
            frame.pts, frame.time_base, frame.pict_type = index, 1 / rate, av.video.frame.PictureType.NONE
            target.mux(stream.encode(frame))
        target.mux(stream.encode())
    with av.open(str(once)) as source, av.open(str(path), "w") as target:
        own = source.streams.video[0]
        packets = [(bytes(one), one.pts, one.dts, one.is_keyframe) for one in source.demux(own) if one.size]
        copy, count = target.add_stream_from_template(own), -(-int(seconds * rate) // len(packets)) * len(packets)
        assert own.time_base
        for index, (data, pts, dts, is_keyframe) in enumerate(islice(cycle(packets), count)):
            packet, shift = av.Packet(data), round(index // len(packets) * len(packets) / rate / own.time_base)
            packet.pts, packet.dts, packet.is_keyframe = (pts or 0) + shift, (dts or 0) + shift, is_keyframe
            packet.stream, packet.time_base = copy, own.time_base
            target.mux(packet)
    return count
