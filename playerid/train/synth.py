"""Simple2D and Complex2D: numbers on kit colours, and those laid on photographs."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from PIL import Image as Picture

from playerid.arrays import Floats, Image
from playerid.boxes import sizes
from playerid.colours import Bgr, parse_colour
from playerid.errors import InputError
from playerid.files import writable_folder
from playerid.jersey.files import loaded_pictures
from playerid.jersey.labelled import LABELS, SYNTHETIC_GROUP
from playerid.jersey.views import whole
from playerid.numbers import NUMBERS
from playerid.output.text import write_rows
from playerid.picture_files import picture_files
from playerid.pictures import cut, resized
from playerid.progress import progress_bar
from playerid.render.glyphs import FONTS, font_files
from playerid.train.bodies import Body
from playerid.train.chance import pick
from playerid.train.lettering import SHEET, flat_print
from playerid.train.paint import contrasting, kit_colour

SIDE = 100
LEVELS = ("light", "medium", "hard")
_LEVEL_CHANCES = np.array([1, 5, 5]) / 11
_MOST_BACKGROUNDS = 2000
_GRID = np.dstack(np.meshgrid(*[np.linspace(-1, 1, SIDE, dtype=np.float32)] * 2))


@dataclass(frozen=True)
class Style:
    """What synthetic numbers look like. A kit is a shirt's colour and its ink's, which may be left open."""

    fonts: Sequence[Path] = tuple(FONTS)
    kits: Sequence[tuple[Bgr, Bgr | None]] = ()
    backgrounds: Sequence[Image] = ()

    @classmethod
    def of(cls, fonts: Sequence[Path], colours: Sequence[str], backgrounds: Sequence[Path]) -> "Style":
        """From font files or folders, colours such as `navy` or `navy/white`, and pictures or folders."""
        files = picture_files(backgrounds)
        pictures = [
            resized(image, *(sizes(whole(image)) * min(1, 256 / max(image.shape))))
            for _, image in loaded_pictures(files[:: len(files) // _MOST_BACKGROUNDS + 1])
        ]
        if files and not pictures:
            raise InputError(f"{backgrounds[0]}: none of the backgrounds can be read")
        return cls(font_files(fonts) or FONTS, [_kit(text) for text in colours], pictures)


def _kit(text: str) -> tuple[Bgr, Bgr | None]:
    shirt, ink = (parse_colour(part) for part in text.partition("/")[::2])
    if shirt is None or ("/" in text and ink is None):
        raise InputError(f"{text!r} is not a kit colour; write SHIRT or SHIRT/INK, such as navy/white or '#1a3490'")
    return shirt, ink


def simple(number: str, style: Style, rng: np.random.Generator, level: str | None = None) -> Body:
    """The number alone on a kit's colour; without a number, other print. `level` defaults to a mix."""
    shirt, ink = pick(rng, style.kits) if style.kits else (kit_colour(rng), None)
    cloth = np.array(shirt, np.float32)
    colour = contrasting([cloth], rng) if ink is None else np.array(ink)
    layers = flat_print(number, style.fonts, rng)
    left, top, wide, high = cv2.boundingRect(layers[..., 0]) if number else (SHEET // 2 - 24, SHEET // 2 - 24, 48, 48)
    half = max(high, 0.8 * wide) * rng.uniform(0.62, 0.8)
    # Each pixel of the result says where on the flat print it looks, so that all distortions cost one pass.
    grid, level = _GRID, level or LEVELS[rng.choice(3, p=_LEVEL_CHANCES)]
    grid = grid * (1 + np.float32(rng.uniform(-0.08, 0.1)) * (grid[..., :1] ** 2 + grid[..., 1:] ** 2))  # optical
    if level != "light":
        grid = grid + cv2.resize(rng.normal(0, 0.045, (5, 5, 2)).astype(np.float32), (SIDE, SIDE))
    if level == "hard":
        turn = cv2.getRotationMatrix2D((0, 0), rng.uniform(-22, 22), rng.uniform(0.95, 1.2))
        grid = cv2.transform(grid, turn + np.pad(rng.uniform(-0.08, 0.08, (2, 1)), ((0, 0), (2, 0))))
    source = (grid * half + [left + wide / 2, top + high / 2]).astype(np.float32)
    shown = cv2.remap(layers, *cv2.split(source), cv2.INTER_LINEAR).astype(np.float32) / 255
    image = cloth + shown[..., 1:2] * (contrasting([colour], rng) - cloth).astype(np.float32)
    image += np.maximum(shown[..., :1], shown[..., 2:]) * (colour.astype(np.float32) - image)
    image += rng.standard_normal((SIDE, SIDE, 1), np.float32) * rng.uniform(1, 10)
    if level == "hard" and not style.kits:  # the user's own colours stay as they are
        image = image[..., rng.permutation(3)]
    box = np.array([-wide, -high, wide, high]) / (4 * half) * SIDE + SIDE / 2
    return Body(np.ascontiguousarray(image.clip(0, 255), np.uint8), None, box, number)


def on_background(number: str, style: Style, rng: np.random.Generator, level: str | None = None) -> Body:
    """Complex2D: the cloth around a simple number, somewhere on a background."""
    patch = simple(number, style, rng, level)
    assert patch.slot is not None
    patch = patch.cropped(patch.slot + rng.uniform(3, 14, 4) * [-1, -1, 1, 1]).scaled(rng.uniform(0.25, 0.6))
    assert patch.slot is not None
    image, (high, wide) = _background(style, rng), patch.image.shape[:2]
    left, top = rng.integers([SIDE - wide + 1, SIDE - high + 1]).tolist()
    image[top : top + high, left : left + wide] = patch.image
    return Body(image, whole(image), patch.slot + [left, top] * 2, number)


def _background(style: Style, rng: np.random.Generator) -> Image:
    if style.backgrounds:
        picture = pick(rng, style.backgrounds)
        size: Floats = sizes(whole(picture))
        side = size.min() * rng.uniform(0.4, 1)
        corner = rng.uniform(0, size - side)
        return resized(cut(picture, np.concatenate([corner, corner + side])), SIDE, SIDE)
    image = resized(rng.integers(0, 256, (rng.integers(2, 9), rng.integers(2, 9), 3), np.uint8), SIDE, SIDE)
    for _ in range(rng.integers(3, 14)):
        start, end = rng.integers(-20, SIDE + 20, (2, 2)).tolist()
        cv2.line(image, start, end, kit_colour(rng).tolist(), int(rng.integers(1, 16)), cv2.LINE_AA)
    return image


def write_set(out: Path, count: int, kind: str, level: str | None, style: Style, seed: int, progress: bool) -> None:
    """`count` pictures that go through every number, and one with none, in turn. `kind` is simple or complex."""
    writable_folder(out, empty=True)
    (out / "images").mkdir()
    make, crop = (simple, "number") if kind == "simple" else (on_background, "torso")
    rng, rows = np.random.default_rng(seed), []
    with progress_bar("drawing", count, progress, unit="pictures") as bar:
        for index in range(count):
            number, file = (*NUMBERS, "")[index % (len(NUMBERS) + 1)], f"images/{index:06d}.jpg"
            Picture.fromarray(make(number, style, rng, level).image[..., ::-1]).save(out / file, quality=92)
            rows.append((file, number, SYNTHETIC_GROUP + kind, crop))
            bar.update()
    with (out / LABELS).open("w", newline="", encoding="utf-8") as table:
        write_rows(table, ["file", "number", "group", "kind"], rows)
