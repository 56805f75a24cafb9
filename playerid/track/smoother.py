"""Bridges the moments in which a track was hidden, with a Kalman smoother over the boxes on either side."""

import numpy as np
from filterpy.kalman import rts_smoother

from playerid.arrays import Floats
from playerid.boxes import STILL, centres, moved, undone
from playerid.evidence import Evidence
from playerid.track.motion import Motion, Step

_SHORTEST_GAP = 0.45  # seconds, under which a straight line is as good
_BOXES_A_SIDE = 4


def bend_over_gaps(evidence: Evidence) -> None:
    """Fills in `bend` for each box after which its track is lost for a while."""
    boxes = evidence.boxes
    order = np.argsort(boxes["track"], kind="stable")
    tracks, times = boxes["track"][order], boxes["time"][order]
    steady = moved(boxes["xyxy"], undone(evidence.frames["camera"][evidence.places(boxes["frame"])]))[order]
    for last in np.flatnonzero((np.diff(times) >= _SHORTEST_GAP) & (np.diff(tracks) == 0)).tolist():
        near = np.arange(max(0, last + 1 - _BOXES_A_SIDE), min(len(order), last + 1 + _BOXES_A_SIDE))
        near = near[tracks[near] == tracks[last]]
        boxes["bend"][order[last]] = bend(times[near], steady[near], last - near[0]).clip(-6e4, 6e4)


def bend(times: Floats, boxes: Floats, last: int) -> Floats:
    """How far the smoothed centre is from a straight line, at the thirds of the gap after the box `last`."""
    thirds = np.linspace(times[last], times[last + 1], 4)[1:3]
    moments, seen = np.insert(times, last + 1, thirds), [*boxes[: last + 1], None, None, *boxes[last + 1 :]]
    motion, steps = Motion(boxes[0]), [Step(seconds, STILL) for seconds in np.diff(moments)]
    states, noises = [motion.state()], []
    for step, box in zip(steps, seen[1:], strict=True):
        noises.append(step.noise * motion.extent**2)
        motion.predict(step)
        if box is not None:
            motion.update(box, 1.5)
        states.append(motion.state())
    means, covariances = (np.array(column) for column in zip(*states, strict=True))
    transitions = [step.transition for step in steps]
    smoothed = rts_smoother(means, covariances, [*transitions, transitions[-1]], [*noises, noises[-1]])[0]
    return smoothed[last + 1 : last + 3, :2] - np.linspace(centres(boxes[last]), centres(boxes[last + 1]), 4)[1:3]
