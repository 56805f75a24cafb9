"""The numbers that a shirt can carry, in the order of every distribution over them."""

import re
import unicodedata

import numpy as np

NUMBERS: tuple[str, ...] = (*(str(number) for number in range(100)), "00")
INDEX = {number: index for index, number in enumerate(NUMBERS)}

# The digit-wise classes of each number. A single digit has no tens.
NO_TENS = 10
TENS = np.array([int(number[0]) if len(number) == 2 else NO_TENS for number in NUMBERS])
UNITS = np.array([int(number[-1]) for number in NUMBERS])

# How often the reader met each number in training; a vote divides this out of every read.
READER_PRIOR = np.where(TENS == NO_TENS, 4.5, np.where(np.isin(TENS, (1, 2)), 2.0, np.where(TENS == 3, 1.0, 0.65)))
READER_PRIOR /= READER_PRIOR.sum()


def typed_number(text: str) -> str | None:
    """The number in `7`, `07`, `#7` or `7.0`; None if there is none. It may be beyond NUMBERS."""
    match = re.fullmatch(r"'?(?:#|no\.?)? ?([0-9]{1,9})(?:[.,]0+)?", unicodedata.normalize("NFKC", text), re.IGNORECASE)
    return None if match is None else "00" if match[1] == "00" else str(int(match[1]))
