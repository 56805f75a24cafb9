"""Text as masks, in the shipped jersey-like fonts (SIL Open Font License)."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

import numpy as np
from PIL import Image as Picture
from PIL import ImageDraw, ImageFont

from playerid.arrays import Ints
from playerid.errors import InputError

FONTS = sorted((Path(__file__).parent / "fonts").glob("*.woff2"))
GLYPH_HEIGHT = 48
_SUFFIXES = {".ttf", ".otf", ".ttc", ".woff", ".woff2"}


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
    return side_by_side([glyph(character, font) for character in text], gap)


def side_by_side(glyphs: list[Ints], gap: int) -> Ints:
    space = np.zeros((GLYPH_HEIGHT, gap), np.uint8)
    return np.hstack([part for mask in glyphs for part in (space, mask)][1:])


def font_files(paths: Iterable[Path]) -> list[Path]:
    """The fonts given, and those under the folders given, each shown to have ten different digits."""
    fonts = []
    for path in paths:
        found = (
            sorted(file for file in path.rglob("[!.]*") if file.suffix.lower() in _SUFFIXES)
            if path.is_dir()
            else [path]
        )
        if not found or not path.exists():
            raise InputError(f"{path}: {'holds no fonts' if path.is_dir() else 'no such font or folder'}")
        for font in found:
            try:
                digits = {glyph(digit, font).tobytes() for digit in "0123456789"}
            except OSError as error:
                raise InputError(f"{font}: cannot be read as a font ({error})") from error
            if len(digits) < 10:
                raise InputError(f"{font}: the font lacks some of the digits")
        fonts += found
    return fonts
