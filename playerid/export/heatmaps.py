"""A picture for each player of where on the field they spent their time."""

import re
import warnings
from collections.abc import Callable, Container
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from scipy.ndimage import gaussian_filter

from playerid.errors import printable
from playerid.export.ground import Ground, Route
from playerid.match import Player

if TYPE_CHECKING:
    from playerid.result import Result

_MARK = "playerid heat map"
_CELLS = 120  # along the field


def files(result: "Result", ground: Ground, size: tuple[float, float]) -> dict[str, Callable[[Path], None]]:
    """By a name that is safe whatever the player's is; it begins with their place in the table of players."""
    return {
        re.sub(r"\W+", "-", f"{place:02d} {player.team} {player.number} {player.name}").strip("-")[:60]
        + ".png": partial(
            _draw, player, [route for route in ground.routes if route.player_id == player.player_id], size
        )
        for place, player in enumerate(result.players, 1)
    }


def remove_earlier(folder: Path, keep: Container[Path]) -> None:
    """Our own pictures of players who have since been corrected."""
    for file in folder.glob("[0-9]*.png"):
        if file not in keep and _MARK.encode() in file.read_bytes():
            file.unlink()


def _draw(player: Player, routes: list[Route], size: tuple[float, float], path: Path) -> None:
    from matplotlib.figure import Figure

    (length, width), cell = size, max(size) / _CELLS
    x, y = np.vstack([np.zeros((0, 2)), *(route.points for route in routes)]).T
    counts, _, _ = np.histogram2d(y, x, [max(1, round(side / cell)) for side in size[::-1]], [(0, width), (0, length)])
    figure = Figure((8, float(np.clip(8 * width / length, 2, 12)) + 0.8), layout="constrained")
    axes = figure.subplots()
    axes.imshow(gaussian_filter(counts, 2.5), "magma", extent=(0, length, width, 0), interpolation="bicubic")
    axes.axvline(length / 2, color="white", alpha=0.4)
    axes.set(xlabel="metres", ylabel="metres")
    title = f"{player.team} {player.number} {player.name}".strip() + f", {player.seconds_on_screen:.0f} s on screen"
    axes.set_title(printable(title), parse_math=False)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # the number still says who it is
        figure.savefig(path, dpi=110, metadata={"Software": _MARK})
