"""From a roster's tables to its players."""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from playerid.clock import seconds_of
from playerid.colours import parse_colour
from playerid.errors import InputError, InputWarning
from playerid.numbers import INDEX, typed_number
from playerid.roster.model import Entry, Moment, Roster, Spell, team_key, team_list
from playerid.roster.sources import RosterSource, Source, data_sources, file_sources, is_path
from playerid.sheets import Row

_NOTHING = ("", "-", "\N{EN DASH}", "\N{EM DASH}", "n/a", "na", "none", "null", "nan", "tbd")
_ACTIVE = ("act", "active")
_YES, _NO = ("yes", "y", "true", "1", "x", "starter"), (*_NOTHING, "no", "n", "false", "0", "sub", "bench")


def load_roster(source: RosterSource, teams: Sequence[str] | None = None) -> Roster:
    """One roster from a file or several, a list, a dict or a DataFrame. `teams` picks some of a league's.

    A file with no team column gives its own name to the team, and a workbook's several tabs give theirs.
    """
    teams = [teams] if isinstance(teams, str) else teams
    if source is None or isinstance(source, Roster):
        roster = source or Roster()
        kept = _chosen(roster.teams, teams, roster.origin)
        return replace(roster, entries=tuple(entry for entry in roster.entries if team_key(entry.team) in kept))
    given: Any = [source] if is_path(source) else source
    paths = [Path(path) for path in given] if isinstance(given, list | tuple) and all(map(is_path, given)) else None
    if paths is not None and not paths:
        return Roster()
    sources = (
        data_sources(given, "the roster", "team") if paths is None else (s for p in paths for s in file_sources(p))
    )
    rows, spellings = list(_player_rows(list(sources))), dict[str, str]()
    rows = [(spellings.setdefault(team_key(team), team), row, source) for team, row, source in rows]
    roster = Roster((), tuple(map(str, paths or ())))
    kept = _chosen(list(spellings.values()), teams, roster.origin)
    entries = [entry for team, row, source in rows if team_key(team) in kept for entry in _entries(team, row, source)]
    roster = replace(roster, entries=_settled(entries))
    owners: dict[str, Entry] = {}
    for entry in roster.entries:
        owner = owners.setdefault(entry.player_id, entry)
        # In a league's file a player may have changed teams; that matters only if both are playing.
        if entry.player_id and (owner.team, owner.name) != (entry.team, entry.name) and len(roster.teams) <= 2:
            players = " and ".join(f"{one.team} {one.number}" for one in (owner, entry))
            raise InputError(f"{roster.origin}: the player id {entry.player_id!r} is given to both {players}")
    return roster


def _chosen(listed: list[str], wanted: Sequence[str] | None, origin: str) -> set[str]:
    keys = {team_key(team) for team in listed}
    for team in wanted or ():
        if team_key(team) not in keys:
            raise InputError(f"{origin}: has no team {team!r}; its teams are {team_list(listed) or 'none'}")
    return {team_key(team) for team in wanted} if wanted else keys


def _player_rows(sources: Sequence[Source]) -> Iterator[tuple[str, Row, Source]]:
    """Each with its team."""
    nameless: dict[str, str] = {}
    for source in sources:
        has_team, count = "team" in source.sheet.columns, 0
        if not has_team and nameless.setdefault(source.team, source.origin) != source.origin:
            raise InputError(f"{source.origin}: has no team column, and another roster file has the same name; add it")
        for row in source.sheet.rows:
            if row.surplus > 0:
                raise InputError(f"{row.place}: more cells than the header has; put quotes around a name with a comma")
            if row.cells["number"].casefold() in _NOTHING:  # staff, or a note below the table
                continue
            if has_team and not row.cells["team"]:
                raise InputError(f"{row.place}: the team is empty; give it on every row")
            count += 1
            yield row.cells["team"] or source.team, row, source
        if not count:
            raise InputError(f"{source.origin}: the roster has no player with a number")


def _entries(team: str, row: Row, source: Source) -> Iterator[tuple[Entry, bool]]:
    """One for each of the player's numbers, with whether the row says that the player is active."""
    cells, columns = row.cells, source.sheet.columns
    colour = parse_colour(cells["colour"]) if cells["colour"] else None
    if cells["colour"] and colour is None:
        raise InputError(f"{row.place}: {cells['colour']!r} is not a colour; use a name such as navy, or #1a3490")
    # Beside a column for the last name alone, "Name" holds the first; beside one for the first alone, the last.
    first, last = cells["first"], cells["last"]
    name = (
        cells["name"] if cells["name"] and (first in cells["name"] or last) and (last in cells["name"] or first) else ""
    )
    name = name or " ".join(filter(None, (first, cells["name"], last)))
    kept = ("status", *(("first", "last") if "name" in columns else ()))
    extra = (*row.extra, *((columns[key], cells[key]) for key in kept if key in columns))
    spells = _spells(row) if columns.keys() & {"starter", "on"} else None
    numbers = list(dict.fromkeys(_numbers(cells["number"], row.place)))
    for number in numbers:
        usual = numbers[0] if number != numbers[0] else ""
        entry = Entry(team, number, name, cells["player_id"], colour, spells, extra, usual)
        yield entry, cells["status"].casefold() in _ACTIVE


def _numbers(cell: str, place: str) -> Iterator[str]:
    """One number, or a player's home and away numbers, as in 15/44."""
    for part in cell.split("/", 1):
        if (number := typed_number(part.strip())) is None:
            dated = re.fullmatch(r"\d{4}-\d\d-\d\d|\d\d?-\w{3}|\w{3}-\d\d|\d+/\d+/\d+", cell)
            hint = "; a spreadsheet may have turned a pair such as 4/22 into a date" * bool(dated)
            raise InputError(f"{place}: {cell!r} is not a jersey number{hint}")
        if number not in INDEX:
            message = f"{place}: only 0 to 99 and 00 can be read from a shirt, so {number} will never be named"
            warnings.warn(message, InputWarning, stacklevel=2)
        yield number


def _spells(row: Row) -> tuple[Spell, ...]:
    starter = row.cells["starter"].casefold()
    if starter not in (*_YES, *_NO):
        raise InputError(f"{row.place}: {row.cells['starter']!r} does not say whether they start; write yes or no")
    on, off = (_moment(row.cells[key], row.place) for key in ("on", "off"))
    on = on or ((0.0, 0.0) if starter in _YES or off else None)
    if on and off and off < on:
        raise InputError(f"{row.place}: the player goes off before coming on")
    return ((on, off),) if on else ()


def _moment(cell: str, place: str) -> Moment | None:
    """Of `73`, `73'`, `73:10` or `45+2`."""
    if cell.casefold() in _NOTHING:
        return None
    parts = [part.strip(" '\N{RIGHT SINGLE QUOTATION MARK}") for part in cell.split("+", 1)]
    if not all(re.fullmatch(r"\d{1,3}(:[0-5]\d|[.,]\d+)?", part) for part in parts):
        raise InputError(f"{place}: {cell!r} is not a minute of the match; write 73, 73:10 or 45+2")
    clock, added = [*(seconds_of(part.replace(",", ".")) * (1 if ":" in part else 60) for part in parts), 0.0][:2]
    return clock, added


def _settled(found: Sequence[tuple[Entry, bool]]) -> tuple[Entry, ...]:
    """One entry for a player who is listed again and again, and none for those whose number an active one wears."""
    players: dict[tuple[str, ...], tuple[Entry, bool]] = {}
    for entry, active in found:
        key = (entry.team, entry.number, entry.player_id or entry.name.casefold(), entry.player_id and entry.name)
        earlier, was_active = players.get(key, (entry, False))
        spells = None if entry.spells is None else tuple(dict.fromkeys((*(earlier.spells or ()), *entry.spells)))
        players[key] = replace(entry, name=earlier.name, spells=spells), active or was_active
    worn, working, lined_up = defaultdict[tuple[str, str], bool](bool), set(), set()
    for entry, active in players.values():
        worn[entry.team, entry.number] |= active
        working |= {entry.player_id} if active and entry.player_id else set()
        lined_up |= {entry.team} if entry.spells else set()
    return tuple(
        entry if entry.team in lined_up else replace(entry, spells=None)
        for entry, active in players.values()
        if active or not (worn[entry.team, entry.number] or entry.player_id in working)
    )
