"""One camera position of a rendered match: its projection and its painted ground."""

from collections.abc import Sequence

import cv2
import numpy as np

from playerid.arrays import Floats, Image
from playerid.render.cast import FIELD_LENGTH, FIELD_WIDTH

_DISTANCE, _ELEVATION = 20.0, 8.5  # metres from the near touchline, and above the ground
_PAN = 0.22  # of the picture's width, to either side


class Camera:
    """Looks across the field from one touchline; `side` is 1 or -1 for the opposite one."""

    def __init__(self, rng: np.random.Generator, size: tuple[int, int], side: int, pans: bool) -> None:
        self.width, self.height = size
        self.side = side
        self.focal = self.height * rng.uniform(2.5, 2.9)
        self.margin = round(_PAN * self.width) if pans else 0
        self.phase, self.pace = rng.uniform(0, 2 * np.pi), rng.uniform(0.5, 0.8)
        self.horizon = self.height * 0.93 - self.focal * _ELEVATION / _DISTANCE
        self.panorama = self._paint(rng)

    def left(self, time: float) -> int:
        return round(self.margin * (1 + float(np.sin(self.phase + self.pace * time))))

    def background(self, time: float) -> Image:
        return self.panorama[:, self.left(time) : self.left(time) + self.width].copy()

    def project(self, position: Floats, time: float) -> tuple[Floats, float]:
        """Where a point of the ground lies in the picture, and the pixels to a metre there."""
        x, y = position
        point, scale = self._on_panorama(x * self.side, y if self.side > 0 else FIELD_WIDTH - y)
        return point - [self.left(time), 0], scale

    def _on_panorama(self, x: float, y: float) -> tuple[Floats, float]:
        scale = self.focal / (_DISTANCE + y)
        return np.array([self.margin + self.width / 2 + x * scale, self.horizon + _ELEVATION * scale]), scale

    def _outline(self, points: Sequence[tuple[float, float]]) -> list[Floats]:
        return [np.array([self._on_panorama(x, y)[0] for x, y in points]).round().astype(np.int32)]

    def _paint(self, rng: np.random.Generator) -> Image:
        width, end, far = self.width + 2 * self.margin, FIELD_LENGTH / 2, FIELD_WIDTH
        grass = np.array([55, 125, 65]) + rng.integers(-12, 12, 3)
        image = np.full((self.height, width, 3), grass, np.uint8)
        for x in range(-40, 40, 4):
            cv2.fillPoly(image, self._outline([(x, -4), (x + 2, -4), (x + 2, 20), (x, 20)]), (grass * 1.1).tolist())
        circle = [(2.5 * np.cos(a), far / 2 + 2.5 * np.sin(a)) for a in np.linspace(0, 2 * np.pi, 60)]
        for line in ([(-end, 0), (end, 0), (end, far), (-end, far)], [(0, 0), (0, far)], circle):
            cv2.polylines(image, self._outline(line), True, (225, 235, 230), max(1, self.height // 300), cv2.LINE_AA)
        foot, scale = self._on_panorama(0, far + 2.5)
        bottom, top = max(2, int(foot[1])), max(1, int(foot[1] - 0.8 * scale))
        for rows, cells, brightest in (
            (slice(0, top), (top // 6 + 1, width // 6), 130),
            (slice(top, bottom), (1, 14), 220),
        ):
            blocks = rng.integers(20, brightest, (*cells, 3), np.uint8)
            image[rows] = cv2.resize(blocks, (width, rows.stop - rows.start), interpolation=cv2.INTER_NEAREST)
        grain = cv2.resize(rng.normal(0, 4, (self.height // 4, width // 4)), (width, self.height))
        return (image + grain[..., None]).clip(0, 255).astype(np.uint8)
