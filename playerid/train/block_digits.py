"""Digits in the block styles of sports lettering, which few free fonts have, drawn from random proportions."""

from functools import lru_cache

import cv2
import numpy as np

from playerid.arrays import Floats, Ints
from playerid.render.glyphs import GLYPH_HEIGHT

STYLES = 400
_WIDE, _HIGH, _MARGIN = 40, 80, 20
# A stroke is a list of points in the unit square. A third value says how much of the style's corner a point gets.
Stroke = list[tuple[float, ...]]


def _strokes(rng: np.random.Generator) -> list[list[Stroke]]:
    waist, hook, slope = rng.uniform(0.44, 0.52), rng.uniform(0.14, 0.24) * (rng.random() < 0.65), rng.uniform(0, 0.25)
    pinch, inset = rng.choice([0.15, 0.5, 1.0]), rng.uniform(0, 0.06)
    top: Stroke = [(0, hook), (0, 0, 1), (1, 0, 1)] if hook else [(0, 0), (1, 0, 1)]
    bottom: Stroke = [(1, 1, 1), (0, 1, 1), (0, 1 - hook)] if hook else [(1, 1, 1), (0, 1)]
    six: Stroke = [(1 - x, y, *rest) for x, y, *rest in top] + [(0, 1, 1), (1, 1, 1), (1, waist, 1), (0, waist)]
    one: list[Stroke] = [[(0.5, 0), (0.5, 1)]]
    if rng.random() < 0.8:
        one.append([(0.5, 0), (rng.uniform(0.1, 0.25), rng.uniform(0, 0.18))])
        one += [[(0.15, 1), (0.85, 1)]] * (rng.random() < 0.5)
    bar = rng.uniform(0.6, 0.75)
    four: list[Stroke] = [[(0.78, 1), (0.78, 0)], [(rng.choice([0.7, 0.7, 0.3, 0.0]), 0), (0, bar), (1.05, bar)]]
    upper: Stroke = [
        (0.5, 0),
        (1 - inset, 0, 1),
        (1 - inset, waist, pinch),
        (inset, waist, pinch),
        (inset, 0, 1),
        (0.5, 0),
    ]
    return [
        [[(0.5, 0), (1, 0, 1), (1, 1, 1), (0, 1, 1), (0, 0, 1), (0.5, 0)]],
        one,
        [[*top, (1, waist - slope / 2, 0.7), (0, waist + 1.4 * slope, 0.7), (0, 1), (1, 1), (1, 1 - 0.6 * hook)]],
        [[*top, (1, waist, pinch), (0.35, waist)], [(0.35, waist), (1, waist, pinch), *bottom]],
        four,
        [[(0.95, 0), (0, 0), (0, waist - 0.05), (1, waist - 0.05, 1), *bottom]],
        [six],
        [[(0, 0.7 * hook), (0, 0), (1, 0), (rng.uniform(0.25, 0.6), 1)]],
        [upper, [(0.5, 1), (1, 1, 1), (1, waist, pinch), (0, waist, pinch), (0, 1, 1), (0.5, 1)]],
        [[(1 - x, 1 - y, *rest) for x, y, *rest in six]],
    ]


def _outline(stroke: Stroke, corner: float, rounded: bool) -> Floats:
    """In pixels, with its corners cut off or rounded."""
    points, outline = np.array([point[:2] for point in stroke]) * [_WIDE, _HIGH] + _MARGIN, []
    for index, point in enumerate(points):
        if len(stroke[index]) == 2:
            outline.append(point)
            continue
        towards = points[[index - 1, index + 1]] - point
        lengths = np.linalg.norm(towards, axis=1, keepdims=True)
        start, end = point + towards / lengths * np.minimum(corner * stroke[index][2], 0.6 * lengths)
        outline += [start, *[(start + end + 2 * point) / 4] * rounded, end]
    return np.array(outline).round().astype(np.int32)


@lru_cache(maxsize=STYLES)
def block_digits(style: int) -> list[Ints]:
    """Masks of 0 to 9, GLYPH_HEIGHT high."""
    rng = np.random.default_rng(style)
    corner, rounded, stem = rng.uniform(4, 15), rng.random() < 0.45, int(rng.integers(11, 25))
    pen = cv2.getStructuringElement(cv2.MORPH_RECT, (stem, round(stem * rng.uniform(0.55, 1))))
    masks = []
    for strokes in _strokes(rng):
        canvas = np.zeros((_HIGH + 2 * _MARGIN, _WIDE + 2 * _MARGIN), np.uint8)
        cv2.polylines(canvas, [_outline(stroke, corner, rounded) for stroke in strokes], False, 255)
        canvas = cv2.dilate(canvas, pen)
        left, top, wide, high = cv2.boundingRect(canvas)
        size = (round(wide * GLYPH_HEIGHT / high), GLYPH_HEIGHT)
        masks.append(cv2.resize(canvas[top : top + high, left : left + wide], size, interpolation=cv2.INTER_AREA))
    return masks
