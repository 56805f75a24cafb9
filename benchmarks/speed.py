"""Times playerid on the labelled 720p clips, and the peer's whole stack on OpenVINO in the same run.

playerid's time is the whole process, from start to exit. The peer's leaves its start-up and model loading out.
The peer needs ultralytics, trackers, rapidocr and onnxruntime.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import playerid
from benchmarks.common import PLAYERID, SHARED, clips, output_of, print_table
from playerid.video.reader import Video


def measured(*command: str | Path) -> tuple[float, float]:
    """Seconds, and peak resident megabytes. A small go-between starts it, since a child inherits its parent's peak."""
    go_between = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    seconds, peak = map(float, output_of(sys.executable, "-c", go_between, *command).split())
    return seconds, peak / (1e6 if sys.platform == "darwin" else 1e3)


def peer_model(scratch: Path) -> Path:
    weights = output_of("bash", SHARED / "bench" / "yolo-test-weights", scratch).strip()
    export = f"from ultralytics import YOLO; YOLO({weights!r}).export(format='openvino', dynamic=True)"
    offline = {"YOLO_OFFLINE": "1", "YOLO_AUTOINSTALL": "0", "OPENVINO_TELEMETRY_OPTOUT": "1"}
    subprocess.run([sys.executable, "-c", export], check=True, capture_output=True, env=os.environ | offline)
    return scratch / "yolo11n-pose_openvino_model"


def live_milliseconds(video: Video) -> list[float]:
    identifier, times = playerid.Identifier(fps=video.fps), []
    for frame in video.frames():
        image, start = frame.image, time.perf_counter()
        identifier.update(image)
        times.append(1000 * (time.perf_counter() - start))
    return times


def rows(scratch: Path, peer: Path | None) -> Iterator[list[str]]:
    totals, peaks, latencies = np.zeros(5), list[float](), list[float]()

    def row(name: str, counts: "np.typing.NDArray[np.float64]", peak: float, live: list[float]) -> list[str]:
        frames, tables, drawn, library, rival = counts
        beside = [f"{frames / rival:.1f}", f"{rival / tables:.1f}x"] if peer else ["", ""]
        ours = [f"{frames / seconds:.1f}" for seconds in (tables, drawn, library)]
        return [name, *ours, "{:.0f} / {:.0f}".format(*np.percentile(live, [50, 95])), f"{peak:.0f}", *beside]

    for clip in clips():
        video, out = clip / "clip.mp4", scratch / clip.name
        tables, peak = measured(*PLAYERID, "run", video, "--out", out / "tables", "--no-video", "--quiet")
        drawn, _ = measured(*PLAYERID, "run", video, "--out", out / "drawn", "--quiet")
        frames = json.loads((out / "tables" / "run.json").read_text())["videos"][0]["frames"]
        live, start = live_milliseconds(Video(video)), time.perf_counter()
        playerid.identify(video)
        library, rival = time.perf_counter() - start, 0.0
        if peer:
            said = output_of(sys.executable, SHARED / "bench" / "peer.py", video, out / "peer", "--weights", peer)
            rival = frames / float(said.split()[-2])
        counts = np.array([frames, tables, drawn, library, rival])
        totals, peaks, latencies = totals + counts, [*peaks, peak], latencies + live
        yield row(clip.name, counts, peak, live)
    yield row("all", totals, max(peaks), latencies)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-peer", action="store_true")
    args = parser.parse_args()
    header = ["clip", "`run --no-video` fps", "`run` fps", "`identify` fps", "`update` ms, median / 95%", "peak MB"]
    with tempfile.TemporaryDirectory() as folder:
        peer = None if args.no_peer else peer_model(Path(folder))
        print_table([*header, "peer fps", "`--no-video` against peer"], rows(Path(folder), peer))


if __name__ == "__main__":
    main()
