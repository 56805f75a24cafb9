"""One number for each folder of a player's crops, as in SoccerNet's jersey task."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from playerid.errors import InputError
from playerid.evidence import READ, packed_logs, table
from playerid.identity.vote import number_evidence
from playerid.jersey.files import read_files
from playerid.jersey.reader import Crop, JerseyReader, Read
from playerid.numbers import NUMBERS, READER_PRIOR
from playerid.picture_files import natural_order, pictures_under
from playerid.probability import softmax

_FPS = 12.5  # folders carry no times; the vote was fitted on reads at this rate
_LEAST_CONFIDENCE = 0.5


def tracklet_numbers(reader: JerseyReader, folder: Path, crop: Crop) -> dict[str, str | None]:
    """By the name of each subfolder; None where no number shows."""
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder")
    if (folder / "images").is_dir() and not any((folder / "images").glob("*.*g")):  # the data set's own top folder
        folder = folder / "images"
    tracklets = sorted((path for path in folder.glob("[!.]*") if path.is_dir()), key=natural_order)
    if not tracklets:
        raise InputError(f"{folder}: holds no tracklets; give a folder with one subfolder of crops for each player")
    return {
        path.name: voted_number(
            [read for _, read in read_files(reader, sorted(pictures_under(path), key=natural_order), crop)]
        )
        for path in tracklets
    }


def voted_number(reads: Sequence[Read]) -> str | None:
    """Of one person's reads in consecutive frames."""
    logs = np.log(np.array([read.distribution for read in reads]).reshape(-1, len(NUMBERS)) + 1e-9)
    legible = np.array([read.legible for read in reads])
    rows = table(READ, len(reads), time=np.arange(len(reads)) / _FPS, legible=legible, surprise=packed_logs(logs))
    posterior = softmax(number_evidence(rows)[0] + np.log(READER_PRIOR))
    return NUMBERS[int(posterior.argmax())] if posterior.max() >= _LEAST_CONFIDENCE else None
