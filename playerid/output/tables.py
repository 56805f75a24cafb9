"""detections.csv and players.csv."""

import csv
import io
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path

from playerid.files import replacing
from playerid.identity.naming import Identity
from playerid.identity.timeline import Timeline
from playerid.match import Player
from playerid.output.text import as_text, write_rows
from playerid.roster import Roster

DETECTION_COLUMNS = (
    "video frame track_id time shot x1 y1 x2 y2 role team number player_id name confidence source".split()
)
PLAYER_COLUMNS = ["player_id", "team", "number", "name", "confidence", "seconds_on_screen"]


def source_of(identity: Identity, read: bool) -> str:
    return identity.basis or ("" if not identity.number else "read" if read else "inherited")


def extra_headings(roster: Roster, taken: Sequence[str]) -> dict[str, str]:
    """For each of the roster's other columns, a heading that differs from those `taken`, whatever its letter case."""
    used, headings = {heading.casefold() for heading in taken}, {}
    for column in roster.extra_columns:
        headings[column] = column
        while headings[column].casefold() in used:
            headings[column] = f"roster_{headings[column]}"
        used.add(headings[column].casefold())
    return headings


@lru_cache(maxsize=1024)
def _quoted(*cells: str) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\r\n").writerow(map(as_text, cells))
    return text.getvalue()[:-2]


def write_detections(timelines: Sequence[Timeline], path: Path) -> None:
    """A match has millions of rows, so each segment's text is quoted once, and each frame's time is written once."""
    endings = [
        f"{_quoted(who.role, who.team, who.number, who.player_id, who.name)},"
        f"{f'{who.confidence:.3f}' if who.number else ''},{source_of(who, read)}\n"
        for who in timelines[0].identities
        for read in (False, True)
    ]
    with replacing(path) as partial, partial.open("w", newline="", encoding="utf-8", errors="replace") as file:
        file.write(",".join(DETECTION_COLUMNS) + "\n")
        for timeline in timelines:
            video = _quoted(timeline.video.name)
            tenths = [f"{tenth / 10:.1f}" for tenth in range(10 * max(timeline.video.size) + 1)]
            for rows in timeline.blocks():
                frames, times = rows["frame"].tolist(), rows["time"].round(4).tolist()
                when = {frame: str(time) for frame, time in dict(zip(frames, times, strict=True)).items()}
                boxes = (rows["xyxy"] * 10).round().astype(int).T.tolist()
                columns = (
                    rows["track"].tolist(),
                    rows["shot"].tolist(),
                    *boxes,
                    (2 * rows["who"] + rows["read"]).tolist(),
                )
                file.writelines(
                    f"{video},{frame},{track},{when[frame]},{shot},{tenths[x1]},{tenths[y1]},{tenths[x2]},{tenths[y2]},"
                    f"{endings[ending]}"
                    for frame, track, shot, x1, y1, x2, y2, ending in zip(frames, *columns, strict=True)
                )


def write_players(players: Iterable[Player], roster: Roster, path: Path) -> None:
    extra = extra_headings(roster, PLAYER_COLUMNS)
    rows = (
        [p.player_id, p.team, p.number, p.name, f"{p.confidence:.3f}", f"{p.seconds_on_screen:.2f}"]
        + [p.extra.get(column, "") for column in extra]
        for p in players
    )
    with replacing(path) as partial, partial.open("w", newline="", encoding="utf-8", errors="replace") as file:
        write_rows(file, [*PLAYER_COLUMNS, *extra.values()], rows)
