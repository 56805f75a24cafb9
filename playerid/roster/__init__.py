"""Who may be playing: rosters and their files."""

from playerid.roster.files import RosterSource, load_roster
from playerid.roster.model import Entry, Roster

__all__ = ["Entry", "Roster", "RosterSource", "load_roster"]
