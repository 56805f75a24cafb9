"""Users' text in CSV, written so that a spreadsheet shows it and never runs it."""

import csv
from collections.abc import Iterable, Sequence
from typing import TextIO


def as_text(cell: str) -> str:
    """With an apostrophe in front of whatever a spreadsheet would take for a formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def from_text(cell: str) -> str:
    """What `as_text` was given."""
    return cell[1:] if cell.startswith("'") and as_text(cell[1:]) == cell else cell


def write_rows(file: TextIO, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(as_text, header))
    writer.writerows([as_text(cell) for cell in row] for row in rows)
