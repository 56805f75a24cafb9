"""Draws one running figure with a number on its back."""

from pathlib import Path

import cv2
import numpy as np

from playerid.arrays import Floats, Image
from playerid.colours import Bgr
from playerid.render.cast import Actor
from playerid.render.glyphs import text_mask

_SUBPIXEL_BITS = 4
_FACING_AWAY = 0.35  # cosine of the heading above which the number shows


class _Pen:
    """Draws in body coordinates (metres to the right, forward and up) and keeps the extent drawn."""

    def __init__(self, image: Image, feet: Floats, pixels_per_metre: float, heading: float) -> None:
        self.image, self.feet, self.scale = image, feet, pixels_per_metre
        self.cos, self.sin = np.cos(heading), np.sin(heading)
        self.extent: list[Floats] = []

    def depth(self, right: float, forward: float) -> float:
        return float(forward * self.cos - right * self.sin)

    def project(self, right: float, forward: float, up: float) -> Floats:
        across = right * self.cos + forward * self.sin
        return self.feet + self.scale * np.array([across, -up - 0.2 * self.depth(right, forward)])

    def limb(self, start: Floats, end: Floats, metres: float, colour: Bgr) -> None:
        radius = metres * self.scale / 2
        self.extent += [start - radius, start + radius, end - radius, end + radius]
        a, b = ((point * 2**_SUBPIXEL_BITS).astype(int).tolist() for point in (start, end))
        cv2.line(self.image, a, b, colour, max(1, round(2 * radius)), cv2.LINE_AA, _SUBPIXEL_BITS)

    def polygon(self, points: list[Floats], colour: Bgr) -> None:
        corners = (np.array(points) * 2**_SUBPIXEL_BITS).astype(np.int32)
        cv2.fillConvexPoly(self.image, corners, colour, cv2.LINE_AA, _SUBPIXEL_BITS)


def draw_figure(
    image: Image, actor: Actor, feet: Floats, pixels_per_metre: float, heading: float, stride: float, font: Path
) -> tuple[Floats, bool]:
    """Heading 0 runs away from the camera; stride swings from -1 to 1. Returns the box and whether the number shows."""
    pen = _Pen(image, feet, pixels_per_metre, heading)
    far, near = sorted((-1, 1), key=lambda side: -pen.depth(side, 0))
    _arm(pen, actor, far, stride)
    for side in (far, near):
        _leg(pen, actor, side, stride)
    _trunk(pen, actor)
    shows = bool(pen.cos > _FACING_AWAY)
    if shows:
        _number(pen, actor, font)
    _arm(pen, actor, near, stride)
    _head(pen, actor)
    return np.concatenate([np.min(pen.extent, 0), np.max(pen.extent, 0)]), shows


def _shaded(colour: Bgr, light: float) -> Bgr:
    return (int(colour[0] * light), int(colour[1] * light), int(colour[2] * light))


def _leg(pen: _Pen, actor: Actor, side: int, stride: float) -> None:
    swing = side * stride
    hip = pen.project(0.1 * side, 0, 0.92)
    knee = pen.project(0.12 * side, 0.05 + 0.25 * swing, 0.52 + 0.06 * abs(swing))
    lift = 0.07 + 0.25 * max(0.0, -swing)
    ankle = pen.project(0.12 * side, 0.4 * swing - 0.08, lift)
    pen.limb(hip, knee, 0.14, actor.skin)
    pen.limb(knee, ankle, 0.1, actor.skin)
    pen.limb(0.75 * knee + 0.25 * ankle, ankle, 0.105, _shaded(actor.kit.shirt, 0.9))
    pen.limb(ankle, pen.project(0.12 * side, 0.4 * swing + 0.07, lift - 0.03), 0.09, (30, 30, 30))
    pen.limb(hip, 0.45 * hip + 0.55 * knee, 0.19, actor.kit.shorts)


def _arm(pen: _Pen, actor: Actor, side: int, stride: float) -> None:
    swing = -side * stride
    shoulder = pen.project(0.23 * side, 0.03, 1.43)
    elbow = pen.project(0.31 * side, 0.2 * swing - 0.03, 1.17)
    pen.limb(shoulder, elbow, 0.085, actor.skin)
    pen.limb(elbow, pen.project(0.3 * side, 0.2 * swing + 0.2, 1.03 + 0.12 * swing), 0.07, actor.skin)
    pen.limb(shoulder, 0.5 * shoulder + 0.5 * elbow, 0.115, _shaded(actor.kit.shirt, 0.9))


def _trunk(pen: _Pen, actor: Actor) -> None:
    half = np.array([np.hypot(0.22 * pen.cos, 0.13 * pen.sin) * pen.scale, 0])
    top, bottom = pen.project(0, 0.03, 1.5), pen.project(0, 0, 0.92)
    for share, light in ((1.0, 0.82), (0.85, 0.93), (0.6, 1.0)):
        side = half * share
        pen.polygon(
            [top - side, top + side, bottom + 0.88 * side, bottom - 0.88 * side], _shaded(actor.kit.shirt, light)
        )


def _number(pen: _Pen, actor: Actor, font: Path) -> None:
    mask = text_mask(actor.number, font)
    height = 0.27 * pen.scale
    width = min(height * mask.shape[1] / mask.shape[0], 0.33 * pen.scale) * pen.cos
    size = (max(1, round(width)), max(1, round(height)))
    left, top = (pen.project(0, -0.06, 1.24) - np.array(size) / 2).round().astype(int)
    patch = pen.image[max(top, 0) : max(top + size[1], 0), max(left, 0) : max(left + size[0], 0)]
    alpha = cv2.resize(mask, size, interpolation=cv2.INTER_AREA)[max(-top, 0) :, max(-left, 0) :, None] / 255
    alpha = alpha[: patch.shape[0], : patch.shape[1]]
    patch[:] = patch * (1 - alpha) + np.array(actor.kit.ink) * alpha


def _head(pen: _Pen, actor: Actor) -> None:
    pen.limb(pen.project(0, 0.03, 1.54), pen.project(0, 0.04, 1.6), 0.1, _shaded(actor.skin, 0.85))
    face = (pen.project(0, 0.07, 1.65), pen.project(0, 0.07, 1.69), 0.17, actor.skin)
    hair = (pen.project(0, 0.02, 1.71), pen.project(0, 0.04, 1.73), 0.19, actor.hair)
    for part in (face, hair) if pen.cos > 0 else (hair, face):
        pen.limb(*part)
