"""A roster as understood, apart from any file format."""

import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeAlias

from playerid.colours import Bgr

Moment: TypeAlias = tuple[float, float]  # seconds on the match clock, and of time added at a period's end
Spell: TypeAlias = tuple[Moment, Moment | None]  # on the field from, and until; None is the final whistle


def team_key(team: str) -> str:
    """The same for every way of typing one team's name."""
    return unicodedata.normalize("NFKC", team).casefold().translate({ord("."): "", 0x2019: "'"}).strip()


@dataclass(frozen=True)
class Entry:
    """One player. The number is text, since 0 and 00 differ; `colour` is the shirt's, in BGR.

    `spells` is None without a line-up, and empty for someone whom the line-up leaves on the bench. `extra` holds
    the roster's other columns.
    """

    team: str
    number: str
    name: str = ""
    player_id: str = ""
    colour: Bgr | None = None
    spells: tuple[Spell, ...] | None = None
    extra: tuple[tuple[str, str], ...] = ()
    usual_number: str = ""  # of a player who has two, as in 15/44


@dataclass(frozen=True)
class Roster:
    """The players of one or more teams."""

    entries: tuple[Entry, ...] = ()
    files: tuple[str, ...] = field(default=(), compare=False)

    @cached_property
    def teams(self) -> list[str]:
        return list(dict.fromkeys(entry.team for entry in self.entries))

    @cached_property
    def _wearers(self) -> dict[tuple[str, str], list[Entry]]:
        wearers = defaultdict(list)
        for entry in self.entries:
            wearers[entry.team, entry.number].append(entry)
        return wearers

    @property
    def origin(self) -> str:
        """For messages."""
        return ", ".join(self.files) or "the roster"

    @property
    def extra_columns(self) -> list[str]:
        return list(dict.fromkeys(heading for entry in self.entries for heading, _ in entry.extra))

    def numbers(self, team: str) -> set[str]:
        return {entry.number for entry in self.entries if entry.team == team}

    def colour(self, team: str) -> Bgr | None:
        """The colour that most of the team wear; a goalkeeper's row may give another."""
        given = [entry.colour for entry in self.entries if entry.team == team and entry.colour]
        return max(given, key=given.count, default=None)

    def has_line_up(self, team: str) -> bool:
        return any(entry.spells for entry in self.entries if entry.team == team)

    def wearers(self, team: str, number: str) -> list[Entry]:
        """Usually one; some squads give a number to two players."""
        return self._wearers.get((team, number), [])

    def id_of(self, entry: Entry) -> str:
        """The roster's own, or else team:number; with the name too, where two share that number."""
        number = entry.usual_number or entry.number
        shared = len(self.wearers(entry.team, number)) > 1
        return entry.player_id or f"{entry.team}:{number}" + f":{entry.name}" * shared


def team_list(teams: list[str]) -> str:
    return ", ".join(teams[:400]) + ", ..." * (len(teams) > 400)
