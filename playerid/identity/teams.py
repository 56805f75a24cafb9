"""Says which of the roster's teams wears which kit, and what numbers to expect on each."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from playerid.arrays import Floats
from playerid.colours import Bgr, clean_colour, colour_distance, colour_name
from playerid.errors import InputError
from playerid.numbers import INDEX, NUMBERS, READER_PRIOR
from playerid.probability import normalised, softmax
from playerid.roster import Roster
from playerid.roster.model import team_key

_OFF_THE_ROSTER, _OFF_THE_LINE_UP = 0.04, 0.004  # the share of players whom each is expected to miss
_DECIDED = 0.9
_SAME_COLOUR = 15
_HINT = 12.0  # nats


@dataclass(frozen=True)
class Team:
    """`colour` is as filmed. `on_roster` is false where the name is only that colour's; `certainty` is the name's."""

    name: str
    colour: Bgr
    label_colour: Bgr
    on_roster: bool = False
    certainty: float = 1.0


def number_prior(roster: Roster, team: str | None) -> Floats:
    listed = np.zeros(len(NUMBERS))
    listed[[INDEX[number] for number in roster.numbers(team or "") if number in INDEX]] = 1
    missing = _OFF_THE_LINE_UP if roster.has_line_up(team or "") else _OFF_THE_ROSTER
    return (1 - missing) * normalised(listed) + missing * READER_PRIOR if listed.any() else READER_PRIOR


def practice_teams(colours: list[Bgr], roster: Roster) -> list[Team]:
    """Every kit is the one team's."""
    name = roster.teams[0] if roster.teams else "team"
    return [Team(name, colour, clean_colour(colour), bool(roster.teams)) for colour in colours]


def kit_names(colours: Sequence[Bgr]) -> list[str]:
    """What the kits are called without a roster."""
    names = [colour_name(colour) for colour in colours]
    return [f"{name} kit" if name in names[:place] else name for place, name in enumerate(names)]


def find_team(typed: str, teams: Sequence[Team], roster: Roster, place: str) -> str:
    """The team that a correction means: by its name, or by the colour that named its kit before a roster did."""
    own = {team_key(name): name for name in (*roster.teams, *(team.name for team in teams))}
    by_colour = dict(zip(kit_names([team.colour for team in teams]), (team.name for team in teams), strict=True))
    if team_key(typed) not in by_colour | own:
        raise InputError(f"{place}: there is no team {typed!r}; the teams are {', '.join(own.values())}")
    return (by_colour | own)[team_key(typed)]


def name_teams(
    colours: list[Bgr], seen: Floats, roster: Roster, known: Sequence[Team], hints: Sequence[tuple[str, Floats]]
) -> list[Team]:
    """`seen[kit, number]` is the probability that someone in that kit wears that number.

    `hints` are the teams that corrections name, each with that person's probability of either kit.
    """
    options: list[str | None] = [*roster.teams, None, None][: max(2, len(roster.teams))]
    pairings = list(dict.fromkeys(permutations(options, len(colours))))
    fits = [
        sum(_fit(colours[kit], seen[kit], roster, team) for kit, team in enumerate(pairing)) for pairing in pairings
    ]
    # Where numbers and colours have decided, a correction against the kit means only that this kit was mistaken.
    for typed, wears in hints if softmax(np.array(fits, float)).max() < _DECIDED else ():
        for place, pairing in enumerate(pairings):
            fits[place] += sum(
                _HINT * wears[kit] for kit, team in enumerate(pairing) if team_key(team or "") == team_key(typed)
            )
    chances = softmax(np.array(fits, float))
    best, certainty = pairings[int(chances.argmax())], float(chances.max())
    decided = best if certainty >= _DECIDED else (None,) * len(colours)
    teams: list[Team] = []
    for colour, team, base in zip(colours, decided, kit_names(colours), strict=True):
        clean = clean_colour(colour) if len({colour_name(each) for each in colours}) == len(colours) else colour
        if team is not None:
            teams.append(Team(team, colour, roster.colour(team) or clean, True, certainty))
            continue
        alike = [
            team.name for team in known if not team.on_roster and colour_distance(team.colour, colour) < _SAME_COLOUR
        ]
        # A colour must pass neither for a team of the roster nor for the other kit.
        taken = {name.casefold() for name in (*roster.teams, *(team.name for team in teams))}
        names = (*alike, base, f"{base} kit", *(f"{base} kit {count}" for count in range(2, 5)))
        teams.append(Team(next(name for name in names if name not in taken), colour, clean))
    return teams


def _fit(colour: Bgr, seen: Floats, roster: Roster, team: str | None) -> float:
    """The log-likelihood ratio of this kit being this team's, against a team that nobody listed."""
    if team is None:
        return 0.0
    listed = number_prior(roster, team) / READER_PRIOR
    sure = 0.9 * seen * (seen > 0.5)  # a tenth of even the sure numbers are misread
    given = roster.colour(team)
    by_colour = 0.0 if given is None else (40 - colour_distance(colour, given)) / 9
    return float(np.log(1 - sure + sure * listed).sum()) + by_colour
