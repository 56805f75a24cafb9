"""Turns whatever the user gave as a detector into the one kind that observation calls."""

import hashlib
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from playerid.detect.embedded import PlayerDetector
from playerid.detect.external import DetectorFunction, people_among, yolo_function
from playerid.errors import InputError
from playerid.observe import Finder, Picture
from playerid.people import NOBODY, People
from playerid.yolo import load_yolo

if TYPE_CHECKING:
    import supervision as sv

DetectorSource: TypeAlias = DetectorFunction | str | os.PathLike[str] | None
ReadyDetections: TypeAlias = "Sequence[sv.Detections] | Mapping[int, sv.Detections]"


def finder_for(detector: DetectorSource) -> Finder:
    if detector is None:
        embedded = PlayerDetector()

        def find(frame: Picture, new_shot: bool) -> People:
            if new_shot:
                embedded.reset()
            return embedded(frame.image, frame.time)

        return find
    if isinstance(detector, str | os.PathLike):
        function = yolo_function(load_yolo(Path(detector)), str(detector))
    elif any(kind.__module__.startswith("ultralytics.") for kind in type(detector).__mro__):
        function = yolo_function(detector, "the detector")
    elif callable(detector):
        function = detector
    else:
        raise InputError(f"a detector is an Ultralytics model, its path or a callable, not {type(detector).__name__}")
    return lambda frame, new_shot: people_among(function(frame.image))[0]


def ready_finder(detections: ReadyDetections) -> Finder:
    """A mapping may leave frames out; a sequence has an entry for each."""

    def find(frame: Picture, new_shot: bool) -> People:
        if isinstance(detections, Mapping):
            return people_among(detections[frame.index])[0] if frame.index in detections else NOBODY
        if frame.index >= len(detections):
            raise InputError(
                f"detections has {len(detections)} entries, but the video has more frames; give one a frame"
            )
        return people_among(detections[frame.index])[0]

    return find


def digest(paths: Sequence[Path], settings: str) -> str:
    """Of model files, or folders of them, and the settings they ran with."""
    hashed = hashlib.sha256(settings.encode())
    for path in paths:
        for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
            if file.is_file():
                hashed.update(file.read_bytes())
    return hashed.hexdigest()[:16]
