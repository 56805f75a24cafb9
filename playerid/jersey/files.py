"""Reads numbers from picture files and folders of them."""

import warnings
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from playerid.arrays import Image
from playerid.errors import InputError, LeftOutWarning
from playerid.jersey.reader import Crop, JerseyReader, Read
from playerid.picture_files import load_picture

LONGEST_SIDE = 640  # the reader gains nothing from more, and a batch of photographs would fill the memory


def read_files(reader: JerseyReader, files: Sequence[Path], crop: Crop) -> Iterator[tuple[Path, Read]]:
    """A broken file is named in a warning, and costs none of the others."""
    loaded = loaded_pictures(files)
    while batch := list(islice(loaded, 64)):
        names, images = zip(*batch, strict=True)
        yield from zip(names, reader.read(images, crop), strict=True)


def loaded_pictures(files: Sequence[Path]) -> Iterator[tuple[Path, Image]]:
    for file in files:
        try:
            yield file, load_picture(file, LONGEST_SIDE)
        except InputError as error:
            warnings.warn(str(error), LeftOutWarning, stacklevel=2)
