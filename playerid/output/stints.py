"""Who was on screen from when to when."""

from dataclasses import dataclass, replace

import numpy as np

from playerid.groups import firsts
from playerid.identity.timeline import Timeline

_SAME_STINT = 1.0  # seconds for which a player may be lost within one


@dataclass(frozen=True)
class Stint:
    """`start` and `end` are seconds in the video. `seconds` is how much of that the player was seen."""

    video: str
    player_id: str
    team: str
    number: str
    name: str
    start: float
    end: float
    first_frame: int
    last_frame: int
    seconds: float
    confidence: float


def stints(timeline: Timeline) -> list[Stint]:
    """In the order of their starts."""
    done, latest = [], dict[str, Stint]()
    confidences = np.array([who.confidence for who in timeline.identities])
    for block in timeline.blocks():
        players = timeline.player_of[block["who"]]
        order = np.argsort(players, kind="stable")
        rows, players = block.take(order[players[order] >= 0]), players[order][players[order] >= 0]
        ends = rows["time"] + rows["seconds"]
        starts = np.union1d(firsts(players), np.flatnonzero(rows["time"][1:] - ends[:-1] > _SAME_STINT) + 1)
        seconds, sure = (np.add.reduceat(rows["seconds"] * by, starts) for by in (1, confidences[rows["who"]]))
        for first, last, seen, total in zip(starts, np.append(starts[1:], len(rows)) - 1, seconds, sure, strict=False):
            who, frames = timeline.identities[rows["who"][first]], rows["frame"][[first, last]].tolist()
            times = float(rows["time"][first]), float(ends[last])
            person = timeline.video.name, who.player_id, who.team, who.number, who.name
            new, old = (
                Stint(*person, *times, frames[0], frames[1], float(seen), float(total / seen)),
                latest.get(who.player_id),
            )
            if old and new.start - old.end <= _SAME_STINT:
                both = old.seconds + new.seconds
                confidence = (old.confidence * old.seconds + total) / both
                new = replace(old, end=new.end, last_frame=new.last_frame, seconds=both, confidence=float(confidence))
            elif old:
                done.append(old)
            latest[who.player_id] = new
    return sorted([*done, *latest.values()], key=lambda stint: (stint.start, stint.player_id))
