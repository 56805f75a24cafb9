"""From options to people: which roster entries each stands for, and the identity that a segment is reported with."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playerid.arrays import Bools, Floats, Ints
from playerid.colours import Bgr, colour_distance
from playerid.identity.lineups import MatchClock
from playerid.identity.options import PLAYERS
from playerid.identity.teams import Team
from playerid.numbers import INDEX, NUMBERS
from playerid.roster import Entry, Roster

_CLEARLY_NEARER = 20  # in CIELAB


@dataclass(frozen=True)
class Identity:
    """Who a segment is. Team and number are empty where unknown; `confidence` is 0 without a number.

    `basis` is `manual` or `roster` where that, and no read, gave the identity.
    """

    role: str
    team: str = ""
    number: str = ""
    player_id: str = ""
    name: str = ""
    confidence: float = 0.0
    basis: str = ""


class Squads:
    """The roster, as it bears on the options. `teams` has one for each kit; at practice they are the same team."""

    def __init__(self, teams: Sequence[Team], roster: Roster, clock: MatchClock) -> None:
        self.teams, self._roster, self._clock = teams, roster, clock
        self._wearers = {
            kit * len(NUMBERS) + INDEX[number]: roster.wearers(team.name, number)
            for kit, team in enumerate(teams)
            for number in roster.numbers(team.name) & INDEX.keys()
        }

    def team_and_number(self, option: int) -> tuple[Team, str]:
        return self.teams[min(option // len(NUMBERS), len(self.teams) - 1)], NUMBERS[option % len(NUMBERS)]

    def persons(self) -> Ints:
        """For each option, the first that is the same person."""
        first: dict[tuple[str, str], int] = {}
        persons = []
        for option in range(PLAYERS):
            (team, number), wearers = self.team_and_number(option), self._wearers.get(option, [])
            entry = wearers[0] if len(wearers) == 1 else _by_colour(wearers, team.colour)
            persons.append(first.setdefault((team.name, self._roster.id_of(entry) if entry else number), option))
        return np.array(persons)

    def declared(self) -> Bools:
        """The options of the players in a declared line-up."""
        declared = np.zeros(PLAYERS, bool)
        declared[[option for option, wearers in self._wearers.items() if any(one.spells for one in wearers)]] = True
        return declared

    def expected(self, places: Floats) -> Floats:
        """How the line-ups change the odds of each option, for segments at these places on the match clock."""
        odds = np.ones((len(places), PLAYERS + 1), np.float32)
        for option, wearers in self._wearers.items():
            if any(entry.spells is not None for entry in wearers):
                odds[:, option] = np.max([self._clock.presence(entry, places) for entry in wearers], axis=0)
        return odds

    def wearer(self, team: str, number: str, colour: Bgr, place: Floats, name: str = "") -> tuple[str, str]:
        """The player's id and name. Two who share a number get neither, unless something tells them apart."""
        wearers = self._roster.wearers(team, number)
        if len(wearers) > 1:
            present = [one for one in wearers if self._clock.presence(one, place[None])[0] == 1]
            named = [
                one for one in wearers if name and name.casefold() in (one.name.casefold(), one.player_id.casefold())
            ]
            nearest = _by_colour(wearers, colour)
            wearers = named or (present if len(present) == 1 else [nearest] if nearest else [])
        return (self._roster.id_of(wearers[0]), wearers[0].name) if wearers else (f"{team}:{number}", "")


def _by_colour(wearers: Sequence[Entry], colour: Bgr) -> Entry | None:
    """The one whose shirt on the roster is clearly the nearest to this colour."""
    distances = [colour_distance(entry.colour, colour) for entry in wearers if entry.colour]
    if len(distances) < max(2, len(wearers)) or np.diff(sorted(distances))[0] < _CLEARLY_NEARER:
        return None
    return wearers[int(np.argmin(distances))]
