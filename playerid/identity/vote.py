"""Fuses many reads of one person into the likelihood of each number."""

import numpy as np

from playerid.arrays import Bools, Floats, Ints
from playerid.evidence import Table, unpacked
from playerid.numbers import NO_TENS, NUMBERS, READER_PRIOR, TENS, UNITS
from playerid.probability import sigmoid

_MOMENT_SECONDS = 0.25  # reads this close together see the same pose and make the same mistake
_MOST_MOMENTS = 16
# Fitted on the tracklets of benchmarks/vote.py.
_FIRST_WITNESS, _DECAY = 0.77, 0.65
_MISREAD = 0.01
_DIGIT_HIDDEN, _STAYS_TURNED = 0.023, 0.012
_HALF_HEARD, _STEEPNESS = 1.4, 1.4  # in logits of legibility: a sponsor seen for minutes must not become a number


def strengths(reads: Table) -> Floats:
    """The probability that each read is right, and of this person rather than a neighbour."""
    return reads["legible"].astype(float) * _own(reads) * unpacked(reads["surprise"].min(1))


def _own(reads: Table) -> Floats:
    return 1 - 0.8 * reads["covered"].astype(float)


def number_evidence(reads: Table) -> Floats:
    """Log-likelihood of each number, up to a constant; all zeros without reads.

    A moment is one witness, however many frames it has. Witnesses count for less and less, strongest
    first, because one shirt fools the reader in the same way again and again.
    """
    if not len(reads):
        return np.zeros(len(NUMBERS))
    ratios, legible = unpacked(reads["surprise"]) / READER_PRIOR, reads["legible"].astype(float).clip(1e-4, 0.9995)
    heard = _own(reads) * sigmoid(_STEEPNESS * (np.log(legible / (1 - legible)) - _HALF_HEARD))
    _, starts, moments = np.unique(reads["time"] // _MOMENT_SECONDS, return_index=True, return_inverse=True)
    strength = strengths(reads) + 1e-9
    ranks = np.argsort(np.argsort(-np.maximum.reduceat(strength, starts)))
    witnesses = _FIRST_WITNESS * (1.0 + ranks) ** -_DECAY * (ranks < _MOST_MOMENTS)
    weights = heard * strength * (witnesses / np.add.reduceat(strength, starts))[moments]

    def total(likelihoods: Floats) -> Floats:
        return weights @ np.log(_MISREAD + (1 - _MISREAD) * likelihoods)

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
