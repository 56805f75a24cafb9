"""What corrections demand of the segments that they are pinned to."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from playerid.arrays import Bools, Floats
from playerid.corrections import NO_NUMBER, Correction
from playerid.errors import InputError
from playerid.evidence import Table
from playerid.identity.anchors import impossible
from playerid.identity.naming import Identity
from playerid.identity.options import PLAYERS, spread
from playerid.identity.teams import Team, find_team
from playerid.numbers import INDEX, NUMBERS
from playerid.roster import Roster


class Pins:
    """Corrections by segment, each completed and spelled as the results are, and shown not to contradict another.

    `wears` is each segment's probability of either kit. `wearer` gives the id and name for a segment, team, number
    and name.
    """

    def __init__(
        self,
        said: Mapping[int, Correction],
        segments: Table,
        wears: Floats,
        teams: Sequence[Team],
        roster: Roster,
        wearer: Callable[[int, str, str, str], tuple[str, str]],
    ) -> None:
        self._wears, self._teams, self._roster, self._wearer = wears, teams, roster, wearer
        self.said = {segment: self._completed(segment, pin) for segment, pin in said.items()}
        starts, ends, last = segments["start"]["time"], segments["end"]["time"], dict[tuple[int, str], int]()
        for segment in sorted((one for one, pin in self.said.items() if pin.is_numbered), key=starts.__getitem__):
            pin = self.said[segment]
            key = segments["video"][segment], wearer(segment, pin.team, pin.number, pin.name)[0]
            if key in last and ends[last[key]] >= starts[segment]:
                raise impossible(self.said[last[key]], pin, "one player would be in two places at once")
            last[key] = segment

    def allowed(self, segment: int) -> Bools:
        """The options that its correction leaves."""
        pin = self.said[segment]
        kits = [pin.team in ("", team.name) for team in self._teams] + [False] * (2 - len(self._teams))
        allowed = spread(np.array([*(kits if any(kits) else [True] * 2), False] if pin.plays else [False, False, True]))
        if pin.number in INDEX and any(kits):
            allowed[:PLAYERS] &= np.arange(PLAYERS) % len(NUMBERS) == INDEX[pin.number]
        return allowed

    def options(self) -> dict[int, int]:
        """Of the segments whose correction names one."""
        lefts = {segment: np.flatnonzero(self.allowed(segment)[:PLAYERS]) for segment in self.said}
        return {
            segment: int(left[self._wears[segment, left // len(NUMBERS)].argmax()])
            for segment, left in lefts.items()
            if 0 < len(left) <= 2
        }

    def beyond_the_options(self) -> list[int]:
        """Those said to have no known number, or one that no option stands for."""
        return sorted({segment for segment, pin in self.said.items() if pin.number} - self.options().keys())

    def corrected(self, segment: int, who: Identity) -> Identity:
        pin = self.said[segment]
        role = pin.role or (who.role if who.role == "goalkeeper" else "player")
        if pin.is_numbered:
            wearer = self._wearer(segment, pin.team, pin.number, pin.name)
            return Identity(role, pin.team, pin.number, *wearer, 1.0, "manual")
        if pin.plays and who.number and pin.team in ("", who.team):
            return replace(who, role=role)
        return Identity(role, pin.team or who.team * pin.plays, basis="manual")

    def _completed(self, segment: int, pin: Correction) -> Correction:
        if pin.team:
            pin = replace(pin, team=find_team(pin.team, self._teams, self._roster, pin.where))
        if pin.name:
            named = [
                entry
                for entry in self._roster.entries
                if pin.name.casefold() in (entry.name.casefold(), entry.player_id.casefold())
                and pin.team in ("", entry.team)
                and pin.number in ("", entry.number)
            ]
            if len({self._roster.id_of(entry) for entry in named}) != 1:
                raise InputError(f"{pin}: the roster has {'several such players' if named else 'no such player'}")
            return replace(pin, team=named[0].team, number=named[0].number)
        if pin.team or pin.number in ("", NO_NUMBER):
            return pin
        if self._wears[segment, :2].max() > 0.8 or len({team.name for team in self._teams}) < len(self._teams):
            return replace(pin, team=self._teams[int(self._wears[segment, : len(self._teams)].argmax())].name)
        listed = [team for team in self._roster.teams if self._roster.wearers(team, pin.number)]
        if len(listed) != 1:
            raise InputError(f"{pin}: this person's kit does not say their team; give it")
        return replace(pin, team=listed[0])
