"""People from the user's own detector: an Ultralytics model, a callable, or ready detections."""

import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from playerid.arrays import Bools, Image
from playerid.boxes import sizes
from playerid.errors import InputError, InputWarning
from playerid.people import GIVEN_SCORE_POWER, ROLES, UNTRACKED, People, class_role

if TYPE_CHECKING:
    import supervision as sv

DetectorFunction = Callable[[Image], "sv.Detections"]
_ANY_PERSON = np.array([0.25, 0.02, 0.1, 0.63])  # a general detector's `person` is more often a spectator
_GEAR = ("ball", "puck", "rim", "hoop", "net", "goal", "number", "stick")


def people_among(detections: "sv.Detections") -> tuple[People, Bools]:
    """The people, and which rows they are. Rows whose class names something else, such as a ball, are not."""
    if not hasattr(detections, "xyxy"):
        raise InputError(f"a detector must give supervision Detections, not {type(detections).__name__}")
    count, boxes = len(detections), np.asarray(detections.xyxy, float)
    names = [str(name) for name in detections.data.get("class_name", ["person"] * count)]
    classified = "class_name" in detections.data
    kinds = {name: class_role(name) for name in set(names)}
    chosen = np.array([kinds[name] is not None for name in names], bool)
    for name, kind in kinds.items():
        if kind is None and not any(word in name.casefold() for word in _GEAR):
            message = f"detections of the class {name!r} are ignored; call people `player`"
            warnings.warn(message, InputWarning, stacklevel=2)
    chosen &= np.isfinite(boxes).all(1) & (sizes(boxes) > 0).all(1)
    scores = np.ones(count) if detections.confidence is None else np.asarray(detections.confidence, float)
    scores = scores.clip(0, 1) ** GIVEN_SCORE_POWER
    roles = np.vstack([np.eye(len(ROLES)), _ANY_PERSON * classified])[[kinds[name] or 0 for name in names]]
    ids = None if detections.tracker_id is None else np.maximum(detections.tracker_id, UNTRACKED)
    return People(boxes, scores, roles, ids)[chosen], chosen


def yolo_function(model: Any, name: str, device: str | None = None) -> DetectorFunction:
    """A loaded Ultralytics model as a function from a picture to its people."""
    import supervision as sv

    names: dict[int, str] = model.names
    classes = [index for index, label in names.items() if class_role(label) is not None]
    if model.task not in ("detect", "pose", "segment") or not classes:
        raise InputError(
            f"{name}: finds no people; it has the task {model.task} and classes {list(names.values())[:8]}"
        )

    def detect(image: Image) -> "sv.Detections":
        # Players in a wide shot are too small for the usual 640 pixels.
        size = int(np.clip(round(max(image.shape) / 32) * 32, 640, 1280))
        settings = {"imgsz": size, "conf": 0.15, "classes": classes, "agnostic_nms": True, "verbose": False}
        result = model.predict(image, **settings, **({"device": device} if device else {}))[0]
        return sv.Detections.from_ultralytics(result)

    return detect
