"""The roster tables of an Excel workbook."""

import datetime
import warnings
import zipfile
from contextlib import closing
from pathlib import Path
from typing import Any

import openpyxl

from playerid.errors import InputError
from playerid.roster.headings import EXAMPLE, HEADINGS, REQUIRED
from playerid.roster.sources import cell_text
from playerid.sheets import MOST_BYTES, Line, Sheet, sheet_among


def workbook_sheets(path: Path) -> dict[str, Sheet]:
    """By their tabs' names: the visible ones that have a roster's header."""
    try:
        tabs = _tabs(path)
    except InputError:
        raise
    except Exception as error:  # a damaged archive or a damaged part of it fails in many ways
        raise InputError(f"{path}: cannot be read as a workbook ({getattr(error, 'strerror', '') or error})") from error
    sheets = {name: sheet for name, lines in tabs.items() if (sheet := sheet_among(lines, HEADINGS, REQUIRED))}
    if not sheets:
        raise InputError(f"{path}: has no header row such as {EXAMPLE}")
    return sheets


def _tabs(path: Path) -> dict[str, list[Line]]:
    with zipfile.ZipFile(path) as archive:
        if sum(part.file_size for part in archive.infolist() if part.filename.endswith(".xml")) > MOST_BYTES:
            raise InputError(f"{path}: unpacks to more than the limit of {MOST_BYTES // 1_000_000} MB for a table")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and extensions that openpyxl would drop on saving
        with closing(openpyxl.load_workbook(path, read_only=True, data_only=True)) as book:
            return {tab.title: _lines(path, tab) for tab in book.worksheets if tab.sheet_state == "visible"}


def _lines(path: Path, tab: Any) -> list[Line]:
    tab.reset_dimensions()  # some programs state them wrongly, which would hide rows
    rows = ((place, [_text(cell) for cell in row]) for place, row in enumerate(tab.iter_rows(), 1))
    lines = [(f"{path}, {tab.title}, row {place}", cells) for place, cells in rows if any(cells)]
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
