"""Reads roster files as people and spreadsheets save them."""

import csv
import io
import os
import re
import unicodedata
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

from charset_normalizer import from_bytes

from playerid.colours import parse_colour
from playerid.errors import InputError, InputWarning
from playerid.numbers import INDEX
from playerid.roster.model import Entry, Roster

RosterSource: TypeAlias = Roster | str | os.PathLike[str] | Sequence[str | os.PathLike[str]] | None
MOST_BYTES = 20_000_000
_TITLE_ROWS = 50
# For each column, its headings in order of preference, in lower case and without spaces or punctuation.
_HEADINGS = {
    "team": ("team", "teamname", "club"),
    "number": ("jerseynumber", "jerseyno", "shirtnumber", "shirtno", "number", "jersey", "shirt", "no", "nr", "num", "#"),
    "name": ("name", "fullname", "playername", "player"),
    "first": ("firstname", "first"),
    "last": ("lastname", "surname", "last"),
    "colour": ("colour", "color", "kitcolour", "kitcolor", "shirtcolour", "shirtcolor", "teamcolour", "teamcolor"),
    "player_id": ("playerid", "id"),
}
_NO_NUMBER = ("", "-", "\N{EN DASH}", "\N{EM DASH}", "n/a", "na", "none", "null", "nan", "tbd")


def load_roster(source: RosterSource) -> Roster:
    """One roster from a file or several. A file with no team column gives its own name to the team."""
    if source is None or isinstance(source, Roster):
        return source or Roster()
    paths = [source] if isinstance(source, str | os.PathLike) else source
    spellings: dict[str, str] = {}
    entries = dict.fromkeys(
        replace(entry, team=spellings.setdefault(entry.team.casefold(), entry.team))
        for path in paths
        for entry in _entries(Path(path))
    )
    return Roster(tuple(entries), tuple(str(path) for path in paths))


def _entries(path: Path) -> list[Entry]:
    header, rows = _table(path)
    columns = _columns(header)
    entries = []
    for line, cells in rows:
        if not any(cells) or cells == header:
            continue
        place = f"{path}, line {line}"
        if any(cells[len(header) :]):
            raise InputError(f"{place}: more cells than the header has; put quotes around a name with a separator in it")
        row = dict.fromkeys(_HEADINGS, "") | {key: cells[index] for key, index in columns.items() if index < len(cells)}
        if row["number"].casefold() in _NO_NUMBER:  # staff, or a note below the table
            continue
        if "team" in columns and not row["team"]:
            raise InputError(f"{place}: the team is empty; give it on every row")
        colour = parse_colour(row["colour"]) if row["colour"] else None
        if row["colour"] and colour is None:
            raise InputError(f"{place}: {row['colour']!r} is not a colour; use a name such as navy, or #1a3490")
        name = row["name"] or f"{row['first']} {row['last']}".strip()
        entries.append(Entry(row["team"] or path.stem, _number(row["number"], place), name, row["player_id"], colour))
    if not entries:
        raise InputError(f"{path}: the roster has no player with a number")
    return entries


def _number(cell: str, place: str) -> str:
    match = re.fullmatch(r"'?(?:#|no\.?)? ?([0-9]{1,9})(?:[.,]0+)?", unicodedata.normalize("NFKC", cell), re.IGNORECASE)
    if not match:
        raise InputError(f"{place}: {cell!r} is not a jersey number")
    number = "00" if match[1] == "00" else str(int(match[1]))
    if number not in INDEX:
        message = f"{place}: only 0 to 99 and 00 can be read from a shirt, so {number} will never be named"
        warnings.warn(message, InputWarning, stacklevel=2)
    return number


def _columns(cells: list[str]) -> dict[str, int]:
    keys = [re.sub(r"[^\w#]|_|(?<=\w) ?#", "", cell.casefold()) for cell in cells]
    found = {name: [keys.index(key) for key in headings if key in keys] for name, headings in _HEADINGS.items()}
    return {name: indices[0] for name, indices in found.items() if indices}


def _table(path: Path) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """The header, and the numbered rows below it. The separator is the one that makes a header of some line."""
    text = _text(path)
    lines = io.StringIO(text, newline="").readlines()
    for skipped, line in enumerate(lines[:_TITLE_ROWS]):
        for separator in ",;\t|":
            header = [_tidy(cell) for cell in next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True), [])]
            if "number" in _columns(header) and len(_columns(header)) > 1:
                return header, list(_rows(path, lines[skipped + 1 :], separator, skipped + 1))
    raise InputError(f"{path}: no header row with a number column and a name or team column, such as team,number,name")


def _rows(path: Path, lines: list[str], separator: str, offset: int) -> Iterator[tuple[int, list[str]]]:
    # A quote left open would swallow the rows below it; this last line shows whether one did.
    end = "\N{END OF TEXT}"
    reader = csv.reader([*lines, "\n", end], delimiter=separator, skipinitialspace=True)
    line = offset + 1
    try:
        for cells in reader:
            if cells == [end]:
                return
            if cells and cells[-1].endswith(end):
                raise InputError(f"{path}, line {line}: a quote is opened and never closed")
            yield line, [_tidy(cell) for cell in cells]
            line = offset + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, line {line}: {error}") from error


def _tidy(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFC", cell).replace("\N{ZERO WIDTH SPACE}", "").split())


def _text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: the roster cannot be opened ({error.strerror})") from error
    if len(data) > MOST_BYTES:
        raise InputError(f"{path}: a roster may have at most {MOST_BYTES // 1_000_000} MB")
    if not data.strip():
        raise InputError(f"{path}: the roster is empty")
    text = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best()
    if text is None or "\0" in str(text):
        raise InputError(f"{path}: not a text file; save the roster as CSV in UTF-8")
    return str(text)
