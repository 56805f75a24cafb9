"""Where the third-party data lies, and how runs are timed, scored and printed."""

import csv
import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TypeVar

SHARED = Path(os.environ.get("PLAYERID_SHARED", Path(__file__).resolve().parents[2] / "shared"))
CLIPS = SHARED / "data" / "clips"
PLAYERID = [sys.executable, "-m", "playerid"]
Value = TypeVar("Value")


def clips() -> list[Path]:
    found = sorted(labels.parent for labels in CLIPS.glob("*/labels.csv"))
    return found or sys.exit(f"no labelled clips under {CLIPS}; set PLAYERID_SHARED")


def unpacked(archive: str, scratch: Path) -> Path:
    """A crop archive, as a folder under `scratch`."""
    shutil.unpack_archive(SHARED / "data" / "crops" / f"{archive}.zip", scratch / archive)
    return scratch / archive


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """As Markdown, a row as soon as it is measured."""
    print(f"| {' | '.join(header)} |\n|{' --- |' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(f'{cell:.3f}' if isinstance(cell, float) else str(cell) for cell in row)} |", flush=True)
    print()


def sport_of(clip: Path) -> str:
    return json.loads((clip / "meta.json").read_text())["sport"]


def scored(runs: Path, named_teams: bool = False) -> dict[str, dict[str, float]]:
    """By the shared scorer: each clip's measures, and the total's."""
    strict = ["--named-teams"] * named_teams
    return json.loads(output_of(sys.executable, SHARED / "bench" / "score.py", CLIPS, runs, "--json", *strict))


def write_run(rows: Iterable[Sequence[object]], folder: Path) -> None:
    """What the scorer needs of a run."""
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "detections.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["frame", "x1", "y1", "x2", "y2", "role", "team", "number"], *rows])


def measured(*command: str | Path) -> tuple[float, float]:
    """Seconds, and peak resident megabytes. A small go-between starts it, since a child inherits its parent's peak."""
    go_between = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    seconds, peak = map(float, output_of(sys.executable, "-c", go_between, *command).split())
    return seconds, peak / (1e6 if sys.platform == "darwin" else 1e3)


def timed(work: Callable[[], Value]) -> tuple[float, Value]:
    start, value = time.perf_counter(), work()
    return time.perf_counter() - start, value


def peer_model(scratch: Path) -> Path:
    """YOLO11n-pose, exported to OpenVINO."""
    weights = output_of("bash", SHARED / "bench" / "yolo-test-weights", scratch).strip()
    export = f"from ultralytics import YOLO; YOLO({weights!r}).export(format='openvino', dynamic=True)"
    offline = {"YOLO_OFFLINE": "1", "YOLO_AUTOINSTALL": "0", "OPENVINO_TELEMETRY_OPTOUT": "1"}
    subprocess.run([sys.executable, "-c", export], check=True, capture_output=True, env=os.environ | offline)
    return scratch / "yolo11n-pose_openvino_model"
