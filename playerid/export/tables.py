"""A result's tables, block by block, with users' text unaltered. An unknown value is None."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from playerid.errors import InputError
from playerid.export.formats import TABLES
from playerid.export.ground import Ground, PointSource
from playerid.output.stints import Stint, stints
from playerid.output.tables import DETECTION_COLUMNS, PLAYER_COLUMNS, extra_headings, source_of

if TYPE_CHECKING:
    from playerid.result import Result

Block: TypeAlias = dict[str, NDArray[Any]]
_WHOLE = ("frame", "track_id", "shot", "first_frame", "last_frame")
_REAL = "time x1 y1 x2 y2 confidence seconds_on_screen start end seconds x y metres".split()
_WHO = ("player_id", "team", "number", "name")


@dataclass(frozen=True)
class OutputTable:
    """`columns` gives each one's type: int, float or str."""

    columns: dict[str, type]
    blocks: Callable[[], Iterator[Block]]

    def rows(self) -> Iterator[tuple[Any, ...]]:
        for block in self.blocks():
            yield from zip(*(block[name].tolist() for name in self.columns), strict=True)


def table_of(result: "Result", name: str, points: PointSource = (), with_extra: bool = True) -> OutputTable:
    """The tables that have a row a player or a stint carry the roster's other columns."""
    if name not in TABLES:
        raise InputError(f"unknown table {name!r}; choose from {', '.join(TABLES)}")
    if name == "detections":
        return OutputTable(_typed(DETECTION_COLUMNS), lambda: _detections(result))
    if name == "positions":
        ground = Ground(result, points)
        return OutputTable(_typed(["video", "frame", "time", *_WHO, "x", "y"]), lambda: _positions(result, ground))
    records: list[dict[str, Any]] = [vars(player) for player in result.players]
    columns = PLAYER_COLUMNS
    if name == "stints":
        records = [vars(stint) for timeline in result.timelines for stint in stints(timeline)]
        columns = [field.name for field in fields(Stint)]
    elif name == "distances":
        metres = Ground(result, points).distances()
        records = [record | {"metres": metres.get(record["player_id"], 0.0)} for record in records]
        columns = [*_WHO, "seconds_on_screen", "metres"]
    types, extras = _typed(columns), {player.player_id: player.extra for player in result.players}
    block = {column: _column([record[column] for record in records], kind) for column, kind in types.items()}
    for column, heading in extra_headings(result.roster, columns).items() if with_extra else ():
        types[heading], block[heading] = str, _column([extras[one["player_id"]].get(column) for one in records], str)
    return OutputTable(types, lambda: iter([block]))


def _typed(columns: Sequence[str]) -> dict[str, type]:
    return {name: int if name in _WHOLE else float if name in _REAL else str for name in columns}


def _column(values: Sequence[Any], kind: type) -> NDArray[Any]:
    return np.array([value or None for value in values], object) if kind is str else np.array(values, kind).round(4)


def _detections(result: "Result") -> Iterator[Block]:
    identities = result.timelines[0].identities
    texts = {key: _column([getattr(who, key) for who in identities], str) for key in ("role", *_WHO)}
    confidences = np.array([round(who.confidence, 3) if who.number else None for who in identities], object)
    sources = _column([source_of(who, read) for who in identities for read in (False, True)], str)
    for timeline in result.timelines:
        for rows in timeline.blocks():
            who = rows["who"]
            yield {
                "video": np.full(len(rows), timeline.video.name, object),
                "frame": rows["frame"],
                "track_id": rows["track"],
                "time": rows["time"].round(4),
                "shot": rows["shot"],
                **dict(zip(("x1", "y1", "x2", "y2"), rows["xyxy"].astype(float).round(1).T, strict=True)),
                **{key: values[who] for key, values in texts.items()},
                "confidence": confidences[who],
                "source": sources[2 * who + rows["read"]],
            }


def _positions(result: "Result", ground: Ground) -> Iterator[Block]:
    players = {player.player_id: player for player in result.players}
    for route in ground.routes:
        same = {"video": result.videos[route.video], **{key: getattr(players[route.player_id], key) for key in _WHO}}
        x, y = route.points.round(2).T
        yield {key: np.full(len(x), value or None, object) for key, value in same.items()} | {
            "frame": route.frames,
            "time": route.times.round(4),
            "x": x,
            "y": y,
        }
