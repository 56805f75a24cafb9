"""Fuses many reads of one person into the likelihood of each number."""

import numpy as np

from playerid.arrays import Bools, Floats, Ints
from playerid.evidence import Table, unpacked
from playerid.numbers import NO_TENS, NUMBERS, READER_PRIOR, TENS, UNITS

_MOMENT_SECONDS = 0.25  # reads this close together see the same pose and make the same mistake
_MOST_MOMENTS = 16
_TRUST = 0.98  # that a clear read is of this person's own number
_DIGIT_HIDDEN = 0.03


def strengths(reads: Table) -> Floats:
    """The probability that each read is right, and of this person rather than a neighbour."""
    return _own(reads) * unpacked(reads["surprise"].min(1))


def _own(reads: Table) -> Floats:
    return np.asarray(_TRUST * reads["legible"].astype(float) * (1 - 0.8 * reads["covered"].astype(float)))


def number_evidence(reads: Table) -> Floats:
    """Log-likelihood of each number, up to a constant; all zeros without reads.

    A moment is one witness, however many frames it has. Witnesses count for less and less, strongest
    first, because one shirt fools the reader in the same way again and again.
    """
    if not len(reads):
        return np.zeros(len(NUMBERS))
    ratios = unpacked(reads["surprise"]) / READER_PRIOR
    # A turned 17 shows only its 7.
    partial = np.where(TENS == NO_TENS, ratios, (ratios[:, TENS % NO_TENS] + ratios[:, UNITS]) / 2)
    own = _own(reads)[:, None]
    logs = np.log(1 - own + own * ((1 - _DIGIT_HIDDEN) * ratios + _DIGIT_HIDDEN * partial))
    _, starts = np.unique(reads["time"] // _MOMENT_SECONDS, return_index=True)
    weights = strengths(reads)[:, None] ** 2 + 1e-9
    moments = np.add.reduceat(logs * weights, starts) / np.add.reduceat(weights, starts)
    order = np.argsort(-np.maximum.reduceat(weights[:, 0], starts))[:_MOST_MOMENTS]
    evidence = (1.0 + np.arange(len(order))) ** -0.7 @ moments[order]
    return np.asarray(evidence - evidence.max())


def confirms(reads: Table, numbers: Ints) -> Bools:
    """Whether each read, on its own, says the number at that index (-1 for none)."""
    surprise = reads["surprise"][np.arange(len(reads)), numbers]
    return np.asarray((numbers >= 0) & (reads["legible"] * unpacked(surprise) > 0.5))
