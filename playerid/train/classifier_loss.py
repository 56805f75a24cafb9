"""What the number classifier is shown, and what it is asked."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from playerid.arrays import Image, Ints
from playerid.boxes import centres, from_centres, sizes
from playerid.jersey.views import tight_box, zoom_view
from playerid.networks.reader import ClassifierNet
from playerid.numbers import INDEX, NUMBERS, TENS, UNITS
from playerid.pictures import pixel_box
from playerid.train.bodies import Body, number_alone
from playerid.train.chance import log_uniform
from playerid.train.degrade import relit, stretched
from playerid.train.fit import Losses

_UNREADABLE, _IGNORED = len(NUMBERS), -100


def classifier_losses(net: ClassifierNet, bodies: list[Body], rng: np.random.Generator) -> Losses:
    """Every body has a slot, and a number or NO_NUMBER."""
    device = net.heads.weight.device
    views = torch.from_numpy(np.stack([_zoomed(body, rng) for body in bodies])).to(device)
    whole, tens, units = torch.split(net(views), list(ClassifierNet.HEADS), 1)
    truth = np.array([INDEX.get(str(body.number), _UNREADABLE) for body in bodies])

    def loss(logits: Tensor, classes: Ints) -> Tensor:
        wanted = torch.from_numpy(classes[truth]).to(device)
        return functional.cross_entropy(logits, wanted, label_smoothing=0.01, reduction="sum") / len(bodies)

    return {
        "holistic": loss(whole, np.arange(_UNREADABLE + 1)),
        "digits": 0.7 * (loss(tens, np.append(TENS, _IGNORED)) + loss(units, np.append(UNITS, 10))),
    }


def _zoomed(body: Body, rng: np.random.Generator) -> Image:
    """Shifted, scaled, turned and relit; at times grey or inverted."""
    assert body.slot is not None
    image, size = body.image, sizes(body.slot)
    slot = from_centres(centres(body.slot) + rng.normal(0, 0.075, 2) * size[1], size * log_uniform(rng, 0.85, 1.3))
    if body.person is not None and rng.random() < 0.2:  # as a crop of the number alone
        near = number_alone(body, rng)
        image = near.image
        slot = tight_box(image) if rng.random() < 0.4 else slot + near.slot - body.slot
    elif body.person is not None:  # in use, nothing beyond the person's box is seen
        left, top, right, bottom = pixel_box(image, body.person)
        if (body.slot[:2] >= [left, top]).all() and (body.slot[2:] <= [right, bottom]).all():
            image, slot = image[top:bottom, left:right], slot - [left, top] * 2
    view = relit(zoom_view(image, slot, rng.normal(0, 7 if rng.random() < 0.8 else 16)), rng, swap_colours=0.4)
    view = stretched(view, rng) if rng.random() < 0.25 else view
    return 255 - view if rng.random() < 0.2 else view
