"""Loads a match into SQLite, and asks who was on screen longest: `python time_on_screen.py VIDEO ROSTER DATABASE`."""

import sqlite3
import sys
from contextlib import closing

import playerid

video, roster, path = sys.argv[1:]
playerid.identify(video, roster=roster).export(path, "sqlite")
query = "SELECT coalesce(name, player_id), sum(seconds) FROM playerid_stints GROUP BY player_id ORDER BY 2 DESC"
with closing(sqlite3.connect(path)) as database:
    for name, seconds in database.execute(query):
        print(f"{seconds:7.1f} s  {name}")
