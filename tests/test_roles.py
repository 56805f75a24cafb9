from dataclasses import replace

import pytest

from playerid import InputError
from playerid.people import ANYONE, GOALKEEPER, OTHER, PLAYER, REFEREE, class_role
from tests.scripted import Walk, reading, resolved, scripted_video, who

ALL = range(100)
TEAMS = [Walk(kit, ALL, x + 100 * i, 1) for kit, x in (("red", 1000), ("white", 2000)) for i in range(5)]


def role_of(walk, **facts):
    return who(resolved([walk, *TEAMS], **facts), 0, 50)


def test_a_referees_own_number_makes_no_player():
    said = role_of(Walk("black", ALL, 1700, 1, reading("17", range(40)), looks_like="referee"))
    assert (said["role"], said["number"]) == ("referee", "")


def test_a_fan_in_a_replica_shirt_is_no_player():
    fan = Walk("red", ALL, 100, 0, reading("10", range(40)), looks_like="", ground=(20, 5, -10), score=0.4)
    assert (role_of(fan)["role"], role_of(fan)["number"]) == ("other", "")
    assert role_of(replace(fan, speed=1, ground=TEAMS[0].ground, score=0.8))["number"] == "10"


def test_the_third_kit_at_one_end_keeps_that_teams_goal_and_the_one_in_the_midst_does_not():
    keeper = role_of(Walk("yellow", ALL, 200, 1), sport="soccer")
    assert (keeper["role"], keeper["team"]) == ("goalkeeper", "red")
    assert role_of(Walk("yellow", ALL, 1700, 1), sport="soccer")["role"] in ("referee", "other")


def test_a_libero_plays_for_the_team_around_them():
    said = role_of(Walk("yellow", ALL, 2250, 1, reading("3", range(40))), sport="volleyball")
    assert (said["role"], said["team"], said["number"]) == ("player", "white", "3")


def test_the_number_on_the_field_is_a_soft_limit():
    sixths = [Walk("red", ALL, 100, looks_like="", score=score / 100) for score in range(30, 80, 5)]
    soccer, basketball = (
        sum(role_of(one, sport=sport)["role"] == "player" for one in sixths) for sport in ("soccer", "basketball")
    )
    assert basketball < soccer
    assert role_of(Walk("red", ALL, 100, 2, reading("6", range(40))), sport="basketball")["number"] == "6"


def test_the_classes_of_the_users_detector_are_honoured():
    given = [replace(walk, declared="player") for walk in TEAMS]
    odd = [
        Walk("red", ALL, 100, 1, reading("9", range(40)), declared="referee"),
        Walk("red", ALL, 500, 1, declared="goalkeeper"),
        Walk("black", ALL, 1700, 1, looks_like="referee", declared="player"),
    ]
    assert [who(resolved([*odd, *given]), track, 50)["role"] for track in range(3)] == [
        "referee",
        "goalkeeper",
        "player",
    ]
    assert who(resolved([odd[2], *given]), 0, 50)["role"] == "referee"  # a detector with one class has said nothing


@pytest.mark.parametrize(
    ("role", "names"),
    [
        (PLAYER, "Player team_one player-in-possession"),
        (GOALKEEPER, "goalkeeper Goalie GK team_a_keeper"),
        (REFEREE, "referee Ref main_ref linesman"),
        (OTHER, "coach goalkeeper-coach staff"),
        (ANYONE, "person"),
        (None, "ball refrigerator team-logo player_number"),
    ],
)
def test_class_names_are_understood(role, names):
    assert {class_role(name) for name in names.split()} == {role}


def test_a_polygon_limits_the_field_of_a_fixed_camera():
    leaves, field = Walk("red", ALL, 1000, -10, reading("9", range(30))), "500,0 4000,0 4000,720 500,720"
    result = resolved([leaves, *TEAMS], field=field)
    assert [(who(result, 0, frame)["role"], who(result, 0, frame)["number"]) for frame in (40, 60)] == [
        ("player", "9"),
        ("other", ""),
    ]
    panning = scripted_video([leaves, *TEAMS])
    panning.evidence.frames["camera"][60:, 1] = 300
    with pytest.raises(InputError, match=r"the camera has moved at 6\.0 s"):
        resolved(panning, field=field)
