"""Who may be playing: rosters and their files."""

from playerid.roster.load import load_roster
from playerid.roster.model import Entry, Roster
from playerid.roster.sources import RosterSource

__all__ = ["Entry", "Roster", "RosterSource", "load_roster"]
