"""Fuses many reads of one person into the likelihood of each number."""

import numpy as np

from playerid.arrays import Bools, Floats, Ints
from playerid.evidence import Table, unpacked
from playerid.numbers import NO_TENS, NUMBERS, READER_PRIOR, TENS, UNITS

_MOMENT_SECONDS = 0.25  # reads this close together see the same pose and make the same mistake
_MOST_MOMENTS = 16
_TRUST = 0.98  # that a clear read is of this person's own number
_DIGIT_HIDDEN, _STAYS_TURNED = 0.015, 0.05


def strengths(reads: Table) -> Floats:
    """The probability that each read is right, and of this person rather than a neighbour."""
    return _own(reads) * unpacked(reads["surprise"].min(1))


def _own(reads: Table) -> Floats:
    return _TRUST * reads["legible"].astype(float) * (1 - 0.8 * reads["covered"].astype(float))


def number_evidence(reads: Table) -> Floats:
    """Log-likelihood of each number, up to a constant; all zeros without reads.

    A moment is one witness, however many frames it has. Witnesses count for less and less, strongest
    first, because one shirt fools the reader in the same way again and again.
    """
    if not len(reads):
        return np.zeros(len(NUMBERS))
    ratios = unpacked(reads["surprise"]) / READER_PRIOR
    own = _own(reads)[:, None]
    _, starts = np.unique(reads["time"] // _MOMENT_SECONDS, return_index=True)
    weights = strengths(reads)[:, None] ** 2 + 1e-9
    order = np.argsort(-np.maximum.reduceat(weights[:, 0], starts))[:_MOST_MOMENTS]

    def total(likelihoods: Floats) -> Floats:
        logs = np.log(1 - own + own * likelihoods)
        moments = np.add.reduceat(logs * weights, starts) / np.add.reduceat(weights, starts)
        return (1.0 + np.arange(len(order))) ** -0.7 @ moments[order]

    # A turned 17 shows only its 7: now and then, or for as long as the player stays turned that way.
    digits = (ratios**2 * READER_PRIOR)[:, :10]  # only a digit that is clearly read speaks for a longer number
    one_digit = np.where(TENS == NO_TENS, 0, np.maximum(digits[:, TENS % NO_TENS], digits[:, UNITS]))
    evidence = np.logaddexp(
        total(ratios + _DIGIT_HIDDEN * one_digit), total(ratios + 0.7 * one_digit) + np.log(_STAYS_TURNED)
    )
    return evidence - evidence.max()


def confirms(reads: Table, numbers: Ints) -> Bools:
    """Whether each read, on its own, says the number at that index (-1 for none)."""
    surprise = reads["surprise"][np.arange(len(reads)), numbers]
    return (numbers >= 0) & (reads["legible"] * unpacked(surprise) > 0.5)
