"""Runs the shipped networks on the CPU through OpenVINO."""

import os
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from playerid.arrays import Floats, Image
from playerid.errors import InputError

WEIGHTS = Path(__file__).with_name("weights")
WEIGHTS_FORMAT = 1


def openvino() -> Any:
    """The package, imported with its usage reporting off."""
    os.environ["OPENVINO_TELEMETRY_OPTOUT"] = "1"
    import openvino

    return openvino


@lru_cache(maxsize=8)
def _compiled(path: Path, _modified: int) -> Any:
    return openvino().Core().compile_model(path, "CPU", {"PERFORMANCE_HINT": "LATENCY", "ENABLE_CPU_PINNING": False})


class Network:
    """An ONNX model from a batch of pictures to one array. Instances share weights but no state."""

    def __init__(self, path: Path) -> None:
        try:
            self._request = _compiled(path.absolute(), path.stat().st_mtime_ns).create_infer_request()
        except (OSError, RuntimeError) as error:
            raise InputError(f"{path}: this network is missing or damaged") from error

    def __call__(self, pictures: Image) -> Floats:
        return np.asarray(self._request.infer(np.ascontiguousarray(pictures), share_inputs=True)[0])
