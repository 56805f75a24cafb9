"""A roster as the table that `playerid roster` prints, which reads back as the same roster."""

from playerid.clock import clock_text
from playerid.colours import hex_code
from playerid.roster.model import Entry, Moment, Roster


def listed(roster: Roster) -> tuple[list[str], list[list[str]]]:
    """Its header and rows. A player has a row for each spell on the field."""
    timed, extra = any(entry.spells for entry in roster.entries), roster.extra_columns
    second = {roster.id_of(entry): f"/{entry.number}" for entry in roster.entries if entry.usual_number}

    def row(entry: Entry, on: Moment | None, off: Moment | None) -> list[str]:
        number, colour = (
            entry.number + second.get(roster.id_of(entry), ""),
            hex_code(entry.colour) if entry.colour else "",
        )
        cells = [entry.team, number, entry.name, entry.player_id, colour, *[_minute(on), _minute(off)] * timed]
        return cells + [dict(entry.extra).get(column, "") for column in extra]

    rows = [
        row(entry, *spell)
        for entry in roster.entries
        if not entry.usual_number
        for spell in entry.spells or [(None, None)]
    ]
    return ["team", "number", "name", "player_id", "colour", *["minute_on", "minute_off"] * timed, *extra], rows


def _minute(moment: Moment | None) -> str:
    return "" if moment is None else clock_text(moment[0]) + f"+{clock_text(moment[1])}" * bool(moment[1])
