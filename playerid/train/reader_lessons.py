"""How the shipped reader learns: locator and classifier together, from painted players and ever more real ones."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import torch
from torch.nn import functional

from playerid.arrays import Floats
from playerid.boxes import heights, sizes
from playerid.jersey.views import body_view
from playerid.networks.layers import cell_centres, paired_iou
from playerid.networks.reader import LOCATOR_STRIDE, ReaderNet
from playerid.render.glyphs import FONTS
from playerid.train.bodies import NO_NUMBER, Bodies, Body, balanced, filmed, number_alone, random_number
from playerid.train.chance import pick
from playerid.train.classifier_loss import classifier_losses
from playerid.train.degrade import relit, stretched
from playerid.train.fit import Losses
from playerid.train.paint import blank_from, painted

_ZOOMS, _BODIES = 128, 52  # a batch
_FRESH = 32  # painting costs as much as learning, so each painted player serves a few times
_POOL = 20_000


class ReaderLessons:
    """Called once a step, it gives the losses of one batch."""

    def __init__(self, net: ReaderNet, bodies: Sequence[Body], fonts: Sequence[Path] = FONTS) -> None:
        self._net, self._fonts = net, fonts
        self._blanks = [blank for body in bodies if (blank := blank_from(body))]
        self._located = Bodies([body for body in bodies if body.person is not None and body.slot is not None])
        self._plain = Bodies([body for body in bodies if body.number == NO_NUMBER])
        self._valued = balanced([body for body in bodies if body.number and body.slot is not None])
        self._pool: list[Body] = []

    def __call__(self, rng: np.random.Generator, progress: float) -> Losses:
        hardness = min(1.0, 0.4 + 5 * progress)
        smallest = 14 - 6.5 * hardness
        for _ in range(_FRESH if self._pool else 10 * _FRESH):
            self._pool.append(filmed(self.paint(rng, hardness), rng, smallest))
        del self._pool[:-_POOL]

        def from_pool(count: int) -> list[Body]:
            return [self._pool[index] for index in rng.integers(len(self._pool), size=count)]

        whole = self._located.draw(rng, 14, smallest + 1) + self._plain.draw(rng, 18, smallest + 1)
        whole = [_framed(body, rng) for body in whole + from_pool(_BODIES - len(whole))]
        losses, found = self._locator_losses(whole, rng)
        # What the locator proposes on a bare shirt is exactly what the classifier must refuse.
        zooms = [replace(body, slot=box) for body, box in zip(whole, found, strict=True) if body.number == NO_NUMBER]
        zooms += self._valued.draw(rng, round(_ZOOMS * min(0.33, 0.15 + 0.4 * progress)), smallest + 1)
        zooms += [body for body in from_pool(2 * _ZOOMS) if body.number][: _ZOOMS - len(zooms)]
        return losses | classifier_losses(self._net.classifier, zooms, rng)

    def paint(self, rng: np.random.Generator, hardness: float = 1.0) -> Body:
        number = random_number(rng, plain=0.18)
        return painted(pick(rng, self._blanks), number, self._fonts, rng, hardness)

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


def _framed(body: Body, rng: np.random.Generator) -> Body:
    """Cropped as a detector might: loosely, or to the upper body. At times to the number alone."""
    assert body.person is not None
    if body.slot is not None and rng.random() < 0.2:
        near = number_alone(body, rng)
        return replace(near, image=stretched(near.image, rng)) if rng.random() < 0.4 else near
    box = body.person + np.tile(sizes(body.person), 2) * rng.normal(0, [0.06, 0.03, 0.06, 0.04])
    if rng.random() < 0.55 and heights(box) > 1.5 * sizes(box)[0]:
        box[3] = box[1] + heights(box) * rng.uniform(0.5, 0.85)
    if body.slot is not None:
        box = np.concatenate([np.minimum(box[:2], body.slot[:2]), np.maximum(box[2:], body.slot[2:])])
    body = body.cropped(box)
    if body.slot is None and rng.random() < 0.5:
        return replace(body, image=cv2.flip(body.image, 1))
    return body
