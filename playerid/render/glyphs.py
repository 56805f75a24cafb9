"""Text as masks, in the shipped jersey-like fonts (SIL Open Font License)."""

from functools import lru_cache
from pathlib import Path

import numpy as np
from PIL import Image as Picture
from PIL import ImageDraw, ImageFont

from playerid.arrays import Ints

FONTS = sorted((Path(__file__).parent / "fonts").glob("*.woff2"))
GLYPH_HEIGHT = 48


@lru_cache(maxsize=8192)
def glyph(character: str, font: Path) -> Ints:
    """One character, cropped to its ink and GLYPH_HEIGHT pixels high."""
    canvas = Picture.new("L", (256, 256))
    ImageDraw.Draw(canvas).text((40, 20), character, 255, ImageFont.truetype(font, 120))
    ink = canvas.crop(canvas.getbbox())
    width = max(1, round(ink.width * GLYPH_HEIGHT / ink.height))
    return np.asarray(ink.resize((width, GLYPH_HEIGHT), Picture.Resampling.LANCZOS))


def text_mask(text: str, font: Path, gap: int = 5) -> Ints:
    """Digits or capitals side by side, `gap` pixels apart; 255 is ink."""
    space = np.zeros((GLYPH_HEIGHT, gap), np.uint8)
    return np.hstack([part for character in text for part in (space, glyph(character, font))][1:])
