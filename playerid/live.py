"""Identities frame by frame, from the past alone."""

import math
from dataclasses import dataclass, replace

import numpy as np
import supervision as sv

from playerid.arrays import Image
from playerid.detect.external import people_among
from playerid.errors import InputError
from playerid.files import StrPath
from playerid.finders import DetectorSource, finder_for
from playerid.identity.assign import Identity
from playerid.identity.memory import Memory
from playerid.identity.resolve import match_roster
from playerid.identity.vote import confirms
from playerid.jersey.reader import JerseyReader, as_reader
from playerid.numbers import INDEX
from playerid.observe import Observer, Picture
from playerid.output.detections import as_detections
from playerid.output.drawing import Painter
from playerid.people import UNTRACKED, People
from playerid.pictures import as_bgr
from playerid.roster import RosterSource, load_roster
from playerid.sports import find_sport


@dataclass(frozen=True)
class _LiveFrame:
    index: int
    time: float
    image: Image


class Identifier:
    """Give it the frames of one camera in order. Its memory and its time a frame stay bounded.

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
        detector: DetectorSource = None,
        reader: JerseyReader | StrPath | None = None,
    ) -> None:
        if not 0 < fps < math.inf:
            raise InputError(f"fps must be a positive number, not {fps}")
        self._memory = Memory(match_roster(load_roster(roster)), find_sport(sport))
        self._detect = finder_for(detector)
        self._given: People | None = None
        self._observer = Observer(self._find, as_reader(reader))
        self._interval, self._index, self._time = 1 / fps, -1, -1 / fps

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
        self._index, self._time = self._index + 1, now
        evidence = self._observer.observe(_LiveFrame(self._index, now, image))
        known = self._memory.update(evidence)
        numbers = np.array([INDEX.get(known[track].number, -1) for track in evidence.reads["track"].tolist()], int)
        read = evidence.reads["track"][confirms(evidence.reads, numbers)]
        if detections is None:
            boxes, tracks = evidence.boxes["xyxy"], evidence.boxes["track"]
        else:
            boxes, tracks = detections.xyxy, np.full(len(detections), UNTRACKED)
            tracks[rows] = self._observer.tracks
        identities = [known.get(track, Identity("other")) for track in tracks.tolist()]
        found = as_detections(boxes, tracks, identities, np.isin(tracks, read))
        if detections is None:
            return found
        ids = found.tracker_id if detections.tracker_id is None else detections.tracker_id
        return replace(detections, tracker_id=ids, data=detections.data | found.data)

    def draw(self, frame: Image, detections: sv.Detections) -> Image:
        """A copy of the frame, with what `update` gave for it drawn as in the annotated video."""
        return Painter(self._memory.teams, (frame.shape[1], frame.shape[0]))(as_bgr(frame).copy(), detections)

    def _find(self, frame: Picture, new_shot: bool) -> People:
        return self._detect(frame, new_shot) if self._given is None else self._given
