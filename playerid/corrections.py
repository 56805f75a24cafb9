"""Corrections and their file: "the person at this point of this frame is that player", or "is not a player"."""

import math
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

from playerid.errors import InputError
from playerid.files import StrPath, replacing
from playerid.numbers import typed_number
from playerid.output.text import from_text, write_rows
from playerid.people import PLAYING, ROLES
from playerid.roster.headings import HEADINGS
from playerid.sheets import Row, read_sheet

COLUMNS = ("video", "frame", "x", "y", "role", "team", "number", "name")
NO_NUMBER = "?"
_HEADINGS = {column: HEADINGS.get(column, (column,)) for column in COLUMNS}


@dataclass(frozen=True)
class Correction:
    """`x` and `y` are a point within the person's box. With one video, `video` may be empty.

    An empty role is a player's. A `name` on the roster stands for its team and number. The number `?` says that
    it is not known, whatever was read.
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
        role, typed = self.role.strip().casefold(), str(self.number)
        number = typed if typed in ("", NO_NUMBER) else typed_number(typed)
        if role not in ("", *ROLES):
            raise InputError(f"{self.where}: the role {self.role!r} is none of {', '.join(ROLES)}")
        if number is None:
            raise InputError(f"{self.where}: {self.number!r} is not a jersey number")
        if not (role or self.team or number or self.name):
            raise InputError(f"{self.where}: says nothing; give a role, a team, a number or a name")
        if role not in ("", *PLAYING) and (self.team or number or self.name):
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

    @property
    def is_numbered(self) -> bool:
        return self.number not in ("", NO_NUMBER)

    @property
    def says(self) -> str:
        return " ".join(filter(None, (self.role, self.team, self.number, self.name)))

    def __str__(self) -> str:
        return f"{self.where} ({self.says})"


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
        # 1.000 and 1,204 could be thousands.
        whole = at.is_integer() and not any(
            re.fullmatch(r"\d{1,3},\d{3}", cell) for cell in (frame.replace(".", ","), x, y)
        )
    except ValueError:
        whole = False
    if not whole:
        raise InputError(
            f"{row.place}: the frame must be a whole number, and x and y pixels, with no mark for thousands"
        )
    return Correction(video.strip(), int(at), across, down, role, team, number, name, row.place, row.extra)


def write_corrections(corrections: Sequence[Correction], path: Path) -> None:
    others = list(dict.fromkeys(heading for one in corrections for heading, _ in one.notes))
    rows = (
        [*(str(getattr(one, column)) for column in COLUMNS), *(dict(one.notes).get(key, "") for key in others)]
        for one in corrections
    )
    with replacing(path) as partial, partial.open("w", newline="", encoding="utf-8") as file:
        write_rows(file, [*COLUMNS, *others], rows)
