"""The shipped jersey reader: finds the number on each crop, zooms in, and reads it with two heads."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Literal, get_args

import numpy as np

from playerid.arrays import Floats, Image
from playerid.boxes import sizes
from playerid.errors import InputError
from playerid.files import StrPath
from playerid.jersey.pose import TorsoFinder
from playerid.jersey.settings import ReaderSettings, reader_folder
from playerid.jersey.views import (
    body_view,
    is_close_up,
    leans,
    lies,
    shorts,
    stood_up,
    tight_box,
    upper_part,
    whole,
    zoom_view,
)
from playerid.numbers import NUMBERS, TENS, UNITS
from playerid.pictures import as_bgr, cut
from playerid.probability import log_softmax, sigmoid
from playerid.runtime import Runtime

Crop = Literal["player", "torso", "number"]
Head = Literal["ensemble", "holistic", "digits"]
_BATCH = 64
_SURE = 0.8
_LEANS = (-50.0, 50.0)  # degrees. A quarter turn the wrong way would make an 82 a clear 28
_WORTH_A_LOOK, _SUREST = -2.5, 8.0  # logits
_HAS_DIGIT = np.array([[digit in number for number in NUMBERS] for digit in "0123456789"], float)
# For each number and each of its digits, the other numbers with that digit.
_SHARES_A_DIGIT = [_HAS_DIGIT[[int(digit) for digit in number]] * (np.array(NUMBERS) != number) for number in NUMBERS]


@dataclass(frozen=True)
class Read:
    """`number` is the best guess, `legible` the probability that any number shows, `confidence` that this one does.

    `partial` is the probability that one digit is read rightly while another is hidden or mistaken, as when
    a turned 17 shows only its 7. `distribution` follows `playerid.NUMBERS`, and supposes that a number shows.
    """

    number: str
    confidence: float
    legible: float
    partial: float
    distribution: Floats = field(repr=False, compare=False)


class JerseyReader:
    """Reads jersey numbers from BGR crops.

    `weights` is a folder that `playerid train` wrote. `head` uses one head alone. `pose` is an
    Ultralytics pose model, whose shoulders and hips then say where on a player to look. `device`
    is `cpu`, or one of torch's such as `cuda`; `threads` limits the CPU's.

    >>> JerseyReader().read([np.zeros((120, 50, 3), np.uint8)])[0].legible < 0.5
    True
    """

    def __init__(
        self,
        weights: StrPath | None = None,
        *,
        head: Head = "ensemble",
        pose: StrPath | None = None,
        device: str = "cpu",
        threads: int = 0,
    ) -> None:
        if head not in get_args(Head):
            raise InputError(f"unknown head {head!r}; choose from {', '.join(get_args(Head))}")
        folder = reader_folder(weights)
        self._settings, self._head = ReaderSettings.load(folder), head
        self._locator, self._classifier = (
            Runtime(device, threads).network(folder / f"{name}.onnx") for name in ("locator", "classifier")
        )
        self._torsos = None if pose is None else TorsoFinder(Path(pose))
        self.choice = ReaderChoice(folder.absolute(), head, None if pose is None else Path(pose).absolute())

    def read(self, crops: Iterable[Image], crop: Crop = "player") -> list[Read]:
        """One read for each crop. `crop` says what they show: a whole player, the upper body, or the number alone."""
        if crop not in get_args(Crop):
            raise InputError(f"unknown kind of crop {crop!r}; choose from {', '.join(get_args(Crop))}")
        if isinstance(crops, np.ndarray) and crops.ndim < 4:
            raise InputError("read takes a list of crops; put a single one in a list")
        reads, remaining = [], iter(crops)
        while batch := [as_bgr(image) for image in islice(remaining, _BATCH)]:
            legible, logs = self.distributions(batch, crop)
            for shows, chances, best in zip(legible.tolist(), np.exp(logs), logs.argmax(1).tolist(), strict=True):
                partial = shows * float((_SHARES_A_DIGIT[best] @ chances).max())
                reads.append(Read(NUMBERS[best], shows * float(chances[best]), shows, partial, chances))
        return reads

    def distributions(
        self, crops: Sequence[Image], crop: Crop = "player", hasty: bool = False
    ) -> tuple[Floats, Floats]:
        """Each crop's probability that a number shows, and its log-probabilities over the numbers.

        A player who may be lying is read again stood up, and one in close-up again on the shorts. A sure read of that
        replaces a less sure one. `hasty` spares the classifier the crops on which the locator saw nothing.
        """
        legible, logs = self._calibrated(crops, crop, hasty)

        def read_again(indices: list[int], views: list[Image], kind: Crop) -> None:
            for index, shows, own in zip(indices, *self._calibrated(views, kind, hasty), strict=True):
                if shows * np.exp(own.max()) > max(0.5, legible[index] * np.exp(logs[index].max())):
                    legible[index], logs[index] = shows, own

        unsure = np.flatnonzero(legible * np.exp(logs.max(1)) < _SURE).tolist() if crop == "player" else []
        if lying := [index for index in unsure if lies(crops[index])]:
            bodies = [crops[index] for index in lying]
            read_again(
                lying, [stood_up(*pair) for pair in zip(bodies, self.locate(bodies, crop)[0], strict=True)], crop
            )
        if near := [index for index in unsure if is_close_up(crops[index])]:
            read_again(near, [shorts(crops[index]) for index in near], "torso")
        return legible, logs

    def _calibrated(self, crops: Sequence[Image], crop: Crop, hasty: bool) -> tuple[Floats, Floats]:
        signs, scores = self.uncalibrated(crops, crop, hasty)
        legible = sigmoid(signs[:, 0] if crop == "number" else signs @ self._settings.legible)
        return legible, log_softmax(scores / self._settings.temperature)

    def uncalibrated(self, crops: Sequence[Image], crop: Crop, hasty: bool = False) -> tuple[Floats, Floats]:
        """Rows of the classifier's and the locator's logit that a number shows, and a 1; and the numbers' scores."""
        signs, scores = np.tile([-_SUREST, -_SUREST, 1.0], (len(crops), 1)), np.zeros((len(crops), len(NUMBERS)))
        if not crops:
            return signs, scores
        boxes, shows = self.locate(crops, crop)
        chosen = np.flatnonzero(shows >= (_WORTH_A_LOOK if hasty else -np.inf)).tolist()
        if chosen:
            joint = self._joined(self._classifier(np.stack([zoom_view(crops[i], boxes[i]) for i in chosen])))
            if crop == "number":  # such crops are cut loosely or tightly, so both readings of them count
                joint = np.logaddexp(
                    joint, self._joined(self._classifier(np.stack([zoom_view(c, tight_box(c)) for c in crops])))
                )
            elif crop == "player":
                self._read_leaning(joint, [crops[index] for index in chosen], boxes[chosen])
            scores[chosen] = joint[:, :-1]
            signs[chosen, 0] = np.logaddexp.reduce(joint[:, :-1], 1) - joint[:, -1]
            signs[chosen, 1] = shows[chosen]
        return signs.clip(-_SUREST, _SUREST), scores

    def _read_leaning(self, joint: Floats, crops: Sequence[Image], boxes: Floats) -> None:
        """Where a bent player's read is unsure, a sure one of the number turned either way takes its place."""
        unsure = [i for i, image in enumerate(crops) if leans(image) and joint[i, :-1].max() < np.log(_SURE)]
        for angle in _LEANS if unsure else ():
            turned = self._joined(self._classifier(np.stack([zoom_view(crops[i], boxes[i], angle) for i in unsure])))
            better = turned[:, :-1].max(1) > np.maximum(joint[unsure, :-1].max(1), np.log(0.5))
            joint[np.array(unsure)[better]] = turned[better]

    def locate(self, crops: Sequence[Image], crop: Crop) -> tuple[Floats, Floats]:
        """The box of the likeliest number in each crop, and the logit that there is one."""
        regions = np.array([upper_part(image) if crop == "player" else whole(image) for image in crops])
        if self._torsos and crop == "player":
            regions = self._torsos(crops, regions)
        located = self._locator(np.stack([body_view(cut(*pair)) for pair in zip(crops, regions, strict=True)]))
        boxes = located[:, :4] * np.tile(sizes(regions), 2) + np.tile(regions[:, :2], 2)
        return boxes, np.full(len(crops), _SUREST) if crop == "number" else located[:, 4]

    def _joined(self, logits: Floats) -> Floats:
        """Log-scores of each number and, last, of "unreadable". The ensemble is the heads' geometric mean."""
        heads = np.split(logits.astype(float), [len(NUMBERS) + 1, len(NUMBERS) + 12], 1)
        holistic, tens, units = (log_softmax(head) for head in heads)
        digits = np.hstack([tens[:, TENS] + units[:, UNITS], units[:, -1:]])
        return {"holistic": holistic, "digits": digits, "ensemble": (holistic + digits) / 2}[self._head]


@dataclass(frozen=True)
class ReaderChoice:
    """What a reader is made from, so that another thread, process or machine can make its own."""

    folder: Path
    head: Head = "ensemble"
    pose: Path | None = None

    @classmethod
    def of(cls, reader: "JerseyReader | ReaderChoice | StrPath | None") -> "ReaderChoice":
        if isinstance(reader, JerseyReader):
            return reader.choice
        return reader if isinstance(reader, ReaderChoice) else cls(reader_folder(reader).absolute())

    @property
    def files(self) -> list[Path]:
        own = [self.folder / name for name in ("reader.json", "locator.onnx", "classifier.onnx")]
        return own + ([self.pose] if self.pose and self.pose.is_file() else [])

    def load(self, runtime: Runtime) -> JerseyReader:
        return JerseyReader(self.folder, head=self.head, pose=self.pose, device=runtime.device, threads=runtime.threads)
