"""Loads the public training sets as scenes for the detector and bodies for the reader."""

import csv
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import cv2
import numpy as np

from playerid.arrays import Floats, Image, Ints
from playerid.boxes import areas, from_centres, heights, intersections, iou, sizes
from playerid.jersey.views import tight_box
from playerid.pictures import resized
from playerid.render import Kit, RenderedMatch, random_cast
from playerid.train.bodies import NO_NUMBER, Body, cut_body
from playerid.train.scenes import Label, Scene, SceneMaker
from playerid.train.sources import COCO, NUMBER_FOLDERS, PHOTO_SETS, REID, checkout, labelled_photos, unpacked

NUMBER_LABELS = Path(__file__).with_name("number-labels.csv")
_BASKETBALL = {**dict.fromkeys(range(3, 8), Label.PLAYER), 8: Label.REFEREE}
_BASKETBALL_NUMBER = 2
_SOCCER = {1: Label.PLAYER, 2: Label.PLAYER, 3: Label.REFEREE}
_SURE = 0.85


def held_back(name: str) -> bool:
    """Whether a photograph belongs to the tenth that validates and never trains."""
    return zlib.crc32(name.encode()) % 10 == 0


@dataclass(frozen=True)
class Corpus:
    """`cache` holds the public repositories and the teacher's labels; `shared` the labelled archives."""

    cache: Path
    shared: Path

    def scene_maker(self) -> SceneMaker:
        frames = [
            (0.27, self._boxed_scenes("basketball-nba", _BASKETBALL)),
            (0.27, self._boxed_scenes("soccer-dfl", _SOCCER)),
            (0.12, list(self.taught_scenes("broadcast-soccer"))),
            (0.2, list(self.taught_scenes("broadcast-football"))),
            (0.08, self._scenes_without_people()),
            (0.06, [_rendered_scene(seed) for seed in range(100, 180)]),
        ]
        photo_sets = [name for name in PHOTO_SETS if not name.startswith("broadcast")]
        photos = [scene for name in photo_sets for scene in self.taught_scenes(name)]
        peopled = [scene for scene in photos if (scene.labels != Label.DOUBTFUL).any()]
        return SceneMaker(frames, peopled + [scene for scene in photos if not len(scene.labels)][::3], self._cutouts())

    def taught_scenes(self, name: str, validation: bool = False) -> Iterator[Scene]:
        for file, rows in labelled_photos(self.cache, name):
            if held_back(file.name) == validation:
                yield _taught_scene(_read(file), rows, broadcast=name.startswith("broadcast"))

    def basketball_bodies(self) -> Iterator[Body]:
        """Where numbers are, never what they say: these games may be those of an evaluation set."""
        for image, boxes, classes in self._boxed("basketball-nba"):
            people, slots = boxes[np.isin(classes, list(_BASKETBALL))], boxes[classes == _BASKETBALL_NUMBER]
            inside = intersections(slots, people) / areas(slots)[:, None] > 0.7
            for index, person in enumerate(people):
                own = inside[:, index]
                if not own.any():
                    yield cut_body(image, person, None, NO_NUMBER)
                elif own.sum() == 1 and inside[own].sum() == 1:
                    yield cut_body(image, person, slots[own][0], None)

    def crop_bodies(self) -> Iterator[Body]:
        """Tight numbers, and torsos with none."""
        for archive in ("web-numbers", "futsal-torsos"):
            folder = self._folder(f"crops/{archive}.zip")
            for row in _rows(folder / "labels.csv"):
                image = _read(folder / row["file"])
                if row["kind"] == "number" and row["number"]:
                    body = Body(image, None, tight_box(image), row["number"])
                    yield body.scaled(min(1.0, 40 / len(image)))
                elif not row["number"]:
                    yield cut_body(image, np.array([0.0, 0, *image.shape[1::-1]]), None, NO_NUMBER)

    def labelled_bodies(self, validation: bool = False) -> Iterator[Body]:
        """The players of the model-labelled list that comes with the project."""
        for (source, file), rows in groupby(_rows(NUMBER_LABELS), lambda row: (row["source"], row["file"])):
            # Crops cut from one video are near twins, so only photographs validate.
            if (not source.startswith(("broadcast", "reid", "crops")) and held_back(Path(file).name)) != validation:
                continue
            image = _read(self._folder(source) / file)
            for row in rows:
                person, slot = (np.array(row[key].split(), float) for key in ("person", "slot"))
                number = None if row["number"] == "?" else row["number"]
                yield cut_body(image, person, slot if len(slot) else None, number)

    def _folder(self, source: str) -> Path:
        """Of a set of pictures, or of an archive under the shared data."""
        if source.endswith(".zip"):
            return unpacked(self.cache, self.shared / "data" / source)
        repository, folder = NUMBER_FOLDERS[source]
        return checkout(self.cache, repository) / folder

    def _boxed(self, archive: str) -> Iterator[tuple[Image, Floats, Ints]]:
        folder = self._folder(f"boxes/{archive}.zip")
        for file in sorted(folder.glob("images/*.jpg")):
            image = _read(file)
            image = resized(image, len(image) * 16 / 9, len(image))  # one set was squeezed into squares
            rows = np.array((folder / "labels" / f"{file.stem}.txt").read_text().split(), float).reshape(-1, 5)
            yield image, from_centres(rows[:, 1:3], rows[:, 3:]) * (image.shape[1::-1] * 2), rows[:, 0].astype(int)

    def _boxed_scenes(self, archive: str, labels: dict[int, Label]) -> list[Scene]:
        return [
            Scene(
                image, boxes[np.isin(classes, list(labels))], np.array([labels[c] for c in classes if c in labels], int)
            )
            for image, boxes, classes in self._boxed(archive)
        ]

    def _scenes_without_people(self) -> list[Scene]:
        root = checkout(self.cache, COCO)
        labels = {file.stem: file.read_text().splitlines() for file in root.glob("object_detection/labels/*/*.txt")}
        return [
            Scene(_read(file), np.zeros((0, 4)), np.zeros(0, int))
            for file in sorted(root.glob("images/*/*.jpg"))
            if file.stem in labels and not any(line.startswith("0 ") for line in labels[file.stem])
        ]

    def _cutouts(self) -> list[Image]:
        files = {
            file.name: file for file in sorted(checkout(self.cache, REID).glob("REID/datasets/*_Masked/*/*/*.jpg"))
        }
        cutouts = []
        for file in files.values():
            image = _read(file)
            image = resized(image, image.shape[1] * 160 / len(image), 160)
            solid = cv2.morphologyEx((image.max(2) > 10).astype(np.uint8), cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
            solid = cv2.erode(solid, np.ones((2, 2), np.uint8))
            if solid.mean() > 0.25:
                cutouts.append(np.dstack([image * solid[..., None], solid * 255]))
        return cutouts


def _taught_scene(image: Image, rows: Floats, broadcast: bool) -> Scene:
    """Sure, prominent people are positives. A crowd of small ones behind them is background."""
    rows = rows[np.argsort(-rows[:, 4])]
    rows = rows[~np.triu(iou(rows, rows) > np.where(rows[:, 4] > _SURE, 0.75, 0.5), 1).any(0)]
    sure, extent = rows[:, 4] > _SURE, sizes(rows).max(1)
    if not sure.any():
        return Scene(image, rows[:, :4], np.full(len(rows), Label.DOUBTFUL))
    usual = np.median(extent[sure]) if broadcast else np.sort(extent[sure])[-2:].mean()
    prominent = extent > (0.6 if broadcast else 0.42) * usual
    crowd = ~prominent & (np.sum(~prominent) > 8) & ~(sure & (heights(rows) > 1.8 * sizes(rows)[:, 0]))
    return Scene(image, rows[~crowd, :4], np.where(sure & prominent, Label.PERSON, Label.DOUBTFUL)[~crowd])


def _rendered_scene(seed: int) -> Scene:
    colours = np.random.default_rng(seed).integers(20, 245, (2, 3, 3)).tolist()
    kits = tuple(Kit("", *map(tuple, kit)) for kit in colours)
    image, truth = RenderedMatch(seed, size=(960, 540), cuts=(), cast=random_cast(seed, 3, 7, kits)).frame(25)
    return Scene(image, np.array([one.box for one in truth]).reshape(-1, 4), np.full(len(truth), Label.PLAYER))


def _read(file: Path) -> Image:
    image = cv2.imread(str(file))
    if image is None:
        raise FileNotFoundError(f"{file} is missing or is not a picture")
    return image


def _rows(file: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(file.read_text(encoding="utf-8").splitlines()))
