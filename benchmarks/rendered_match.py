"""Each player's time on screen, in a rendered ten-minute match from a fixed camera, in two files."""

import tempfile
from collections import Counter
from pathlib import Path

import playerid
from benchmarks.common import print_table
from playerid.render import RenderedMatch

FPS, SECONDS = 10, 600


def main() -> None:
    match, true = RenderedMatch(11, seconds=SECONDS, fps=FPS, size=(960, 540), cuts=(), pans=False), Counter[str]()
    with tempfile.TemporaryDirectory() as scratch:
        halves, middle = [Path(scratch, f"{name}.mp4") for name in ("first", "second")], match.frame_count // 2
        for path, frames in zip(halves, (range(middle), range(middle, match.frame_count)), strict=True):
            true.update(one.actor.name for boxes in match.write_video(path, frames) for one in boxes)
        match.write_roster(Path(scratch, "roster.csv"))
        players = playerid.identify(halves, Path(scratch, "roster.csv"), "soccer").players
    said = {player.name: player.seconds_on_screen for player in players}
    rows = (
        [name, f"{frames / FPS:.1f}", f"{said.get(name, 0):.1f}", f"{said.get(name, 0) * FPS / frames - 1:+.1%}"]
        for name, frames in sorted(true.items())
    )
    print_table(["player", "true seconds", "reported", "off by"], rows)


if __name__ == "__main__":
    main()
