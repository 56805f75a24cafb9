"""What light, lenses and video compression do to a picture."""

import cv2
import numpy as np

from playerid.arrays import Image

_GAMMAS = (255 * np.linspace(0, 1, 256) ** np.geomspace(0.72, 1.3, 16)[:, None]).astype(np.uint8)


def relit(image: Image, rng: np.random.Generator, swap_colours: float = 0.15) -> Image:
    """Another exposure, white balance and saturation; at times other hues altogether."""
    draws = rng.random(9).tolist()
    saturation = 0.55 + 0.9 * draws[0] if draws[1] > 0.04 else 0.0
    order = rng.permutation(3).tolist() if draws[2] < swap_colours else (0, 1, 2)
    gains = [(0.62 + 0.5 * draws[3]) * (0.92 + 0.16 * draw) for draw in draws[4:7]]
    mix = [
        [gain * ((1 - saturation) / 3 + saturation * (column == channel)) for column in range(3)] + [35 * draws[7] - 15]
        for gain, channel in zip(gains, order, strict=True)
    ]
    return cv2.LUT(cv2.transform(image, np.array(mix)), _GAMMAS[int(draws[8] * len(_GAMMAS))])


def badly_lit(image: Image, rng: np.random.Generator) -> Image:
    """A dim hall or a strong colour cast, with the grain that comes with it."""
    gains = rng.uniform(0.4, 1.1) * rng.uniform(0.65, 1.25, 3)
    lit = cv2.transform(image, np.column_stack([np.diag(gains), np.full(3, rng.uniform(-30, 5))]))
    grain = rng.standard_normal(image.shape[:2], np.float32) * rng.uniform(0, 4)
    return cv2.add(lit, cv2.merge([grain] * 3), dtype=cv2.CV_8U)


def motion_blurred(image: Image, rng: np.random.Generator, pixels: float) -> Image:
    """Smeared over `pixels`, more often sideways than up and down."""
    radius, angle = int(pixels / 2) + 1, rng.normal(0, 0.6)
    offsets = np.linspace(-0.5, 0.5, 15)[:, None] * pixels * [np.sin(angle), np.cos(angle)]
    kernel = np.zeros((2 * radius + 1,) * 2, np.float32)
    np.add.at(kernel, tuple((offsets.round().astype(int) + radius).T), 1 / 15)
    return cv2.filter2D(image, -1, kernel)


def compressed(image: Image, quality: int) -> Image:
    """Through JPEG, whose blocks and halved colour resolution resemble a video codec's."""
    decoded = cv2.imdecode(cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1], cv2.IMREAD_COLOR)
    assert decoded is not None
    return decoded


def stretched(image: Image, rng: np.random.Generator) -> Image:
    """With its contrast pulled up until shadows and highlights clip, as automatic levels do."""
    mean, spread = (values.ravel() for values in cv2.meanStdDev(image))
    if rng.random() < 0.5:
        mean, spread = np.full(3, mean.mean()), np.full(3, np.hypot(spread.mean(), mean.std()))
    gain = rng.uniform(50, 95) / (spread + 5)
    return cv2.transform(image, np.column_stack([np.diag(gain), rng.uniform(100, 160) - gain * mean]))
