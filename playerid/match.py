"""A match as the rest of the program sees it: observed videos, and the players found in them."""

from dataclasses import dataclass, field
from pathlib import Path

from playerid.evidence import Evidence


@dataclass(frozen=True)
class ObservedVideo:
    """`name` is unique in the match, and is the `video` column of the tables."""

    name: str
    path: Path
    fingerprint: str
    size: tuple[int, int]
    fps: float
    detector: str
    models: str
    evidence: Evidence = field(repr=False, compare=False)


@dataclass(frozen=True)
class Player:
    """One player of the match. `name` is empty without a roster; `confidence` is the mean over their time on screen."""

    player_id: str
    team: str
    number: str
    name: str
    confidence: float
    seconds_on_screen: float
