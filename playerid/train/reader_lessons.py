"""Batches and losses for the reader: painted players first, then ever more real ones."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from playerid.arrays import Floats, Image
from playerid.boxes import centres, from_centres, heights, sizes
from playerid.jersey.views import body_view, tight_box, zoom_view
from playerid.numbers import INDEX, NUMBERS, READER_PRIOR, TENS, UNITS
from playerid.pictures import cut, pixel_box
from playerid.render.glyphs import FONTS
from playerid.train.bodies import NO_NUMBER, Body, filmed
from playerid.train.degrade import log_uniform, relit
from playerid.train.fit import Losses
from playerid.train.layers import cell_centres, paired_iou
from playerid.train.paint import blank_from, painted
from playerid.train.reader_net import LOCATOR_STRIDE, ClassifierNet, ReaderNet

_ZOOMS, _BODIES = 128, 40  # a batch
_FRESH = 32  # painting costs as much as learning, so each painted player serves a few times
_POOL = 20_000
_UNREADABLE = len(NUMBERS)


class ReaderLessons:
    """Called once a step, it gives the losses of one batch."""

    def __init__(self, net: ReaderNet, bodies: Sequence[Body], fonts: Sequence[Path] = FONTS) -> None:
        self._net, self._fonts = net, fonts
        self._blanks = [blank for body in bodies if (blank := blank_from(body))]
        self._located = [body for body in bodies if body.person is not None and body.slot is not None]
        self._plain = [body for body in bodies if body.number == NO_NUMBER]
        self._valued = [body for body in bodies if body.number and body.slot is not None]
        counts = np.bincount([INDEX[str(body.number)] for body in self._valued], minlength=len(NUMBERS))
        # Halfway to the prior: rare numbers are drawn more often, but not learned by heart.
        balance = np.sqrt(READER_PRIOR / (counts + 3))[[INDEX[str(body.number)] for body in self._valued]]
        self._balance = balance / balance.sum()
        self._pool: list[Body] = []

    def __call__(self, rng: np.random.Generator, progress: float) -> Losses:
        hardness = min(1.0, 0.4 + 5 * progress)
        smallest = 14 - 7 * hardness
        for _ in range(_FRESH if self._pool else 10 * _FRESH):
            self._pool.append(filmed(self.paint(rng, hardness), rng, smallest))
        del self._pool[:-_POOL]

        def real(bodies: Sequence[Body], count: int, chances: Floats | None = None) -> list[Body]:
            drawn = rng.choice(len(bodies), count, p=chances) if bodies else []
            return [filmed(bodies[i], rng, smallest + 1) if rng.random() < 0.75 else bodies[i] for i in drawn]

        def from_pool(count: int) -> list[Body]:
            return [self._pool[index] for index in rng.integers(len(self._pool), size=count)]

        whole = real(self._located, 13) + real(self._plain, 13)
        whole = [_framed(body, rng) for body in whole + from_pool(_BODIES - len(whole))]
        losses, found = self._locator_losses(whole, rng)
        # What the locator proposes on a bare shirt is exactly what the classifier must refuse.
        zooms = [replace(body, slot=box) for body, box in zip(whole, found, strict=True) if body.number == NO_NUMBER]
        zooms += real(self._valued, round(_ZOOMS * min(0.25, 0.1 + 0.3 * progress)), self._balance)
        zooms += [body for body in from_pool(2 * _ZOOMS) if body.number][: _ZOOMS - len(zooms)]
        return losses | self._classifier_losses(zooms, rng)

    def paint(self, rng: np.random.Generator, hardness: float = 1.0) -> Body:
        number = NUMBERS[rng.choice(len(NUMBERS), p=READER_PRIOR)] if rng.random() > 0.08 else NO_NUMBER
        return painted(self._blanks[rng.integers(len(self._blanks))], number, self._fonts, rng, hardness)

    def _locator_losses(self, bodies: list[Body], rng: np.random.Generator) -> tuple[Losses, Floats]:
        views = np.stack([relit(body_view(body.image), rng, swap_colours=0.3) for body in bodies])
        extents = np.array([body.image.shape[1::-1] * 2 for body in bodies])
        slots = np.array([np.zeros(4) if body.slot is None else body.slot for body in bodies]) / extents
        logits, boxes = self._net.locator.cells(torch.from_numpy(views))
        shows, truth = torch.tensor([body.slot is not None for body in bodies]), torch.from_numpy(slots).float()
        size = torch.tensor(views.shape[2:0:-1])
        cells = cell_centres(torch.empty(0, 0, *(side // LOCATOR_STRIDE for side in views.shape[1:3])), LOCATOR_STRIDE)
        middle = (truth[shows, None, :2] + truth[shows, None, 2:]) / 2 * size
        near = (-((cells - middle) ** 2).sum(-1) / (2 * 2.5**2)).softmax(1)
        _, fit = paired_iou(boxes[shows].flatten(0, 1), truth[shows].repeat_interleave(len(cells), 0))
        losses = {
            "shows": 0.5 * functional.binary_cross_entropy_with_logits(logits.logsumexp(1), shows.float()),
            "where": 0.3 * functional.cross_entropy(logits[shows], near, reduction="sum") / len(bodies),
            "box": 1.5 * ((1 - fit) * near.flatten()).sum() / len(bodies),
        }
        return losses, boxes[range(len(bodies)), logits.argmax(1)].detach().numpy() * extents

    def _classifier_losses(self, bodies: list[Body], rng: np.random.Generator) -> Losses:
        views = torch.from_numpy(np.stack([_zoomed(body, rng) for body in bodies]))
        whole, tens, units = self._net.classifier(views).split(ClassifierNet.HEADS, 1)
        truth = np.array([INDEX.get(str(body.number), _UNREADABLE) for body in bodies])

        def loss(logits: Tensor, classes: Floats) -> Tensor:
            return functional.cross_entropy(logits, torch.from_numpy(classes[truth]), label_smoothing=0.01)

        return {
            "holistic": loss(whole, np.arange(_UNREADABLE + 1)),
            "digits": 0.7 * (loss(tens, np.append(TENS, -100)) + loss(units, np.append(UNITS, 10))),
        }


def _framed(body: Body, rng: np.random.Generator) -> Body:
    """Cropped as a detector might: loosely, or as the upper body alone."""
    assert body.person is not None
    box = body.person + np.tile(sizes(body.person), 2) * rng.normal(0, [0.06, 0.03, 0.06, 0.04])
    if rng.random() < 0.2 and heights(box) > 1.5 * sizes(box)[0]:
        box[3] = box[1] + heights(box) * rng.uniform(0.45, 0.8)
    if body.slot is not None:
        box = np.concatenate([np.minimum(box[:2], body.slot[:2]), np.maximum(box[2:], body.slot[2:])])
    body = body.cropped(box)
    if body.slot is None and rng.random() < 0.5:
        return replace(body, image=cv2.flip(body.image, 1))
    return body


def _zoomed(body: Body, rng: np.random.Generator) -> Image:
    assert body.slot is not None
    image, size = body.image, sizes(body.slot)
    slot = from_centres(centres(body.slot) + rng.normal(0, 0.075, 2) * size[1], size * log_uniform(rng, 0.85, 1.3))
    if body.person is not None and rng.random() < 0.12:  # as a crop of the number alone
        image = cut(image, body.slot + size[1] * rng.uniform(-0.04, rng.uniform(0.1, 0.45), 4) * [-1, -1, 1, 1])
        slot = tight_box(image)
    elif body.person is not None:  # in use, nothing beyond the person's box is seen
        left, top, right, bottom = pixel_box(image, body.person)
        if (body.slot[:2] >= [left, top]).all() and (body.slot[2:] <= [right, bottom]).all():
            image, slot = image[top:bottom, left:right], slot - [left, top] * 2
    view = relit(zoom_view(image, slot, rng.normal(0, 6)), rng, swap_colours=0.4)
    return 255 - view if rng.random() < 0.2 else view
