"""Reads numbers from picture files and folders of them."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
from PIL import ExifTags, UnidentifiedImageError
from PIL import Image as Picture

from playerid.arrays import Image
from playerid.errors import InputError, InputWarning
from playerid.jersey.reader import Crop, JerseyReader, Read

_SUFFIXES = {".jpg", ".jpeg", ".png", ".bmp", ".webp", ".tif", ".tiff", ".gif", ".avif", ".jfif", ".heic", ".ppm"}
_TURNS = {
    orientation: Picture.Transpose(turn) for orientation, turn in zip(range(2, 9), (0, 3, 1, 5, 4, 6, 2), strict=True)
}
_LONGEST_SIDE = 640  # the reader gains nothing from more, and a batch of photographs would fill the memory


def picture_files(paths: Iterable[Path]) -> list[Path]:
    """The files given, and the pictures anywhere under the folders given."""
    files = []
    for path in paths:
        found = pictures_under(path) if path.is_dir() else [path] if path.exists() else []
        if not found:
            raise InputError(f"{path}: {'holds no pictures' if path.is_dir() else 'no such file or folder'}")
        files += found
    return files


def pictures_under(folder: Path) -> list[Path]:
    """But for hidden files and folders, which hold thumbnails and copies."""
    found = (file for file in folder.rglob("*") if file.suffix.lower() in _SUFFIXES and file.is_file())
    return sorted(file for file in found if not any(part.startswith(".") for part in file.relative_to(folder).parts))


def load_picture(path: Path) -> Image:
    """Upright BGR; what is transparent becomes grey."""
    try:
        with Picture.open(path) as file:
            # Pillow's exif_transpose also rewrites the other tags, and fails on a mistyped one.
            turn, picture = _TURNS.get(file.getexif().get(ExifTags.Base.Orientation, 1)), _as_rgb(file)
    except (UnidentifiedImageError, ImportError) as error:  # Ultralytics makes Pillow try to import a HEIF plug-in
        raise InputError(f"{path}: cannot be read as a picture (its format is unknown)") from error
    except Exception as error:  # each of Pillow's decoders fails in its own way
        raise InputError(f"{path}: cannot be read as a picture ({getattr(error, 'strerror', '') or error})") from error
    picture.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    return np.asarray(picture if turn is None else picture.transpose(turn))[..., ::-1]


def _as_rgb(picture: Picture.Image) -> Picture.Image:
    if picture.mode.startswith(("I", "F")):  # Pillow would clip deep greys rather than scale them
        greys = np.asarray(picture, float).clip(0)
        picture = Picture.fromarray((255 * greys / max(greys.max(), 1e-9)).astype(np.uint8))
    if picture.has_transparency_data:
        picture = Picture.alpha_composite(Picture.new("RGBA", picture.size, "grey"), picture.convert("RGBA"))
    return picture.convert("RGB")


def read_files(reader: JerseyReader, files: Sequence[Path], crop: Crop) -> Iterator[tuple[Path, Read]]:
    """A broken file is named in a warning, and costs none of the others."""
    loaded = loaded_pictures(files)
    while batch := list(islice(loaded, 64)):
        names, images = zip(*batch, strict=True)
        yield from zip(names, reader.read(images, crop), strict=True)


def loaded_pictures(files: Sequence[Path]) -> Iterator[tuple[Path, Image]]:
    for file in files:
        try:
            yield file, load_picture(file)
        except InputError as error:
            warnings.warn(str(error), InputWarning, stacklevel=2)
