"""detections.csv and players.csv."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

from playerid.files import replacing
from playerid.identity.assign import Identity
from playerid.identity.timeline import Timeline
from playerid.match import Player
from playerid.output.text import as_text, write_rows

DETECTION_COLUMNS = (
    "video frame track_id time shot x1 y1 x2 y2 role team number player_id name confidence source".split()
)
PLAYER_COLUMNS = ["player_id", "team", "number", "name", "confidence", "seconds_on_screen"]


def source_of(identity: Identity, read: bool) -> str:
    return "" if not identity.number else "read" if read else "inherited"


def write_detections(timelines: Sequence[Timeline], path: Path) -> None:
    endings = [
        [
            (
                *(as_text(cell) for cell in (who.role, who.team, who.number, who.player_id, who.name)),
                f"{who.confidence:.3f}" if who.number else "",
                source_of(who, read),
            )
            for read in (False, True)
        ]
        for who in timelines[0].identities
    ]
    with replacing(path) as partial, partial.open("w", newline="", encoding="utf-8", errors="replace") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(DETECTION_COLUMNS)
        for timeline in timelines:
            video = as_text(timeline.video.name)
            for rows in timeline.blocks():
                columns = [
                    rows["frame"],
                    rows["track"],
                    rows["time"].round(4),
                    rows["shot"],
                    *rows["xyxy"].astype(float).round(1).T,
                ]
                places = zip(*(column.tolist() for column in columns), strict=True)
                writer.writerows(
                    (video, *place, *endings[who][read])
                    for place, who, read in zip(places, rows["who"].tolist(), rows["read"].tolist(), strict=True)
                )


def write_players(players: Iterable[Player], path: Path) -> None:
    rows = (
        (p.player_id, p.team, p.number, p.name, f"{p.confidence:.3f}", f"{p.seconds_on_screen:.2f}") for p in players
    )
    with replacing(path) as partial, partial.open("w", newline="", encoding="utf-8", errors="replace") as file:
        write_rows(file, PLAYER_COLUMNS, rows)
