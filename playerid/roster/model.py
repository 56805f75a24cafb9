"""A roster as understood, apart from any file format."""

from dataclasses import dataclass, field
from functools import cached_property

from playerid.colours import Bgr


@dataclass(frozen=True)
class Entry:
    """One player. The number is text, since 0 and 00 differ; `colour` is the shirt's, in BGR."""

    team: str
    number: str
    name: str = ""
    player_id: str = ""
    colour: Bgr | None = None


@dataclass(frozen=True)
class Roster:
    """The players of one or more teams."""

    entries: tuple[Entry, ...] = ()
    files: tuple[str, ...] = field(default=(), compare=False)

    @cached_property
    def teams(self) -> list[str]:
        return list(dict.fromkeys(entry.team for entry in self.entries))

    def numbers(self, team: str) -> set[str]:
        return {entry.number for entry in self.entries if entry.team == team}

    def colour(self, team: str) -> Bgr | None:
        """The colour that most of the team wear; a goalkeeper's row may give another."""
        given = [entry.colour for entry in self.entries if entry.team == team and entry.colour]
        return max(given, key=given.count, default=None)

    def wearer(self, team: str, number: str) -> Entry | None:
        """None if nobody wears the number, and also if two do: nothing says which one was seen."""
        wearers = [entry for entry in self.entries if (entry.team, entry.number) == (team, number)]
        return wearers[0] if len(wearers) == 1 else None
