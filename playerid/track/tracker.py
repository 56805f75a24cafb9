"""Associates each frame's people with tracks, by motion and kit, and says how doubtful each association is."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from playerid.arrays import Floats, Ints
from playerid.boxes import areas, intersections
from playerid.people import UNTRACKED, People
from playerid.probability import sigmoid
from playerid.track.kit import Looks
from playerid.track.motion import Motion, Step, measurement

STARTS_A_TRACK = 0.45  # the score needed; weaker boxes only continue one
PLAINLY_SOMEONE = 0.65  # the score that a real person reaches at some time
_LIVES_ON_WEAK = 0.7  # seconds
_INSIDE = 0.6  # the share of a box within another's, from which it needs a still higher score to start a track
_STARTS_INSIDE = 0.85
CONFIRMED_HITS = 3
DOUBTFUL = 0.03  # the doubt from which a box may be someone else
PATIENCE_SECONDS = 1.0
_NEW_PERSON = 2.0  # the log-likelihood ratio that a match must beat
_TAIL = 5  # degrees of freedom: real boxes jump further than a Gaussian allows
_KIT_WEIGHT = 14


@dataclass
class _Track:
    id: int
    motion: Motion
    kit: Floats
    seen: float
    seen_well: float
    given_id: int
    hits: int = 1


class Tracker:
    """Call `update` for frames in order. Track ids count up from 0 and are never reused."""

    def __init__(self) -> None:
        self._tracks: list[_Track] = []
        self._time: float | None = None
        self._next_id = 0

    def end_shot(self) -> None:
        self._tracks = []

    def velocities(self, ids: Ints) -> Floats:
        """Of these tracks, in pixels a second, with the camera's own move left out."""
        motions = {track.id: track.motion for track in self._tracks}
        return np.array([motions[each].state()[0][4:] for each in ids.tolist()]).reshape(-1, 2)

    def update(self, people: People, looks: Looks, time: float, camera: Floats) -> tuple[Ints, Floats]:
        """Each person's track (UNTRACKED for a weak stray box), and the probability that it is the wrong one."""
        seconds = 0.0 if self._time is None else time - self._time
        # A track seen in the last frame is kept however slow the frames come.
        self._tracks = [
            track
            for track in self._tracks
            if (track.seen == self._time or time - track.seen <= PATIENCE_SECONDS * (1 if track.hits > 1 else 0.15))
            and (track.seen - track.seen_well <= _LIVES_ON_WEAK or track.given_id != UNTRACKED)
        ]
        self._time, step = time, Step(seconds, camera)
        for track in self._tracks:
            track.motion.predict(step)
        ids, doubts = np.full(len(people), UNTRACKED), np.zeros(len(people))
        if self._tracks and len(people):
            gains = self._gains(people, looks, time - seconds)
            allowed = gains if people.given_ids is None else self._given(people.given_ids, gains)
            rows, columns = linear_sum_assignment(allowed.clip(_NEW_PERSON), maximize=True)
            matched = allowed[rows, columns] > _NEW_PERSON
            rows, columns = rows[matched], columns[matched]
            doubts[columns] = _doubts(gains, rows, columns)
            for row, column in zip(rows.tolist(), columns.tolist(), strict=True):
                track, clear = self._tracks[row], 1 - looks.covered[column]
                track.motion.update(people.boxes[column], 2.2 - 0.6 * clear - 0.6 * min(1, 2 * people.scores[column]))
                track.kit = track.kit + max(0.12, 1 / (track.hits + 1)) * clear * (looks.kits[column] - track.kit)
                track.seen, track.hits, ids[column] = time, track.hits + 1, track.id
                track.seen_well = time if people.scores[column] >= STARTS_A_TRACK else track.seen_well
        given = np.full(len(people), UNTRACKED) if people.given_ids is None else people.given_ids
        inside = intersections(people.boxes, people.boxes[ids != UNTRACKED]).max(1, initial=0) > _INSIDE * areas(
            people.boxes
        )
        starts = (people.scores >= np.where(inside, _STARTS_INSIDE, STARTS_A_TRACK)) | (given != UNTRACKED)
        for column in np.flatnonzero((ids == UNTRACKED) & starts).tolist():
            self._tracks.append(
                _Track(self._next_id, Motion(people.boxes[column]), looks.kits[column], time, time, given[column])
            )
            ids[column], self._next_id = self._next_id, self._next_id + 1
        return ids, doubts

    def _given(self, given_ids: Ints, gains: Floats) -> Floats:
        """The user's ids decide; the boxes that have none are tracked among themselves."""
        same = np.array([track.given_id for track in self._tracks])[:, None] == given_ids
        return np.where(same & (given_ids == UNTRACKED), gains, _NEW_PERSON + same)

    def _gains(self, people: People, looks: Looks, last_time: float) -> Floats:
        """For each track and person, the log-likelihood ratio of being the same against being a newcomer."""
        means, variances = np.array([track.motion.expected() for track in self._tracks]).transpose(1, 0, 2)
        extents = np.array([track.motion.extent for track in self._tracks])
        squared = (measurement(people.boxes) - means[:, None]) ** 2 / variances[:, None]
        surprise = (
            (_TAIL + 2) / 2 * (np.log1p(squared[..., :2].sum(2) / _TAIL) + np.log1p(squared[..., 2:].sum(2) / _TAIL))
        )
        spread = np.log(np.sqrt(variances[:, :2].prod(1)) / extents**2)
        kits = np.array([track.kit for track in self._tracks])
        unlike = 1 - kits @ looks.kits.T / np.linalg.norm(kits, axis=1, keepdims=True)
        settled = np.array([min(track.hits, CONFIRMED_HITS) - 3 * (last_time - track.seen) for track in self._tracks])
        weakness = 3 * np.log(np.minimum(people.scores / STARTS_A_TRACK, 1).clip(1e-3))
        gains = 3 - surprise + (0.7 * settled - spread)[:, None] + weakness
        gains -= _KIT_WEIGHT * (unlike - 0.05).clip(0) * (1 - 0.6 * looks.covered)
        return np.where(squared[..., :2].sum(2) < 50, gains, -20.0)


def _doubts(gains: Floats, rows: Ints, columns: Ints) -> Floats:
    """From how little worse it would be to give each person to another track, whose own person goes the other way."""
    gains = gains.clip(_NEW_PERSON)
    held = np.full(len(gains), _NEW_PERSON)
    held[rows] = gains[rows, columns]
    exchanged = np.full((len(gains), len(rows)), _NEW_PERSON)
    exchanged[rows] = gains[np.ix_(rows, columns)].T
    margins = held[rows] + held[:, None] - gains[:, columns] - exchanged
    margins[rows, np.arange(len(rows))] = held[rows] - _NEW_PERSON
    return sigmoid(-margins.min(0))
