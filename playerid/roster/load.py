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
from playerid.roster.headings import BARE_NUMBER
from playerid.roster.model import Entry, Moment, Roster, Spell, team_key, team_list
from playerid.roster.sources import RosterSource, Source, data_sources, file_sources, is_path
from playerid.sheets import Row, heading_key

_NOTHING = ("", "-", "\N{EN DASH}", "\N{EM DASH}", "n/a", "na", "none", "null", "nan", "tbd")
_STAFF = r"coach|manager|staff|physio|trainer|^(hc|ac)$"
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
            advice = "give each their own, or keep only the rows of this match"
            raise InputError(f"{roster.origin}: the player id {entry.player_id!r} is given to both {players}; {advice}")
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
        rows = [row for row in source.sheet.rows if _has_a_number(row)]
        if not rows:
            raise InputError(f"{source.origin}: the roster has no player with a number")
        _check_columns(source, rows)
        has_team = "team" in source.sheet.columns
        if not has_team and nameless.setdefault(source.team, source.origin) != source.origin:
            raise InputError(f"{source.origin}: has no team column, and another roster file has the same name; add it")
        for row in rows:
            if has_team and not row.cells["team"]:
                raise InputError(f"{row.place}: the team is empty; give it on every row")
            yield row.cells["team"] or source.team, row, source


def _has_a_number(row: Row) -> bool:
    """Staff have none; nor has a note or a heading within the table."""
    if row.surplus > 0:
        raise InputError(f"{row.place}: more cells than the header has; put quotes around a name with a comma")
    number = row.cells["number"].casefold()
    alone = sum(map(bool, (*row.cells.values(), *dict(row.extra).values()))) == 1
    return not (number in _NOTHING or re.search(_STAFF, number) or (alone and not re.search(r"\d", number)))


def _check_columns(source: Source, rows: Sequence[Row]) -> None:
    """Refuses a table that could be read in two ways, and warns of one that looks as if a column was missed."""
    columns, origin = source.sheet.columns, source.origin
    own = heading_key(columns["number"])
    for heading, _ in rows[0].extra:
        if heading_key(heading) == own or {own, heading_key(heading)} <= set(BARE_NUMBER):
            raise InputError(
                f"{origin}: both {columns['number']!r} and {heading!r} could be the shirt's number; call that one"
                " `jersey`, or, if two teams stand side by side, put one below the other with a team column"
            )
    if {row.cells["team"].casefold() for row in rows} & {"left", "right"}:
        raise InputError(f"{origin}: the column {columns['team']!r} would be taken for the team; rename it")
    if "team" not in columns and rows[0].table != rows[-1].table:
        raise InputError(f"{origin}: has its header more than once, perhaps for two teams; add a team column")
    if "starter" not in columns and any(_moment(row, "off") and not _moment(row, "on") for row in rows):
        raise InputError(f"{origin}: does not say who starts; add a `starter` column, or give starters `minute_on` 0")
    numbers = {row.cells["number"]: row for row in rows}
    if "team" not in columns and "status" not in columns and len(numbers) < 0.8 * len(rows):
        message = f"{origin}: has no team column, and many numbers twice; all are taken to be of the team {source.team}"
        warnings.warn(message, InputWarning, stacklevel=2)
    if not columns.keys() & {"name", "first", "last"} and rows[0].extra:
        warnings.warn(f"{origin}: has no column headed `name`, so its players have none", InputWarning, stacklevel=2)


def _entries(team: str, row: Row, source: Source) -> Iterator[tuple[Entry, bool]]:
    """One for each of the player's numbers, with whether the row says that the player is active."""
    cells, columns = row.cells, source.sheet.columns
    typed, player_id = (cells[key] * (cells[key].casefold() not in _NOTHING) for key in ("colour", "player_id"))
    colour = parse_colour(typed) if typed else None
    if typed and colour is None:
        raise InputError(f"{row.place}: {typed!r} is not a colour; use a name such as navy, or #1a3490")
    # Beside a column for the last name alone, "Name" may hold the first; beside one for the first alone, the last.
    first, name, last = cells["first"], cells["name"], cells["last"]
    if not name or (bool(first) != bool(last) and f" {first or last} " not in f" {name.replace(',', ' ')} "):
        name = " ".join(filter(None, (first, name, last)))
    kept = ("status", *(("first", "last") if "name" in columns else ()))
    extra = (*row.extra, *((columns[key], cells[key]) for key in kept if key in columns))
    spells = _spells(row) if columns.keys() & {"starter", "on", "off"} else None
    numbers = list(dict.fromkeys(_numbers(cells["number"], row.place)))
    for number in numbers:
        usual = numbers[0] if number != numbers[0] else ""
        entry = Entry(team, number, name, player_id, colour, spells, extra, usual)
        yield entry, cells["status"].casefold() in _ACTIVE


def _numbers(cell: str, place: str) -> Iterator[str]:
    """One number, or a player's home and away numbers, as in 15/44."""
    for part in cell.split("/", 1):
        if (number := typed_number(re.sub(r"(?i)\((c|a|vc|gk)\)", "", part).strip())) is None:
            dated = re.fullmatch(r"\d{4}-\d\d-\d\d|\d\d?-\w{3}|\w{3}-\d\d|\d+/\d+/\d+", cell)
            hint = "; a spreadsheet may have turned a pair such as 4/22 into a date" * bool(dated)
            raise InputError(f"{place}: {cell!r} is not a jersey number{hint}")
        if number not in INDEX:
            message = f"{place}: only 0 to 99 and 00 can be read from a shirt, so {number} will never be named"
            warnings.warn(message, InputWarning, stacklevel=2)
        yield number


def _spells(row: Row) -> tuple[Spell, ...]:
    starter = row.cells["starter"].casefold().removesuffix(".0")
    if starter not in (*_YES, *_NO):
        raise InputError(f"{row.place}: {row.cells['starter']!r} does not say whether they start; write yes or no")
    on, off = _moment(row, "on"), _moment(row, "off")
    if on == (0, 0) and starter and starter in _NO:
        on = None  # a 0 that only fills the cell
    on = on or ((0.0, 0.0) if starter in _YES or off else None)
    if on and off and off < on:
        raise InputError(f"{row.place}: the player goes off before coming on")
    return ((on, off),) if on else ()


def _moment(row: Row, column: str) -> Moment | None:
    """Of `73`, `73'`, `73:10` or `45+2`. Nobody goes off at 0."""
    cell, place = row.cells[column], row.place
    if cell.casefold() in _NOTHING or (column, cell) == ("off", "0"):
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
        key = (entry.team, entry.number, entry.player_id or entry.name.casefold())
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
