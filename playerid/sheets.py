"""Reads a CSV table as people and spreadsheets save it: any usual separator, a title above, empty rows."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from charset_normalizer import from_bytes

from playerid.errors import InputError

MOST_BYTES = 100_000_000
_TITLE_ROWS = 50
# For each column, its headings in order of preference: in lower case, without spaces or punctuation.
Headings = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Row:
    """`cells` has every column asked for, found or not. `place` names the file and line, for messages.

    `surplus` is how many more cells the row has than the header; less than 0 if it stops short of a required column.
    """

    place: str
    cells: dict[str, str]
    surplus: int


@dataclass(frozen=True)
class Sheet:
    """The columns that were found, and the rows that are not empty."""

    columns: set[str]
    rows: Iterator[Row]


def read_sheet(path: Path, headings: Headings, required: Sequence[str], example: str, verbatim: str = "") -> Sheet:
    """The header is the first line that some separator splits into the required columns and one more known one.

    Spaces are tidied in every column but `verbatim`.
    """
    lines = io.StringIO(_text(path), newline="").readlines()
    for skipped, line in enumerate(lines[:_TITLE_ROWS]):
        for separator in ",;\t|":
            header = next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True), [])
            columns = _columns(header, headings)
            if len(columns) > 1 and columns.keys() >= set(required):
                cells = _cells(path, lines[skipped + 1 :], separator, skipped + 1, header)
                needed = max(columns[key] for key in required) + 1
                return Sheet(
                    set(columns), (_row(*row, len(header), needed, columns, headings, verbatim) for row in cells)
                )
    raise InputError(f"{path}: has no header row such as {example}")


def _row(
    place: str, cells: list[str], width: int, needed: int, columns: dict[str, int], keys: Iterable[str], verbatim: str
) -> Row:
    found = {key: cells[at] if key == verbatim else _tidy(cells[at]) for key, at in columns.items() if at < len(cells)}
    surplus = min(0, len(cells) - needed) or sum(bool(cell.strip()) for cell in cells[width:])
    return Row(place, dict.fromkeys(keys, "") | found, surplus)


def _columns(cells: list[str], headings: Headings) -> dict[str, int]:
    keys = [re.sub(r"(?<=\w) ?#|[^\w#]|_", "", cell.casefold()) for cell in cells]
    found = {name: [keys.index(key) for key in spellings if key in keys] for name, spellings in headings.items()}
    return {name: indices[0] for name, indices in found.items() if indices}


def _cells(
    path: Path, lines: list[str], separator: str, offset: int, header: list[str]
) -> Iterator[tuple[str, list[str]]]:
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
            if "".join(cells).strip() and cells != header:
                yield place, cells
            place = f"{path}, line {offset + reader.line_num + 1}"
    except csv.Error as error:
        raise InputError(f"{place}: {error}") from error


def _tidy(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFC", cell).replace("\N{ZERO WIDTH SPACE}", "").split())


def _text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be opened ({error.strerror})") from error
    if len(data) > MOST_BYTES:
        raise InputError(f"{path}: is beyond the limit of {MOST_BYTES // 1_000_000} MB for a table")
    if not data.strip():
        raise InputError(f"{path}: the file is empty")
    # Older code pages are refused: their bytes do not say which one they are, and a guess misspells names.
    text = from_bytes(data, cp_isolation=["utf_8", "utf_16"], threshold=1.0).best()
    if text is None or "\0" in str(text):
        raise InputError(f'{path}: is not UTF-8 text; save it as "CSV UTF-8"')
    return str(text)
