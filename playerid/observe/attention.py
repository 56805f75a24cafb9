"""Spends the networks where a track is still uncertain, and only spot-checks the settled ones."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from playerid.arrays import Bools, Floats, Ints
from playerid.evidence import Table, unpacked
from playerid.people import OTHER
from playerid.track.tracker import DOUBTFUL, PATIENCE_SECONDS

_SMALLEST_READ = 30  # pixels of a person, under which a number is a blur of four
_HIDDEN = 0.85  # share of the trunk
_CLEAR_READ, _SETTLED_AFTER, _APART_SECONDS = 0.85, 3, 0.25
# Seconds until the next read: of a settled track or a bystander, after one in which no number showed, and else.
_SPOT_CHECK, _AFTER_NOTHING, _USUAL = 0.9, 0.15, 0.09
_FIRST_FIGURES, _FIGURE_SECONDS = (0.0, 0.19, 0.19, 0.38, 0.38), 0.75


@dataclass
class _Watch:
    """What is known of a track since it was last in doubt."""

    seen: float
    next_read: float = -np.inf
    next_figure: float = -np.inf
    figures: int = 0
    stands_by: float = 0.0
    last_clear: float = -np.inf
    clear: Counter[int] = field(default_factory=Counter)


class Attention:
    """Call `due` for a frame, and then `note` what was found. With `everything`, every number is read every time."""

    def __init__(self, everything: bool = False) -> None:
        self._everything, self._watches = everything, dict[int, _Watch]()

    def due(self, time: float, tracks: Ints, doubts: Floats, extents: Floats, covered: Floats) -> tuple[Bools, Bools]:
        """Whose number to read, and whose figure to look at."""
        watches = []
        for track, doubt in zip(tracks.tolist(), doubts.tolist(), strict=True):
            watch = self._watches.setdefault(track, _Watch(time))
            if doubt >= DOUBTFUL:
                watch.clear.clear()
                watch.next_read, watch.next_figure = -np.inf, min(watch.next_figure, time + _FIRST_FIGURES[-1])
            watch.seen = time
            watches.append(watch)
        self._watches = {track: one for track, one in self._watches.items() if time - one.seen <= PATIENCE_SECONDS}
        next_read, next_figure = np.array([(one.next_read, one.next_figure) for one in watches]).reshape(-1, 2).T
        promising = (next_read <= time) & (covered < _HIDDEN)
        return (extents >= _SMALLEST_READ) & (promising | self._everything), next_figure <= time

    def note(self, time: float, reads: Table, figures: Table) -> None:
        for track, other in zip(figures["track"].tolist(), figures["roles"][:, OTHER].tolist(), strict=True):
            watch = self._watches[track]
            watch.figures += 1
            watch.stands_by += (other - watch.stands_by) / min(watch.figures + 1, 4)
            watch.next_figure = time + (*_FIRST_FIGURES, _FIGURE_SECONDS)[min(watch.figures, len(_FIRST_FIGURES))]
        strengths = reads["legible"] * unpacked(reads["surprise"].min(1)) * (1 - reads["covered"])
        columns = (reads["track"], reads["surprise"].argmin(1), strengths, reads["legible"])
        for track, number, strength, legible in zip(*(column.tolist() for column in columns), strict=True):
            watch = self._watches[track]
            if strength >= _CLEAR_READ and time - watch.last_clear >= _APART_SECONDS:
                watch.last_clear = time
                watch.clear = Counter({number: watch.clear[number] + 1})  # another number starts the count again
            settled = watch.clear.total() >= _SETTLED_AFTER or watch.stands_by > 0.8
            watch.next_read = time + (_SPOT_CHECK if settled else _AFTER_NOTHING if legible < 0.01 else _USUAL)
