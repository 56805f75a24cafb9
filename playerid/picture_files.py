"""Finds and opens picture files."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import ExifTags, UnidentifiedImageError
from PIL import Image as Picture

from playerid.arrays import Image
from playerid.errors import InputError

_SUFFIXES = {".jpg", ".jpeg", ".png", ".bmp", ".webp", ".tif", ".tiff", ".gif", ".avif", ".jfif", ".heic", ".ppm"}
_TURNS = {
    orientation: Picture.Transpose(turn) for orientation, turn in zip(range(2, 9), (0, 3, 1, 5, 4, 6, 2), strict=True)
}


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


def pictures_in(folder: Path) -> list[Path]:
    return [file for file in folder.glob("[!.]*") if file.suffix.lower() in _SUFFIXES and file.is_file()]


def natural_order(path: Path) -> str:
    """So that 9.jpg comes before 10.jpg."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.name)


def picture_size(path: Path) -> tuple[int, int]:
    """From the header alone."""
    with _opened(path) as file:
        return file.size


def load_picture(path: Path, longest_side: int | None = None) -> Image:
    """Upright BGR; what is transparent becomes grey."""
    with _opened(path) as file:
        # Pillow's exif_transpose also rewrites the other tags, and fails on a mistyped one.
        turn, picture = _TURNS.get(file.getexif().get(ExifTags.Base.Orientation, 1)), _as_rgb(file)
    if longest_side:
        picture.thumbnail((longest_side, longest_side))
    return np.asarray(picture if turn is None else picture.transpose(turn))[..., ::-1]


@contextmanager
def _opened(path: Path) -> Iterator[Picture.Image]:
    try:
        with Picture.open(path) as file:
            yield file
    except (UnidentifiedImageError, ImportError) as error:  # Ultralytics makes Pillow try to import a HEIF plug-in
        raise InputError(f"{path}: cannot be read as a picture (its format is unknown)") from error
    except Exception as error:  # each of Pillow's decoders fails in its own way
        raise InputError(f"{path}: cannot be read as a picture ({getattr(error, 'strerror', '') or error})") from error


def _as_rgb(picture: Picture.Image) -> Picture.Image:
    if picture.mode.startswith(("I", "F")):  # Pillow would clip deep greys rather than scale them
        greys = np.asarray(picture, float).clip(0)
        picture = Picture.fromarray((255 * greys / max(greys.max(), 1e-9)).astype(np.uint8))
    if picture.has_transparency_data:
        picture = Picture.alpha_composite(Picture.new("RGBA", picture.size, "grey"), picture.convert("RGBA"))
    return picture.convert("RGB")
