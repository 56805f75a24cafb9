"""Runs the networks: through OpenVINO on the CPU, or through torch on any other device."""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from platformdirs import user_cache_path

from playerid.arrays import Floats, Image
from playerid.errors import InputError

WEIGHTS = Path(__file__).with_name("weights")
WEIGHTS_FORMAT = 1
Network: TypeAlias = Callable[[Image], Floats]  # from a batch of pictures to one array


def openvino() -> Any:
    """The package, imported with its usage reporting off."""
    os.environ["OPENVINO_TELEMETRY_OPTOUT"] = "1"
    import openvino

    return openvino


@lru_cache(maxsize=12)
def _compiled(path: Path, threads: int, _modified: int) -> Any:
    settings: dict[str, Any] = {
        "PERFORMANCE_HINT": "LATENCY",
        "ENABLE_CPU_PINNING": False,
        "INFERENCE_NUM_THREADS": threads,
    }
    if path.parent == WEIGHTS:
        # Compiling takes half a second. OpenVINO knows a file by its date and size, so the folder goes by its content.
        with suppress(OSError):
            folder = user_cache_path("playerid") / hashlib.sha256(path.read_bytes()).hexdigest()[:16]
            folder.mkdir(parents=True, exist_ok=True)
            settings |= {"CACHE_DIR": str(folder)} if os.access(folder, os.W_OK) else {}
    return openvino().Core().compile_model(path, "CPU", settings)


@dataclass(frozen=True)
class Runtime:
    """`threads` is how many a network may use on the CPU; 0 is all."""

    device: str = "cpu"
    threads: int = 0

    def network(self, path: Path) -> Network:
        """Of an ONNX file. Two networks of one file share weights but no state."""
        if self.device != "cpu":
            try:
                from playerid.networks.devices import on_device
            except ModuleNotFoundError as error:
                raise InputError(f"the device {self.device!r} needs playerid's extra `torch`") from error
            return on_device(path, self.device)
        try:
            request = _compiled(path.absolute(), self.threads, path.stat().st_mtime_ns).create_infer_request()
        except (OSError, RuntimeError) as error:
            raise InputError(f"{path}: this network is missing or damaged") from error
        return lambda pictures: np.asarray(request.infer(np.ascontiguousarray(pictures), share_inputs=True)[0])
