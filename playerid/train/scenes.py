"""Training scenes for the detector: pictures at a random scale, with other players pasted in."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

import cv2
import numpy as np

from playerid import people
from playerid.arrays import Floats, Image, Ints
from playerid.boxes import areas, centres, heights, intersections, sizes
from playerid.pictures import resized
from playerid.train.chance import log_uniform, pick
from playerid.train.degrade import badly_lit, compressed, motion_blurred, relit

SIDE = 224


class Label(IntEnum):
    """What a box holds. A doubtful one is taught neither as a person nor as background."""

    DOUBTFUL = -1
    PLAYER, GOALKEEPER, REFEREE, OTHER = people.PLAYER, people.GOALKEEPER, people.REFEREE, people.OTHER
    PERSON = people.ANYONE


@dataclass
class Scene:
    """A picture and its people. `close` marks a photograph, whose small people are no wide shot's players."""

    image: Image
    boxes: Floats
    labels: Ints
    close: bool = False

    @classmethod
    def of_classes(cls, image: Image, boxes: Floats, names: Sequence[str]) -> "Scene":
        """From a data set's boxes and their class names. Balls and the like are background."""
        roles = [people.class_role(name) for name in names]
        chosen = np.array([role is not None for role in roles], bool)
        return cls(image, boxes[chosen], np.array([role for role in roles if role is not None], int))


@dataclass(frozen=True)
class SceneMaker:
    """Draws scenes from weighted groups of whole `frames`, close `photos` and `cutouts` (BGRA players)."""

    frames: Sequence[tuple[float, Sequence[Scene]]]
    photos: Sequence[Scene]
    cutouts: Sequence[Image]

    def __call__(self, rng: np.random.Generator) -> Scene:
        kind = rng.random()
        height = log_uniform(rng, 22, 110) if kind < 0.8 else log_uniform(rng, 100, 280)
        weights = np.array([weight for weight, _ in self.frames])
        group = self.frames[rng.choice(len(weights), p=weights / weights.sum())][1]
        scene = Scene(np.full((SIDE, SIDE, 3), rng.integers(0, 255), np.uint8), np.zeros((0, 4)), np.zeros(0, int))
        _paste(scene, _view(pick(rng, group), height, SIDE, SIDE, rng), 0, 0)
        if self.photos and kind > 0.42:
            self._tile_photos(scene, height, rng)
        if self.cutouts and rng.random() < (0.6 if kind <= 0.42 else 0.15):
            for _ in range(rng.integers(1, 2 + int(260 / height))):
                _paste_cutout(scene, pick(rng, self.cutouts), height, rng)
        if self.cutouts and rng.random() < 0.12:
            self._pile_up(scene, height, rng)
        if rng.random() < 0.12:
            scene.image = badly_lit(scene.image, rng)
        if rng.random() < 0.25:
            scene.image = motion_blurred(scene.image, rng, rng.uniform(1.5, 2 + height / 25))
        if rng.random() < 0.3:
            scene.image = compressed(scene.image, int(rng.integers(25, 80)))
        scene.labels[(heights(scene.boxes) < 11) | (sizes(scene.boxes)[:, 0] < 3)] = Label.DOUBTFUL
        return scene

    def _tile_photos(self, scene: Scene, height: float, rng: np.random.Generator) -> None:
        height = max(height, 36)
        across = int(np.clip(SIDE / (height * rng.uniform(1.0, 1.5)), 1, 3))
        cell = SIDE // across
        for index in range(across**2):
            if across == 1 or rng.random() < 0.8:
                view = _view(pick(rng, self.photos), height * rng.uniform(0.8, 1.3), cell, cell, rng)
                if (view.labels != Label.DOUBTFUL).sum() == 1 and rng.random() < 0.12:
                    view = _laid_down(view, rng)
                left = index % across * cell + rng.integers(cell - view.image.shape[1] + 1)
                top = index // across * cell + rng.integers(cell - view.image.shape[0] + 1)
                _paste(scene, view, int(left), int(top))

    def _pile_up(self, scene: Scene, height: float, rng: np.random.Generator) -> None:
        """Bodies bent and shoulder to shoulder along a line, the nearest pasted last: a scrum, a wall, a ruck."""
        steps = rng.normal(0, 0.3 * height, 2) * np.arange(rng.integers(3, 7))[:, None]
        places = rng.uniform(0.3, 0.7, 2) * SIDE + steps + rng.normal(0, 0.15 * height, steps.shape)
        for place in places[np.argsort(places[:, 1])]:
            _paste_cutout(scene, pick(rng, self.cutouts), height, rng, place)


def _laid_down(view: Scene, rng: np.random.Generator) -> Scene:
    high, wide = view.image.shape[:2]
    if rng.random() < 0.5:
        image, boxes = np.rot90(view.image), view.boxes[:, [1, 2, 3, 0]] * [1, -1, 1, -1] + [0, wide] * 2
    else:
        image, boxes = np.rot90(view.image, -1), view.boxes[:, [3, 0, 1, 2]] * [-1, 1, -1, 1] + [high, 0] * 2
    return Scene(image, boxes, view.labels)


def _view(source: Scene, height: float, wide: int, high: int, rng: np.random.Generator) -> Scene:
    """At most wide x high pixels of `source`, mostly around someone who comes out about `height` pixels tall."""
    whole = np.array(source.image.shape[1::-1])
    chances = np.select([source.labels == Label.DOUBTFUL, source.labels == Label.REFEREE], [0, 3], 1)
    scale, middle = rng.uniform(0.5, 1.2), rng.uniform(0, whole)
    if chances.any():
        chosen = source.boxes[rng.choice(len(chances), p=chances / chances.sum())]
        scale = min(height / max(sizes(chosen)), 2.5)
        if rng.random() < 0.85:
            middle = centres(chosen) + rng.uniform(-0.4, 0.4, 2) * [wide, high] / scale
    stretch = log_uniform(rng, 0.88, 1.2)
    zoom = scale * np.array([stretch, 1 / stretch])
    window = np.minimum(np.array([wide, high]) / zoom, whole).astype(int).clip(1)
    left, top = np.clip(middle - window / 2, 0, whole - window).astype(int)
    image = relit(resized(source.image[top : top + window[1], left : left + window[0]], *(window * zoom)), rng)
    boxes = source.boxes - np.tile([left, top], 2)
    boxes = boxes * np.tile(np.array(image.shape[1::-1]) / window, 2)
    if rng.random() < 0.5:
        image, boxes = cv2.flip(image, 1), boxes[:, [2, 1, 0, 3]] * [-1, 1, -1, 1] + [image.shape[1], 0] * 2
    inside = boxes.clip(0, image.shape[1::-1] * 2)
    shown = areas(inside) / areas(boxes).clip(1e-6)
    # A portrait's head and shoulders, made small, look just like a spectator.
    bust = (source.boxes[:, 3] > 0.98 * whole[1]) & (heights(boxes) < 45)
    unclear = (shown < 0.25) | (source.close & (bust | (sizes(boxes).max(1) < 18)))
    # Bystanders who stand are found and then told apart. Those who sit are the crowd, which is background.
    kept = (shown > 0) & ((source.labels != Label.OTHER) | (heights(source.boxes) > 1.9 * sizes(source.boxes)[:, 0]))
    return Scene(image, inside[kept], np.where(unclear, Label.DOUBTFUL, source.labels)[kept])


def _paste(scene: Scene, patch: Scene, left: int, top: int) -> None:
    high, wide = patch.image.shape[:2]
    scene.image[top : top + high, left : left + wide] = patch.image
    covered = intersections(scene.boxes, np.array([[left, top, left + wide, top + high]]))[:, 0]
    covered /= areas(scene.boxes).clip(1e-6)
    labels = np.where(covered > 0.3, Label.DOUBTFUL, scene.labels)
    scene.boxes = np.vstack([scene.boxes[covered < 0.85], patch.boxes + [left, top] * 2])
    scene.labels = np.concatenate([labels[covered < 0.85], patch.labels])


def _paste_cutout(
    scene: Scene, cutout: Image, height: float, rng: np.random.Generator, middle: Floats | None = None
) -> None:
    """Often beside or over someone else, and at times crouched, leaning or lying."""
    scale = min(height, 150) * rng.uniform(0.8, 1.2) / cutout.shape[0]
    squash = rng.uniform(0.6, 0.9) if rng.random() < (0.3 if middle is None else 0.7) else 1.0
    small = resized(cutout, cutout.shape[1] * scale, cutout.shape[0] * scale * squash)
    small[..., :3] = relit(np.ascontiguousarray(small[..., :3]), rng, swap_colours=0.3)
    small = cv2.flip(small, 1) if rng.random() < 0.5 else small
    if middle is None:
        middle = rng.uniform(0, SIDE, 2)
        if len(scene.boxes) and rng.random() < 0.5:
            middle = centres(scene.boxes[rng.integers(len(scene.boxes))]) + rng.normal(0, 0.3 * height, 2)
    own_middle = np.array(small.shape[1::-1]) / 2
    move = cv2.getRotationMatrix2D(own_middle.tolist(), rng.uniform(-100, 100) if rng.random() < 0.15 else 0, 1)
    move[:, 2] += middle - own_middle
    layer = cv2.warpAffine(small, move, (SIDE, SIDE))
    solid = (layer[..., 3] > 128).astype(np.uint8)
    if solid.sum() < 0.4 * (small[..., 3] > 128).sum() or not solid.any():
        return
    left, top, wide, high = cv2.boundingRect(solid)
    region = np.s_[top : top + high, left : left + wide]
    # A cutout is black outside its outline, so its colours are already multiplied by its alpha.
    blend = scene.image[region] * (1 - layer[region][..., 3:] / 255) + layer[region][..., :3] * (
        layer[region][..., 3:] > 0
    )
    scene.image[region] = blend.clip(0, 255)
    for index, (x1, y1, x2, y2) in enumerate(scene.boxes.astype(int)):
        if solid[y1 : y2 + 1, x1 : x2 + 1].sum() > 0.45 * (x2 - x1 + 1) * (y2 - y1 + 1):
            scene.labels[index] = Label.DOUBTFUL
    scene.boxes = np.vstack([scene.boxes, [left, top, left + wide, top + high]])
    scene.labels = np.append(scene.labels, Label.PERSON)  # a pasted player may land in the stands
