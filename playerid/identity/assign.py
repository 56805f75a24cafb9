"""Gives each segment of a match a role, a team and a number, with nobody in two places at once."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from playerid.arrays import Floats, Ints
from playerid.corrections import Correction
from playerid.evidence import Table, table
from playerid.facts import Facts
from playerid.groups import means
from playerid.identity.appearance import Gallery
from playerid.identity.kits import find_kits
from playerid.identity.lineups import MatchClock
from playerid.identity.naming import Identity, Squads
from playerid.identity.options import PLAYERS, UNKNOWN, by_kit, option_prior, reweighted
from playerid.identity.passage import Passage, Rules, passages
from playerid.identity.pins import Pins
from playerid.identity.roles import declared_roles, role_evidence
from playerid.identity.segments import apparent_roles
from playerid.identity.teams import Team, name_teams, number_prior, practice_teams
from playerid.numbers import NUMBERS, READER_PRIOR
from playerid.people import GOALKEEPER, OTHER, REFEREE, ROLES
from playerid.probability import normalised

NAMES_AT = 0.6  # the least confidence at which a number is reported
_ESTABLISHED = 0.95
_STRANGERS = 8  # all those not yet seen weigh as much as this many who were
_SUREST = 0.995  # short of a correction
# `options` and `chances` are the two likeliest people; `kits` the belief in either kit's team and in neither.
VERDICT = np.dtype(
    [("claim", "i4"), ("options", "i4", 2), ("chances", "f4", 2), ("kits", "f4", 3), ("eliminated", "?")]
)


class Assignment:
    """Learns kits, teams, numbers and looks from the whole match, and then settles it passage by passage.

    `pins` are corrections by segment. `known` are the teams of an earlier assignment, whose names are kept where
    the kits still match. `videos` are the videos' names.
    """

    def __init__(
        self,
        segments: Table,
        facts: Facts,
        pins: Mapping[int, Correction] | None = None,
        videos: Sequence[str] = ("",),
        least: float = NAMES_AT,
        known: Sequence[Team] = (),
    ) -> None:
        self.segments, self._facts, pins = segments, facts, pins or {}
        self.verdicts = table(VERDICT, len(segments), claim=UNKNOWN)
        self.chains, self.teams = np.arange(len(segments)), list[Team]()
        self.identities: list[Identity] = [Identity("other")] * len(segments)
        clock = MatchClock(facts.periods, videos)
        if not len(segments):
            return
        kits = find_kits(segments)
        self._wears, self._declared = kits.likelihoods(segments), declared_roles(segments)
        self._places, self._roles = clock.of_segments(segments), np.zeros((len(segments), 3), np.float32)
        self._divide(pins)
        sides, named, seen = self._first_look(len(kits.centres))

        hints = [(pin.team, self._wears[segment, :2]) for segment, pin in pins.items() if pin.team]
        if facts.practice:
            self.teams = practice_teams(kits.colours, facts.roster)
        else:
            self.teams = name_teams(kits.colours, seen, facts.roster, known, hints)
        self.squads = Squads(self.teams, facts.roster, clock)
        self._pins = self._pinned(pins)
        for segment, option in self._pins.options().items():
            named[self.chains == self.chains[segment]], seen.reshape(-1)[option] = UNKNOWN, 1
            named[segment], sides[segment] = option, option // len(NUMBERS)
        self._gallery = Gallery(segments, self.chains, sides, named)
        priors = np.array(
            [number_prior(facts.roster, self.teams[min(kit, len(self.teams) - 1)].name) for kit in (0, 1)]
        )
        # Whoever was read clearly once is likely to be seen again.
        prior = option_prior(normalised(_STRANGERS * priors + (seen > _ESTABLISHED)))
        limit = np.inf if facts.practice else facts.sport.players_a_side
        self._rules = Rules(prior, self.squads.persons(), self.squads.declared(), limit, least)
        self._settle(range(len(self._spans)))

    def amend(self, pins: Mapping[int, Correction]) -> None:
        """Other corrections, quickly: only the passages that hold a changed one are settled again."""
        before, self._pins = self._pins.said, self._pinned(pins)
        changed = [segment for segment in {*before, *pins} if before.get(segment) != self._pins.said.get(segment)]
        self._divide({*before, *pins})
        self._settle([place for place, (members, _) in enumerate(self._spans) if np.isin(changed, members).any()])

    def _divide(self, pinned: Iterable[int]) -> None:
        self._spans = list(passages(self.segments, np.isin(np.arange(len(self.segments)), list(pinned))))
        self._last: tuple[int, Passage] | None = None

    def _passage(self, place: int) -> Passage:
        if self._last is None or self._last[0] != place:  # a short video's one passage serves both passes
            self._last = place, Passage(self.segments.take(self._spans[place][0]))
        return self._last[1]

    def _pinned(self, pins: Mapping[int, Correction]) -> Pins:
        return Pins(pins, self.segments, self._wears, self.teams, self._facts.roster, self._wearer)

    def _first_look(self, kit_count: int) -> tuple[Ints, Ints, Floats]:
        """With no roster: each segment's side and, if sure, option; and how surely each kit's numbers were seen."""
        sides, named = np.zeros(len(self.segments), int), np.full(len(self.segments), UNKNOWN)
        prior, seen = option_prior(np.array([READER_PRIOR] * 2)), np.zeros(PLAYERS)
        for place, (members, count) in enumerate(self._spans):
            passage, core, wears = self._passage(place), members[:count], self._wears[members]
            roles = role_evidence(
                passage.segments,
                wears,
                self._declared[members],
                passage.conflicts,
                self._facts.sport,
                self._facts.practice,
            )
            roles[:, 1] *= kit_count > 1
            beliefs, chains = (rows[:count] for rows in passage.linked(prior, passage.evidence(roles)))
            self._roles[core], self.chains[core], sides[core] = (
                roles[:count],
                members[chains],
                by_kit(beliefs).argmax(1),
            )
            beliefs[passage.segments["off_field"][:count]] = 0
            named[core] = np.where(beliefs[:, :PLAYERS].max(1) > _ESTABLISHED, beliefs.argmax(1), UNKNOWN)
            seen = np.maximum(seen, beliefs[wears[:count, 2] < 0.5, :PLAYERS].max(0, initial=0))
        return sides, named, seen.reshape(2, -1)

    def _settle(self, places: Iterable[int]) -> None:
        places, claims, fixed = list(places), self.verdicts["claim"], self._pins.options()
        for place in places:
            claims[self._spans[place][0][: self._spans[place][1]]] = UNKNOWN
        claims[list(fixed)] = list(fixed.values())
        for place in places:
            (members, count), passage = self._spans[place], self._passage(place)
            core, pinned, expected = (
                members[:count],
                np.isin(members, list(self._pins.said)),
                self.squads.expected(self._places[members]),
            )
            nameless = passage.segments["off_field"] | np.isin(members, self._pins.beyond_the_options())
            evidence = passage.evidence(self._roles[members])
            evidence = reweighted(evidence, evidence * expected * self._gallery.likelihoods(members), self._rules.prior)
            for row in np.flatnonzero(pinned).tolist():
                evidence[row] = normalised((normalised(evidence[row]) + 1e-9) * self._pins.allowed(members[row]))
            verdict = passage.settled(self._rules, evidence, expected, claims[members], pinned, nameless)
            beliefs, rows = verdict.beliefs[:count], np.arange(count)
            best = np.where(verdict.claims[:count] == UNKNOWN, beliefs[:, :PLAYERS].argmax(1), verdict.claims[:count])
            second = (beliefs[:, :PLAYERS] * (self._rules.persons != self._rules.persons[best, None])).argmax(1)
            options = np.column_stack([best, second])
            self.verdicts[core] = table(
                VERDICT,
                count,
                claim=verdict.claims[:count],
                options=options,
                chances=beliefs[rows[:, None], options],
                kits=normalised(by_kit(beliefs)),
                eliminated=verdict.eliminated[:count],
            )
            self._name(core)

    def _name(self, core: Ints) -> None:
        segments, declared, sport = self.segments.take(core), self._declared[core], self._facts.sport
        looks = apparent_roles(segments)
        in_no_kit = means(self._wears[:, 2], self.chains, len(self.chains), self.segments["kit_weight"])[
            self.chains[core]
        ]
        odd_kit = (in_no_kit > 0.85) & (sport.odd_kit_role == "goalkeeper") & (not self._facts.practice)
        keeps_goal = np.where(declared >= 0, declared == GOALKEEPER, odd_kit | (looks[:, GOALKEEPER] > 0.8))
        officiates = np.where(declared >= REFEREE, declared == REFEREE, looks[:, REFEREE] > looks[:, OTHER])
        kits = self.verdicts["kits"][core]
        sure = (normalised(kits[:, :2]).max(1) > 0.75) | self._facts.practice
        columns = (
            core,
            kits[:, : len(self.teams)].argmax(1),
            sure,
            (kits[:, 2] > 0.5) | segments["off_field"],
            keeps_goal,
            officiates,
        )
        for segment, side, in_team, stands_by, keeper, official in zip(*(c.tolist() for c in columns), strict=True):
            role, claim = ROLES[keeper], int(self.verdicts["claim"][segment])
            if claim != UNKNOWN:
                verdict = self.verdicts[segment]
                who = self.candidate(segment, claim, float(verdict["chances"][0]), role)
                who = replace(who, basis="roster") if verdict["eliminated"] else who
            elif stands_by:
                who = Identity(ROLES[REFEREE if official else OTHER])
            else:
                who = Identity(role, self.teams[side].name if in_team else "")
            self.identities[segment] = self._pins.corrected(segment, who) if segment in self._pins.said else who

    def runner_up(self, segment: int) -> Identity:
        """Beliefs too faint to follow say little, so then it is the number that the chain's reads like next best."""
        (best, second), chance = self.verdicts["options"][segment].tolist(), float(self.verdicts["chances"][segment, 1])
        if chance < 0.01:
            logs = self.segments["numbers"][self.chains == self.chains[segment]].sum(0)
            logs = np.tile(logs, 2) + np.log(self._rules.prior[:PLAYERS])
            same_kit = np.arange(PLAYERS) // len(NUMBERS) == best // len(NUMBERS)
            second = int(
                np.where(same_kit & (self._rules.persons != self._rules.persons[best]), logs, -np.inf).argmax()
            )
        return self.candidate(segment, second, chance)

    def candidate(self, segment: int, option: int, chance: float, role: str = "player") -> Identity:
        """The identity that a segment would have with this option."""
        team, number = self.squads.team_and_number(option)
        return Identity(
            role, team.name, number, *self._wearer(segment, team.name, number), min(chance, _SUREST) * team.certainty
        )

    def _wearer(self, segment: int, team: str, number: str, name: str = "") -> tuple[str, str]:
        return self.squads.wearer(team, number, tuple(self.segments["colour"][segment]), self._places[segment], name)
