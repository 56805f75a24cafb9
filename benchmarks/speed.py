"""Times playerid on real footage looped to a minute or more, and the peer in the same run.

playerid's time is the whole process, from start to exit, with default settings. The peer's leaves its start-up and
model loading out; it needs ultralytics and trackers, and for its whole stack rapidocr and onnxruntime.
"""

import argparse
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import playerid
from benchmarks.common import CLIPS, PLAYERID, SHARED, clips, measured, output_of, peer_model, print_table, timed
from benchmarks.footage import looped
from playerid.video.reader import Video

WIDE = CLIPS / "soccer-bre-ars" / "clip.mp4"
# The most players in the widest shot; a hall with a crowd; and a clip that nothing was tuned on.
FOOTAGE = {
    "soccer-rma-sev": CLIPS / "soccer-rma-sev" / "clip.mp4",
    "basketball-sas-okc": CLIPS / "basketball-sas-okc" / "clip.mp4",
    "football-ou-tenn": SHARED / "data" / "unlabelled" / "football-ou-tenn.mp4",
}


def run(video: Path, *options: str) -> tuple[float, float]:
    shutil.rmtree(video.with_name("out"), ignore_errors=True)
    return measured(*PLAYERID, "run", video, "--out", video.with_name("out"), "--quiet", *options)


def decoding(video: Path) -> float:
    seconds, frames = timed(lambda: sum(1 for _ in Video(video).frames()))
    return frames / seconds


def peer(video: Path, model: Path, *options: str) -> float:
    script = SHARED / "bench" / "peer.py"
    return float(output_of(sys.executable, script, video, model.parent, "--weights", model, *options).split()[-2])


def beside_the_peer(video: Path) -> Iterator[list[object]]:
    model = peer_model(video.parent)
    for name, clip in FOOTAGE.items():
        frames = looped(clip, video, 60)
        (tables, peak), drawn, library = (
            run(video, "--no-video"),
            run(video)[0],
            timed(lambda: playerid.identify(video))[0],
        )
        rival = peer(video, model, "--track-only", "--size", "640")
        rates = (frames / tables, frames / drawn, frames / library, decoding(video), rival)
        yield [name, *(f"{rate:.1f}" for rate in rates), *(f"{rate / rival:.1f}x" for rate in rates[:2]), round(peak)]
    stack = peer(CLIPS / "football-usf-umd" / "clip.mp4", model)
    yield ["football-usf-umd: the peer's whole stack", "", "", "", "", f"{stack:.1f}", "", "", ""]


def live(_: Path) -> Iterator[list[object]]:
    every: list[float] = []
    for clip in clips():
        video = Video(clip / "clip.mp4")
        identifier = playerid.Identifier(clip / "roster.csv", fps=video.fps)
        images = (frame.image for frame in video.frames(threads=1))
        times = [1000 * timed(lambda: identifier.update(image))[0] for image in images]  # noqa: B023
        every += times
        yield [clip.name, *(f"{value:.1f}" for value in (np.mean(times), *np.percentile(times, [95, 99])))]
    yield ["all", *(f"{value:.1f}" for value in (np.mean(every), *np.percentile(every, [95, 99])))]


def formats(video: Path) -> Iterator[list[object]]:
    at_thirty = FOOTAGE["soccer-rma-sev"]
    for clip, height, repeat in ((WIDE, 1080, 1), (WIDE, 2160, 1), (at_thirty, 720, 2)):
        frames = looped(clip, video, 60, height, repeat)
        took, peak = run(video, "--no-video")
        yield [f"{height}p{Video(video).fps:.0f}", f"{frames / took:.1f}", f"{decoding(video):.1f}", round(peak)]


def lengths(video: Path) -> Iterator[list[object]]:
    for minutes in (9, 90):
        frames = looped(WIDE, video, 60 * minutes)
        took, peak = run(video, "--no-video")
        evidence = sum(file.stat().st_size for file in video.with_name("out").rglob("*.npz"))
        yield [minutes, f"{frames / took:.1f}", round(peak), round(evidence / 1e6)]


def whole_film(video: Path) -> Iterator[list[object]]:
    frames = looped(WIDE, video, 60 * 90)
    took, peak = run(video)
    yield [90, f"{frames / took:.1f}", round(peak)]


def start_up(_: Path) -> Iterator[list[object]]:
    for name, command in {
        "import playerid": [sys.executable, "-c", "import playerid"],
        "playerid --help": [*PLAYERID, "--help"],
    }.items():
        yield [f"`{name}`", float(np.median([measured(*command)[0] for _ in range(5)]))]


PARTS = {
    "peer": (
        beside_the_peer,
        ["fps", "`--no-video`", "`run`", "`identify`", "decoding", "peer", "`--no-video`", "`run`", "MB"],
    ),
    "live": (live, ["`update`, ms", "mean", "95%", "99%"]),
    "formats": (formats, ["video", "`--no-video` fps", "decoding fps", "peak MB"]),
    "start": (start_up, ["command", "seconds"]),
    "lengths": (lengths, ["minutes", "`--no-video` fps", "peak MB", "evidence MB"]),
    "film": (whole_film, ["minutes", "fps with the annotated video", "peak MB"]),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--keep", type=Path, help="a folder in which the last video and its result stay")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        (folder := args.keep or Path(scratch)).mkdir(exist_ok=True)
        for part in args.only:
            print_table(PARTS[part][1], PARTS[part][0](folder / "looped.mp4"))


if __name__ == "__main__":
    main()
