"""What to watch with: a recipe that can travel to another process, and the models made from it."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from playerid import __version__
from playerid.detect.choice import DetectorChoice
from playerid.jersey.reader import JerseyReader, ReaderChoice
from playerid.observe.scout import Finder
from playerid.runtime import WEIGHTS, Runtime
from playerid.track.figures import FigureReader


@dataclass(frozen=True)
class Models:
    """Loaded once for all the videos of a job."""

    find: Finder
    reader: JerseyReader
    figures: FigureReader
    every_frame: bool
    read_all: bool


@dataclass(frozen=True)
class Recipe:
    """With `every_frame`, nothing is skipped: everyone is detected and read in every frame."""

    detector: DetectorChoice
    reader: ReaderChoice
    device: str = "cpu"
    every_frame: bool = False

    def load(self, finding_threads: int, reading_threads: int) -> Models:
        reading = Runtime(self.device, reading_threads)
        reader = self.reader.load(reading)
        find = self.detector.finder(Runtime(self.device, finding_threads))
        every_frame = self.every_frame or self.detector.is_ready
        return Models(find, reader, FigureReader(reading), every_frame, self.every_frame)

    def digest(self) -> str:
        """Of everything but the video that decides the evidence: settings, model files and this package's code."""
        settings = (__version__, self.detector.name, self.reader.head, self.device, self.every_frame)
        hashed = hashlib.sha256(repr(settings).encode())
        code = [file for part in _CODE for file in sorted(WEIGHTS.with_name(part).glob("*.py"))]
        for file in (*code, WEIGHTS / "figure.onnx", *self.detector.files, *self.reader.files):
            hashed.update(Path(file).read_bytes())
        return hashed.hexdigest()[:16]


_CODE = ("detect", "jersey", "observe", "track", "video")
