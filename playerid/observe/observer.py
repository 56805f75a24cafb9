"""The second stage: follows the people of each sighting, and looks at their kits, figures and numbers."""

from dataclasses import replace

import numpy as np

from playerid.arrays import Floats, Image, Ints
from playerid.boxes import sizes
from playerid.evidence import BOX, FIGURE, LOOK, READ, Evidence, Table, packed_logs, table
from playerid.jersey.reader import JerseyReader
from playerid.observe.attention import Attention
from playerid.observe.scout import Sighting
from playerid.people import UNTRACKED
from playerid.pictures import cut
from playerid.track.figures import FigureReader, ground_colours
from playerid.track.kit import describe
from playerid.track.tracker import DOUBTFUL, Tracker

_LOOK_SECONDS = 0.19
_WORTH_KEEPING = 0.1


class Observer:
    """Takes sightings in order, and uses only the past."""

    def __init__(self, reader: JerseyReader, figures: FigureReader, read_everything: bool = False) -> None:
        self._reader, self._figures, self._attention = reader, figures, Attention(read_everything)
        self.tracker, self._looked = Tracker(), -np.inf
        self.tracks: Ints = np.zeros(0, int)  # of the last sighting's people, in the finder's order
        self.covered: Floats = np.zeros(0)  # of the last evidence's boxes

    def observe(self, sighting: Sighting) -> Evidence:
        return self.inspect(sighting.frame.image, self.follow(sighting))

    def follow(self, sighting: Sighting) -> Evidence:
        """The quick half: boxes and kits."""
        frame, people, known = sighting.frame, sighting.people, self.tracks
        if sighting.cut:
            self.tracker.end_shot()
        looks = describe(frame.image, people.boxes)
        self.tracks, doubts = self.tracker.update(people, looks, frame.time, sighting.camera)
        on = np.flatnonzero(self.tracks != UNTRACKED)
        people, self.covered = people[on], looks.covered[on]
        key = {"frame": frame.index, "time": frame.time, "track": self.tracks[on]}
        boxes = table(BOX, len(on), **key, xyxy=people.boxes, score=people.scores, roles=people.roles, doubt=doubts[on])
        kits = self._rows(LOOK, boxes, np.arange(len(on)), kit=(looks.kits[on] * 255).round(), colour=looks.colours[on])
        if frame.time - self._looked >= _LOOK_SECONDS:
            self._looked = frame.time
        else:
            kits = kits[~(self.tracks[on, None] == known).any(1) | (doubts[on] >= DOUBTFUL)]
        return Evidence(sighting.frames, boxes, kits, np.zeros(0, FIGURE), np.zeros(0, READ))

    def inspect(self, image: Image, followed: Evidence) -> Evidence:
        """The slow half, for the frame that was followed last: with its figures and reads added."""
        boxes, time = followed.boxes, float(followed.frames["time"][-1])
        xyxy = boxes["xyxy"].astype(float)
        due = self._attention.due(time, boxes["track"], boxes["doubt"], sizes(xyxy).max(1), self.covered)
        tried, viewed = map(np.flatnonzero, due)
        legible, logs = self._reader.distributions([cut(image, box) for box in xyxy[tried]], hasty=True)
        reads = self._rows(READ, boxes, tried, legible=legible, surprise=packed_logs(logs))
        roles, traits = self._figures(image, xyxy[viewed])
        ground = ground_colours(image, xyxy[viewed])
        figures = self._rows(FIGURE, boxes, viewed, roles=roles, traits=traits, ground=ground)
        self._attention.note(time, reads, figures)
        return replace(followed, figures=figures, reads=reads[legible >= _WORTH_KEEPING])

    def _rows(self, dtype: np.dtype[np.void], boxes: Table, chosen: Ints, **columns: Table) -> Table:
        key = {name: boxes[name][chosen] for name in ("frame", "time", "track")}
        return table(dtype, len(chosen), **key, covered=self.covered[chosen], **columns)
