"""Where on the field each named player is, in metres, for a fixed camera."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, TypeAlias

import cv2
import numpy as np
from scipy.signal import savgol_filter

from playerid.arrays import Floats, Ints
from playerid.errors import InputError
from playerid.field import feet, require_fixed_camera
from playerid.groups import firsts
from playerid.sports import Sport

if TYPE_CHECKING:
    from playerid.result import Result

PointSource: TypeAlias = Iterable[str | Sequence[float] | Sequence[Sequence[float]]]
_WORST_FIT = 2.0  # metres by which a point may miss
_SMOOTH_SECONDS, _BREAK_SECONDS = 1.5, 0.5
_LEAP = 2.0  # metres from one frame to the next, beyond a sprint, that mean another person's box


@dataclass(frozen=True)
class Route:
    """One unbroken stretch of a player's way."""

    video: int
    player_id: str
    frames: Ints
    times: Floats
    points: Floats


class Ground:
    """`points` are four or more pairs of a place in the picture and the same on the field, or texts `X,Y=X,Y`."""

    def __init__(self, result: "Result", points: PointSource) -> None:
        self._timelines, (self._homography, self._marks) = result.timelines, _homography(points)
        for timeline in result.timelines:
            require_fixed_camera(timeline.video, "a position in metres")

    def check_within(self, size: tuple[float, float]) -> None:
        if (np.abs(self._marks / size - 0.5) > 0.7).any():
            raise InputError(
                f"the points lie outside a field of {size[0]:g}x{size[1]:g} m; measure them from a corner, with x along"
                " the length, or give --field-size"
            )

    @cached_property
    def routes(self) -> list[Route]:
        """By video, player and time. Boxes jitter, which would add to every distance, so the way is smoothed."""
        return [route for index in range(len(self._timelines)) for route in self._routes(index)]

    def distances(self) -> dict[str, float]:
        metres: dict[str, float] = defaultdict(float)
        for route in self.routes:
            metres[route.player_id] += float(np.linalg.norm(np.diff(route.points, axis=0), axis=1).sum())
        return metres

    def _routes(self, index: int) -> Iterator[Route]:
        timeline, parts = self._timelines[index], []
        for rows in timeline.blocks():
            projected = np.column_stack([feet(rows["xyxy"]), np.ones(len(rows))]) @ self._homography.T
            # Feet beyond the horizon, or cut off by the picture's edge, are nowhere on the field.
            kept = (timeline.player_of[rows["who"]] >= 0) & (projected[:, 2] > 1e-6)
            kept &= rows["xyxy"][:, 3] < timeline.video.size[1] - 1
            parts.append(
                (*(rows[key][kept] for key in ("who", "frame", "time")), projected[kept, :2] / projected[kept, 2:])
            )
        who, frames, times, points = (np.concatenate(column) for column in zip(*parts, strict=True))
        order = np.argsort(timeline.player_of[who], kind="stable")
        who, frames, times, points = who[order], frames[order], times[order], points[order]
        steps, pauses = np.linalg.norm(np.diff(points, axis=0), axis=1), np.diff(times)
        breaks = np.flatnonzero((pauses > _BREAK_SECONDS) | (steps > _LEAP + 12 * pauses)) + 1
        for own in np.split(np.arange(len(who)), np.union1d(firsts(timeline.player_of[who]), breaks))[1:]:
            window = min(round(_SMOOTH_SECONDS * timeline.video.fps), len(own) - 1) // 2 * 2 + 1
            smooth = savgol_filter(points[own], window, 2 if window > 4 else 0, axis=0)
            yield Route(index, timeline.identities[who[own[0]]].player_id, frames[own], times[own], smooth)


def _homography(points: PointSource) -> tuple[Floats, Floats]:
    """From pixels to metres; and the points' places on the field."""
    pairs = []
    for point in points:
        try:
            pairs.append(np.array(re.split(r"[,=]", point) if isinstance(point, str) else point, float).reshape(4))
        except (ValueError, TypeError) as error:
            raise InputError(f"{point!r} is not a point; write pixels=metres, as in 212,640=0,68") from error
    if len(pairs) < 4 or not np.isfinite(pairs).all():
        raise InputError("positions need four or more points, each as in --point 212,640=0,68 (pixels=metres)")
    pixels, metres = np.split(np.array(pairs), 2, axis=1)
    matrix, _ = cv2.findHomography(pixels, metres)
    if matrix is None or not (_spread(pixels) and _spread(metres)):
        raise InputError("the points do not fix the field: four of them must have no three in a line")
    projected = np.column_stack([pixels, np.ones(len(pixels))]) @ matrix.T
    missed = np.linalg.norm(projected[:, :2] / projected[:, 2:] - metres, axis=1)
    if len(set(np.sign(projected[:, 2]))) > 1 or missed.max() > _WORST_FIT:
        raise InputError("the points do not fit one flat field; two may be swapped, or one mistyped")
    return matrix / projected[:, 2].mean(), metres


def _spread(points: Floats) -> bool:
    """Whether they are still not in a line with any one of them left out."""
    others = (np.delete(points, place, 0) for place in range(len(points)))
    spreads = (np.linalg.svd(rest - rest.mean(0), compute_uv=False) for rest in others)
    return all(thin > 0.01 * long for long, thin in spreads)


def field_metres(size: Iterable[float] | str | None, sport: Sport) -> tuple[float, float]:
    """The length and the width that were given, as in `105x68`, or else the sport's."""
    given = sport.metres if size is None else re.split(r"[xX,]", size) if isinstance(size, str) else size
    try:
        length, width = map(float, given or ())
    except ValueError:
        length = width = 0
    if not (0 < length <= 1000 and 0 < width <= 1000):
        raise InputError("this format needs the field's size in metres, as in --field-size 105x68")
    return length, width
