"""Who is on the field when: a declared line-up, laid over the video by the periods' clocks."""

from collections.abc import Sequence

import numpy as np

from playerid.arrays import Floats
from playerid.errors import InputError
from playerid.evidence import Table
from playerid.facts import Period
from playerid.roster import Entry
from playerid.roster.model import Moment

_OFF_THE_FIELD = 0.02  # line-ups have mistakes, and cameras show the bench
_SLACK_SECONDS = 60  # a substitution is recorded to the minute, and takes a while
_A_PERIOD = 1e6  # on a scale that lays the periods end to end


class MatchClock:
    """`videos` are the names of the match's videos."""

    def __init__(self, periods: Sequence[Period], videos: Sequence[str]) -> None:
        self._periods = sorted(periods, key=lambda period: period.clock)
        for period in periods:
            if period.video not in videos and (period.video or len(videos) > 1):
                raise InputError(f"the period {period} must name its video, one of: {', '.join(videos)}")
        self._videos = [videos.index(period.video) if period.video else 0 for period in self._periods]

    def of_segments(self, segments: Table) -> Floats:
        """The start and the end of each; NaN for those before their video's first period."""
        spans = np.column_stack([segments["start"]["time"], segments["end"]["time"]])
        places = np.full_like(spans, np.nan)
        for index in sorted(range(len(self._periods)), key=lambda index: self._periods[index].time):
            within = (segments["video"] == self._videos[index]) & (spans[:, 1] >= self._periods[index].time)
            places[within] = index * _A_PERIOD + spans[within] - self._periods[index].time
        return places

    def _of_moment(self, moment: Moment | None) -> float:
        if moment is None:
            return np.inf
        clock, added = moment
        begun = [index for index, period in enumerate(self._periods) if period.clock < clock + (not added) * 1e-6]
        return begun[-1] * _A_PERIOD + clock + added - self._periods[begun[-1]].clock if begun else -np.inf

    def presence(self, entry: Entry, places: Floats) -> Floats:
        """For each segment at these `places`: 1 where the line-up has this player on the field, else next to 0."""
        if entry.spells is None:
            return np.ones(len(places))
        on = np.isnan(places[:, 0]) & bool(entry.spells)
        for spell in entry.spells:
            start, end = map(self._of_moment, spell)
            on |= (places[:, 1] >= start - _SLACK_SECONDS) & (places[:, 0] <= end + _SLACK_SECONDS)
        return np.where(on, 1.0, _OFF_THE_FIELD)
