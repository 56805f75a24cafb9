"""Times the other commands as whole processes, on small input and on large."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.common import PLAYERID, SHARED, measured, print_table, unpacked
from benchmarks.footage import looped

CLIP = SHARED / "data" / "unlabelled" / "soccer-bre-ars-later.mp4"


def rows(scratch: Path) -> Iterator[list[object]]:
    crops, minute = unpacked("nba-numbers", scratch) / "images", scratch / "minute.mp4"
    looped(CLIP, minute, 60)
    commands: dict[str, list[str | Path]] = {
        "`read`, one crop": ["read", min(crops.iterdir())],
        "`read`, 3,615 crops": ["read", crops, "--crop", "number"],
        "`synth`, 100 pictures": ["synth", "--out", scratch / "few", "--count", "100"],
        "`synth`, 10,200 pictures": ["synth", "--out", scratch / "many"],
        "`roster`, 230 players": ["roster", SHARED / "data" / "rosters" / "nflverse-kc-phi.csv"],
    }
    for name, video in (("one clip", CLIP), ("a minute", minute)):
        out = scratch / name
        commands |= {
            f"`run --no-video`, {name}": ["run", video, "--out", out, "--no-video"],
            f"`resolve`, {name}": ["resolve", out],
            f"`label` from the run, {name}": ["label", out, "--out", out / "crops"],
            f"`export --format parquet`, {name}": ["export", out, "--format", "parquet"],
        }
    for name, arguments in commands.items():
        seconds, peak = measured(*PLAYERID, *arguments, *["--quiet"] * (arguments[0] not in ("read", "roster")))
        yield [name, f"{seconds:.1f}", round(peak)]


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        print_table(["command", "seconds", "peak MB"], rows(Path(scratch)))


if __name__ == "__main__":
    main()
