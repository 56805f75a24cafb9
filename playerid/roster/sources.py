"""Turns every kind of roster into tables: text files, workbooks, JSON, lists, dicts and DataFrames."""

import json
import math
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from playerid.errors import InputError
from playerid.numbers import typed_number
from playerid.roster import statsbomb
from playerid.roster.headings import EXAMPLE, HEADINGS, REQUIRED
from playerid.roster.model import Roster
from playerid.sheets import Sheet, heading_key, read_sheet, read_text, sheet_among

if TYPE_CHECKING:
    import pandas as pd

RosterSource: TypeAlias = "Roster | str | os.PathLike[str] | Sequence[Any] | Mapping[Any, Any] | pd.DataFrame | None"
_LISTS = "players roster lineup squad athletes starters startingxi substitutes subs bench reserves teams data".split()
_DEEPEST = 6


@dataclass(frozen=True)
class Source:
    """`team` stands in where the table has no column for it."""

    origin: str
    team: str
    sheet: Sheet


def is_path(source: object) -> bool:
    return isinstance(source, str | os.PathLike)


def file_sources(path: Path) -> Iterator[Source]:
    suffix = path.suffix.lower()
    if suffix in (".xls", ".ods", ".numbers"):
        raise InputError(f"{path}: this kind of spreadsheet cannot be read; save it as xlsx or CSV")
    if suffix in (".xlsx", ".xlsm"):
        from playerid.roster.workbook import workbook_sheets

        sheets = workbook_sheets(path)
        yield from (Source(str(path), name if len(sheets) > 1 else path.stem, sheets[name]) for name in sheets)
    elif suffix == ".json":
        try:
            data = json.loads(read_text(path), object_pairs_hook=_without_repeats)
        except InputError:
            raise
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path}: is not valid JSON ({error})") from error
        yield from data_sources(data, str(path), path.stem)
    else:
        yield Source(str(path), path.stem, read_sheet(path, HEADINGS, REQUIRED, EXAMPLE))


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    keys = [key for key, _ in pairs]
    if len(set(keys)) < len(keys):  # the second would silently replace the first
        raise ValueError(f"the key {next(key for key in keys if keys.count(key) > 1)!r} stands twice")
    return dict(pairs)


def data_sources(data: Any, origin: str, team: str, depth: int = 0) -> Iterator[Source]:
    """Records, rows, `{number: name}` or columns; alone, or under each team's name."""
    if hasattr(data, "columns") and hasattr(data, "to_dict"):
        levels = [name for name in data.index.names if name is not None and name not in data.columns]
        data = (data.reset_index(levels) if levels else data).to_dict("records")
    if isinstance(data, Mapping) and {"columns", "data"} <= data.keys():  # pandas' "split" form
        data = [data["columns"], *data["data"]]
    if is_path(data) or not isinstance(data, Mapping | Sequence) or not data or depth > _DEEPEST:
        raise InputError(f"{origin}: holds no players; give records with {EXAMPLE}, or {{team: {{number: name}}}}")
    if isinstance(data, Sequence):
        if all(isinstance(item, Mapping) and _list_keys(item) for item in data):
            for item in data:
                yield from data_sources(item, origin, team, depth + 1)
        else:
            yield Source(origin, team, _sheet(data, origin))
    elif _list_keys(data):
        yield from _team_sources(data, origin, team, depth)
    elif any(heading_key(str(name)) in HEADINGS["number"] for name in data):
        yield Source(origin, team, _sheet(_records_of_columns(data, origin), origin))
    elif all(typed_number(str(name).partition("/")[0]) for name in data):
        records = [
            {"number": name} | (dict(who) if isinstance(who, Mapping) else {"name": who}) for name, who in data.items()
        ]
        yield Source(origin, team, _sheet(records, origin))
    else:
        for name, players in data.items():
            yield from data_sources(players, f"{origin}, {name}", str(name), depth + 1)


def _list_keys(data: Mapping[Any, Any]) -> list[Any]:
    """Those under which a team keeps its players, if this is a team."""
    return [key for key in data if heading_key(str(key)) in _LISTS and isinstance(data[key], Mapping | list)]


def _team_sources(data: Mapping[Any, Any], origin: str, team: str, depth: int) -> Iterator[Source]:
    lists = _list_keys(data)
    said = {heading_key(str(key)): cell_text(value) for key, value in data.items() if key not in lists}
    team = next((said[key] for key in (*HEADINGS["team"], "name") if said.get(key)), team)
    colour = {key: said[key] for key in HEADINGS["colour"] if key in said}
    for key in [key for key in lists if data[key]] or lists:
        players = statsbomb.records(data[key], origin) if statsbomb.is_line_up(data[key]) else data[key]
        if isinstance(players, list) and all(isinstance(player, Mapping) for player in players):
            players = [colour | dict(player) for player in players]
        yield from data_sources(players, origin, team, depth + 1)


def _alike(records: Sequence[Mapping[Any, Any]]) -> list[dict[Any, Any]]:
    """With one spelling of each known key, where records differ in it."""
    first: dict[str, Any] = {}
    alike = []
    for record in records:
        keys = {heading_key(str(key)): key for key in record}
        own = {
            column: next((keys[one] for one in spellings if one in keys), None)
            for column, spellings in HEADINGS.items()
        }
        renamed = {key: first.setdefault(column, key) for column, key in own.items() if key is not None}
        alike.append({renamed.get(key, key): value for key, value in record.items()})
    return alike


def _records_of_columns(columns: Mapping[Any, Any], origin: str) -> list[dict[Any, Any]]:
    """As `DataFrame.to_dict` gives them: each a list, or a dict by row."""
    values = [list(one.values()) if isinstance(one, Mapping) else one for one in columns.values()]
    if not all(isinstance(one, list | tuple) and len(one) == len(values[0]) for one in values):
        raise InputError(f"{origin}: its columns must be lists of one length")
    return [dict(zip(columns, row, strict=True)) for row in zip(*values, strict=True)]


def _sheet(items: Sequence[Any], origin: str) -> Sheet:
    """Of records; or of rows, under a header or in the order number, name or team, number, name."""
    rows: list[Sequence[Any]]
    if all(isinstance(item, Mapping) for item in items):
        items = _alike(items)
        header = list(dict.fromkeys(key for item in items for key in item))
        rows = [header, *([item.get(key) for key in header] for item in items)]
    elif all(isinstance(item, list | tuple) for item in items):
        headed = any(heading_key(str(cell)) in HEADINGS["number"] for cell in items[0])
        if not headed and len(items[0]) > 3:
            raise InputError(f"{origin}: rows of more than three cells need a first row of headings, such as {EXAMPLE}")
        rows = [*([] if headed else [["team", "number", "name"][-len(items[0]) :]]), *items]
    else:
        raise InputError(f"{origin}: each player must be a record or a row, with {EXAMPLE}")
    lines = ((f"{origin}, row {place}", [cell_text(cell) for cell in row]) for place, row in enumerate(rows))
    if (sheet := sheet_among(lines, HEADINGS, REQUIRED)) is None:
        raise InputError(f"{origin}: has no keys such as {EXAMPLE}")
    return sheet


def cell_text(value: Any) -> str:
    """An id or a number that became a float, as 7.0, is whole again."""
    if (
        value is None
        or type(value).__name__ in ("NAType", "NaTType")
        or (isinstance(value, float) and math.isnan(value))
    ):
        return ""
    if isinstance(value, Mapping) and "name" in value:
        return cell_text(value["name"])
    if isinstance(value, Mapping) and {"first", "last"} <= value.keys():
        return f"{value['first']} {value['last']}"
    if isinstance(value, Mapping | list):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)
