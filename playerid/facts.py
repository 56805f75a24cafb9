"""What the user knows of a match, as against what was observed. Any of it can change without a new observation."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

import numpy as np

from playerid.clock import clock_text, seconds_of
from playerid.corrections import Correction, CorrectionSource, load_corrections
from playerid.errors import InputError
from playerid.roster import Roster, RosterSource, load_roster
from playerid.roster.model import team_list
from playerid.sports import ANY_SPORT, Sport, find_sport

Polygon: TypeAlias = tuple[tuple[float, float], ...]
PolygonSource: TypeAlias = str | Iterable[Sequence[float]]


@dataclass(frozen=True)
class Period:
    """The match clock reads `clock` at `time` in `video`, both in seconds. One video needs no name."""

    clock: float
    time: float
    video: str = ""

    @classmethod
    def parse(cls, text: str) -> "Period":
        parts = re.fullmatch(r"([\d.]+:[\d:.]+|0)=(?:(.+)@)?([\d:.]+)", text.strip())
        if parts is None:
            raise InputError(f"{text!r} is not a period; write CLOCK=TIME, as in 45:00=52:10 or 45:00=second.mp4@0:12")
        return cls(seconds_of(parts[1]), seconds_of(parts[3]), parts[2] or "")

    def __str__(self) -> str:
        return f"{clock_text(self.clock)}={self.video}{'@' * bool(self.video)}{clock_text(self.time)}"


@dataclass(frozen=True)
class Facts:
    """`practice` is one team in several kits. `polygon` is the field in a fixed camera's picture."""

    roster: Roster = field(default_factory=Roster)
    sport: Sport = ANY_SPORT
    practice: bool = False
    periods: tuple[Period, ...] = ()
    polygon: Polygon = ()
    corrections: tuple[Correction, ...] = ()

    def updated(
        self,
        roster: RosterSource = None,
        sport: str | None = None,
        teams: Sequence[str] | None = None,
        practice: bool | None = None,
        periods: Iterable[str] | None = None,
        field: PolygonSource | None = None,
        corrections: CorrectionSource = None,
    ) -> "Facts":
        """With each of these that is not None, checked."""
        changes: dict[str, Any] = {
            "roster": load_roster(self.roster if roster is None else roster, teams),
            "sport": None if sport is None else find_sport(sport),
            "practice": practice,
            "periods": None if periods is None else tuple(map(Period.parse, _several(periods))),
            "polygon": None if field is None else _polygon(field),
            "corrections": None if corrections is None else load_corrections(corrections),
        }
        facts = replace(self, **{name: value for name, value in changes.items() if value is not None})
        listed, most = facts.roster.teams, 1 if facts.practice else 2
        if len(listed) > most:
            advice = "the one that practises with --teams A" if facts.practice else "the two that play with --teams A B"
            raise InputError(f"{facts.roster.origin}: {len(listed)} teams ({team_list(listed)}); choose {advice}")
        if len({period.clock for period in facts.periods}) < len(facts.periods):
            raise InputError(f"two periods begin at the same clock: {', '.join(map(str, facts.periods))}")
        return facts


def _several(texts: Iterable[str]) -> Iterable[str]:
    return [texts] if isinstance(texts, str) else texts


def _polygon(source: PolygonSource) -> Polygon:
    """From points, or from a text such as `0,300 1280,300 1280,720 0,720`. Nothing means no limit."""
    try:
        values = re.findall(r"[^\s,;()\[\]]+", source) if isinstance(source, str) else list(source)
        points = np.array(values, float).reshape(len(values) // 2 if isinstance(source, str) else len(values), 2)
    except (ValueError, TypeError):
        points = np.full((1, 2), np.nan)
    if len(points) and (not np.isfinite(points).all() or np.linalg.matrix_rank(points - points[0]) < 2):
        raise InputError(
            f"{source!r} is not a field; give three or more corners in pixels, as in 0,300 1280,300 640,720"
        )
    return tuple((x, y) for x, y in points.tolist())
