"""Identities as supervision's Detections."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import supervision as sv

from playerid.arrays import Bools, Floats, Ints
from playerid.identity.naming import Identity
from playerid.identity.timeline import Timeline
from playerid.output.tables import source_of
from playerid.people import ROLES


def detections_at(timeline: Timeline, frame: int) -> sv.Detections:
    rows = timeline.at(frame)
    return as_detections(rows["xyxy"], rows["track"], [timeline.identities[who] for who in rows["who"]], rows["read"])


def as_records(found: sv.Detections) -> list[dict[str, Any]]:
    """For JSON, with the names of the columns of detections.csv. An unknown value is None."""
    return [
        {
            "track_id": int(track or 0),
            **dict(zip(("x1", "y1", "x2", "y2"), box.astype(float).round(1).tolist(), strict=True)),
            **{key: str(data[key]) or None for key in ("role", "team", "number", "player_id", "name", "source")},
            "confidence": round(float(confidence or 0), 3) or None,
        }
        for box, _, confidence, _, track, data in found
    ]


def as_detections(boxes: Floats, tracks: Ints, identities: Sequence[Identity], read: Bools) -> sv.Detections:
    """`class_id` is the role's place in ROLES, and `confidence` that of the identity."""
    text = {key: [getattr(who, key) for who in identities] for key in ("role", "team", "number", "player_id", "name")}
    text["source"] = [source_of(who, was_read) for who, was_read in zip(identities, read, strict=True)]
    text["label"] = [f"{who.number} {who.name}".strip() for who in identities]
    confidence = np.array([who.confidence for who in identities], np.float32)
    return sv.Detections(
        xyxy=np.array(boxes, np.float32).reshape(-1, 4),
        confidence=confidence,
        class_id=np.array([ROLES.index(who.role) for who in identities], int),
        tracker_id=np.array(tracks, int),
        data={"confidence": confidence.copy(), **{key: np.array(values, str) for key, values in text.items()}},
    )
