"""Tells players from officials and bystanders: by looks, kit, the ground underfoot, motion and place."""

import numpy as np

from playerid.arrays import Floats, Ints
from playerid.evidence import Table
from playerid.groups import means, medians, sums
from playerid.identity.graph import Conflicts
from playerid.identity.segments import apparent_roles, seconds_of
from playerid.people import GOALKEEPER, OTHER, PLAYER, REFEREE
from playerid.probability import normalised, sigmoid, softmax
from playerid.sports import Sport

_DECLARED = 0.5  # the share of boxes from which a class of the user's own detector holds
_NEVER = 1e-6
# These were fitted on the clips of benchmarks/calibration.py. First, how often a bystander seems to wear a team's
# kit, and a player another.
_IN_KIT, _ODD_KIT = 0.03, 0.08
_CROWD = 15  # plain bystanders, from which the match's own count outweighs that
_USUAL_LOOKS = -1.5  # the log-odds of looking like an official, above which a whole team's looks are its kit's
_SPORTY = -1.4  # the log-odds below which looks say no more, since officials and ball crews look like athletes too
# Nats for standing by: for each of the looks, strange ground, standing still and faint boxes.
_LOOKS, _GROUND, _STILL, _FAINT = 1.0, 4.0, 1.0, 3.0
_NUMBERED = 1.0  # and against, for a clear number
# Nats for someone in another kit being a player: for a number, a goalkeeper's looks, and a place at one end.
_ODD_NUMBERED, _GLOVES, _AT_AN_END = 2.0, 1.5, 2.0
_BRIEF_SECONDS = 0.3  # a chain of short segments repeats the same evidence, so each counts for less


def declared_roles(segments: Table) -> Ints:
    """By the classes of the user's own detector, or -1. One that calls everyone `player` has said nothing."""
    shares = segments["declared"]
    return np.where((shares.max(1) > _DECLARED) & shares[:, PLAYER + 1 :].any(), shares.argmax(1), -1)


def role_evidence(
    segments: Table, wears: Floats, declared: Ints, conflicts: Conflicts, sport: Sport, practice: bool
) -> Floats:
    """Each segment's likelihood of playing for either kit's team, and of not playing.

    `wears` is its likelihood of either kit and of neither.
    """
    roles, lengths = apparent_roles(segments), seconds_of(segments)
    # Those who are plainly players show where the game is, and what it is played on.
    company = (conflicts.seconds + 0.05)[:, None] * (wears[:, :2] * roles[:, [PLAYER]])[conflicts.other]
    sides, central = _places(segments, conflicts, company)
    official, other = (roles[:, role] / (roles[:, PLAYER] + roles[:, GOALKEEPER] + 1e-3) for role in (REFEREE, OTHER))
    # If a whole team looks like officials, that is only their kit.
    weights = segments["kit_weight"] * (1 - roles[:, OTHER]).astype(float) ** 2
    usual = medians(np.log(official + 1e-3), wears.argmax(1), 3, weights, _USUAL_LOOKS)
    looks = np.log(official / np.exp(wears[:, :2] @ (usual[:2] - _USUAL_LOOKS).clip(0)) + other + 1e-3).clip(_SPORTY)
    still = sigmoid((0.07 - segments["roaming"]) * 40) * lengths / (lengths + 3)
    faint = sigmoid((0.45 - segments["score"]) * 12)
    stands_by = _LOOKS * looks + _GROUND * _off_the_ground(segments, conflicts, company.sum(1))
    numbered = 1 / np.exp(segments["numbers"]).sum(1)
    stands_by += _STILL * still + _FAINT * faint - _NUMBERED * numbered

    # Goalkeepers and liberos wear other colours, as officials and staff do, but with a number.
    odd_kit = _ODD_KIT * np.exp(_ODD_NUMBERED * numbered) * (1.0 if sport.odd_kit_role else 0.1)
    if sport.odd_kit_role == "goalkeeper":
        gloves = np.log((roles[:, GOALKEEPER] + 0.01) / (roles[:, REFEREE] + roles[:, OTHER] + 0.01)).clip(0)
        odd_kit *= np.exp(_GLOVES * gloves + _AT_AN_END * (0.5 - central))
    plays = wears[:, :2] + (wears[:, 2] * (1.0 if practice else odd_kit))[:, None] * sides
    # A crowd in dark coats may all seem to wear the dark kit, which then says little.
    crowd = wears[(roles[:, OTHER] > 0.5) & (segments["figure_weight"] > 1), :2]
    in_kit = (crowd.sum(0) + _CROWD * _IN_KIT) / (len(crowd) + _CROWD)
    against = (wears[:, 2] + wears[:, :2] @ in_kit) * np.exp(stands_by) / plays.sum(1)
    evidence = np.column_stack([normalised(plays), against ** ((lengths + 0.1) / (lengths + 0.1 + _BRIEF_SECONDS))])
    evidence[declared >= REFEREE, :2] *= _NEVER
    evidence[np.isin(declared, (PLAYER, GOALKEEPER)), 2] *= _NEVER
    return normalised(evidence)


def _places(segments: Table, conflicts: Conflicts, company: Floats) -> tuple[Floats, Floats]:
    """The chance of each team for someone in neither kit, whose own side stands nearer on the whole.

    Also how much they are in the midst of the players, from 0 to 1: a referee is, and a goalkeeper is not.
    """
    count, one = len(segments), conflicts.one
    offsets = segments["middle"][conflicts.other] - segments["middle"][one]
    distances, totals = np.linalg.norm(offsets, axis=1), sums(company, one, count)
    to_teams = sums(company * distances[:, None], one, count) / totals.clip(1e-9)
    known = totals.min(1) > np.maximum(seconds_of(segments), 0.1)
    sides = 0.1 + 0.8 * softmax(-8 * to_teams / to_teams.mean(1, keepdims=True).clip(1e-9))
    aside = np.abs(means(np.sign(offsets[:, 0]), one, count, company.sum(1)))
    return np.where(known[:, None], sides, 0.5), np.where(known, 1 - aside**4, 0.5)


def _off_the_ground(segments: Table, conflicts: Conflicts, company: Floats) -> Floats:
    """From 0 to 1: how unlike the ground under the players on screen is that under each segment."""
    unlike = np.linalg.norm(
        (segments["ground"][conflicts.one] - segments["ground"][conflicts.other]) * [0.6, 1, 1], axis=1
    )
    known = np.isfinite(unlike)
    one, company, count = conflicts.one[known], company[known], len(segments)
    shared = means(np.exp(-((unlike[known] / 12) ** 2)), one, count, company)
    witnesses = sums(company, one, count) / (seconds_of(segments) + 0.05)
    return np.exp(-shared / 0.1) * witnesses / (witnesses + 2)
