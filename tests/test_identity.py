from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from playerid import InputError, load_roster
from playerid.identity import passage
from playerid.identity.vote import number_evidence
from playerid.numbers import INDEX, NUMBERS
from playerid.roster import Entry, Roster
from tests.scripted import SHIRTS, Walk, reading, reads_table, resolved, roster_of, scripted_video, who

ALL = range(100)
RED, WHITE = (
    Walk("red", ALL, 2000, reads=reading("4", range(30))),
    Walk("white", ALL, 3000, reads=reading("5", range(30))),
)


def test_unreadable_frames_inherit_in_both_directions():
    result = resolved([Walk("red", ALL, 100, reads=reading("23", range(45, 55))), WHITE])
    seen = [who(result, 0, frame) for frame in (0, 50, 99)]
    assert [(one["team"], one["number"]) for one in seen] == [("red", "23")] * 3
    assert [one["source"] for one in seen] == ["inherited", "read", "inherited"]


def test_someone_who_never_shows_a_number_has_a_team_and_no_number():
    one = who(resolved([Walk("red", ALL, 100), RED, WHITE]), 0, 10)
    assert (one["role"], one["team"], one["number"], one["confidence"]) == ("player", "red", "", 0)


def test_three_clear_reads_outvote_hundreds_of_weak_ones():
    reads = reading(("8", 0.15), range(600)) | reading("3", (610, 620, 630))
    assert NUMBERS[number_evidence(reads_table(reads)).argmax()] == "3"


def test_frames_of_one_moment_are_one_witness():
    once, many = reads_table({0: ("8", 0.5)}), reads_table(reading(("8", 0.5), range(50)))
    many["time"] /= 100
    assert number_evidence(many) == pytest.approx(number_evidence(once))


def test_a_lone_digit_supports_the_numbers_that_contain_it():
    evidence = number_evidence(reads_table(reading("7", range(0, 30, 5))))[0]
    assert min(evidence[INDEX["17"]], evidence[INDEX["27"]]) > evidence[INDEX["18"]] + 2


def test_the_weaker_claim_to_a_number_gives_way():
    result = resolved([Walk("red", ALL, 100, reads={5: ("4", 0.9)}), RED, WHITE])
    assert (who(result, 0, 5)["number"], who(result, 1, 5)["number"]) == ("", "4")


def test_both_teams_may_wear_a_number_and_0_is_not_00():
    walks = [
        Walk(kit, ALL, x, reads=reading(n, range(20)))
        for kit, x, n in (("red", 0, "0"), ("red", 500, "00"), ("white", 900, "0"))
    ]
    assert [player.player_id for player in resolved(walks).players] == ["red:0", "red:00", "white:0"]


def test_a_name_crosses_a_short_occlusion_but_not_a_cut():
    walks = [Walk("red", range(40), 100, 5, reading("9", range(20))), Walk("red", range(45, 100), 325, 5), WHITE]
    assert who(resolved(walks), 1, 80)["number"] == "9"
    assert who(resolved(scripted_video(walks, cuts=[42])), 1, 80)["number"] == ""


def test_numbers_mend_a_swap_where_the_tracker_was_in_doubt():
    before, after = range(0, 30), range(70, 100)
    first = Walk("red", ALL, 100, 1, reading("9", before) | reading("16", after), {50: 0.3})
    second = Walk("red", ALL, 200, -1, reading("16", before) | reading("9", after), {50: 0.3})
    result = resolved([first, second, WHITE])
    assert [who(result, 0, frame)["number"] for frame in (40, 60)] == ["9", "16"]


def test_numbers_match_kits_to_the_rosters_teams():
    result = resolved([RED, WHITE], roster=roster_of(Owls="5 6 7", Foxes="4 8 9"))
    assert [(player.team, player.name) for player in result.players] == [("Foxes", "Foxes 4"), ("Owls", "Owls 5")]


def test_nobody_is_named_unless_numbers_or_colours_tell_the_teams_apart():
    roster = roster_of(Owls="4 5", Foxes="4 5")
    result = resolved([RED, WHITE], roster=roster)
    assert [(player.team, player.number, player.name) for player in result.players] == [
        ("red", "4", ""),
        ("white", "5", ""),
    ]
    assert "colour column" in result.summary()
    coloured = Roster(tuple(replace(e, colour=SHIRTS["red" if e.team == "Owls" else "white"]) for e in roster.entries))
    assert {player.name for player in resolved([RED, WHITE], roster=coloured).players} == {"Owls 4", "Foxes 5"}


def test_a_number_missing_from_the_roster_is_reported_without_a_name():
    stranger = Walk("red", ALL, 100, reads=reading("88", range(40)))
    result = resolved([stranger, RED, WHITE], roster=roster_of(Owls="5 6", Foxes="4 8 86"))
    assert [who(result, 0, 0)[key] for key in ("team", "number", "name")] == ["Foxes", "88", ""]
    assert "not on the roster" in result.summary()


def test_a_number_that_two_players_share_gets_no_name():
    roster = Roster((*roster_of(Owls="5", Foxes="4").entries, Entry("Foxes", "4", "Another")))
    assert [who(resolved([RED, WHITE], roster=roster), 0, 0)[key] for key in ("number", "name")] == ["4", ""]


def test_one_teams_roster_names_that_team_alone():
    walks = [RED, WHITE, Walk("red", ALL, 100, reads=reading("9", range(20)))]
    names = {player.player_id: player.name for player in resolved(walks, roster=roster_of(Foxes="4 9 12")).players}
    assert names == {"Foxes:4": "Foxes 4", "Foxes:9": "Foxes 9", "white:5": ""}


def test_a_third_kit_is_a_goalkeeper_only_where_the_sport_has_one():
    crowd = [Walk(kit, ALL, x + 100 * i) for kit, x in (("red", 1500), ("white", 3100)) for i in range(4)]
    odd = [Walk("yellow", ALL, 100, reads=reading("1", range(30))), Walk("black", ALL, 2500, looks_like="referee")]
    walks, roster = [*odd, RED, WHITE, *crowd], roster_of(Owls="5 13", Foxes="1 4")
    soccer = resolved(walks, roster=roster, sport="soccer")
    assert [who(soccer, 0, 0)[key] for key in ("role", "name")] == ["goalkeeper", "Foxes 1"]
    assert who(soccer, 1, 0)["role"] == "referee"
    assert who(resolved(walks, sport="basketball"), 0, 0)["number"] == ""


def test_videos_share_their_teams_and_not_their_moments():
    halves = [scripted_video([RED, WHITE], name) for name in ("first.mp4", "second.mp4")]
    players = resolved(*halves).players
    assert [(player.player_id, round(player.seconds_on_screen, 3)) for player in players] == [
        ("red:4", 20),
        ("white:5", 20),
    ]


def test_frames_between_detections_are_filled_in():
    result = resolved([Walk("red", range(0, 100, 3), 100, 2), WHITE])
    assert result.at(4).xyxy[0].tolist() == pytest.approx([108, 300, 148, 400])


@st.composite
def walks(draw):
    start = draw(st.integers(0, 40))
    frames = range(start, start + draw(st.integers(1, 40)), draw(st.sampled_from([1, 2, 7])))
    read = st.tuples(st.sampled_from(["7", "17", "0"]), st.floats(0.05, 0.99))
    reads, doubts = (
        draw(st.dictionaries(st.sampled_from(frames), value, max_size=6)) for value in (read, st.floats(0, 0.5))
    )
    kit, x = draw(st.sampled_from(["red", "red", "white", "yellow"])), draw(st.integers(200, 500))
    return Walk(kit, frames, x, draw(st.integers(-3, 3)), reads, doubts)


@given(
    st.lists(walks(), min_size=1, max_size=9), st.sampled_from([None, roster_of(A="7 17", B="0 7"), roster_of(A="7")])
)
def test_nobody_is_ever_in_two_places(walks, roster):
    result = resolved(walks, roster=roster)
    for frame in range(result.frame_count()):
        found = result.at(frame)
        named = found.data["player_id"][found.data["number"] != ""]
        assert len(set(named)) == len(named)
        assert len(set(found.tracker_id)) == len(found)
        assert np.all((found.confidence >= 0) & (found.confidence <= 1))
        assert all(found.data["team"][found.data["number"] != ""])


@given(st.lists(walks(), min_size=4, max_size=9))
def test_nobody_is_in_two_places_across_the_passages_of_a_long_match(walks):
    with patch.object(passage, "PASSAGE_SEGMENTS", 2):
        result = resolved(walks)
    for frame in range(result.frame_count()):
        named = [player for player in result.at(frame).data["player_id"] if player]
        assert len(set(named)) == len(named)


def test_a_pause_in_the_recording_is_not_time_on_screen():
    video = scripted_video([RED, WHITE])
    for _, rows in video.evidence.tables[:-1]:
        rows["time"] += 3600 * (rows["frame"] >= 50)
    assert [player.seconds_on_screen for player in resolved(video).players] == pytest.approx([10, 10])


def test_a_track_is_split_where_its_kit_or_its_number_changes():
    recoloured = Walk("red", ALL, 100, reads=reading("9", range(20)), changes=(50, "white"))
    renumbered = Walk("red", ALL, 900, reads=reading("23", range(20)) | reading("18", range(80, 100)))
    result = resolved([recoloured, renumbered, RED, WHITE])
    assert [(who(result, 0, frame)["team"], who(result, 0, frame)["number"]) for frame in (45, 55)] == [
        ("red", "9"),
        ("white", ""),
    ]
    assert [who(result, 1, frame)["number"] for frame in (30, 70)] == ["23", "18"]


def test_reads_taken_while_boxes_overlap_count_for_less():
    clear, covered = (reads_table(reading(("8", 0.8), range(0, 20, 5))) for _ in range(2))
    covered["covered"] = 0.9
    assert np.ptp(number_evidence(covered)) < 0.4 * np.ptp(number_evidence(clear))


def test_looks_learned_from_named_tracks_carry_a_name_across_a_cut():
    numbers, shots = ["7", "9", "21", "30", "45"], [range(at, at + 40) for at in range(0, 200, 40)]
    walks = [
        Walk("red", frames, 300 * place, reads=reading(number, frames[:20]) if shot < 4 else {}, face=place)
        for shot, frames in enumerate(shots)
        for place, number in enumerate(numbers)
    ]
    stranger = Walk("red", shots[-1], 2500, face=99)
    result = resolved(scripted_video([*walks[:-1], stranger, Walk("white", range(40), 3000)], cuts=[40, 80, 120, 160]))
    assert [who(result, track, 180)["number"] for track in range(20, 25)] == [*numbers[:4], ""]
    assert {support.via for support in result.explain(180, 20).reads} == {"appearance"}


def test_an_explanation_gives_the_reads_and_the_runner_up():
    reads = reading(("9", 0.9), range(0, 20, 5))
    walks = [
        Walk("red", range(40), 100, 5, reads | reading(("8", 0.9), (30, 35))),
        Walk("red", range(45, 100), 325, 5),
        WHITE,
    ]
    why = resolved(walks).explain(80, 1)
    assert (why.identity.number, why.runner_up.number) == ("9", "89")  # each digit was read alone
    assert why.runner_up.confidence < why.best.confidence == why.identity.confidence
    assert sorted((one.frame, one.track_id, one.number, one.via) for one in why.reads) == [
        (frame, 0, "9", "link") for frame in reads
    ]
    with pytest.raises(InputError, match=r"has the tracks \[1, 2\], not 0"):
        resolved(walks).explain(80, 0)


def test_a_player_with_two_numbers_is_one_player_in_one_place():
    roster = load_roster({"Foxes": {"4": "Al", "15/44": "Bo"}, "Owls": {"5": "Cy"}})
    home, away = (Walk("red", ALL, x, reads=reading(n, range(20))) for x, n in ((100, "15"), (900, "44")))
    result = resolved([home, away, RED, WHITE], roster=roster)
    assert [who(result, track, 0)["name"] for track in (0, 1)].count("Bo") == 1
    halves = [scripted_video([walk, RED, WHITE], f"{walk.x}.mp4") for walk in (home, away)]
    assert [
        (p.player_id, round(p.seconds_on_screen)) for p in resolved(*halves, roster=roster).players if p.name == "Bo"
    ] == [("Foxes:15", 20)]


def test_at_practice_every_kit_is_the_one_team():
    walks = [
        RED,
        WHITE,
        Walk("yellow", ALL, 100, reads=reading("1", range(30))),
        replace(WHITE, x=600, reads={5: ("4", 0.9)}),
    ]
    result = resolved(walks, roster=roster_of(Owls="1 4 5"), sport="basketball", practice=True)
    assert [who(result, track, 0)["name"] for track in range(4)] == ["Owls 4", "Owls 5", "Owls 1", ""]
    with pytest.raises(InputError, match="the one that practises"):
        resolved(walks, roster=roster_of(Owls="1", Foxes="2"), practice=True)


def test_at_practice_the_shirts_colour_tells_two_who_share_a_number_apart():
    roster = Roster(tuple(Entry("Owls", "4", kit, colour=SHIRTS[kit]) for kit in ("red", "white")))
    result = resolved([RED, replace(RED, kit="white", x=100)], roster=roster, practice=True)
    assert [who(result, track, 0)["name"] for track in (0, 1)] == ["red", "white"]


def line_up(*rows):
    header = ["team", "number", "name", "minute_on", "minute_off"]
    return load_roster([header, ("Owls", 5, "Cy", "", ""), *(("Foxes", *row) for row in rows)])


def test_only_a_declared_line_up_names_by_elimination():
    walks = [Walk("red", ALL, 100), RED, Walk("red", ALL, 900, reads=reading("9", range(30))), WHITE]
    assert who(resolved(walks, roster=roster_of(Foxes="4 9 12", Owls="5")), 0, 0)["number"] == ""
    roster = line_up((4, "Al", 0, ""), (9, "Bo", 0, ""), (12, "Di", 0, ""), (20, "Ed", "", ""))
    result = resolved(walks, roster=roster)
    assert [who(result, 0, 0)[key] for key in ("name", "source")] == ["Di", "roster"]
    assert who(result, 1, 50)["source"] == "inherited"
    assert who(resolved([Walk("red", ALL, 1500), *walks], roster=roster), 0, 0)["name"] in ("", "Di")


@pytest.mark.parametrize(("period", "name"), [("0:00=0", "Early"), ("45:00=0", "Early"), ("70:00=0", "Late")])
def test_substitution_times_tell_who_is_on_the_field(period, name):
    walks = [Walk("red", ALL, 100), RED, Walk("red", ALL, 900, reads=reading("9", range(30))), WHITE]
    roster = line_up((4, "Al", 0, ""), (9, "Bo", 0, ""), (12, "Early", 0, 60), (13, "Late", 60, ""))
    assert who(resolved(walks, roster=roster, periods=[period]), 0, 0)["name"] == name
    assert who(resolved(walks, roster=roster), 0, 0)["name"] == ""
    shared = line_up((4, "Al", 0, ""), (9, "Early", 0, 60), (9, "Late", 60, ""))
    assert who(resolved(walks, roster=shared, periods=[period]), 2, 0)["name"] == name


def test_added_time_belongs_to_its_own_period():
    walks = [RED, Walk("red", ALL, 900, reads=reading("9", range(30))), WHITE]
    roster = line_up((4, "Al", 0, ""), (9, "Early", 0, "45+3"), (9, "Late", 48, ""))
    halves = [scripted_video(walks, name) for name in ("a.mp4", "b.mp4")]
    result = resolved(*halves, roster=roster, periods=["0=a.mp4@0", "50:00=b.mp4@0"])
    assert [who(result, 1, 0, video)["name"] for video in (0, 1)] == ["Early", "Late"]
    with pytest.raises(InputError, match=r"must name its video, one of: a\.mp4, b\.mp4"):
        resolved(*halves, periods=["0=0"])


def test_a_named_player_is_drawn_on_through_a_moment_hidden():
    result = resolved(
        [Walk("red", range(40), 100, 5, reading("9", range(20))), Walk("red", range(52, 100), 360, 5), WHITE]
    )
    assert (who(result, 0, 48)["number"], result.at(48).xyxy[0, 0]) == ("9", pytest.approx(340))
    assert result.players[0].seconds_on_screen == pytest.approx(10)


def test_a_track_lasts_halfway_to_the_detections_that_missed_it_but_not_past_a_cut():
    walks = [Walk("red", range(20, 41, 5), 100, reads=reading("9", range(20, 41, 5))), Walk("white", ALL[::5], 3000)]
    for cuts, frames in (((), range(18, 43)), ((19, 42), range(19, 42))):
        result = resolved(scripted_video(walks, cuts=cuts))
        assert [frame for frame in range(90) if 0 in result.at(frame).tracker_id] == list(frames)
        assert result.players[0].seconds_on_screen == pytest.approx(len(frames) / 10)
