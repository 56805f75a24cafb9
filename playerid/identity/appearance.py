"""Learns from the match's own named segments what each player looks like, and who else looks like them."""

import numpy as np

from playerid.arrays import Bools, Floats, Ints
from playerid.evidence import TRAITS, Table
from playerid.groups import means, ranks, sums, unit
from playerid.identity.kits import shots_of
from playerid.identity.options import PLAYERS, UNKNOWN
from playerid.numbers import NUMBERS

# How many deviations nearer a player lies to their own other pictures than a team-mate does: fitted by
# benchmarks/calibration.py, and then moved by the match's own players, against whom it counts as this many.
_SEPARATION, _SEPARATION_WEIGHT = 1.3, 12
_SHOT_WEIGHT, _WHITENING_WEIGHT = 1, 300
_MOST_NATS = 4.0


class Gallery:
    """Segments joined in a chain count as one witness, and are never compared with themselves.

    `kits` is each segment's likeliest kit, or 2 for a bystander; `named` its option where that is sure.
    """

    def __init__(self, segments: Table, chains: Ints, kits: Ints, named: Ints) -> None:
        found, self._chains = np.unique(chains, return_inverse=True)
        count, looks = len(found), segments["figure_weight"]
        totals = sums(looks, self._chains, count)
        self._shares, self._sure = looks / totals[self._chains].clip(1e-9), totals / (totals + 2)
        kit, who = kits[found], np.full(count, UNKNOWN)
        np.maximum.at(who, self._chains, named)
        traits = means(segments["traits"], self._chains, count, looks)
        # The kit and the shot's light are common to all, and would hide what is not.
        shots, shot_count = shots_of(segments)
        traits = traits - means(traits, kit, 3, self._sure)[kit]
        place = shots[found] * 3 + kit
        in_shot = sums(traits * self._sure[:, None], place, 3 * shot_count)
        traits -= (in_shot / (sums(self._sure, place, 3 * shot_count)[:, None] + _SHOT_WEIGHT))[place]
        kinds = traits.reshape(count, 2, TRAITS)
        kinds /= np.sqrt(np.einsum("i,ijk->j", self._sure, kinds**2) / count + 1e-6)[:, None]  # both count alike

        known = (who != UNKNOWN) & (totals > 0)
        self.options, column = np.unique(who[known], return_inverse=True)
        self._logs = np.zeros((count, len(self.options)), np.float32)
        if known.any():
            # Half of the named chains teach what to ignore, so that the other half can test it fairly.
            teaches = ranks(totals[known], column) % 2 == 0
            traits = unit(traits @ _whitening(traits[known][teaches], column[teaches]))
            self._compare(traits, np.flatnonzero(known), column, ~teaches, kit[:, None] == self.options // len(NUMBERS))

    def _compare(self, traits: Floats, known: Ints, column: Ints, tests: Bools, team_mates: Floats) -> None:
        pictures = traits[known] * self._sure[known, None]
        gallery, weights = sums(pictures, column, len(self.options)), sums(self._sure[known], column, len(self.options))
        alike, others = traits @ unit(gallery).T, np.tile(weights, (len(traits), 1))
        alike[known, column] = np.einsum("ij,ij->i", traits[known], unit(gallery[column] - pictures))
        others[known, column] -= self._sure[known]
        # A short chain, or a player seen only briefly, says less.
        clarity = np.sqrt(self._sure[:, None] * np.minimum(others, 1).clip(0)) * (others > 1e-4)
        rivals = team_mates.copy()
        rivals[known, column] = False
        deviation = np.sqrt(((alike[rivals] ** 2).sum() + 20 / 25) / (rivals.sum() + 20))
        scores, own = alike / deviation, clarity[known, column] * tests
        separation = (own @ scores[known, column] + _SEPARATION * _SEPARATION_WEIGHT) / (own @ own + _SEPARATION_WEIGHT)
        apart = max(separation, 0) * clarity * team_mates
        self._logs[:] = (apart * scores - apart**2 / 2).clip(-_MOST_NATS, _MOST_NATS)

    def likelihoods(self, members: Ints) -> Floats:
        """For these segments and every option. A chain's evidence is shared out among its segments."""
        ratios = np.ones((len(members), PLAYERS + 1), np.float32)
        ratios[:, self.options] = np.exp(self._logs[self._chains[members]] * self._shares[members, None])
        return ratios


def _whitening(traits: Floats, players: Ints) -> Floats:
    """Shrinks the directions in which one player's own pictures differ: pose, distance and light."""
    count = len(np.unique(players))
    residuals = traits - means(traits, players, players.max() + 1)[players]
    scatter = residuals.T @ residuals
    scatter = scatter * (len(traits) - count) * len(scatter) / max(np.trace(scatter), 1e-9)
    spreads, axes = np.linalg.eigh(scatter + _WHITENING_WEIGHT * np.eye(len(scatter)))
    return axes / np.sqrt(spreads)
