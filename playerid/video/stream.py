"""Live sources: a camera, a stream's URL, or a file played at its own pace. A slow reader gets the newest frame."""

import re
import threading
import time
from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path

import av
import cv2
import numpy as np

from playerid.errors import InputError
from playerid.video.frames import Frame, check_size
from playerid.video.reader import Video

_PATIENCE_SECONDS = 15.0


def newest_frames(source: str) -> Iterator[Frame]:
    """A frame's `index` counts all that came, so that gaps show which were dropped."""
    frames = (
        _camera(int(source))
        if source.isdecimal()
        else _paced(_streamed(source) if "://" in source else Video(Path(source)).frames())
    )
    newest: list[Frame | BaseException | None] = []
    arrived, stopped = threading.Condition(), threading.Event()

    def offer(item: Frame | BaseException | None) -> None:
        with arrived:
            newest[:] = [item] if isinstance(item, Frame) else [*newest, item]
            arrived.notify()

    def receive() -> None:
        try:
            for frame in frames:
                offer(frame)
                if stopped.is_set():
                    break
            offer(None)
        except BaseException as error:
            offer(error)

    thread = threading.Thread(target=receive, daemon=True)
    thread.start()
    try:
        while True:
            with arrived:
                arrived.wait_for(lambda: newest)
                item = newest.pop(0)
            if item is None:
                return
            if isinstance(item, BaseException):
                raise item
            yield item
    finally:
        stopped.set()
        thread.join(1)


def _camera(number: int) -> Iterator[Frame]:
    camera, started = cv2.VideoCapture(number), time.perf_counter()
    try:
        for index in count():
            works, image = camera.read()
            if not works:
                cause = "has stopped" if index else "cannot be opened; is it there, and may this program use it?"
                raise InputError(f"camera {number}: {cause}")
            yield Frame(index, time.perf_counter() - started, partial(np.asarray, image))
    finally:
        camera.release()


def _streamed(url: str) -> Iterator[Frame]:
    shown = re.sub(r"(?<=://).*@|\?.*", "", url)  # a password or a token stays out of logs
    try:
        with av.open(url, timeout=_PATIENCE_SECONDS, options={"rtsp_transport": "tcp"}) as container:
            if not container.streams.video:
                raise InputError(f"{shown}: holds no video")
            stream, clock, last, numbers = container.streams.video[0], 0.0, None, count()
            check_size(Path(shown), stream.width, stream.height)
            for packet in container.demux(stream):
                try:
                    decoded = packet.decode()
                except av.InvalidDataError:  # lost on the way; the next key frame mends it
                    continue
                for raw in decoded:
                    step = -1 if raw.pts is None or last is None else raw.time - last
                    clock += step if 0 < step < _PATIENCE_SECONDS else 1 / float(stream.average_rate or 25)
                    last = None if raw.pts is None else raw.time
                    yield Frame(next(numbers), clock, partial(raw.to_ndarray, format="bgr24"))
    except (av.FFmpegError, OSError) as error:
        raise InputError(f"{shown}: cannot be read as a stream ({error.strerror})") from None


def _paced(frames: Iterator[Frame]) -> Iterator[Frame]:
    """No faster than they were filmed, since a file or a stream's segment comes all at once."""
    started = None
    for frame in frames:
        started = time.perf_counter() - frame.time if started is None else started
        # A little faster, so that what a stream had in store at the start is caught up.
        time.sleep(max(0.0, started + 0.99 * frame.time - time.perf_counter()))
        yield frame
