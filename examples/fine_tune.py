"""Teaches the reader your team's shirts: `python fine_tune.py VIDEO ROSTER WORK_DIR [STEPS]`.

Needs the extra `torch`.
"""

import subprocess
import sys
from pathlib import Path

import playerid

video, roster, work, *steps = sys.argv[1:]
crops, reader, command = Path(work, "crops"), Path(work, "reader"), [sys.executable, "-m", "playerid"]
subprocess.run([*command, "label", video, "--roster", roster, "--out", crops], check=True)
input(f"Move the wrong crops in {crops} to the right number's folder, then press Enter. ")
subprocess.run(
    [*command, "train", crops, "--from", "default", "--out", reader, *(f"--steps={n}" for n in steps)], check=True
)
print(playerid.identify(video, roster=roster, reader=reader).summary())
