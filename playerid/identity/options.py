"""What a segment can be: a number in the first kit, a number in the second, or, last, not a player."""

import numpy as np

from playerid.arrays import Floats
from playerid.numbers import NUMBERS

PLAYERS = 2 * len(NUMBERS)
UNKNOWN = -1
_BYSTANDERS = 0.2


def option_prior(number_priors: Floats) -> Floats:
    return np.append(number_priors * (1 - _BYSTANDERS) / 2, _BYSTANDERS).astype(np.float32)


def by_kit(chances: Floats) -> Floats:
    """Summed to three columns: the first kit, the second, and not a player."""
    return np.add.reduceat(chances, [0, len(NUMBERS), PLAYERS], -1)


def spread(three: Floats) -> Floats:
    """Three columns, each repeated for all of its options."""
    return np.repeat(three, [len(NUMBERS), len(NUMBERS), 1], -1)


def reweighted(evidence: Floats, changed: Floats, prior: Floats) -> Floats:
    """`changed`, scaled so that it says as much for each kit as `evidence` does. Only the numbers' shares change."""
    return changed * spread(by_kit(evidence * prior) / by_kit(changed * prior).clip(1e-30))
