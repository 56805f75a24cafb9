"""A team of a StatsBomb line-up file, as plain records."""

from typing import Any

from playerid.clock import clock_text, seconds_of
from playerid.errors import InputError

_PERIOD_ENDS = {1: 45 * 60, 2: 90 * 60, 3: 105 * 60, 4: 120 * 60}  # its clock runs on past these in added time


def is_line_up(players: Any) -> bool:
    return isinstance(players, list) and all(
        isinstance(one, dict) and {"positions", "player_name"} <= one.keys() for one in players
    )


def records(players: list[dict[str, Any]], origin: str) -> list[dict[str, Any]]:
    try:
        return [_record(player) for player in players]
    except (KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{origin}: is not a whole StatsBomb line-up ({error!r})") from error


def _record(player: dict[str, Any]) -> dict[str, Any]:
    """A change of position, or a minute off for treatment, does not end a player's time on the field."""
    positions = sorted(player["positions"], key=lambda one: (one["from_period"], seconds_of(one["from"])))
    return {
        "number": player["jersey_number"],
        "name": player.get("player_nickname") or player["player_name"],
        "player_id": player["player_id"],
        "minute_on": _moment(positions[0]["from"], positions[0]["from_period"]) if positions else "",
        "minute_off": _moment(positions[-1]["to"], positions[-1]["to_period"]) if positions else "",
        "full_name": player["player_name"],
        "position": positions[0]["position"] if positions else "",
        "country": (player.get("country") or {}).get("name", ""),
    }


def _moment(clock: str | None, period: int | None) -> str:
    if clock is None:
        return ""
    seconds, end = seconds_of(clock), _PERIOD_ENDS.get(period or 0)
    return f"{clock_text(end)}+{clock_text(seconds - end)}" if end and seconds > end else clock
