"""The shipped jersey reader: finds the number on each crop, zooms in, and reads it with two heads."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Literal

import numpy as np

from playerid.arrays import Floats, Image
from playerid.errors import InputError
from playerid.jersey.views import body_view, tight_box, zoom_view
from playerid.numbers import INDEX, NUMBERS, TENS, UNITS
from playerid.pictures import as_bgr
from playerid.probability import log_softmax, sigmoid
from playerid.runtime import WEIGHTS, Network

Crop = Literal["player", "torso", "number"]
Head = Literal["ensemble", "holistic", "digits"]
_BATCH = 64
_WORTH_A_LOOK = 0.05


@dataclass(frozen=True)
class Read:
    """`number` is the best guess, `legible` the probability that any number shows, `confidence` that this one does.

    `distribution` follows `playerid.NUMBERS` and sums to 1: what the number is, supposing that one shows.
    """

    number: str
    confidence: float
    legible: float
    distribution: Floats = field(repr=False, compare=False)


class JerseyReader:
    """Reads jersey numbers from BGR crops.

    >>> JerseyReader().read([np.zeros((120, 50, 3), np.uint8)])[0].legible < 0.5
    True
    """

    def __init__(self, weights: Path = WEIGHTS, *, head: Head = "ensemble") -> None:
        if head not in ("ensemble", "holistic", "digits"):
            raise InputError(f"unknown head {head!r}; choose from ensemble, holistic, digits")
        self._locator, self._classifier = Network(weights / "locator.onnx"), Network(weights / "classifier.onnx")
        self._head = head

    def read(self, crops: Iterable[Image], crop: Crop = "player") -> list[Read]:
        """One read for each crop. `crop` says what they show: a whole player, the upper body, or the number alone."""
        if crop not in ("player", "torso", "number"):
            raise InputError(f"unknown kind of crop {crop!r}; choose from player, torso, number")
        if isinstance(crops, np.ndarray) and crops.ndim < 4:
            raise InputError("read takes a list of crops; put a single one in a list")
        reads, remaining = [], iter(crops)
        while batch := [as_bgr(image) for image in islice(remaining, _BATCH)]:
            for legible, logs in zip(*self.distributions(batch, crop), strict=True):
                distribution = np.exp(logs)
                number = NUMBERS[int(logs.argmax())]
                reads.append(Read(number, float(legible * distribution[INDEX[number]]), float(legible), distribution))
        return reads

    def distributions(self, crops: Sequence[Image], crop: Crop = "player", hasty: bool = False) -> tuple[Floats, Floats]:
        """Each crop's probability that a number shows, and its log-probabilities over the numbers.

        `hasty` spares the classifier the crops on which the locator saw nothing.
        """
        legible, logs = np.zeros(len(crops)), np.full((len(crops), len(NUMBERS)), -np.log(len(NUMBERS)))
        if not crops:
            return legible, logs
        if crop == "number":
            boxes, shows = np.array([tight_box(image) for image in crops]), np.ones(len(crops))
        else:
            located = self._locator(np.stack([body_view(image) for image in crops]))
            boxes, shows = located[:, :4] * [image.shape[1::-1] * 2 for image in crops], sigmoid(located[:, 4])
        chosen = np.flatnonzero(shows >= (_WORTH_A_LOOK if hasty else 0))
        if len(chosen):
            logits = self._classifier(np.stack([zoom_view(crops[index], boxes[index]) for index in chosen]))
            readable, logs[chosen] = self._combined(logits.astype(float))
            legible[chosen] = readable * np.sqrt(shows[chosen])
        return legible, logs

    def _combined(self, logits: Floats) -> tuple[Floats, Floats]:
        """The geometric mean of the two heads. Each ends with its class for "unreadable"."""
        whole, tens, units = (log_softmax(head) for head in np.split(logits, [len(NUMBERS) + 1, len(NUMBERS) + 12], 1))
        digits = np.hstack([tens[:, TENS] + units[:, UNITS], units[:, -1:]])
        joint = {"holistic": whole, "digits": digits, "ensemble": (whole + digits) / 2}[self._head]
        return 1 - np.exp(log_softmax(joint)[:, -1]), log_softmax(joint[:, :-1])
