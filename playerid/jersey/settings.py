"""reader.json: what a reader's folder holds, and how its output is calibrated."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from playerid.errors import InputError
from playerid.files import StrPath, replacing
from playerid.runtime import WEIGHTS, WEIGHTS_FORMAT

BACKBONES = ("playerid", "three-layer", "resnet50")


def reader_folder(weights: StrPath | None) -> Path:
    """None and `default` are the shipped reader. A file of a reader's folder stands for the folder."""
    if weights is None or weights == "default":
        return WEIGHTS
    path = Path(weights)
    return path.parent if path.is_file() and path.stem == "reader" else path


@dataclass(frozen=True)
class ReaderSettings:
    """`legible` weighs the classifier's logit that a number shows, the locator's, and a constant."""

    backbone: str = BACKBONES[0]
    temperature: float = 1.0
    legible: tuple[float, ...] = (0.7, 0.4, 0.0)

    @classmethod
    def load(cls, folder: Path) -> "ReaderSettings":
        path = folder / "reader.json"
        if not path.is_file():
            raise InputError(f"{folder}: not a reader; give a folder that `playerid train` has finished writing")
        try:
            saved = json.loads(path.read_bytes())
            later = saved["format"] > WEIGHTS_FORMAT
            settings = cls(saved["backbone"], float(saved["temperature"]), tuple(map(float, saved["legible"])))
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"{path}: is damaged") from error
        if later:
            raise InputError(f"{path}: written by a later playerid; upgrade to use it")
        if settings.backbone not in BACKBONES or len(settings.legible) != 3 or not settings.temperature > 0:
            raise InputError(f"{path}: is damaged")
        return settings

    def save(self, folder: Path) -> None:
        with replacing(folder / "reader.json") as partial:
            partial.write_text(json.dumps({"format": WEIGHTS_FORMAT, **asdict(self)}, indent=1) + "\n")
