"""Identities frame by frame, from the past alone."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import supervision as sv

from playerid.arrays import Floats, Image, Ints
from playerid.boxes import STILL, moved
from playerid.detect.choice import DetectorChoice, DetectorSource
from playerid.detect.external import people_among
from playerid.errors import InputError
from playerid.evidence import BOX, Evidence, Table
from playerid.facts import Facts, PolygonSource
from playerid.files import StrPath
from playerid.identity.memory import Memory
from playerid.identity.naming import Identity
from playerid.identity.vote import confirms
from playerid.jersey.reader import JerseyReader, ReaderChoice
from playerid.numbers import INDEX
from playerid.observe.models import Recipe
from playerid.observe.observer import Observer
from playerid.observe.scout import Scout
from playerid.output.detections import as_detections
from playerid.output.drawing import Painter
from playerid.people import UNTRACKED, People
from playerid.pictures import as_bgr
from playerid.roster import RosterSource
from playerid.threads import one_blas_thread
from playerid.video.frames import Frame

_SLOW_SECONDS = 0.06  # between frames, from which each one has time for all of the work


class Identifier:
    """Give it the frames of one camera in order. Its memory and its time a frame stay bounded.

    To keep each call short, it detects in one frame, reads that frame's numbers in the next call, and assigns names
    in the one after. The boxes between two detections move on as they were moving.

    >>> live = Identifier(fps=25)
    >>> len(live.update(np.zeros((360, 640, 3), np.uint8)))
    0
    """

    def __init__(
        self,
        roster: RosterSource = None,
        sport: str | None = None,
        *,
        fps: float = 30.0,
        teams: Sequence[str] | None = None,
        practice: bool = False,
        field: PolygonSource = (),
        detector: DetectorSource = None,
        reader: JerseyReader | StrPath | None = None,
        device: str = "cpu",
    ) -> None:
        if not 0 < fps < math.inf:
            raise InputError(f"fps must be a positive number, not {fps}")
        self._memory = Memory(Facts().updated(roster, sport, teams, practice, field=field))
        if (choice := DetectorChoice.of(detector)).is_ready:
            raise InputError(f"{detector}: boxes from a file do not keep step with a live source; use `playerid run`")
        models = Recipe(choice, ReaderChoice.of(reader), device).load(0, 0)
        self._detect, self._observer = models.find, Observer(models.reader, models.figures)
        self._scout, self._interval, self._index, self._time = Scout(self._find, eager=True), 1 / fps, -1, -1 / fps
        self._given: People | None = None
        self._unread: tuple[Image, Evidence] | None = None
        self._boxes, self._drift, self._seen, self._shape = np.zeros(0, BOX), np.zeros((0, 4)), -math.inf, (0, 0)

    def update(
        self, frame: Image, detections: sv.Detections | None = None, *, time: float | None = None
    ) -> sv.Detections:
        """Who is in this BGR frame, in the form of `Result.at`. `time` is in seconds, and defaults to steps of 1/fps.

        Your own `detections`, tracked or not, come back row for row with the identity added to `.data`.
        """
        image, now = as_bgr(frame), self._time + self._interval if time is None else time
        if not math.isfinite(now) or (self._index >= 0 and now <= self._time):
            raise InputError(f"time must rise from frame to frame, but {now} follows {self._time}")
        self._given, rows = (None, None) if detections is None else people_among(detections)
        step = now - self._time if self._index >= 0 else self._interval
        self._index, self._time = self._index + 1, now
        with one_blas_thread():
            reads = self._work(image, step)

        known, read = self._memory.identities(self._boxes["track"]), np.zeros(0, int)
        if reads is not None:
            numbers = np.array([INDEX.get(known[track].number, -1) for track in reads["track"].tolist()], int)
            read = reads["track"][confirms(reads, numbers)]
        if detections is None:
            boxes = (self._boxes["xyxy"] + self._drift * (now - self._seen)).clip(0, image.shape[1::-1] * 2)
            return _named(boxes, self._boxes["track"], known, read)
        tracks = np.full(len(detections), UNTRACKED)
        tracks[rows] = self._observer.tracks
        found = _named(detections.xyxy, tracks, known, read)
        ids = found.tracker_id if detections.tracker_id is None else detections.tracker_id
        return replace(detections, tracker_id=ids, data=detections.data | found.data)

    def draw(self, frame: Image, detections: sv.Detections) -> Image:
        """A copy of the frame, with what `update` gave for it drawn as in the annotated video."""
        return Painter(self._memory.teams, (frame.shape[1], frame.shape[0]))(as_bgr(frame).copy(), detections)

    def _work(self, image: Image, step: float) -> Table | None:
        """This call's share of it. Returns the reads, if any were tried."""
        detects = self._given is None and (self._scout.wants(self._time) or image.shape[:2] != self._shape)
        if detects or self._given is not None:
            self._follow(image)
        last_chance = step >= _SLOW_SECONDS if self._given is not None else self._scout.wants(self._time + step)
        reads, inspected = None, False
        if self._unread and (last_chance or not detects):
            reads = self._inspect().reads
            inspected = len(reads) > 0
        self._memory.assign_if_due(in_a_hurry=not last_chance and (detects or inspected))
        return reads

    def _follow(self, image: Image) -> None:
        if self._unread:
            self._inspect()
        (sighting,) = self._scout.look(Frame(self._index, self._time, lambda: image))
        followed = self._observer.follow(sighting)
        self._memory.add(followed)
        self._boxes, self._unread = followed.boxes, (image.copy(), followed)  # the caller may draw on its frame
        xyxy, camera = self._boxes["xyxy"], STILL if sighting.cut else sighting.camera
        self._drift = np.tile(self._observer.tracker.velocities(self._boxes["track"]), 2)
        self._drift += (moved(xyxy, camera) - xyxy) / (self._time - self._seen)
        self._seen, self._shape = self._time, (image.shape[0], image.shape[1])

    def _inspect(self) -> Evidence:
        assert self._unread
        seen, self._unread = self._observer.inspect(*self._unread), None
        self._memory.add(replace(seen, boxes=seen.boxes[:0], looks=seen.looks[:0]))
        return seen

    def _find(self, frame: Frame, new_shot: bool) -> People:
        return self._detect(frame, new_shot) if self._given is None else self._given


def _named(boxes: Floats, tracks: Ints, known: dict[int, Identity], read: Ints) -> sv.Detections:
    identities = [known.get(track, Identity("other")) for track in tracks.tolist()]
    return as_detections(boxes, tracks, identities, (tracks[:, None] == read).any(1))
