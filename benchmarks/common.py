"""Where the third-party data lies, and how results are printed."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

SHARED = Path(os.environ.get("PLAYERID_SHARED", Path(__file__).resolve().parents[2] / "shared"))
CLIPS = SHARED / "data" / "clips"
PLAYERID = [sys.executable, "-m", "playerid"]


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
