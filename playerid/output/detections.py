"""Identities as supervision's Detections."""

from collections.abc import Sequence

import numpy as np
import supervision as sv

from playerid.arrays import Bools, Floats, Ints
from playerid.identity.assign import Identity
from playerid.output.tables import source_of

ROLES = ("player", "goalkeeper", "referee", "other")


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
