"""Names the players in a video: `python annotate_video.py VIDEO ROSTER OUT_DIR`."""

import sys
from pathlib import Path

import playerid

video, roster, out = sys.argv[1:]
result = playerid.identify(video, roster=roster, progress=True)
result.save(out)
result.annotate(Path(out) / "named.mp4")
for player in result.players:
    print(f"{player.team} {player.number} {player.name}: {player.seconds_on_screen:.1f} s")
