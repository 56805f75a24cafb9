"""Corrections and their file: "the person at this point of this frame is that player", or "is not a player"."""

import math
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

from playerid.errors import InputError
from playerid.files import StrPath, replacing
from playerid.numbers import typed_number
from playerid.output.text import from_text, write_rows
from playerid.people import PLAYING, ROLES
from playerid.sheets import Row, read_sheet

COLUMNS = ("video", "frame", "x", "y", "role", "team", "number", "name")
_HEADINGS = {column: (column,) for column in COLUMNS}


@dataclass(frozen=True)
class Correction:
    """`x` and `y` are a point within the person's box. With one video, `video` may be empty.

    An empty role is a player's. `name` is needed only where two on the roster share the number.
    """

    video: str
    frame: int
    x: float
    y: float
    role: str = ""
    team: str = ""
    number: str = ""
    name: str = ""
    place: str = field(default="", compare=False, repr=False)  # its file and line, for messages
    notes: tuple[tuple[str, str], ...] = field(default=(), compare=False, repr=False)  # its file's other columns

    def __post_init__(self) -> None:
        role, number = self.role.strip().casefold(), typed_number(str(self.number)) if self.number != "" else ""
        if role not in ("", *ROLES):
            raise InputError(f"{self.where}: the role {self.role!r} is none of {', '.join(ROLES)}")
        if number is None:
            raise InputError(f"{self.where}: {self.number!r} is not a jersey number")
        if not (role or self.team or number):
            raise InputError(f"{self.where}: says nothing; give a role, a team or a number")
        if role not in ("", *PLAYING) and (self.team or number):
            raise InputError(f"{self.where}: the role {role} has no team and no number")
        if self.frame < 0 or not math.isfinite(self.x + self.y):
            raise InputError(f"{self.where}: is not a place in the video")
        object.__setattr__(self, "role", role)
        object.__setattr__(self, "number", number)

    @property
    def where(self) -> str:
        return self.place or f"the correction at frame {self.frame}, point {self.x:g},{self.y:g}"

    @property
    def plays(self) -> bool:
        return self.role in ("", *PLAYING)

    def __str__(self) -> str:
        return f"{self.where} ({' '.join(filter(None, (self.role, self.team, self.number, self.name)))})"


CorrectionSource: TypeAlias = StrPath | Iterable[Correction] | None


def load_corrections(source: StrPath | Iterable[Correction]) -> tuple[Correction, ...]:
    if not isinstance(source, str | os.PathLike):
        return tuple(source)
    sheet = read_sheet(Path(source), _HEADINGS, ("frame", "x", "y"), example=",".join(COLUMNS[:-1]), verbatim="video")
    return tuple(map(_correction, sheet.rows))


def _correction(row: Row) -> Correction:
    video, frame, x, y, role, team, number, name = (from_text(row.cells[column]) for column in COLUMNS)
    if row.surplus > 0:
        raise InputError(f"{row.place}: more cells than the header has; put quotes around a cell with a comma in it")
    try:
        at, across, down = (float(cell.replace(",", ".")) for cell in (frame, x, y))
        whole = at.is_integer() and "," not in frame
    except ValueError:
        whole = False
    if not whole:
        raise InputError(f"{row.place}: the frame must be a whole number, and x and y pixels")
    return Correction(video.strip(), int(at), across, down, role, team, number, name, row.place, row.extra)


def write_corrections(corrections: Sequence[Correction], path: Path) -> None:
    others = list(dict.fromkeys(heading for one in corrections for heading, _ in one.notes))
    rows = (
        [*(str(getattr(one, column)) for column in COLUMNS), *(dict(one.notes).get(key, "") for key in others)]
        for one in corrections
    )
    with replacing(path) as partial, partial.open("w", newline="", encoding="utf-8") as file:
        write_rows(file, [*COLUMNS, *others], rows)
