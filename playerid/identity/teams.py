"""Says which of the roster's teams wears which kit, and what numbers to expect on each."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from playerid.arrays import Floats
from playerid.colours import Bgr, clean_colour, colour_distance, colour_name
from playerid.numbers import INDEX, NUMBERS, READER_PRIOR
from playerid.probability import normalised, softmax
from playerid.roster import Roster

_OFF_THE_ROSTER = 0.04  # the share of players whom a roster is expected to miss
_DECIDED = 0.9
_SAME_COLOUR = 15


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
    return (1 - _OFF_THE_ROSTER) * normalised(listed) + _OFF_THE_ROSTER * READER_PRIOR if listed.any() else READER_PRIOR


def name_teams(colours: list[Bgr], seen: Floats, roster: Roster, known: Sequence[Team]) -> list[Team]:
    """`seen[kit, number]` is the probability that someone in that kit wears that number."""
    options: list[str | None] = [*roster.teams, None, None][: max(2, len(roster.teams))]
    pairings = list(dict.fromkeys(permutations(options, len(colours))))
    fits = [
        sum(_fit(colours[kit], seen[kit], roster, team) for kit, team in enumerate(pairing)) for pairing in pairings
    ]
    chances = softmax(np.array(fits, float))
    best, certainty = pairings[int(chances.argmax())], float(chances.max())
    decided = best if certainty >= _DECIDED else (None,) * len(colours)
    teams: list[Team] = []
    for colour, team in zip(colours, decided, strict=True):
        clean = clean_colour(colour) if len({colour_name(each) for each in colours}) == len(colours) else colour
        if team is not None:
            teams.append(Team(team, colour, roster.colour(team) or clean, True, certainty))
            continue
        alike = [
            team.name for team in known if not team.on_roster and colour_distance(team.colour, colour) < _SAME_COLOUR
        ]
        base = colour_name(colour)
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
