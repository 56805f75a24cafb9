"""Reads roster files as people and spreadsheets save them."""

import os
import unicodedata
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

from playerid.colours import parse_colour
from playerid.errors import InputError, InputWarning
from playerid.numbers import INDEX, typed_number
from playerid.roster.model import Entry, Roster
from playerid.sheets import read_sheet

RosterSource: TypeAlias = Roster | str | os.PathLike[str] | Sequence[str | os.PathLike[str]] | None
_HEADINGS = {
    "team": ("team", "teamname", "club", "side"),
    "number": (
        "jerseynumber",
        "jerseyno",
        "shirtnumber",
        "shirtno",
        "number",
        "jersey",
        "shirt",
        "no",
        "nr",
        "num",
        "#",
    ),
    "name": ("name", "fullname", "playername", "player"),
    "first": ("firstname", "first"),
    "last": ("lastname", "surname", "last"),
    "colour": ("colour", "color", "kitcolour", "kitcolor", "shirtcolour", "shirtcolor", "teamcolour", "teamcolor"),
    "player_id": ("playerid",),
}
_NO_NUMBER = ("", "-", "\N{EN DASH}", "\N{EM DASH}", "n/a", "na", "none", "null", "nan", "tbd")


def load_roster(source: RosterSource) -> Roster:
    """One roster from a file or several. A file with no team column gives its own name to the team."""
    if source is None or isinstance(source, Roster):
        return source or Roster()
    paths = [source] if isinstance(source, str | os.PathLike) else source
    spellings: dict[str, str] = {}
    entries = dict.fromkeys(
        replace(entry, team=spellings.setdefault(_team_key(entry.team), entry.team))
        for path in paths
        for entry in _entries(Path(path), [Path(other) for other in paths])
    )
    owners: dict[str, Entry] = {}
    for entry in entries:
        owner = owners.setdefault(entry.player_id, entry)
        if entry.player_id and (owner.team, owner.name) != (entry.team, entry.name):
            players = " and ".join(f"{one.team} {one.number}" for one in (owner, entry))
            raise InputError(
                f"{', '.join(map(str, paths))}: the player id {entry.player_id!r} is given to both {players}"
            )
    return Roster(tuple(entries), tuple(str(path) for path in paths))


def _team_key(team: str) -> str:
    """The same for every way of typing one team's name."""
    return unicodedata.normalize("NFKC", team).casefold().translate({ord("."): "", 0x2019: "'"})


def _entries(path: Path, all_files: list[Path]) -> list[Entry]:
    sheet, entries = read_sheet(path, _HEADINGS, required=("number",), example="team,number,name"), []
    if "team" not in sheet.columns and any(other.stem == path.stem and other != path for other in all_files):
        raise InputError(f"{path}: has no team column, and another roster file has the same name; add the column")
    for line in sheet.rows:
        place, row = line.place, line.cells
        if line.surplus > 0:
            raise InputError(f"{place}: more cells than the header has; put quotes around a name with a comma in it")
        if row["number"].casefold() in _NO_NUMBER:  # staff, or a note below the table
            continue
        if "team" in sheet.columns and not row["team"]:
            raise InputError(f"{place}: the team is empty; give it on every row")
        colour = parse_colour(row["colour"]) if row["colour"] else None
        if row["colour"] and colour is None:
            raise InputError(f"{place}: {row['colour']!r} is not a colour; use a name such as navy, or #1a3490")
        name = row["name"] or f"{row['first']} {row['last']}".strip()
        for number in _numbers(row["number"], place):
            entries.append(Entry(row["team"] or path.stem, number, name, row["player_id"], colour))
    if not entries:
        raise InputError(f"{path}: the roster has no player with a number")
    return entries


def _numbers(cell: str, place: str) -> Iterator[str]:
    """One number, or a player's home and away numbers, as in 15/44."""
    for part in cell.split("/", 1):
        if (number := typed_number(part.strip())) is None:
            raise InputError(f"{place}: {cell!r} is not a jersey number")
        if number not in INDEX:
            message = f"{place}: only 0 to 99 and 00 can be read from a shirt, so {number} will never be named"
            warnings.warn(message, InputWarning, stacklevel=2)
        yield number
