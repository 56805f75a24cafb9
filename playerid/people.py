"""The people that a detector found in one picture, and the roles that they can have."""

import re
from dataclasses import dataclass

import numpy as np

from playerid.arrays import Bools, Floats, Ints

UNTRACKED = -1
GIVEN_SCORE_POWER = 0.3  # other detectors are shy of small players; raised to this, 0.25 starts a track
ROLES = ("player", "goalkeeper", "referee", "other")
PLAYER, GOALKEEPER, REFEREE, OTHER = range(4)
PLAYING = ROLES[:2]
ANYONE = len(ROLES)  # a class such as `person`, which says nothing of the role
# In order: a "goalkeeper coach" is staff, a "player-with-ball" a player, and a "team logo" nobody.
_CLASS_WORDS = (
    (OTHER, r"coach|staff|spectator|bench|crowd|audience|substitute|^fans?$|^others?$"),
    (REFEREE, r"referee|umpire|official|linesm[ae]n|(?<![a-z])refs?(?![a-z])"),
    (None, r"number|logo|score|name"),
    (GOALKEEPER, r"keeper|goalie|goaltender|(?<![a-z])gk(?![a-z])"),
    (PLAYER, r"player|athlete|skater|libero|team|home|away"),
    (ANYONE, r"person|people|human|pedestrian"),
)


def class_role(name: str) -> int | None:
    """What a detector's class name says: a place in ROLES, ANYONE, or None for a thing that is no person."""
    return next((role for role, words in _CLASS_WORDS if re.search(words, name.casefold())), None)


@dataclass(frozen=True)
class People:
    """`roles` has each one's probability of each of ROLES; all zeros where the detector does not say.

    `given_ids` are the user's own track ids, where they brought tracks.
    """

    boxes: Floats
    scores: Floats
    roles: Floats
    given_ids: Ints | None = None

    def __len__(self) -> int:
        return len(self.boxes)

    def __getitem__(self, chosen: Ints | Bools) -> "People":
        given = None if self.given_ids is None else self.given_ids[chosen]
        return People(self.boxes[chosen], self.scores[chosen], self.roles[chosen], given)


NOBODY = People(np.zeros((0, 4)), np.zeros(0), np.zeros((0, len(ROLES))))
