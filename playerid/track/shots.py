"""Tells where one shot ends and the next begins: at a cut or a dissolve, but not at a flash or a fast pan."""

from collections import deque
from dataclasses import dataclass
from functools import reduce

from playerid.arrays import Floats, Image
from playerid.boxes import STILL, then
from playerid.track.camera import Glance, Move, camera_move, likeness

_DISSOLVE_SECONDS = 0.4


@dataclass(frozen=True)
class Change:
    """What happened between the last accepted frame and this one."""

    glance: Glance
    time: float
    move: Move
    cut: bool


class ShotWatch:
    """`compare` changes nothing, so that a caller who finds a cut can go back for the frames it skipped."""

    def __init__(self) -> None:
        self._recent: deque[Change] = deque()
        self._last_cut = float("-inf")

    def compare(self, image: Image, time: float, people: Floats) -> Change:
        """`people` are the boxes of the last accepted frame."""
        glance = Glance.at(image)
        if not self._recent:
            return Change(glance, time, Move(STILL, 0.0), cut=False)
        last = self._recent[-1].glance
        if last.grey.shape != glance.grey.shape or last.scale != glance.scale:
            return Change(glance, time, Move(STILL, 0.0), cut=True)
        move = camera_move(last, glance, people)
        cut = self._is_cut(glance, move) or self._is_dissolve(glance, time, move)
        return Change(glance, time, Move(STILL, 0.0) if cut else move, cut)

    def accept(self, change: Change) -> None:
        if change.cut:
            self._recent.clear()
            self._last_cut = change.time
        self._recent.append(change)
        while len(self._recent) > 1 and change.time - self._recent[0].time > _DISSOLVE_SECONDS - 0.05:
            self._recent.popleft()

    def _is_cut(self, glance: Glance, move: Move) -> bool:
        """The scenery can no longer be followed, though it could be just now or has changed its colours too."""
        last = self._recent[-1]
        collapsed = last.move.followed > 0.35 and move.followed < 0.3 * last.move.followed
        recoloured = move.followed < 0.15 and float(glance.colours @ last.glance.colours) < 0.9
        return (collapsed or recoloured) and likeness(last.glance, glance, move.camera) < 0.93

    def _is_dissolve(self, glance: Glance, time: float, move: Move) -> bool:
        """Over a fraction of a second the aligned picture has become another.

        A fast pan does that too, so either the colours must have changed, or the camera been easy to follow.
        """
        first, *later = self._recent
        colours = float(glance.colours @ first.glance.colours)
        calm = colours < 0.96 and min(change.move.followed for change in self._recent) > 0.5
        if time - self._last_cut < 1.5 * _DISSOLVE_SECONDS or not (calm or colours < 0.88):
            return False
        camera = reduce(then, [change.move.camera for change in later] + [move.camera])
        return likeness(first.glance, glance, camera) < 0.6
