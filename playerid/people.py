"""The people that a detector found in one picture."""

from dataclasses import dataclass

import numpy as np

from playerid.arrays import Bools, Floats, Ints

UNTRACKED = -1


@dataclass(frozen=True)
class People:
    """`referee` is a probability. `given_ids` are the user's own track ids, where they brought tracks."""

    boxes: Floats
    scores: Floats
    referee: Floats
    given_ids: Ints | None = None

    def __len__(self) -> int:
        return len(self.boxes)

    def __getitem__(self, chosen: Ints | Bools) -> "People":
        given = None if self.given_ids is None else self.given_ids[chosen]
        return People(self.boxes[chosen], self.scores[chosen], self.referee[chosen], given)


NOBODY = People(np.zeros((0, 4)), np.zeros(0), np.zeros(0))
