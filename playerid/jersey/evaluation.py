"""How well a reader does on labelled crops."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np

from playerid.arrays import Bools, Floats, Image, Ints
from playerid.files import replacing
from playerid.jersey.labelled import LabelledCrop
from playerid.jersey.reader import JerseyReader
from playerid.numbers import INDEX, NUMBERS

_NONE = len(NUMBERS)
_BINS = 10


@dataclass(frozen=True)
class Evaluation:
    """`truths` and `guesses` are places in NUMBERS; a truth of len(NUMBERS) means that no number shows."""

    truths: Ints
    guesses: Ints
    confidences: Floats

    @property
    def right(self) -> Bools:
        return self.truths == self.guesses

    @property
    def accuracy(self) -> float:
        """The share of the crops with a number whose best guess is right."""
        return _share(self.right[self.truths != _NONE])

    @property
    def invented(self) -> float:
        """The share of the crops without a number that were given one with confidence over 0.5."""
        return _share(self.confidences[self.truths == _NONE] > 0.5)

    def calibration(self) -> list[tuple[float, float, int]]:
        """For each tenth of confidence that has crops: its mean confidence, the share right, and the count."""
        bins = (self.confidences * _BINS).astype(int).clip(max=_BINS - 1)
        members = [bins == tenth for tenth in np.unique(bins)]
        return [(float(self.confidences[of].mean()), _share(self.right[of]), int(of.sum())) for of in members]

    @property
    def calibration_error(self) -> float:
        return sum(abs(said - found) * count for said, found, count in self.calibration()) / len(self.truths)

    def report(self) -> str:
        numbered = int((self.truths != _NONE).sum())
        lines = [f"accuracy {self.accuracy:.3f} on {numbered} crops with a number"] if numbered else []
        if plain := len(self.truths) - numbered:
            lines.append(f"invented {self.invented:.3f} on {plain} crops with none (confidence over 0.5)")
        lines += [f"calibration error {self.calibration_error:.3f}", "", "confidence  right  crops"]
        lines += [f"{said:10.2f}  {found:5.2f}  {count:5}" for said, found, count in self.calibration()]
        lines += ["", "number  accuracy  crops  most often taken for"]
        for truth in np.unique(self.truths[self.truths != _NONE]):
            guesses = self.guesses[self.truths == truth]
            wrong = guesses[guesses != truth]
            rival = NUMBERS[np.bincount(wrong).argmax()] if len(wrong) else ""
            lines.append(f"{NUMBERS[truth]:>6}  {_share(guesses == truth):8.2f}  {len(guesses):5}  {rival}".rstrip())
        return "\n".join(lines)

    def draw_confusion(self, path: Path) -> None:
        """Each row is a true number, shaded by the share of its crops that went to each answer."""
        from matplotlib.figure import Figure

        answers = np.where(self.confidences <= 0.5, _NONE, self.guesses)
        shown = np.union1d(self.truths, answers)
        counts = np.zeros((len(shown),) * 2)
        np.add.at(counts, (np.searchsorted(shown, self.truths), np.searchsorted(shown, answers)), 1)
        side = max(5.0, 2 + 0.14 * len(shown))
        figure = Figure((side * 1.12, side), layout="constrained")
        axes, names = figure.subplots(), [(*NUMBERS, "none")[index] for index in shown]
        shares = axes.imshow(counts / counts.sum(1, keepdims=True).clip(1), cmap="Blues", vmin=0, vmax=1)
        axes.set_xticks(range(len(shown)), names, rotation=90, fontsize=7)
        axes.set_yticks(range(len(shown)), names, fontsize=7)
        axes.set(xlabel="read as", ylabel="true number", title="Confidence up to 0.5 counts as none")
        figure.colorbar(shares, shrink=0.6, label="share of the row")
        with replacing(path) as partial:
            figure.savefig(partial, dpi=110)


def evaluate(reader: JerseyReader, crops: Iterable[tuple[LabelledCrop, Image]]) -> Evaluation:
    truths: list[int] = []
    answers: list[tuple[int, float]] = []

    def noted(pair: tuple[LabelledCrop, Image]) -> Image:
        truths.append(INDEX.get(pair[0].number, _NONE))
        return pair[1]

    for kind, run in groupby(crops, lambda pair: pair[0].kind):
        answers += [(INDEX[read.number], read.confidence) for read in reader.read(map(noted, run), kind)]
    guesses, confidences = zip(*answers, strict=True)
    return Evaluation(np.array(truths), np.array(guesses), np.array(confidences))


def _share(flags: Bools) -> float:
    return float(flags.mean()) if len(flags) else float("nan")
