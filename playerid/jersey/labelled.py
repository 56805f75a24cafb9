"""Folders of crops whose numbers are known: what `label` and `synth` write, and `train` and `evaluate` read."""

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import cast, get_args

from playerid.arrays import Image
from playerid.errors import InputError, InputWarning
from playerid.jersey.files import LONGEST_SIDE
from playerid.jersey.reader import Crop
from playerid.numbers import INDEX, typed_number
from playerid.picture_files import load_picture, pictures_under
from playerid.sheets import read_sheet

LABELS, NONE_FOLDER, UNSURE_FOLDER = "labels.csv", "none", "unsure"
TRACKLET_MARK = "--track-"
SYNTHETIC_GROUP = "synthetic-"  # and then the stage of the curriculum that the picture belongs to
_HEADINGS = {
    "file": ("file", "filename", "image", "path"),
    "number": ("number", "jerseynumber", "label"),
    "group": ("group", "video"),
    "kind": ("kind", "crop"),
}


@dataclass(frozen=True)
class LabelledCrop:
    """`number` is empty where none shows. `group` is the video that it came from, and `run` its tracklet."""

    file: Path
    number: str
    kind: Crop
    group: str
    run: str


def labelled_crops(folders: Iterable[Path], kind: Crop | None = None) -> Iterator[tuple[LabelledCrop, Image]]:
    """`kind` overrules the labels' own. A broken picture or label is named in a warning, and skipped."""
    for folder in folders:
        if not folder.is_dir():
            raise InputError(f"{folder}: no such folder")
        usable = 0
        for crop in _listed(folder, kind) if (folder / LABELS).exists() else _sorted_by_number(folder, kind):
            try:
                yield crop, load_picture(crop.file, LONGEST_SIDE)
                usable += 1
            except InputError as error:
                _skip(str(error))
        if not usable:
            raise InputError(f"{folder}: no labelled crops; it needs a {LABELS}, or a subfolder for each number")


def _listed(folder: Path, kind: Crop | None) -> Iterator[LabelledCrop]:
    sheet = read_sheet(folder / LABELS, _HEADINGS, ("file", "number"), "file,number", verbatim="file")
    for line in sheet.rows:
        place, row = line.place, line.cells
        number, own_kind = _number(row["number"]), kind or row["kind"].casefold() or "player"
        if line.surplus:
            _skip(f"{place}: has {'more' if line.surplus > 0 else 'fewer'} cells than the header")
        elif number is None:
            _skip(f"{place}: {row['number']!r} is not a number from 0 to 99")
        elif own_kind not in get_args(Crop):
            _skip(f"{place}: the kind {own_kind!r} is none of {', '.join(get_args(Crop))}")
        else:
            file = folder / row["file"].strip().replace("\\", "/")
            yield LabelledCrop(file, number, cast(Crop, own_kind), row["group"] or str(folder), str(file))


def _sorted_by_number(folder: Path, kind: Crop | None) -> Iterator[LabelledCrop]:
    for subfolder in sorted(path for path in folder.glob("[!.]*") if path.is_dir()):
        number = _number(subfolder.name)
        if number is None and subfolder.name.casefold() != UNSURE_FOLDER:
            _skip(f"{subfolder}: the folder's name is neither a number from 0 to 99 nor {NONE_FOLDER}")
        for file in [] if number is None else pictures_under(subfolder):
            video, mark, rest = file.stem.partition(TRACKLET_MARK)
            group, run = (video, f"{video} {rest.partition('-')[0]}") if mark else (str(folder), str(file))
            yield LabelledCrop(file, str(number), kind or "player", group, run)


def _number(text: str) -> str | None:
    number = "" if text.casefold() in ("", NONE_FOLDER, "-1", "-", "unreadable") else typed_number(text)
    return number if number == "" or number in INDEX else None


def _skip(message: str) -> None:
    warnings.warn(f"{message}; skipped", InputWarning, stacklevel=3)
