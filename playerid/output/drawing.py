"""Draws identities on a frame with supervision's annotators: a ring at the feet and a label, in team colours."""

import re
from collections.abc import Callable, Sequence

import cv2
import numpy as np
import supervision as sv

from playerid.arrays import Floats, Image
from playerid.boxes import centres, from_centres, sizes
from playerid.colours import lab
from playerid.identity.teams import Team
from playerid.people import PLAYING
from playerid.pictures import pixel_box

_NO_TEAM = (170, 170, 170)
_LONGEST_LABEL = 28
_BEYOND_THE_FONT = re.compile(r"[^ -\u06ff\u1e00-\u206f]")  # OpenCV's has no Indic or East Asian scripts


def _drawable(label: str) -> str:
    """The number alone, where the name would come out as question marks."""
    return label.split()[0] if _BEYOND_THE_FONT.search(label) else label[:_LONGEST_LABEL]


def _stacked(x: Floats, y: Floats, reach: Floats, height: float) -> Floats:
    """Lifts each label just clear of those below it, where the picture has room."""
    y, order = y.copy(), np.argsort(-y, kind="stable").tolist()
    for place, index in enumerate(order):
        for other in sorted(order[:place], key=lambda other: -y[other]):
            meets = abs(x[index] - x[other]) < reach[index] + reach[other] and abs(y[index] - y[other]) < height
            if meets and y[other] > 2 * height:
                y[index] = y[other] - height
    return y


class Painter:
    """Players only: officials and bystanders are left unmarked."""

    def __init__(self, teams: Sequence[Team], size: tuple[int, int]) -> None:
        self._teams = {team.name: index for index, team in enumerate(teams)}
        colours = [*(team.label_colour for team in teams), _NO_TEAM]
        fill = sv.ColorPalette([sv.Color.from_bgr_tuple(colour) for colour in colours])
        ink = sv.ColorPalette(
            [sv.Color.BLACK if lab(np.array(colour))[0] > 60 else sv.Color.WHITE for colour in colours]
        )
        scale = max(0.7, min(size) / 720)
        self._headroom = 26 * scale
        self._ring = sv.EllipseAnnotator(fill, thickness=round(2 * scale))
        self._label = sv.LabelAnnotator(
            fill,
            text_color=ink,
            text_scale=0.55 * scale,
            text_thickness=round(scale),
            text_padding=round(4 * scale),
            text_position=sv.Position.TOP_CENTER,
            text_offset=(0, -round(3 * scale)),
            border_radius=round(4 * scale),
        )

    def spotlight(self, player_id: str) -> Callable[[Image, sv.Detections], Image]:
        """A painter of one player alone, who stays bright while the rest of the picture dims."""

        def paint(image: Image, detections: sv.Detections) -> Image:
            own = detections[np.asarray(detections.data["player_id"]) == player_id]
            assert isinstance(own, sv.Detections)
            dimmed = cv2.convertScaleAbs(image, alpha=0.7)
            for box in own.xyxy:
                left, top, right, bottom = pixel_box(
                    image, from_centres(centres(box), np.full(2, 2.4 * sizes(box).max()))
                )
                y, x = np.ogrid[top:bottom, left:right]
                away = np.hypot(x - centres(box)[0], y - centres(box)[1]) / sizes(box).max()
                light, region = ((1.2 - away) / 0.4).clip(0, 1).astype(np.float32), np.s_[top:bottom, left:right]
                dimmed[region] = cv2.blendLinear(image[region], dimmed[region], light, 1 - light)
            return self(dimmed, own)

        return paint

    def __call__(self, image: Image, detections: sv.Detections) -> Image:
        """Draws on `image` itself."""
        teams = np.array([self._teams.get(team, len(self._teams)) for team in detections.data["team"]], int)
        labels = np.asarray(detections.data["label"])
        playing = np.isin(detections.data["role"], PLAYING)
        bodies = detections.xyxy[playing]
        size = sizes(bodies)
        size[:, 0] = np.minimum(0.6 * size[:, 0], 0.25 * size[:, 1])  # supervision takes the width for a radius
        self._ring.annotate(
            image, sv.Detections(from_centres(centres(bodies), size)), custom_color_lookup=teams[playing]
        )
        named = labels != ""
        texts = [_drawable(label) for label in labels[named].tolist()]
        # Someone at the picture's edge keeps their label in view.
        reach = np.array([0.2 * len(text) + 0.2 for text in texts]) * self._headroom
        x = centres(detections.xyxy[named])[:, 0].clip(reach, image.shape[1] - reach)
        y = detections.xyxy[named, 1].clip(self._headroom)
        y = _stacked(x, y, reach * 0.9, 0.8 * self._headroom)
        anchors = sv.Detections(np.column_stack([x, y, x, y]))
        self._label.annotate(image, anchors, texts, custom_color_lookup=teams[named])
        return image
