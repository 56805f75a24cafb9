"""Loads Ultralytics models, which are AGPL and so are imported only when a user names one."""

import os
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from playerid.errors import InputError


def load_yolo(weights: Path) -> Any:
    """A model on disk, shown to run. Nothing is downloaded, installed or reported."""
    if not weights.exists():
        raise InputError(f"{weights}: no such model; give the path of an Ultralytics model on this computer")
    os.environ.update(YOLO_OFFLINE="1", YOLO_AUTOINSTALL="0", OPENVINO_TELEMETRY_OPTOUT="1", ORT_DISABLE_TELEMETRY="1")
    try:
        import torch

        # Ultralytics cuts both libraries' threads for the whole process.
        cv2_threads, torch_threads = cv2.getNumThreads(), torch.get_num_threads()
        from ultralytics import YOLO
    except ImportError as error:
        raise InputError(f"{weights}: Ultralytics models need playerid's extra `yolo`") from error
    try:
        model = YOLO(str(weights.absolute()))
        model.predict(np.zeros((64, 64, 3), np.uint8), verbose=False)
    except Exception as error:  # each of Ultralytics' many back ends fails in its own way
        cause = (str(error).strip() or type(error).__name__).splitlines()[0]
        raise InputError(f"{weights}: not a usable Ultralytics model ({cause})") from error
    finally:
        cv2.setNumThreads(cv2_threads)
        torch.set_num_threads(torch_threads)
    return model
