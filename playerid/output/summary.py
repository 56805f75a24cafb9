"""The closing summary of who was seen."""

from collections.abc import Sequence
from itertools import groupby

from playerid.errors import printable
from playerid.identity.teams import Team
from playerid.match import Player
from playerid.roster import Roster


def summary(players: Sequence[Player], teams: Sequence[Team], roster: Roster) -> str:
    if not players:
        return "People were seen, but no number could be read." if teams else "Nobody was seen."
    lines, width = [], max(len(player.name) for player in players)
    listed = {roster.id_of(entry) for entry in roster.entries}
    for team, members in groupby(players, lambda player: player.team):
        lines.append(team)
        for player in members:
            note = ""
            if team in roster.teams and player.player_id not in listed:
                note = "  (shared on the roster)" if player.number in roster.numbers(team) else "  (not on the roster)"
            figures = f"{player.seconds_on_screen:7.1f} s on screen  confidence {player.confidence:.2f}"
            lines.append(f"  {player.number:>2}  {player.name:<{width}} {figures}{note}")
    if roster.teams and not any(team.on_roster for team in teams):
        lines.append("Nobody is named: neither numbers nor colours tell which kit is which of the roster's teams.")
        lines.append("Add a colour column to the roster, and run `playerid resolve` with it.")
    return "\n".join(printable(line) for line in lines)
