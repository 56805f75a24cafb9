"""A player's picture with what is known of its number, and how footage would show it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from playerid.arrays import Floats, Image
from playerid.boxes import heights, sizes
from playerid.numbers import INDEX, NUMBERS, READER_PRIOR
from playerid.pictures import pixel_box, resized
from playerid.train.chance import log_uniform
from playerid.train.degrade import compressed, motion_blurred

NO_NUMBER = ""
SLOT_HEIGHT = 24  # pixels: numbers are stored and painted no larger than this
USUAL_SHARE = 0.15  # of a standing player's height that a back number takes


@dataclass(frozen=True)
class Body:
    """`number` is NO_NUMBER where none shows, and None where one shows at `slot` but its value is not known.

    `person` is None for a picture of the number alone.
    """

    image: Image
    person: Floats | None
    slot: Floats | None
    number: str | None

    @property
    def number_height(self) -> float:
        """Pixels that the number takes, or would take."""
        if self.slot is not None:
            return float(heights(self.slot))
        return USUAL_SHARE * len(self.image) if self.person is None else USUAL_SHARE * float(heights(self.person))

    def scaled(self, factor: float) -> "Body":
        image = resized(self.image, self.image.shape[1] * factor, self.image.shape[0] * factor)
        zoom = np.tile(np.array(image.shape[1::-1]) / self.image.shape[1::-1], 2)
        person, slot = (None if box is None else box * zoom for box in (self.person, self.slot))
        return Body(image, person, slot, self.number)

    def cropped(self, box: Floats) -> "Body":
        left, top, right, bottom = pixel_box(self.image, box)
        person, slot = (None if box is None else box - [left, top] * 2 for box in (self.person, self.slot))
        return Body(self.image[top:bottom, left:right].copy(), person, slot, self.number)


def cut_body(image: Image, person: Floats, slot: Floats | None, number: str | None) -> Body:
    """One person of a picture, with a margin, small enough to keep thousands in memory."""
    body = Body(image, person, slot, number).cropped(person + np.tile(sizes(person), 2) * [-0.15, -0.08, 0.15, 0.05])
    return body.scaled(min(1.0, SLOT_HEIGHT / body.number_height, 280 / max(body.image.shape)))


def filmed(body: Body, rng: np.random.Generator, smallest: float) -> Body:
    """As a video would show it: the number as few as `smallest` pixels high, soft, smeared and compressed."""
    height = min(log_uniform(rng, smallest, SLOT_HEIGHT * 1.2), body.number_height)
    body = body.scaled(height / body.number_height)
    image = body.image
    if rng.random() < 0.5:
        image = cv2.GaussianBlur(image, (0, 0), 0.3 + rng.random() * max(0, height - 1) / 20)
    if rng.random() < 0.25:
        image = motion_blurred(image, rng, rng.uniform(0.08, 0.26) * height)
    if rng.random() < 0.25:  # broadcast cameras sharpen
        image = cv2.addWeighted(image, 1.8, cv2.GaussianBlur(image, (0, 0), 1.2), -0.8, 0)
    if rng.random() < 0.2:
        image = cv2.add(image, rng.normal(0, rng.uniform(1, 6), image.shape).astype(np.int16), dtype=cv2.CV_8U)
    if rng.random() < 0.85:
        image = compressed(image, int(rng.integers(40 if height > 11 else 65, 96)))
    return replace(body, image=image)


def number_alone(body: Body, rng: np.random.Generator) -> Body:
    """Cropped to the number, tightly or with some shirt around it."""
    assert body.slot is not None
    margins = heights(body.slot) * rng.uniform(-0.06, rng.uniform(0.1, 0.6), 4)
    return body.cropped(body.slot + margins * [-1, -1, 1, 1])


def random_number(rng: np.random.Generator, plain: float = 0.08) -> str:
    """As often as the reader should expect each, and NO_NUMBER with the chance `plain`."""
    return NUMBERS[rng.choice(len(NUMBERS), p=READER_PRIOR)] if rng.random() > plain else NO_NUMBER


@dataclass(frozen=True)
class Bodies:
    """Real bodies to draw from, evenly or by `chances`."""

    bodies: Sequence[Body]
    chances: Floats | None = None

    def draw(self, rng: np.random.Generator, count: int, smallest: float) -> list[Body]:
        """Most of them filmed anew."""
        drawn = [self.bodies[i] for i in rng.choice(len(self.bodies), count, p=self.chances)] if self.bodies else []
        return [filmed(body, rng, smallest) if rng.random() < 0.75 else body for body in drawn]


def balanced(numbered: Sequence[Body]) -> Bodies:
    """Halfway to the prior: rare numbers are drawn more often, but not so often that they are learned by heart."""
    indices = np.array([INDEX[str(body.number)] for body in numbered], int)
    weights = np.sqrt(READER_PRIOR / (np.bincount(indices, minlength=len(NUMBERS)) + 3))[indices]
    return Bodies(numbered, weights / max(weights.sum(), 1e-9))
