"""Fits a reader's confidence to crops that it was not trained on."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize, minimize_scalar

from playerid.arrays import Floats, Image
from playerid.jersey.reader import Crop, JerseyReader
from playerid.jersey.settings import ReaderSettings
from playerid.numbers import INDEX
from playerid.probability import log_softmax

_CAUTION = 8.0  # how strongly a small set is held to the settings that it starts from


def calibrate(folder: Path, crops: Sequence[tuple[Image, Crop, str]]) -> None:
    """Each crop comes with its kind and its number, which is empty where none shows."""
    reader, start = JerseyReader(folder), ReaderSettings.load(folder)
    outputs = [reader.uncalibrated([image], kind) for image, kind, _ in crops]
    signs, scores = (np.vstack(column) for column in zip(*outputs, strict=True))
    truths = np.array([INDEX.get(number, -1) for _, _, number in crops])
    numbered, located = truths >= 0, np.array([kind != "number" for _, kind, _ in crops])

    def number_loss(log_temperature: float) -> float:
        chances = np.exp(log_softmax(scores[numbered] / np.exp(log_temperature)))
        right = chances[np.arange(len(chances)), truths[numbered]]
        return float(-np.log(right + 1e-3).sum() + _CAUTION * (log_temperature - np.log(start.temperature)) ** 2)

    def legible_loss(weights: Floats) -> float:
        margins = np.where(numbered, 1, -1)[located] * (signs[located] @ weights)
        return float(np.logaddexp(0, -margins).sum() + _CAUTION * ((weights - start.legible) ** 2).sum())

    temperature = np.exp(minimize_scalar(number_loss, bounds=(-1, 1.5), method="bounded").x)
    legible = np.array(start.legible)
    if len(np.unique(numbered[located])) == 2:
        legible = minimize(legible_loss, legible).x
    replace(start, temperature=round(float(temperature), 3), legible=tuple(legible.round(3).tolist())).save(folder)
