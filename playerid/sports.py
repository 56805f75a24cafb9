"""What differs between sports, as rows of data."""

from dataclasses import dataclass

from playerid.errors import InputError


@dataclass(frozen=True)
class Sport:
    """`odd_kit_role` is the role of the one player a team who wears another kit, if the sport has one.

    `metres` are the usual length and width of its field.
    """

    name: str
    players_a_side: int
    odd_kit_role: str | None
    metres: tuple[float, float] | None = None


SPORTS = {
    sport.name: sport
    for sport in (
        Sport("soccer", 11, "goalkeeper", (105, 68)),
        Sport("basketball", 5, None, (28, 15)),
        Sport("american-football", 11, None, (109.7, 48.8)),
        Sport("ice-hockey", 6, None, (60, 26)),
        Sport("volleyball", 6, "player", (18, 9)),
        Sport("handball", 7, "goalkeeper", (40, 20)),
        Sport("rugby", 15, None, (100, 70)),
        Sport("futsal", 5, "goalkeeper", (40, 20)),
        Sport("field-hockey", 11, "goalkeeper", (91.4, 55)),
        Sport("lacrosse", 10, None, (100, 55)),
    )
}
ANY_SPORT = Sport("", 15, "goalkeeper")


def find_sport(name: str | None) -> Sport:
    if not name:
        return ANY_SPORT
    key = "-".join(name.casefold().replace("_", " ").split())
    if key not in SPORTS:
        raise InputError(f"unknown sport {name!r}; choose from {', '.join(SPORTS)}")
    return SPORTS[key]
