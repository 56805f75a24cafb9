"""Reads a table as people and spreadsheets save it: any usual separator, a title above, empty rows."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TypeAlias

from charset_normalizer import from_bytes

from playerid.errors import InputError

MOST_BYTES = 100_000_000
_TITLE_ROWS = 50
# For each column, its headings in order of preference: in lower case, without spaces or punctuation.
Headings = Mapping[str, Sequence[str]]
Line: TypeAlias = tuple[str, list[str]]  # where it is, for messages, and its cells


@dataclass(frozen=True)
class Row:
    """`cells` has every column asked for, found or not, and `extra` the others, by their own headings.

    `place` names the file and line, for messages. `surplus` is how many more cells the row has than the header; less
    than 0 if it stops short of a required column.
    """

    place: str
    cells: dict[str, str]
    extra: tuple[tuple[str, str], ...]
    surplus: int
    table: int  # how many times the header has been repeated above it


@dataclass(frozen=True)
class Sheet:
    """The columns that were found, with their own headings, and the rows that are not empty."""

    columns: dict[str, str]
    rows: Iterator[Row]


def read_sheet(path: Path, headings: Headings, required: Sequence[str], example: str, verbatim: str = "") -> Sheet:
    """Of a text file. The header is the first line that some separator splits into the columns of one.

    Spaces are tidied in every column but `verbatim`.
    """
    lines = io.StringIO(read_text(path), newline="").readlines()
    for skipped, line in enumerate(lines[:_TITLE_ROWS]):
        for separator in ",;\t|":
            header = next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True), [])
            if _is_header(header, headings, required):
                below = _cells(path, lines[skipped + 1 :], separator, skipped + 1)
                return _sheet(header, below, headings, required, verbatim)
    raise no_header(path, example, next((line for line in lines if line.strip()), ""))


def sheet_among(lines: Iterable[Line], headings: Headings, required: Sequence[str]) -> Sheet | None:
    """Of cells that are apart already; None if no row near the top is a header."""
    remaining = iter(lines)
    for _, cells in islice(remaining, _TITLE_ROWS):
        if _is_header(cells, headings, required):
            return _sheet(cells, remaining, headings, required, "")
    return None


def no_header(origin: object, example: str, first_row: str) -> InputError:
    shown = " ".join(first_row.split())[:60]
    return InputError(f"{origin}: has no header row with two or more of the headings {example}; it begins {shown!r}")


def heading_key(cell: str) -> str:
    return re.sub(r"[^\w#]|_", "", re.sub(r"(?<=\w)[ _]?#", "number", cell.casefold()))


def _is_header(cells: list[str], headings: Headings, required: Sequence[str]) -> bool:
    """It has the required columns, and two known ones at least."""
    columns = _columns(cells, headings)
    return len(columns) > 1 and columns.keys() >= set(required)


def _sheet(
    header: list[str], lines: Iterable[Line], headings: Headings, required: Sequence[str], verbatim: str
) -> Sheet:
    columns = _columns(header, headings)
    needed = max(columns[key] for key in required) + 1
    others = [(at, _tidy(cell)) for at, cell in enumerate(header) if cell.strip() and at not in columns.values()]

    def row(place: str, cells: list[str], table: int) -> Row:
        surplus = min(0, len(cells) - needed) or sum(bool(cell.strip()) for cell in cells[len(header) :])
        cells = cells + [""] * (len(header) - len(cells))
        found = {key: cells[at] if key == verbatim else _tidy(cells[at]) for key, at in columns.items()}
        extra = tuple((heading, cells[at].strip()) for at, heading in others)
        return Row(place, dict.fromkeys(headings, "") | found, extra, surplus, table)

    def rows() -> Iterator[Row]:
        table = 0
        for place, cells in lines:
            table += cells == header
            if cells != header and "".join(cells).strip():
                yield row(place, cells, table)

    return Sheet({key: _tidy(header[at]) for key, at in columns.items()}, rows())


def _columns(cells: list[str], headings: Headings) -> dict[str, int]:
    keys = [heading_key(cell) for cell in cells]
    found = {name: [keys.index(key) for key in spellings if key in keys] for name, spellings in headings.items()}
    return {name: indices[0] for name, indices in found.items() if indices}


def _cells(path: Path, lines: list[str], separator: str, offset: int) -> Iterator[Line]:
    # A quote left open would swallow the rows below it; this last line shows whether one did.
    end = "\N{END OF TEXT}"
    reader = csv.reader([*lines, "\n", end], delimiter=separator, skipinitialspace=True)
    place = f"{path}, line {offset + 1}"
    try:
        for cells in reader:
            if cells == [end]:
                return
            if cells and cells[-1].endswith(end):
                raise InputError(f"{place}: a quote is opened and never closed")
            if any(cell.count(separator) >= len(cells) - 1 > 1 and "\n" in cell for cell in cells):
                raise InputError(f"{place}: a quote is opened, and runs on into the rows below")
            yield place, cells
            place = f"{path}, line {offset + reader.line_num + 1}"
    except csv.Error as error:
        raise InputError(f"{place}: {error}") from error


def _tidy(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFC", cell).replace("\N{ZERO WIDTH SPACE}", "").split())


def read_text(path: Path, most_bytes: int = MOST_BYTES) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(min(most_bytes, path.stat().st_size or MOST_BYTES) + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be opened ({error.strerror})") from error
    if len(data) > most_bytes:
        raise InputError(f"{path}: is beyond the limit of {most_bytes // 1_000_000} MB for a table")
    if not data.strip():
        raise InputError(f"{path}: the file is empty")
    # Older code pages are refused: their bytes do not say which one they are, and a guess misspells names.
    text = from_bytes(data, cp_isolation=["utf_8", "utf_16"], threshold=1.0).best()
    if text is None or "\0" in str(text):
        raise InputError(f'{path}: is not UTF-8 text; save it as "CSV UTF-8"')
    return str(text)
