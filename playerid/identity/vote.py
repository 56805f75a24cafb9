"""Fuses many reads of one person into the likelihood of each number."""

from math import log

import numpy as np

from playerid.arrays import Bools, Floats, Ints
from playerid.evidence import Table, unpacked
from playerid.groups import firsts, ranks
from playerid.numbers import NO_TENS, NUMBERS, READER_PRIOR, TENS, UNITS
from playerid.probability import sigmoid

_MOMENT_SECONDS = 0.25  # reads this close together see the same pose and make the same mistake
_MOST_MOMENTS = 16
_PRIOR = READER_PRIOR.astype(np.float32)
# Fitted on tracklets of the clips of benchmarks/calibration.py.
_FIRST_WITNESS, _DECAY = 0.65, 0.5
_MISREAD = 0.01
_DIGIT_HIDDEN, _STAYS_TURNED = 0.023, 0.012
_HALF_HEARD, _STEEPNESS = 0.9, 1.4  # in logits of legibility: a sponsor seen for minutes must not become a number


def strengths(reads: Table) -> Floats:
    """The probability that each read is right, and of this person rather than a neighbour."""
    return reads["legible"].astype(float) * _own(reads) * unpacked(reads["surprise"].min(1))


def _own(reads: Table) -> Floats:
    return 1 - 0.8 * reads["covered"].astype(float)


def number_evidence(reads: Table, people: Ints | None = None, count: int = 1) -> Floats:
    """For each of `count` people, the log-likelihood of each number, up to a constant; all zeros without reads.

    `people` says whose each read is; the reads are in that order, and then in the order of time. A moment is one
    witness, however many frames it has. Witnesses count for less and less, strongest first, because one shirt fools
    the reader in the same way again and again.
    """
    evidence = np.zeros((count, len(NUMBERS)), np.float32)
    people = np.zeros(len(reads), int) if people is None else people
    weights = read_weights(reads, people)
    heard = weights > 1e-3
    if not heard.any():
        return evidence
    people, weights = people[heard], weights[heard, None].astype(np.float32)
    starts, ratios = firsts(people), unpacked(reads["surprise"][heard]) / _PRIOR

    def total(likelihoods: Floats) -> Floats:
        return np.add.reduceat(weights * np.log(_MISREAD + (1 - _MISREAD) * likelihoods), starts)

    # A turned 17 shows only its 7: now and then, or for as long as the player stays turned that way.
    digits = ratios[:, :10] ** 2 * _PRIOR[:10]  # only a digit that is clearly read speaks for a longer number
    one_digit = np.maximum(digits[:, TENS % NO_TENS], digits[:, UNITS]) * (TENS != NO_TENS)
    logs = np.logaddexp(total(ratios + _DIGIT_HIDDEN * one_digit), total(ratios + 0.7 * one_digit) + log(_STAYS_TURNED))
    evidence[people[starts]] = logs - logs.max(1, keepdims=True)
    return evidence


def read_weights(reads: Table, people: Ints) -> Floats:
    """How much each read counts in its person's vote."""
    if not len(reads):
        return np.zeros(0)
    legible, strength = reads["legible"].astype(float).clip(1e-4, 0.9995), strengths(reads) + 1e-9
    heard = _own(reads) * sigmoid(_STEEPNESS * (np.log(legible / (1 - legible)) - _HALF_HEARD))
    starts = firsts(people.astype(np.int64) << 32 | (reads["time"] // _MOMENT_SECONDS).astype(np.int64))
    places = ranks(np.maximum.reduceat(strength, starts), people[starts])
    witnesses = _FIRST_WITNESS * (1.0 + places) ** -_DECAY * (places < _MOST_MOMENTS)
    return (
        heard * strength * np.repeat(witnesses / np.add.reduceat(strength, starts), np.diff(starts, append=len(reads)))
    )


def confirms(reads: Table, numbers: Ints) -> Bools:
    """Whether each read, on its own, says the number at that index (-1 for none)."""
    surprise = reads["surprise"][np.arange(len(reads)), numbers]
    return (numbers >= 0) & (reads["legible"] * unpacked(surprise) > 0.5)
