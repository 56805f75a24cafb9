"""`playerid train` on a YOLO-format folder: a detector for the user's own footage."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import overload

import numpy as np

from playerid.boxes import sizes
from playerid.detect.embedded import PlayerDetector
from playerid.errors import InputError
from playerid.networks.detector import DetectorNet
from playerid.networks.devices import load_weights, torch_device
from playerid.picture_files import load_picture
from playerid.runtime import WEIGHTS
from playerid.train.detector_lessons import teach_detector
from playerid.train.detector_scores import DetectorScores, detector_scores
from playerid.train.fit import CHECKPOINT, Schedule, claim_folder
from playerid.train.scenes import Scene, SceneMaker
from playerid.train.yolo_folder import BoxedPicture, read_yolo_folder

_HELD_BACK, _MOST_HELD_BACK = 5, 200  # one in so many, and at most
_LONGEST_SIDE, _IN_MEMORY = 2560, 300  # pixels, and pictures


@dataclass(frozen=True)
class DetectorOutcome:
    """On the pictures held back: `before` is the detector that training started from."""

    trained_on: int
    held_back: int
    before: DetectorScores | None = None
    after: DetectorScores | None = None

    def report(self) -> str:
        if self.before is None or self.after is None:
            return f"Trained on {self.trained_on} pictures: too few to hold any back, so it has not been measured."
        lines = [f"Trained on {self.trained_on} pictures. On the last {self.held_back}, which were held back:"]
        for name, before in vars(self.before).items():
            lines.append(f"  {name.replace('_', ' '):<18} {before:.3f} before, {getattr(self.after, name):.3f} after")
        return "\n".join(lines)


class _Scenes(Sequence[Scene]):
    """Read as they are needed, since a data set may not fit in memory."""

    def __init__(self, pictures: Sequence[tuple[BoxedPicture, list[str]]]) -> None:
        self._pictures, self._scene = pictures, lru_cache(_IN_MEMORY)(self._load)

    def __len__(self) -> int:
        return len(self._pictures)

    @overload
    def __getitem__(self, index: int) -> Scene: ...
    @overload
    def __getitem__(self, index: slice) -> "_Scenes": ...
    def __getitem__(self, index: int | slice) -> "Scene | _Scenes":
        return _Scenes(self._pictures[index]) if isinstance(index, slice) else self._scene(index)

    def _load(self, index: int) -> Scene:
        picture, names = self._pictures[index]
        image = np.ascontiguousarray(load_picture(picture.file, _LONGEST_SIDE))
        real = sizes(picture.boxes).min(1) > 0
        return Scene.of_classes(image, picture.boxes[real] * (image.shape[1::-1] * 2), np.array(names)[real].tolist())


def tune_detector(
    folders: Sequence[Path],
    out: Path,
    start: str | None,
    steps: int | None,
    device: str | None,
    seed: int,
    progress: bool,
) -> DetectorOutcome:
    """Writes a detector's folder. The same call again resumes from its checkpoint there."""
    base, net = WEIGHTS if start in (None, "default") else Path(str(start)), DetectorNet()
    load_weights(net, base / "detector.safetensors")
    pictures = [
        (picture, [folder.names[kind] for kind in picture.classes.tolist()])
        for folder in map(read_yolo_folder, folders)
        for picture in folder.pictures
    ]
    # Neighbouring frames are near twins, and so are Roboflow's copies of one; by name they lie together.
    pictures.sort(key=lambda pair: pair[0].file.name)
    scenes, held = _Scenes(pictures), min(len(pictures) // _HELD_BACK, _MOST_HELD_BACK)
    training, held_back = scenes[: len(scenes) - held], scenes[len(scenes) - held :]
    if not sum(len(scene.boxes) for scene in training):  # also finds a broken picture before the long work
        raise InputError(f"{folders[0]}: no picture to train on has a box around a person")
    before = detector_scores(PlayerDetector(base), held_back) if held else None
    on, schedule = torch_device(device), Schedule(steps or 600, rate=3e-4, seed=seed)
    job = [repr((str(base), schedule)).encode()]
    job += [
        f"{one.file.name} {one.file.stat().st_size} {names}".encode() + one.boxes.tobytes() for one, names in pictures
    ]
    claim_folder(out, job)
    teach_detector(net, SceneMaker([(1.0, training)], [], []), schedule, out / CHECKPOINT, out, on, progress)
    return DetectorOutcome(
        len(training), held, before, detector_scores(PlayerDetector(out), held_back) if held else None
    )
