"""Boxes or tracks from a MOTChallenge file: frame (from 1), id, left, top, width, height, confidence, ..."""

import re
from collections.abc import Callable
from pathlib import Path

import numpy as np

from playerid.arrays import Floats
from playerid.errors import InputError
from playerid.people import GIVEN_SCORE_POWER, ROLES, UNTRACKED, People
from playerid.probability import sigmoid
from playerid.sheets import read_text

_MOST_BYTES = 2_000_000_000


def read_mot(path: Path) -> Callable[[int], People]:
    """From a frame's number, counted from 0, to its people. An id of -1 leaves the tracking to playerid."""
    lines = [
        (at, line) for at, line in enumerate(read_text(path, _MOST_BYTES).splitlines(), 1) if re.search(r"\w", line)
    ]
    while lines and not re.match(r"[\s\"]*\d[\d.e+]*[\s\",;]", lines[0][1]):  # a title or a header
        del lines[0]
    rows = np.ones((len(lines), 7))
    for row, (at, line) in zip(rows, lines, strict=True):
        cells = (line.replace(",", ".") if ";" in line else line).replace('"', "").replace(";", " ").replace(",", " ")
        try:
            values = [float(cell) for cell in cells.split()[:7]]
        except ValueError:
            values = []
        if len(values) < 6 or not np.isfinite(values).all() or values[0] < 1:
            raise InputError(f"{path}, line {at}: is not frame,id,left,top,width,height, with frames counted from 1")
        row[: len(values)] = values
    if not len(rows):
        raise InputError(f"{path}: holds no MOTChallenge rows such as 1,-1,794,247,71,174,0.9")
    rows = rows[(rows[:, 4:6] > 0).all(1) & (rows[:, 6] != 0)]  # a ground-truth file marks rows to ignore with 0
    rows = rows[np.argsort(rows[:, 0], kind="stable")]
    frames, boxes = rows[:, 0] - 1, np.hstack([rows[:, 2:4], rows[:, 2:4] + rows[:, 4:6]])
    scores = _probabilities(rows[:, 6]) ** GIVEN_SCORE_POWER
    ids = np.maximum(rows[:, 1], UNTRACKED).astype(int) if len(np.unique(rows[:, 1])) > 1 else None
    everyone = People(boxes, scores, np.zeros((len(rows), len(ROLES))), ids)
    return lambda frame: everyone[np.arange(*np.searchsorted(frames, [frame, frame + 1]))]


def _probabilities(scores: Floats) -> Floats:
    """From a column of probabilities, of percentages, of -1 for none, or of a classifier's margins."""
    if np.all((scores >= 0) & (scores <= 1) | (scores == -1)):
        return np.abs(scores)
    return (scores / 100).clip(max=1) if scores.min() >= 0 and scores.max() > 20 else sigmoid(2 * scores)
