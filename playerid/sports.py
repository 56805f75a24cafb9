"""What differs between sports, as rows of data."""

from dataclasses import dataclass

from playerid.errors import InputError


@dataclass(frozen=True)
class Sport:
    """`odd_kit_role` is the role of the one player a team who wears another kit, if the sport has one."""

    name: str
    players_a_side: int
    odd_kit_role: str | None


SPORTS = {
    sport.name: sport
    for sport in (
        Sport("soccer", 11, "goalkeeper"),
        Sport("basketball", 5, None),
        Sport("american-football", 11, None),
        Sport("ice-hockey", 6, None),
        Sport("volleyball", 6, "player"),
        Sport("handball", 7, "goalkeeper"),
        Sport("rugby", 15, None),
        Sport("futsal", 5, "goalkeeper"),
        Sport("field-hockey", 11, "goalkeeper"),
        Sport("lacrosse", 10, None),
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
