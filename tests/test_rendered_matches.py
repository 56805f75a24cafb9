"""Whole runs on scripted play."""

from dataclasses import replace

import numpy as np
import pytest

import playerid
from playerid.render import random_cast
from tests.conftest import rendered
from tests.helpers import tally

CAST = random_cast(3, 9, team_size=3)


def running(actor, *waypoints):
    return replace(actor, waypoints=np.array(waypoints, float))


def played(folder, cast, seconds=7):
    others = [running(one, (-1, x, 1), (seconds + 1, x, 11)) for one, x in zip(CAST[2:5], (-7, 5, 7), strict=True)]
    return rendered(folder, seconds=seconds, fps=15, cuts=(), pans=False, cast=[*cast, *others])


def test_team_mates_who_meet_and_turn_back_keep_their_names(tmp_path):
    paths = [
        [(-1, 2 * side, 0), (2, 2 * side, 6), (3, 0, 6), (4, 0, 6), (5, 2 * side, 6), (8, 2 * side, 12)]
        for side in (-1, 1)
    ]
    sample = played(tmp_path, [running(actor, *path) for actor, path in zip(CAST, paths, strict=False)])
    counts = tally(
        sample.match, playerid.identify(sample.video, sample.roster).at, [*range(5, 35, 3), *range(75, 105, 3)]
    )
    assert counts["right"] > 0.95 * counts["all"]


def test_a_player_who_leaves_and_returns_is_one_player_and_a_substitute_is_another(tmp_path):
    returns = running(CAST[0], (-1, -3, 1), (2, -3, 7), (3, -25, 7), (4, -25, 2), (5, -3, 2), (8, -3, 9))
    leaves = running(CAST[1], (-1, 1, 1), (2, 1, 7), (3, 30, 7))
    comes_on = running(replace(CAST[1], number="55", name="Z. Yew"), (4, 30, 2), (5, 1, 2), (8, 1, 9))
    sample = played(tmp_path, [returns, leaves, comes_on])
    result = playerid.identify(sample.video, sample.roster, "soccer")
    stints = result.dataframe("stints").groupby("name").size()
    assert [stints[actor.name] for actor in (returns, leaves, comes_on)] == [2, 1, 1]
    counts = tally(sample.match, result.at, [*range(0, 25, 3), *range(85, 105, 3)])
    assert counts["right"] > 0.95 * counts["all"]


def test_a_wrong_roster_names_nobody_and_forces_no_number(sample, result, tmp_path):
    result.save(tmp_path)
    worn = {actor.number for actor in sample.match.cast}
    wrong = {
        team: {str(n): f"Nobody {n}" for n in range(start, 40, 2) if str(n) not in worn}
        for start, team in enumerate("AB")
    }
    players = playerid.resolve(tmp_path, wrong).players
    assert {player.name for player in players} == {""}
    assert len(players) >= len(result.players) - 1
    assert {player.number for player in players} <= worn


@pytest.mark.parametrize("fps", [10, 60])
def test_the_frame_rate_does_not_matter(tmp_path, fps):
    sample = rendered(tmp_path, seed=5, seconds=4, fps=fps, cuts=())
    counts = tally(sample.match, playerid.identify(sample.video, sample.roster).at, range(1, 4 * fps, fps // 5))
    assert counts["right"] > 0.7 * counts["all"]
    assert counts["wrong"] < 0.04 * counts["all"]
