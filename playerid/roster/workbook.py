"""The roster tables of an Excel workbook."""

import datetime
import warnings
import zipfile
from contextlib import closing
from pathlib import Path
from typing import Any

import openpyxl

from playerid.errors import InputError, InputWarning
from playerid.roster.headings import EXAMPLE, HEADINGS, REQUIRED
from playerid.roster.sources import cell_text
from playerid.sheets import MOST_BYTES, Line, Sheet, no_header, sheet_among

_NOTES = 4  # rows, up to which a tab without a header is taken for a note


def workbook_sheets(path: Path) -> dict[str, Sheet]:
    """By their tabs' names: the visible ones that have a roster's header."""
    try:
        tabs = _tabs(path)
    except InputError:
        raise
    except Exception as error:  # a damaged archive or a damaged part of it fails in many ways
        raise InputError(f"{path}: cannot be read as a workbook ({getattr(error, 'strerror', '') or error})") from error
    sheets, squads = {}, dict[frozenset[tuple[str, ...]], str]()
    for name, lines in tabs.items():
        sheet = sheet_among(lines, HEADINGS, REQUIRED)
        if sheet is None and len(lines) > _NOTES and len(tabs) > 1:
            message = f"{path}: the tab {name!r} has no header such as {EXAMPLE}, and is left out"
            warnings.warn(message, InputWarning, stacklevel=2)
        if sheet is not None and (rows := list(sheet.rows)):
            sheets[name] = Sheet(sheet.columns, iter(rows))
            own = frozenset(tuple(row.cells[key] for key in ("number", "name", "last")) for row in rows)
            for squad, other in squads.items():
                if "team" not in sheet.columns and len(own & squad) > len(own) / 2:
                    raise InputError(
                        f"{path}: the tabs {other!r} and {name!r} list the same players; hide or remove one"
                    )
            squads[own] = name
    if not sheets:
        raise no_header(path, EXAMPLE, next((",".join(lines[0][1]) for lines in tabs.values() if lines), ""))
    return sheets


def _tabs(path: Path) -> dict[str, list[Line]]:
    with zipfile.ZipFile(path) as archive:
        if sum(part.file_size for part in archive.infolist() if part.filename.endswith(".xml")) > MOST_BYTES:
            raise InputError(f"{path}: unpacks to more than the limit of {MOST_BYTES // 1_000_000} MB for a table")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and extensions that openpyxl would drop on saving
        values, formulas = (openpyxl.load_workbook(path, read_only=True, data_only=saved) for saved in (True, False))
        with closing(values), closing(formulas):
            shown = [tab for tab in values.worksheets if tab.sheet_state == "visible"]
            return {tab.title: _lines(path, tab, formulas[tab.title]) for tab in shown}


def _lines(path: Path, values: Any, formulas: Any) -> list[Line]:
    lines = []
    for tab in (values, formulas):
        tab.reset_dimensions()  # some programs state them wrongly, which would hide rows
    for place, rows in enumerate(zip(values.iter_rows(), formulas.iter_rows(), strict=True), 1):
        # A formula that was never worked out shows as itself, and not as an empty cell.
        pairs = zip(*rows, strict=True)
        cells = [_text(typed if cell.value is None and cell.data_type == "n" else cell) for cell, typed in pairs]
        lines += [(f"{path}, {values.title}, row {place}", cells)] if any(cells) else []
    width = max((len(cells) for _, cells in lines), default=0)
    return [(place, cells + [""] * (width - len(cells))) for place, cells in lines]


def _text(cell: Any) -> str:
    value = cell.value
    if value == 0 and cell.number_format == "00":
        return "00"
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    if isinstance(value, datetime.time | datetime.timedelta):  # Excel takes a typed 73:10 for hours and minutes
        return f"{value} (a time of day; format the cell as text)"
    return cell_text(value)
