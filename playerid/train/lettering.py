"""A shirt's print as layers of ink: the number, its outline and words, bent as cloth bends them."""

import string
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from playerid.arrays import Floats, Image, Ints
from playerid.render.glyphs import FONTS, GLYPH_HEIGHT, glyph, side_by_side, text_mask
from playerid.train.block_digits import STYLES, block_digits
from playerid.train.chance import log_uniform, pick

SHEET = 144  # the flat print's side; the number stands in its middle, GLYPH_HEIGHT high
BENT = 72
_Y, _X = (np.mgrid[:BENT, :BENT].astype(np.float32) + 0.5 - BENT / 2) * SHEET / BENT
_CAPITALS = list(string.ascii_uppercase)


def flat_print(number: str, fonts: Sequence[Path], rng: np.random.Generator) -> Image:
    """Channels: the number's ink, its outline, and other print. Without a number: a sponsor, a crest or nothing."""
    ink, outline, words = np.zeros((3, SHEET, SHEET), np.uint8)
    if number:
        _stamp(ink, _digits(number, pick(rng, fonts), rng), SHEET / 2)
        if rng.random() < 0.4:
            kernel = np.ones((rng.integers(2, 5),) * 2, np.uint8)
            changed = (cv2.erode if rng.random() < 0.3 else cv2.dilate)(ink, kernel)
            ink = changed if 0.5 * ink.sum() < changed.sum() < 1.55 * ink.sum() else ink
        if rng.random() < 0.4:
            outline = cv2.dilate(
                ink, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * int(rng.integers(1, 4)) + 1,) * 2)
            )
            if rng.random() < 0.15:
                outline = np.roll(outline, rng.integers(-2, 3, 2), (0, 1))
    elif rng.random() < 0.35:
        return np.dstack([ink, outline, words])
    elif rng.random() < 0.7:
        _stamp(words, _word(rng, rng.uniform(10, 30), shortest=3), SHEET / 2 + rng.normal(0, 8))
    else:
        _crest(words, rng)
    for side, chance in ((-1, 0.6), (1, 0.2)):
        if rng.random() < chance:
            height = rng.uniform(8, 17)
            _stamp(words, _word(rng, height, 3), SHEET / 2 + side * (26 + height / 2 + rng.uniform(1, 10)))
    return np.dstack([ink, outline, words])


def bent_print(flat: Image, rng: np.random.Generator, hardness: float) -> tuple[Floats, float]:
    """The print at half size, 0 to 1, round a turned trunk, leaning and folded; and the share of ink in view.

    A fourth channel marks what lies beyond the trunk's edge, if it is seen side on.
    """
    lean = rng.normal(0, 0.17 if rng.random() < 0.85 else 0.5) * hardness
    x = np.float32(np.cos(lean)) * _X + np.float32(np.sin(lean)) * _Y
    y = np.float32(np.cos(lean)) * _Y - np.float32(np.sin(lean)) * _X
    side_on = rng.random() < 0.13 * hardness
    turn = rng.uniform(0.7, 1.15) * (-1) ** int(rng.integers(2)) if side_on else rng.normal(0, 0.4) * hardness
    radius, turn = rng.uniform(28, 38) if side_on else rng.uniform(42, 70), float(np.clip(turn, -1.15, 1.15))
    y = y + x * float(rng.normal(0, 0.14) * hardness) + x * x * float(rng.normal(0, 0.002))
    y = y * (log_uniform(rng, 1, 1.6) if rng.random() < 0.2 * hardness else 1)  # bent over, or seen from above
    sine = (x + y * float(rng.normal(0, 0.08))) / radius + float(np.sin(turn))
    x = radius * (np.arcsin(sine.clip(-1, 1)) - turn)
    x[np.abs(sine) > 1] = SHEET  # beyond the trunk's edge
    folds = rng.normal(0, rng.uniform(0.3, 2.4) * hardness, (7, 7, 2)).astype(np.float32)
    source = np.dstack([x, y]) + cv2.resize(folds, (BENT, BENT), interpolation=cv2.INTER_CUBIC) + SHEET / 2
    bent = cv2.remap(cv2.blur(flat, (2, 2)), *cv2.split(source.astype(np.float32)), cv2.INTER_LINEAR)
    columns = flat[..., 0].sum(0, dtype=np.float32)
    in_view = np.abs((np.arange(SHEET) - SHEET / 2) / radius + turn) < 1.3
    beyond = ((sine * np.sign(turn) - 1) * radius / 3 + 0.5).clip(0, 1) * side_on
    return np.dstack([bent / 255, beyond]).astype(np.float32), float(columns[in_view].sum() / max(columns.sum(), 1))


def _digits(number: str, font: Path, rng: np.random.Generator) -> Ints:
    """Block digits join the shipped fonts, but never take the place of a user's own."""
    if font in FONTS and rng.random() < 0.35:
        digits = block_digits(int(rng.integers(STYLES)))
    else:
        digits = [glyph(digit, font) for digit in string.digits]
    mask, usual = side_by_side([digits[int(digit)] for digit in number], int(rng.integers(2, 9))), digits[8].shape[1]
    width = mask.shape[1] * log_uniform(rng, 0.38, 0.75) * GLYPH_HEIGHT / usual
    return cv2.resize(mask, (max(3, round(width)), GLYPH_HEIGHT), interpolation=cv2.INTER_AREA)


def _word(rng: np.random.Generator, height: float, shortest: int) -> Ints:
    letters = "".join(_CAPITALS[index] for index in rng.integers(26, size=rng.integers(shortest, 10)))
    mask = text_mask(letters, pick(rng, FONTS), 8)  # a user's font may have digits only
    width = min(mask.shape[1] * height / GLYPH_HEIGHT, rng.uniform(60, 95))
    return cv2.resize(mask, (round(width), round(height)), interpolation=cv2.INTER_AREA)


def _crest(layer: Ints, rng: np.random.Generator) -> None:
    blotches = cv2.resize(
        rng.random((rng.integers(4, 10), rng.integers(4, 10))), (40, 40), interpolation=cv2.INTER_CUBIC
    )
    disc = cv2.circle(np.zeros((40, 40), np.uint8), (20, 20), 19, 255, -1)
    side = int(rng.integers(14, 50))
    _stamp(layer, cv2.resize(disc * (blotches > 0.35), (side, side)), SHEET / 2)


def _stamp(layer: Ints, mask: Ints, middle: float) -> None:
    mask = mask[:, :SHEET]
    top, left = round(middle - len(mask) / 2), (SHEET - mask.shape[1]) // 2
    region = layer[top : top + len(mask), left : left + mask.shape[1]]
    np.maximum(region, mask, out=region)
