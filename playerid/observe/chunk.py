"""One chunk of evidence: a pure function of the frames, the models and the settings."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from playerid.arrays import Floats
from playerid.clock import Passage
from playerid.evidence import TRACKED, Evidence
from playerid.observe.models import Models
from playerid.observe.observer import Observer
from playerid.observe.scout import Scout
from playerid.observe.thumbnails import Thumbnails
from playerid.threads import ahead, one_blas_thread
from playerid.track.smoother import bend_over_gaps
from playerid.track.tracker import CONFIRMED_HITS, PLAINLY_SOMEONE, STARTS_A_TRACK
from playerid.video.frames import Frame

CHUNK_SECONDS = 60


@dataclass(frozen=True)
class Span:
    """A chunk's seconds. One that `joins` the chunk before begins with that one's last frame."""

    start: float
    end: float
    joins: bool

    @property
    def name(self) -> str:
        return f"{self.start:012.6f}-{self.end:012.6f}{'-joins' * self.joins}"


def spans(passages: Iterable[Passage], times: Floats | None) -> Iterator[Span]:
    """Borders are fixed, whatever the number of workers. Without the frames' `times` there may be no last one."""
    for start, end in passages:
        own = None if times is None else times[(times >= start) & (times < end)]
        numbers = count(int(start // CHUNK_SECONDS)) if own is None else np.unique(own // CHUNK_SECONDS).tolist()
        for place, number in enumerate(numbers):
            if number * CHUNK_SECONDS >= end:
                break
            yield Span(max(start, number * CHUNK_SECONDS), min(end, (number + 1) * CHUNK_SECONDS), place > 0)


def observe_chunk(frames: Iterable[Frame], models: Models) -> Evidence | None:
    """It starts cold; None if there are no frames. Decoding, finding and reading run side by side."""
    scout, observer = Scout(models.find, models.every_frame), Observer(models.reader, models.figures, models.read_all)
    parts, thumbnails = [], Thumbnails()
    with (
        one_blas_thread(),
        closing(ahead(frames, 8)) as decoded,
        closing(ahead(scout.sightings(decoded), 3)) as sightings,
    ):
        for sighting in sightings:
            parts.append(observer.observe(sighting))
            thumbnails.add(sighting.frame.image, parts[-1], observer.covered)
    if not parts:
        return None
    thumbs, jpegs = thumbnails.tables()
    evidence = _without_flickers(replace(Evidence.joined(parts), thumbs=thumbs, jpegs=jpegs), len(parts))
    bend_over_gaps(evidence)
    return evidence


def _without_flickers(evidence: Evidence, samples: int) -> Evidence:
    """Drops tracks too short or faint to be a person, and the weak boxes that one ends in; not at a chunk's ends."""
    boxes, ends = evidence.boxes, evidence.frames["frame"][[0, -1]]
    hits = np.bincount(boxes["track"])
    plain = np.bincount(boxes["track"], boxes["score"] >= PLAINLY_SOMEONE) > 0
    real = plain & (hits >= min(CONFIRMED_HITS, samples))
    real[boxes["track"][np.isin(boxes["frame"], ends) & (boxes["score"] > STARTS_A_TRACK)]] = True
    last, good = np.full(len(hits), -1), boxes[(boxes["score"] >= STARTS_A_TRACK) | (boxes["frame"] == ends[1])]
    np.maximum.at(last, good["track"], good["frame"])
    last[~real] = -1
    return evidence.only(
        {name: rows["frame"] <= last[rows["track"]] for name, rows in evidence.tables if name in TRACKED}
    )
