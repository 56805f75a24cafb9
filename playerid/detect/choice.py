"""Turns whatever the user gave as a detector into the one kind that observation calls."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from playerid.detect.embedded import PlayerDetector
from playerid.detect.external import DetectorFunction, people_among, yolo_function
from playerid.detect.mot import read_mot
from playerid.errors import InputError
from playerid.people import NOBODY, People
from playerid.runtime import WEIGHTS, Runtime
from playerid.video.frames import Frame
from playerid.yolo import load_yolo

if TYPE_CHECKING:
    import supervision as sv

DetectorSource: TypeAlias = DetectorFunction | str | os.PathLike[str] | None
ReadyDetections: TypeAlias = "Sequence[sv.Detections] | Mapping[int, sv.Detections]"
Kind: TypeAlias = Literal["embedded", "ultralytics", "hub", "mot", "function", "ready"]
_MODEL_FILES = (".pt", ".pth", ".onnx", ".engine", ".torchscript", ".yaml", ".xml", ".tflite", ".mlpackage")


@dataclass(frozen=True)
class DetectorChoice:
    """`source` is a path, a Hugging Face name, or the user's own object."""

    kind: Kind
    source: Any

    @classmethod
    def of(cls, detector: DetectorSource, detections: "ReadyDetections | None" = None) -> "DetectorChoice":
        if detections is not None:
            if detector is not None:
                raise InputError("ready detections take the place of a detector; give one or the other")
            return cls("ready", detections)
        if detector is None:
            return cls("embedded", WEIGHTS)
        if isinstance(detector, str | os.PathLike):
            return cls._named(Path(detector))
        if any(kind.__module__.startswith("ultralytics.") for kind in type(detector).__mro__):
            return cls("function", yolo_function(detector, "the detector"))
        if not callable(detector):
            raise InputError(f"a detector is a model, its path or name, or a callable, not {type(detector).__name__}")
        return cls("function", detector)

    @classmethod
    def _named(cls, path: Path) -> "DetectorChoice":
        if path.suffix.lower() in (".txt", ".csv"):
            return cls("mot", path.absolute())
        if path.exists():
            marks: dict[str, Kind] = {"detector.onnx": "embedded", "config.json": "hub"}
            return cls(next((marks[m] for m in marks if (path / m).is_file()), "ultralytics"), path.absolute())
        # A mistyped path must not be sent to the hub as a name.
        like_a_path = path.parent.exists() or path.suffix.lower() in _MODEL_FILES
        if re.fullmatch(r"\w[\w-]*/\w[\w.-]*", path.as_posix()) and not like_a_path:
            return cls("hub", path.as_posix())
        raise InputError(f"{path}: no such model; give its path, or a Hugging Face name such as owner/model")

    @property
    def is_ready(self) -> bool:
        """Whether the boxes exist already, and so belong to one video."""
        return self.kind in ("mot", "ready")

    @property
    def travels(self) -> bool:
        """Whether another process can load it."""
        return self.kind not in ("function", "ready")

    @property
    def name(self) -> str:
        if not self.travels:
            return "given"
        return (
            self.source if isinstance(self.source, str) else "embedded" if self.source == WEIGHTS else self.source.name
        )

    @property
    def files(self) -> list[Path]:
        """Those that decide what it finds."""
        if self.kind == "embedded":
            return [self.source / "detector.onnx"]
        if not isinstance(self.source, Path):
            return []
        return [file for file in sorted(self.source.rglob("*")) or [self.source] if file.is_file()]

    def finder(self, runtime: Runtime) -> Callable[[Frame, bool], People]:
        """From a frame, and whether it begins a shot, to its people."""
        if self.kind == "embedded":
            embedded = PlayerDetector(self.source, runtime)
            return lambda frame, new_shot: embedded(frame.image, frame.time, new_shot)
        if self.kind == "mot":
            rows = read_mot(self.source)
            return lambda frame, _: rows(frame.index)
        if self.kind == "ready":
            return lambda frame, _: _ready(self.source, frame.index)
        function = self.source
        if self.kind == "ultralytics":
            function = yolo_function(load_yolo(self.source), str(self.source), runtime.device)
        elif self.kind == "hub":
            from playerid.detect.hub import HubDetector

            function = HubDetector(str(self.source), runtime.device)
        return lambda frame, _: people_among(function(frame.image))[0]


def _ready(detections: ReadyDetections, index: int) -> People:
    """A mapping may leave frames out; a sequence has an entry for each."""
    if isinstance(detections, Mapping):
        return people_among(detections[index])[0] if index in detections else NOBODY
    if index >= len(detections):
        raise InputError(f"detections has {len(detections)} entries, but the video has more frames; give one a frame")
    return people_among(detections[index])[0]
