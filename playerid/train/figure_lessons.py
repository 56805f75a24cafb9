"""How the figure network learns: roles from labelled people, traits from several pictures of one player."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
import torch
from torch.nn import functional

from playerid.arrays import Floats, Image
from playerid.boxes import sizes
from playerid.jersey.views import whole
from playerid.networks.figure import FigureNet
from playerid.people import PLAYER, REFEREE, ROLES
from playerid.pictures import resized
from playerid.track.figures import figure_view
from playerid.train.bodies import Body
from playerid.train.chance import log_uniform, pick
from playerid.train.degrade import badly_lit, compressed, motion_blurred, relit
from playerid.train.fit import Losses

_ROLE_COUNTS = (18, 3, 12, 11)  # a batch's players, goalkeepers, referees and others
_SQUADS, _SQUAD = 1, 12  # players in a squad share a match and its light, so that neither tells them apart
_SHARPNESS = 10
_PAINTED = 0.25  # of the referees: the real ones in stripes are few


@dataclass(frozen=True)
class Portrait:
    """A player's crop, and where in it the player is."""

    image: Image
    mask: Image


@dataclass(frozen=True)
class FigureLessons:
    """`roles[role]` holds that role's bodies, a list for each source; `matches` each player's portraits."""

    net: FigureNet
    roles: Sequence[Sequence[Sequence[Body]]]
    matches: Sequence[Sequence[Sequence[Portrait]]]

    def __call__(self, rng: np.random.Generator, _: float) -> Losses:
        roles = np.repeat(np.arange(len(ROLES)), _ROLE_COUNTS)
        views = np.concatenate([self.role_views(rng, roles), *(self._squad(rng) for _ in range(_SQUADS))])
        out = self.net(torch.from_numpy(views))
        first, second = functional.normalize(out[len(roles) :, len(ROLES) :]).view(_SQUADS, _SQUAD, 2, -1).unbind(2)
        alike, own = _SHARPNESS * first @ second.transpose(1, 2), torch.arange(_SQUAD).repeat(_SQUADS, 1)
        role_logits = out[: len(roles), : len(ROLES)]
        return {
            "role": functional.cross_entropy(role_logits, torch.from_numpy(roles), label_smoothing=0.02),
            "traits": (functional.cross_entropy(alike, own) + functional.cross_entropy(alike.transpose(1, 2), own)) / 3,
        }

    def role_views(self, rng: np.random.Generator, roles: Sequence[int] | Floats) -> Image:
        views = []
        for role in roles:
            # The same people come as players too, so that it is the stripes that tell, and not they.
            if rng.random() < {REFEREE: _PAINTED, PLAYER: _PAINTED / 2}.get(role, 0):
                portrait = pick(rng, pick(rng, pick(rng, self.matches)))
                image = _striped(portrait, rng) if role == REFEREE else portrait.image
                if rng.random() < 0.5:
                    image = _bent(image, rng)
                views.append(relit(_filmed(image, whole(image), rng), rng, swap_colours=0.3))
                continue
            # Between even shares for the sources and for the people, so that no sport stands for a role.
            weights = np.sqrt([len(source) for source in self.roles[role]])
            body = pick(rng, self.roles[role][rng.choice(len(weights), p=weights / weights.sum())])
            assert body.person is not None
            view = relit(_filmed(body.image, body.person, rng), rng, swap_colours=0.3)
            views.append(badly_lit(view, rng) if rng.random() < 0.15 else view)
        return np.stack(views)

    def _squad(self, rng: np.random.Generator) -> Image:
        """Two views of each player. Some are another of the squad in other boots and headgear."""
        match, views = pick(rng, self.matches), []
        players = [match[index] for index in rng.choice(len(match), _SQUAD, replace=False)]
        for place in range(_SQUAD):
            twin = place % 3 == 2
            portraits = players[place - twin]
            boots, cap = (rng.integers(0, 256, 3) if rng.random() < odds else None for odds in (max(twin, 0.4), 0.15))
            for index in rng.choice(len(portraits), 2, replace=False):
                image = _dyed(_dyed(portraits[index], boots, 0.9, 1.0), cap, 0.0, 0.09).image
                light = rng.uniform(0.8, 1.15) * rng.uniform(0.95, 1.05, 3)
                views.append(cv2.transform(_filmed(image, whole(image), rng), np.diag(light)))
        return relit(np.vstack(views), rng, swap_colours=0.2).reshape(len(views), *views[0].shape)


def _striped(portrait: Portrait, rng: np.random.Generator) -> Image:
    """In an official's stripes, over dark trousers or white ones."""
    waist, dark = rng.uniform(0.44, 0.52), rng.uniform(10, 50)
    image = _dyed(portrait, np.full(3, dark if rng.random() < 0.85 else 215), waist, 1.0, cover=0.9).image
    y, x = np.indices(image.shape[:2])
    stripes = np.sin((x + rng.normal(0, 0.25) * y) * rng.uniform(0.35, 1.0) + rng.uniform(0, 6)) > 0
    shirt = (portrait.mask > 0) & (y > rng.uniform(0.12, 0.17) * len(image)) & (y < waist * len(image))
    shade = (image.mean(2) / max(image[shirt].mean() if shirt.any() else 1, 1)).clip(0.7, 1.1)
    image[shirt] = (np.where(stripes, rng.uniform(160, 230), dark) * shade)[shirt, None]
    return image


def _bent(image: Image, rng: np.random.Generator) -> Image:
    """Leaning forward from the waist, as officials and linemen wait."""
    (high, wide), lean = image.shape[:2], rng.uniform(0.3, 1.1)
    y, x = np.indices((high, wide + round(lean * high / 3)), np.float32)
    return cv2.remap(
        image, x - np.float32(lean) * (high / 2 - y).clip(0), y, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE
    )


def _dyed(portrait: Portrait, colour: Floats | None, top: float, bottom: float, cover: float = 0.7) -> Portrait:
    """Between two shares of its height."""
    if colour is None:
        return portrait
    image = portrait.image.copy()
    band = slice(round(top * len(image)), round(bottom * len(image)))
    inside = portrait.mask[band] > 0
    image[band][inside] = (1 - cover) * image[band][inside] + cover * colour
    return Portrait(image, portrait.mask)


def _filmed(image: Image, box: Floats, rng: np.random.Generator) -> Image:
    """The view of someone small, soft and loosely boxed; at times cut off by the picture's edge."""
    box = box + np.tile(sizes(box), 2) * rng.normal(0, [0.07, 0.025, 0.07, 0.025])
    if rng.random() < 0.12:
        box[3] -= sizes(box)[1] * rng.uniform(0.1, 0.45)
    scale = min(1.0, log_uniform(rng, 36, 170) / sizes(box).max())
    image = resized(image, image.shape[1] * scale, image.shape[0] * scale)
    if rng.random() < 0.25:
        image = motion_blurred(image, rng, rng.uniform(1, 1.5 + len(image) / 35))
    if rng.random() < 0.7:
        image = compressed(image, int(rng.integers(40, 95)))
    view = figure_view(image, box * scale)
    return cv2.flip(view, 1) if rng.random() < 0.5 else view
