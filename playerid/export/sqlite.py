"""Loads a match into an SQLite database, in place of whatever that held of the same videos."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from playerid.errors import InputError
from playerid.export.tables import table_of

if TYPE_CHECKING:
    from playerid.result import Result

# Each table's key, after `match_id`. The prefix keeps them apart from the database's own tables.
_KEYS = {
    "videos": "video",
    "players": "player_id",
    "roster": "player_id, heading",
    "stints": "video, player_id, first_frame",
    "detections": "video, frame, track_id",
}
_TYPES = {int: "INTEGER", float: "REAL", str: "TEXT"}


def load_into_sqlite(result: "Result", path: Path) -> None:
    """All or nothing. `match_id` is the fingerprint of the match's first video."""
    videos = [(timeline.video.name, timeline.video.fingerprint) for timeline in result.timelines]
    extra = [(player.player_id, *pair) for player in result.players for pair in player.extra.items()]
    tables = {
        "videos": (dict.fromkeys(["video", "fingerprint"], str), iter(videos)),
        "roster": (dict.fromkeys(["player_id", "heading", "value"], str), iter(extra)),
    } | {
        name: ((table := table_of(result, name, with_extra=False)).columns, table.rows())
        for name in ("players", "stints", "detections")
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(path.absolute())) as database, database:
            database.execute("BEGIN IMMEDIATE")
            for name, (columns, _) in tables.items():
                listed = ", ".join(f'"{column}" {_TYPES[kind]}' for column, kind in columns.items())
                key = f"PRIMARY KEY (match_id, {_KEYS[name]})"
                database.execute(
                    f"CREATE TABLE IF NOT EXISTS playerid_{name} (match_id TEXT, {listed}, {key}) WITHOUT ROWID"
                )
            asked = "SELECT match_id FROM playerid_videos WHERE fingerprint = ?"
            earlier = {found for _, fingerprint in videos for found in database.execute(asked, (fingerprint,))}
            for name, (columns, rows) in tables.items():
                database.executemany(f"DELETE FROM playerid_{name} WHERE match_id = ?", earlier)
                names = ", ".join(f'"{column}"' for column in ("match_id", *columns))
                insert = f"INSERT INTO playerid_{name} ({names}) VALUES (?{', ?' * len(columns)})"
                database.executemany(insert, ((videos[0][1], *row) for row in rows))
    except sqlite3.Error as error:
        raise InputError(
            f"{path}: cannot be loaded as an SQLite database ({error}); nothing in it was changed"
        ) from error
