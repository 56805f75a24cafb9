"""Reads a folder of pictures with boxes in YOLO's format, as Ultralytics, Roboflow, CVAT and Label Studio save it."""

import warnings
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import yaml

from playerid.arrays import Floats, Ints
from playerid.boxes import from_centres
from playerid.errors import InputError, InputWarning
from playerid.people import class_role
from playerid.picture_files import pictures_under

_NAME_LISTS = ("classes.txt", "obj.names")


@dataclass(frozen=True)
class BoxedPicture:
    """`boxes` are shares of the picture's sides; `classes` are places in the folder's `names`."""

    file: Path
    boxes: Floats
    classes: Ints


@dataclass(frozen=True)
class YoloFolder:
    """The pictures that have a label file, in the order of their paths."""

    names: dict[int, str]
    pictures: list[BoxedPicture]


def class_names(folder: Path) -> dict[int, str] | None:
    """None where the folder has no list of classes, and so is not in this format."""
    for file in sorted(folder.glob("*.y*ml")):
        try:
            saved = yaml.safe_load(file.read_bytes())
        except yaml.YAMLError as error:
            raise InputError(f"{file}: is not valid YAML ({' '.join(str(error).split())})") from error
        names = saved.get("names") if isinstance(saved, dict) else None
        if isinstance(names, list | dict):
            pairs = names.items() if isinstance(names, dict) else enumerate(names)
            return {int(index): str(name) for index, name in pairs if str(index).isdecimal()}
    lists = [file for name in _NAME_LISTS for place in ("", "labels/") for file in folder.glob(place + name)]
    return dict(enumerate(lists[0].read_text("utf-8-sig", "replace").strip().splitlines())) if lists else None


def read_yolo_folder(folder: Path) -> YoloFolder:
    names = class_names(folder)
    if names is None:
        raise InputError(f"{folder}: has no data.yaml or classes.txt that names its classes")
    if all(class_role(name) is None for name in names.values()):
        raise InputError(f"{folder}: none of its classes ({', '.join(names.values())}) is people; call them `player`")
    files = {file: _label_file(folder, file) for file in sorted(pictures_under(folder))}
    pictures = [BoxedPicture(file, *_boxes(labels, names)) for file, labels in files.items() if labels.is_file()]
    if not pictures:
        raise InputError(f"{folder}: no picture has a label file; images/a.jpg needs labels/a.txt")
    if left_out := len(files) - len(pictures):
        message = f"{folder}: {left_out} pictures have no label file, and are left out; an empty file means nobody"
        warnings.warn(message, InputWarning, stacklevel=2)
    return YoloFolder(names, pictures)


def _label_file(folder: Path, picture: Path) -> Path:
    parts = ("labels" if part == "images" else part for part in picture.relative_to(folder).parts)
    return folder.joinpath(*parts).with_suffix(".txt")


def _boxes(file: Path, names: dict[int, str]) -> tuple[Floats, Ints]:
    boxes, classes = [], []
    for number, line in enumerate(file.read_text("utf-8-sig", "replace").splitlines(), 1):
        if not line.strip():
            continue
        place = f"{file}, line {number}"
        try:
            kind, *values = map(float, line.split())
        except ValueError as error:
            raise InputError(f"{place}: is not a class and a box, such as 0 0.5 0.5 0.1 0.3") from error
        if kind not in names:
            raise InputError(f"{place}: the class {kind:g} is not among the folder's {len(names)} names")
        outline = len(values) >= 6 and len(values) % 2 == 0
        if not (len(values) == 4 or outline) or not all(-0.1 <= value <= 1.1 for value in values):
            raise InputError(f"{place}: a box is its centre, width and height, as shares of the picture from 0 to 1")
        points = np.reshape(values, (-1, 2))
        boxes.append(np.append(points.min(0), points.max(0)) if outline else from_centres(*points))
        classes.append(int(kind))
    return np.reshape(boxes, (-1, 4)).clip(0, 1), np.array(classes, int)
