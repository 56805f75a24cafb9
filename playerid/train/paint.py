"""Paints new kits and numbers onto real players, keeping the cloth's own light and folds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from playerid.arrays import Floats, Image
from playerid.boxes import centres, from_centres, heights, sizes
from playerid.pictures import cut, pixel_box
from playerid.train.bodies import NO_NUMBER, SLOT_HEIGHT, USUAL_SHARE, Body
from playerid.train.lettering import BENT, bent_print, flat_print

_LUMA = np.array([0.114, 0.587, 0.299], np.float32)


@dataclass(frozen=True)
class Blank:
    """A player whose shirt is bare around `middle`, with how much each pixel is shirt and how it is lit."""

    body: Body
    middle: tuple[int, int]
    colour: Floats
    shirt: Floats
    light: Floats


def blank_from(body: Body) -> Blank | None:
    """Wipes the player's own number, or finds a bare back; None if the shirt offers no such place."""
    slot = body.slot if body.slot is not None else _bare_place(body)
    if slot is None or body.person is None or heights(slot) < 11:
        return None
    height = max(float(heights(slot)), 0.11 * float(heights(body.person)))
    body = replace(body, slot=slot).scaled(SLOT_HEIGHT / height)
    assert body.slot is not None
    image = body.image.copy()
    middle = centres(body.slot)
    left, top, right, bottom = pixel_box(image, from_centres(middle, sizes(body.slot) * 1.15 + 3))
    patch = image[top:bottom, left:right]
    colour = np.median(np.concatenate([patch[0], patch[-1], patch[:, 0], patch[:, -1]]), 0).astype(np.float32)
    if np.mean(np.abs(np.concatenate([patch[0], patch[-1], patch[:, 0], patch[:, -1]]) - colour).max(1) < 45) < 0.6:
        return None
    # The median of nearby shirt keeps the broad shading, where inpainting would smear the old ink inwards.
    patch[cv2.dilate((np.abs(patch - colour).max(2) > 22).astype(np.uint8), np.ones((3, 3), np.uint8)) > 0] = colour
    patch[:] = cv2.medianBlur(patch, 7)
    light = ((image @ _LUMA + 25) / (colour @ _LUMA + 25)).clip(0.55, 1.4)
    unlike = np.linalg.norm((image + np.float32(25)) / light[..., None] - (colour + 25), axis=2)
    rows, columns = np.ogrid[: image.shape[0], : image.shape[1]]
    reach = np.maximum(np.abs(columns - middle[0]) / 1.5, np.abs(rows - middle[1] - 5) / 1.7) / SLOT_HEIGHT
    shirt = ((50 - unlike) / 25).clip(0, 1) * ((1.1 - reach) * 6).clip(0, 1)
    bare = Body(image, body.person, None, NO_NUMBER)
    return Blank(bare, (int(middle[0]), int(middle[1])), colour, shirt.astype(np.float16), light.astype(np.float16))


def _bare_place(body: Body) -> Floats | None:
    """The evenest patch where a standing player's back would be."""
    if body.person is None or not 1.6 < heights(body.person) / sizes(body.person)[0] < 4:
        return None
    size = sizes(body.person)
    places = [
        from_centres(body.person[:2] + size * [across, down], np.full(2, USUAL_SHARE * size[1]))
        for across in (0.38, 0.5, 0.62)
        for down in (0.26, 0.32)
    ]
    spreads = [cut(body.image, place).std((0, 1)).max() for place in places]
    best = places[int(np.argmin(spreads))]
    surroundings = np.median(np.concatenate([body.image[:, 0], body.image[:, -1]]), 0)
    stands_out = np.abs(cut(body.image, best).mean((0, 1)) - surroundings).max() > 30
    return best if min(spreads) < 32 and stands_out else None


def painted(blank: Blank, number: str, fonts: Sequence[Path], rng: np.random.Generator, hardness: float) -> Body:
    """The player with `number` on the shirt, or with other print if it is NO_NUMBER. `hardness` runs from 0 to 1."""
    x, y = blank.middle
    image = blank.body.image.copy()
    left, top, right, bottom = pixel_box(image, np.array([x - BENT / 2, y - BENT / 2, x + BENT / 2, y + BENT / 2]))
    region = np.s_[top:bottom, left:right]
    layers, in_view = bent_print(flat_print(number, fonts, rng), rng, hardness)
    layers = layers[top - y + BENT // 2 : bottom - y + BENT // 2, left - x + BENT // 2 : right - x + BENT // 2]
    shirt, light = blank.shirt[region].astype(np.float32), blank.light[region].astype(np.float32)
    patch, colours = np.ascontiguousarray(image[region]), [blank.colour]
    if rng.random() < (0.55 if number else 0.8):
        cloth, colours = _cloth(layers[..., 0], rng, striped=rng.random() < (0.36 if number else 0.65))
        patch = _over(patch, cloth, light, shirt)
    ink = contrasting(colours, rng)
    edge = contrasting([ink], rng)
    if rng.random() < 0.25 and layers[..., 1].any():  # a bright outline around a colour much like the shirt's
        ink, edge = edge, ink
    if rng.random() < 0.05 and layers[..., 1].any():  # a hollow number
        ink, edge = colours[0], ink
    # Ink stays mostly on the shirt, so that the real arms and neighbours cover it.
    on_shirt = np.maximum(cv2.blur(shirt, (3, 3)), 0.9 if rng.random() < 0.3 else 0.0)
    for channel, colour in ((2, ink if rng.random() < 0.8 else edge), (1, edge), (0, ink)):
        if layers[..., channel].any():
            patch = _over(patch, colour, light, layers[..., channel] * on_shirt)
    if layers[..., 3].any():  # a digit that turns out of sight does so at the body's outline
        patch = _over(
            patch, np.median(image[:, [0, -1]], (0, 1)), np.ones_like(light), np.ascontiguousarray(layers[..., 3])
        )
    shown = layers[..., 0] * on_shirt
    if rng.random() < 0.15 * hardness:
        arm = _arm(shown.shape, rng)
        skin = np.array([0.55, 0.7, 1.0]) * rng.uniform(70, 230)
        patch, shown = _over(patch, skin if rng.random() < 0.6 else kit_colour(rng), light, arm), shown * (1 - arm)
    creases = rng.normal(1, rng.uniform(0.02, 0.16), (rng.integers(3, 10), rng.integers(3, 10))).astype(np.float32)
    image[region] = _over(patch, patch, cv2.resize(creases, shown.shape[::-1], interpolation=cv2.INTER_CUBIC), shirt)
    if not number:
        return replace(blank.body, image=image)
    box_left, box_top, wide, high = cv2.boundingRect((shown > 0.4).astype(np.uint8))
    if high < 9 or in_view * shown.sum() < 0.28 * layers[..., 0].sum():
        return painted(blank, number if rng.random() < 0.7 else NO_NUMBER, fonts, rng, hardness * 0.7)
    slot = np.array([box_left - 1, box_top - 1, box_left + wide + 1, box_top + high + 1.0]) + [left, top] * 2
    return Body(image, blank.body.person, slot, number)


def _over(patch: Image, colour: Floats, light: Floats, alpha: Floats) -> Image:
    lit = cv2.convertScaleAbs(cv2.merge([light] * 3) * colour.astype(np.float32))
    return cv2.blendLinear(lit, patch, alpha, 1 - alpha)


def kit_colour(rng: np.random.Generator) -> Floats:
    kind = rng.random()
    if kind < 0.45:
        return (rng.uniform(195, 245) if kind < 0.27 else rng.uniform(15, 55)) + rng.uniform(-10, 10, 3)
    return 15 + 230 * rng.beta(0.6, 0.8, 3)


def contrasting(colours: list[Floats], rng: np.random.Generator) -> Floats:
    candidates = [kit_colour(rng) for _ in range(12)]
    contrast = np.abs((np.array(candidates)[:, None] - colours) @ _LUMA).min(1)
    return candidates[int(np.argmax(np.minimum(contrast, rng.uniform(75, 170))))]


def _cloth(ink: Floats, rng: np.random.Generator, striped: bool) -> tuple[Floats, list[Floats]]:
    """A plain, striped or hooped cloth, and the colours that lie behind the number."""
    first = kit_colour(rng)
    if not striped:
        return first, [first]
    second = contrasting([first], rng) if rng.random() < 0.65 else (first + rng.normal(0, 30, 3)).clip(0, 255)
    angle = rng.choice([0, 0, 0, np.pi / 2, rng.uniform(0, np.pi)]) + rng.normal(0, 0.12)
    rows, columns = np.ogrid[: ink.shape[0], : ink.shape[1]]
    wave = np.sin((columns * np.cos(angle) + rows * np.sin(angle)) * 2 * np.pi / rng.uniform(9, 30) + rng.uniform(0, 7))
    band = (2.5 * (wave - rng.uniform(-0.2, 0.5)) + 0.5).clip(0, 1)
    panel = rng.random() < 0.65 and ink.any()
    if panel:
        left, top, wide, high = cv2.boundingRect((ink > 0.3).astype(np.uint8))
        margin = int(rng.integers(1, 8))
        band[max(0, top - margin) : top + high + margin, max(0, left - margin) : left + wide + margin] = 0
    return first + band[..., None] * (second - first), [first] if panel else [first, second]


def _arm(shape: tuple[int, ...], rng: np.random.Generator) -> Floats:
    middle = np.array(shape[::-1]) / 2
    angle = rng.uniform(0, 2 * np.pi)
    outwards = np.array([np.cos(angle), np.sin(angle)])
    start = middle + outwards * rng.uniform(7, 16)
    ends = [point.astype(int).tolist() for point in (start, start + outwards * 15 + rng.normal(0, 18, 2))]
    return (
        cv2.line(np.zeros(shape, np.uint8), *ends, 255, int(rng.integers(6, 12)), cv2.LINE_AA).astype(np.float32) / 255
    )
