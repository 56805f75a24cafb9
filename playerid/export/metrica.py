"""Tracking data as Metrica's two CSV files, which kloppy loads: 25 rows a second, in shares of the field's sides."""

import re
import unicodedata
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from playerid.export.ground import Ground

if TYPE_CHECKING:
    from playerid.result import Result

_RATE = 25


def files(result: "Result", ground: Ground, size: tuple[float, float]) -> dict[str, Callable[[Path], None]]:
    """Home is the roster's first team. Each video is a period."""
    seen = dict.fromkeys(player.team for player in result.players)
    teams = [*dict.fromkeys([*result.roster.teams[: 2 * bool(seen.keys() & {*result.roster.teams})], *seen]), "", ""]
    return {
        f"{side}.csv": partial(_write, result, ground, size, team, side)
        for side, team in zip(("home", "away"), teams, strict=False)
    }


def _write(result: "Result", ground: Ground, size: tuple[float, float], team: str, side: str, path: Path) -> None:
    players = [player for player in result.players if player.team == team]
    columns = {player.player_id: 2 * place for place, player in enumerate(players)}
    # The format is ASCII, and has no quotes.
    name = (
        " ".join(re.findall(r"[A-Za-z0-9]+", re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", team))))
        or side
    )
    with path.open("w", newline="", encoding="ascii") as file:
        file.write(f",,,{f'{name},,' * len(players)},\n,,,{''.join(f'{player.number},,' for player in players)},\n")
        file.write(f"Period,Frame,Time [s],{''.join(f'Player{player.number},,' for player in players)}Ball,\n")
        written = 0
        for index, timeline in enumerate(result.timelines):
            times = np.arange(int(timeline.video.evidence.frames["time"][-1] * _RATE + 1e-6) + 1) / _RATE
            shares = np.full((len(times), 2 * len(players) + 2), np.nan)
            for route in ground.routes:
                if route.video == index and route.player_id in columns:
                    within = slice(*np.searchsorted(times, route.times[[0, -1]] + [-1e-6, 1e-6]))
                    for axis, metres in enumerate(size):
                        along = np.interp(times[within], route.times, route.points[:, axis])
                        shares[within, columns[route.player_id] + axis] = along / metres
            line = f"{index + 1},%d,%.2f{',%.5f' * shares.shape[1]}\n"
            for frame, row in enumerate(shares, written + 1):
                file.write((line % (frame, frame / _RATE, *row.tolist())).replace("nan", "NaN"))
            written += len(times)
