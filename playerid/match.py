"""A match as the rest of the program sees it: observed videos, and the players found in them."""

from dataclasses import dataclass, field
from pathlib import Path

from playerid.evidence import Evidence


@dataclass(frozen=True)
class ObservedVideo:
    """`name` is unique in the match, and is the `video` column of the tables.

    `chunks` names the files that hold its evidence, where it was kept in a folder.
    """

    name: str
    path: Path
    fingerprint: str
    size: tuple[int, int]
    fps: float
    detector: str
    models: str
    chunks: tuple[str, ...]
    evidence: Evidence = field(repr=False, compare=False)


@dataclass(frozen=True)
class Player:
    """One player of the match. `name` is empty without a roster; `confidence` is the mean over their time on screen.

    `extra` holds the roster's other columns.
    """

    player_id: str
    team: str
    number: str
    name: str
    confidence: float
    seconds_on_screen: float
    extra: dict[str, str] = field(default_factory=dict, hash=False)
