"""Loads the public training sets as scenes for the detector, and as bodies for the reader and the figure network."""

import csv
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import cv2
import networkx as nx
import numpy as np

from playerid.arrays import Floats, Image
from playerid.boxes import areas, heights, intersections, iou, sizes
from playerid.jersey.views import tight_box
from playerid.people import ROLES, class_role
from playerid.pictures import resized
from playerid.render import Kit, RenderedMatch, random_cast
from playerid.train.bodies import NO_NUMBER, Body, cut_body
from playerid.train.figure_lessons import Portrait
from playerid.train.scenes import Label, Scene, SceneMaker
from playerid.train.sources import (
    BASKETBALL,
    COCO,
    NUMBER_FOLDERS,
    PHOTO_SETS,
    REID,
    checkout,
    labelled_photos,
    unpacked,
)
from playerid.train.yolo_folder import read_yolo_folder

NUMBER_LABELS = Path(__file__).with_name("number-labels.csv")
ROLE_LABELS = Path(__file__).with_name("role-labels.csv")
# Whole frames of play, and the share of training scenes that each set supplies.
FRAME_SETS = {
    "basketball-nba": 0.08,
    "basketball-arenas": 0.13,
    "soccer-dfl": 0.18,
    "broadcast-soccer": 0.07,
    "broadcast-football": 0.22,
    "broadcast-basketball": 0.04,
    "broadcast-rugby": 0.09,
    "broadcast-volleyball": 0.07,
    "broadcast-ice-hockey": 0.02,
}
_SURE, _CHECKED = 0.85, 0.5  # the teacher's scores: enough in a photograph, and in a frame, whose boxes were looked at
_HELD_BACK = 10  # one in


def held_back(name: str) -> bool:
    """Whether a photograph belongs to the tenth that validates and never trains."""
    return zlib.crc32(name.encode()) % _HELD_BACK == 0


@dataclass(frozen=True)
class Corpus:
    """`cache` holds the public repositories and the teacher's labels; `shared` the labelled archives."""

    cache: Path
    shared: Path

    def scene_maker(self) -> SceneMaker:
        frames = [(weight, self.frames(name)) for name, weight in FRAME_SETS.items()]
        frames += [(0.06, self._scenes_without_people()), (0.04, [_rendered_scene(seed) for seed in range(100, 180)])]
        photos = self.photos()
        peopled = [scene for scene in photos if (scene.labels != Label.DOUBTFUL).any()]
        officials = [scene for scene in photos if (scene.labels == Label.REFEREE).any()]
        empty = [scene for scene in photos if not len(scene.labels)]
        return SceneMaker(frames, peopled + 2 * officials + empty[::3], self._cutouts())

    def photos(self, validation: bool = False) -> list[Scene]:
        return [scene for name in PHOTO_SETS if name not in FRAME_SETS for scene in self._taught(name, validation)]

    def frames(self, name: str, validation: bool = False) -> list[Scene]:
        """Of one of FRAME_SETS. Neighbouring frames are near twins, so the last tenth validates."""
        scenes = list(self._taught(name, None) if name in PHOTO_SETS else self._boxed_scenes(name))
        border = len(scenes) - len(scenes) // _HELD_BACK
        return scenes[border:] if validation else scenes[:border]

    def _taught(self, name: str, validation: bool | None) -> Iterator[Scene]:
        """The teacher's boxes. Everyone is a player but those whom the list of roles names."""
        listed = defaultdict(list)
        for row in _rows(ROLE_LABELS):
            listed[row["source"], row["file"]].append(row)
        root = checkout(self.cache, PHOTO_SETS[name].repository)
        for file, rows in labelled_photos(self.cache, name):
            if validation in (None, held_back(file.name)) and (image := PHOTO_SETS[name].picture(file)) is not None:
                scene = taught_scene(image, rows, broadcast=name in FRAME_SETS)
                for row in listed[name, file.relative_to(root).as_posix()]:
                    same = iou(np.array([row["box"].split()], float), scene.boxes)[0] > 0.85
                    scene.labels[same & (scene.labels != Label.DOUBTFUL)] = Label[row["role"].upper()]
                yield scene

    def basketball_bodies(self) -> Iterator[Body]:
        """Where numbers are, never what they say: these games may be those of an evaluation set."""
        for image, boxes, names in self._boxed("basketball-nba"):
            people, slots = boxes[[class_role(name) is not None for name in names]], boxes[np.isin(names, "number")]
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

    def _boxed(self, name: str) -> Iterator[tuple[Image, Floats, list[str]]]:
        if name == "basketball-arenas":
            folder = read_yolo_folder(checkout(self.cache, BASKETBALL) / "dataset" / "Basketball-Players-17")
        else:
            folder = read_yolo_folder(self._folder(f"boxes/{name}.zip"))
        for picture in folder.pictures:
            image = _read(picture.file)
            image = resized(image, len(image) * 16 / 9, len(image))  # some were squeezed into squares
            yield image, picture.boxes * (image.shape[1::-1] * 2), [folder.names[kind] for kind in picture.classes]

    def _boxed_scenes(self, name: str) -> Iterator[Scene]:
        return (Scene.of_classes(*boxed) for boxed in self._boxed(name))

    def _scenes_without_people(self) -> list[Scene]:
        root = checkout(self.cache, COCO)
        labels = {file.stem: file.read_text().splitlines() for file in root.glob("object_detection/labels/*/*.txt")}
        return [
            Scene(_read(file), np.zeros((0, 4)), np.zeros(0, int))
            for file in sorted(root.glob("images/*/*.jpg"))
            if file.stem in labels and not any(line.startswith("0 ") for line in labels[file.stem])
        ]

    def role_bodies(self, validation: bool = False) -> list[list[list[Body]]]:
        """For each role, its people in each source."""
        sources = [self.frames(name, validation) for name in FRAME_SETS]
        sources += [list(self._taught(name, validation)) for name in PHOTO_SETS if name not in FRAME_SETS]

        def bodies(scene: Scene, role: int) -> Iterator[Body]:
            for box in scene.boxes[(scene.labels == role) & (sizes(scene.boxes).min(1) >= 10)]:
                body = cut_body(scene.image, box, None, None)
                yield body.scaled(min(1.0, 150 / len(body.image)))

        return [
            [[body for scene in scenes for body in bodies(scene, role)] for scenes in sources]
            for role in range(len(ROLES))
        ]

    def portraits(self) -> list[list[list[Portrait]]]:
        """For each of two matches, each player's pictures. A file's name is its shot, track and frame."""
        matches = []
        for masked in sorted(checkout(self.cache, REID).glob("REID/datasets/*_Masked")):
            plain = masked.with_name(masked.name.removesuffix("_Masked"))
            same: nx.Graph[str] = nx.Graph()
            files = {file.stem: file.relative_to(masked) for file in sorted(masked.glob("*/*/*.jpg"))}
            same.add_edges_from((name, name.rpartition("_")[0]) for name in files)
            for anchor in masked.glob("*/anchor/*.jpg"):
                same.add_edges_from((anchor.stem, file.stem) for file in anchor.parents[1].glob("positive/*.jpg"))
            players = sorted(sorted(names & files.keys()) for names in nx.connected_components(same))
            matches.append(
                [
                    [Portrait(_upright(plain / files[name]), _solid(_upright(masked / files[name]))) for name in names]
                    for names in players
                    if len(names) > 1
                ]
            )
        return matches

    def _cutouts(self) -> list[Image]:
        files = {
            file.name: file for file in sorted(checkout(self.cache, REID).glob("REID/datasets/*_Masked/*/*/*.jpg"))
        }
        masked = [(image, _solid(image)) for image in map(_upright, files.values())]
        return [np.dstack([image * solid[..., None], solid * 255]) for image, solid in masked if solid.mean() > 0.25]


def _upright(file: Path) -> Image:
    """A player's crop, 160 pixels high."""
    image = _read(file)
    return resized(image, image.shape[1] * 160 / len(image), 160)


def _solid(masked: Image) -> Image:
    """Ones where a picture that is black outside its player shows the player."""
    solid = cv2.morphologyEx((masked.max(2) > 10).astype(np.uint8), cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    return cv2.erode(solid, np.ones((2, 2), np.uint8))


def taught_scene(image: Image, rows: Floats, broadcast: bool) -> Scene:
    """Sure, prominent people are positives. A crowd of small ones behind them is background."""
    rows = rows[np.argsort(-rows[:, 4])]
    rows = rows[~np.triu(iou(rows, rows) > np.where(rows[:, 4] > _SURE, 0.75, 0.5), 1).any(0)]
    sure, extent = rows[:, 4] > _SURE, sizes(rows).max(1)
    if not sure.any():
        return Scene(image, rows[:, :4], np.full(len(rows), Label.DOUBTFUL))
    usual = np.median(extent[sure]) if broadcast else np.sort(extent[sure])[-2:].mean()
    prominent = extent > (0.6 if broadcast else 0.42) * usual
    crowd = ~prominent & (np.sum(~prominent) > 8) & ~(sure & (heights(rows) > 1.8 * sizes(rows)[:, 0]))
    taught = prominent & (rows[:, 4] > _CHECKED if broadcast else sure)
    return Scene(image, rows[~crowd, :4], np.where(taught, Label.PLAYER, Label.DOUBTFUL)[~crowd], close=not broadcast)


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
