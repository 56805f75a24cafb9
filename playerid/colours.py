"""Colours as people name them and as the eye compares them."""

import cv2
import numpy as np

from playerid.arrays import Floats

Bgr = tuple[int, int, int]
# How each name looks on a filmed shirt, the cleanest first.
_FILMED = {
    "white": ["ebebeb", "b9bec3", "a0a0a5"],
    "grey": ["6e6e6e"],
    "black": ["1c1c20"],
    "red": ["c82832", "962d32", "cd8287"],
    "maroon": ["64232d"],
    "pink": ["e68cb4"],
    "orange": ["e67828"],
    "yellow": ["dcd23c", "a58232"],
    "green": ["28823c", "78d250"],
    "sky blue": ["5aaadc"],
    "blue": ["2846b4", "3c5a96"],
    "navy": ["232d55", "555a78"],
    "purple": ["643296"],
}


def lab(bgr: Floats) -> Floats:
    """BGR, 0 to 255, as CIELAB."""
    pixels = np.asarray(bgr).astype(np.uint8)
    converted = cv2.cvtColor(pixels.reshape(1, -1, 3), cv2.COLOR_BGR2Lab).reshape(pixels.shape)
    return converted * np.array([100 / 255, 1, 1], np.float32) - np.array([0, 128, 128], np.float32)


def colour_distance(first: Bgr, second: Bgr) -> float:
    """CIELAB distance, with lightness counted for less because it changes with the light."""
    return float(np.linalg.norm((lab(np.array(first)) - lab(np.array(second))) * [0.7, 1, 1]))


def colour_name(colour: Bgr) -> str:
    return min(_FILMED, key=lambda name: min(colour_distance(colour, _from_hex(code)) for code in _FILMED[name]))


def clean_colour(colour: Bgr) -> Bgr:
    """The plain colour that a filmed shirt stands for."""
    return _from_hex(_FILMED[colour_name(colour)][0])


def parse_colour(text: str) -> Bgr | None:
    """A CSS colour, such as `navy`, `Sky Blue` or `#d01c30`; the # may be missing."""
    from PIL import ImageColor

    key = "".join(text.split())
    # Without its #, a code needs all six digits: a spreadsheet drops leading zeros.
    for spelling in (key, f"#{key}" * (len(key) == 6), "navy" * (key.casefold() == "navyblue")):
        try:
            red, green, blue = ImageColor.getrgb(spelling)[:3]
        except ValueError:
            continue
        return blue, green, red
    return None


def hex_code(colour: Bgr) -> str:
    return "#" + bytes(colour[::-1]).hex()


def _from_hex(code: str) -> Bgr:
    red, green, blue = bytes.fromhex(code)
    return blue, green, red
