from contextlib import suppress
from dataclasses import replace
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

import playerid
from playerid import Correction, InputError, InputWarning
from playerid.corrections import load_corrections, write_corrections
from playerid.identity import passage
from tests.helpers import read_csv
from tests.scripted import Walk, pointing, reading, resolved, roster_of, scripted_video, who
from tests.test_identity import ALL, RED, WHITE, walks

ROSTER = roster_of(Foxes="4 8 9", Owls="5 6")
PLAIN = Walk("red", ALL, 100)


def test_a_correction_overrules_the_reads_and_spreads_through_the_links():
    first, second = Walk("red", range(40), 100, 5, {5: ("8", 0.9)}), Walk("red", range(45, 100), 325, 5)
    result = resolved([first, second, RED, WHITE], roster=ROSTER, corrections=[pointing(first, 10, "", "foxes", "9")])
    assert [who(result, 0, 30)[key] for key in ("name", "source", "confidence")] == ["Foxes 9", "manual", 1]
    assert [who(result, 1, 80)[key] for key in ("name", "source")] == ["Foxes 9", "inherited"]


def test_a_correction_takes_the_name_from_whoever_had_it():
    result = resolved([PLAIN, RED, WHITE], roster=ROSTER, corrections=[pointing(PLAIN, 10, number="4")])
    assert [who(result, track, 10)["name"] for track in (0, 1)] == ["Foxes 4", ""]


def test_someone_can_be_no_player_and_a_bystander_can_be_one():
    official = Walk("black", ALL, 900, looks_like="referee")
    corrections = [pointing(RED, 10, "other"), pointing(official, 10, "goalkeeper", "white", "1")]
    result = resolved([RED, official, WHITE, PLAIN], corrections=corrections)
    assert [who(result, 0, 50)[key] for key in ("role", "number", "source")] == ["other", "", "manual"]
    assert [who(result, 1, 50)[key] for key in ("role", "player_id")] == ["goalkeeper", "white:1"]


def test_one_correction_tells_which_kit_is_which_team():
    result = resolved(
        [RED, WHITE], roster=roster_of(Owls="4 5", Foxes="4 5"), corrections=[pointing(RED, 0, "", "Foxes", "4")]
    )
    assert [player.name for player in result.players] == ["Foxes 4", "Owls 5"]


def test_two_corrections_split_a_tracklet_at_its_weakest_join():
    walk = Walk("red", ALL, 100, 1, doubts={30: 0.02})
    corrections = [pointing(walk, 10, "", "Foxes", "8"), pointing(walk, 90, "", "Foxes", "9")]
    result = resolved([walk, RED, WHITE], roster=ROSTER, corrections=corrections)
    assert [who(result, 0, frame)["number"] for frame in (0, 29, 30, 99)] == ["8", "8", "9", "9"]


def test_one_player_on_two_tracks_changes_over_where_they_met():
    first, second = Walk("red", ALL, 100, 3), Walk("red", ALL, 460, -3)
    corrections = [pointing(first, 10, "", "Foxes", "9"), pointing(second, 90, "", "Foxes", "9")]
    result = resolved([first, second, RED, WHITE], roster=ROSTER, corrections=corrections)
    assert [[who(result, track, frame)["number"] for track in (0, 1)] for frame in (55, 65)] == [["9", ""], ["", "9"]]


@pytest.mark.parametrize(
    ("second", "cause"), [("2020,350,,Foxes,8", "in two places"), ("121,351,referee,,", "one person")]
)
def test_impossible_corrections_are_both_named_and_nothing_is_lost(cli, tmp_path, second, cause):
    resolved([PLAIN, RED, WHITE], roster=ROSTER).save(tmp_path / "out")
    before = (tmp_path / "out" / "run.json").read_text()
    (tmp_path / "mine.csv").write_text(f"video,frame,x,y,role,team,number\n,10,120,350,,Foxes,8\n,10,{second}\n")
    status, _, error = cli("resolve", tmp_path / "out", "--corrections", tmp_path / "mine.csv")
    assert status == 2
    assert all(words in error for words in ("mine.csv, line 2", "mine.csv, line 3", cause))
    assert (tmp_path / "out" / "run.json").read_text() == before


def test_corrections_are_kept_until_others_are_given(cli, tmp_path):
    resolved([PLAIN, RED, WHITE], roster=ROSTER).save(tmp_path / "out")
    (tmp_path / "mine.csv").write_text("Fixes\n\nFrame;X;Y;Team;Jersey #\n10;120,5;350;FOXES;#08\n")
    assert "Foxes 8" in cli("resolve", tmp_path / "out", "--corrections", tmp_path / "mine.csv")[1]
    (tmp_path / "mine.csv").unlink()
    assert "Foxes 8" in cli("resolve", tmp_path / "out")[1]
    assert {row["source"] for row in read_csv(tmp_path / "out" / "detections.csv") if row["number"] == "8"} == {
        "manual"
    }
    assert len(playerid.resolve(tmp_path / "out", corrections=[]).players) == 2


def test_a_correction_that_misses_or_names_no_team_says_so():
    with pytest.warns(InputWarning, match="nobody was seen at that point"):
        resolved([RED, WHITE], corrections=[Correction("", 10, 5, 5, "other")])
    with pytest.raises(InputError, match="no team 'Bears'; the teams are Foxes, Owls"):
        resolved([RED, WHITE], roster=ROSTER, corrections=[pointing(RED, 10, "", "Bears", "4")])
    with pytest.raises(InputError, match=r"'b\.mp4' is not one of: video\.mp4"):
        resolved([RED, WHITE], corrections=[pointing(RED, 10, "other", video="b.mp4")])


def test_the_file_keeps_formulas_as_text_and_the_users_own_columns(tmp_path):
    correction = Correction("=a.mp4", 3, 1.5, 2, "player", "@Owls", "00", notes=(("why", "boots"),))
    write_corrections([correction], tmp_path / "a.csv")
    assert read_csv(tmp_path / "a.csv")[0]["team"] == "'@Owls"
    assert [(one, one.notes) for one in load_corrections(tmp_path / "a.csv")] == [(correction, correction.notes)]


def test_another_match_in_the_folder_sets_the_corrections_aside(cli, short, tmp_path):
    resolved([PLAIN, RED, WHITE], roster=ROSTER).save(tmp_path)
    write_corrections([pointing(PLAIN, 10, "", "Foxes", "8")], tmp_path / "corrections.csv")
    assert cli("run", short.video, "--out", tmp_path, "--overwrite", "--no-video", "--quiet") == (0, "", "")
    assert [len(read_csv(file)) for file in tmp_path.glob("corrections-*.csv")] == [1]


@given(st.lists(walks(), min_size=1, max_size=6), st.data(), st.sampled_from([2, 1000]))
def test_corrections_always_hold_and_nobody_is_in_two_places(walks, data, passage_size):
    apart = [Walk(w.kit, w.frames, 700 * place + 200, 0, w.reads, w.doubts) for place, w in enumerate(walks)]
    said = []
    for track in data.draw(st.lists(st.integers(0, len(apart) - 1), max_size=4)):
        frame, number = data.draw(st.sampled_from(apart[track].frames)), data.draw(st.sampled_from(["7", "17", ""]))
        said.append((track, pointing(apart[track], frame, *(("", "A", number) if number else ("other",)))))
    same_moment = len({one.frame for _, one in said}) < len(said)
    with patch.object(passage, "PASSAGE_SEGMENTS", passage_size), suppress(*[InputError] * same_moment):
        result = resolved(apart, roster=roster_of(A="7 17", B="0"), corrections=[one for _, one in said])
        assert [who(result, track, one.frame)["number"] for track, one in said] == [one.number for _, one in said]
        for frame in range(result.frame_count()):
            named = [player for player in result.at(frame).data["player_id"] if player]
            assert len(set(named)) == len(named)


def test_a_correction_against_the_kit_does_not_swap_the_teams():
    reds = [Walk("red", ALL, 300 * place, reads=reading(number, range(30))) for place, number in enumerate("489")]
    result = resolved(
        [*reds, WHITE], roster=roster_of(Foxes="4 8 9 12"), corrections=[pointing(WHITE, 5, "", "Foxes", "12")]
    )
    assert [who(result, track, 5)["name"] for track in range(4)] == ["Foxes 4", "Foxes 8", "Foxes 9", "Foxes 12"]


def test_a_correction_outranks_the_field_polygon():
    field = "500,0 4000,0 4000,720 500,720"
    result = resolved(
        [PLAIN, RED, WHITE], roster=ROSTER, field=field, corrections=[pointing(PLAIN, 5, "", "Foxes", "4")]
    )
    assert [who(result, track, 5)["number"] for track in (0, 1)] == ["4", ""]


def test_a_name_stands_for_its_number_and_a_question_mark_takes_one_away():
    weaker = Walk("red", ALL, 900, reads=reading("4", range(10)))
    corrections = [pointing(PLAIN, 5, name="foxes 9"), pointing(RED, 5, number="?")]
    result = resolved([PLAIN, RED, weaker, WHITE], roster=ROSTER, corrections=corrections)
    assert [who(result, track, 5)["number"] for track in range(3)] == ["9", "", "4"]
    with pytest.raises(InputError, match="no such player"):
        resolved([PLAIN, RED, WHITE], roster=ROSTER, corrections=[pointing(PLAIN, 5, number="8", name="Foxes 9")])


def test_a_kits_colour_still_means_its_team_once_there_is_a_roster():
    first, second = Walk("red", ALL, 100, 3), Walk("red", ALL, 460, -3)
    corrections = [pointing(first, 10, "", "red", "9"), pointing(second, 90, "", "Foxes", "9", "Foxes 9")]
    result = resolved([first, second, RED, WHITE], roster=ROSTER, corrections=corrections)
    assert [who(result, 0, 10)["name"], who(result, 1, 90)["name"]] == ["Foxes 9"] * 2


def test_corrections_follow_a_renamed_video_and_earlier_ones_are_never_overwritten(tmp_path):
    video = scripted_video([PLAIN, RED, WHITE], "a.mp4")
    for count in (1, 2):
        resolved(video).save(tmp_path, overwrite=True)
        write_corrections([pointing(PLAIN, 10, "", "red", "8", video="a.mp4")], tmp_path / "corrections.csv")
        resolved(replace(video, name="renamed.mp4")).save(tmp_path)
        assert who(playerid.resolve(tmp_path), 0, 10)["number"] == "8"
        resolved(scripted_video([RED], "other.mp4")).save(tmp_path, overwrite=True)
        assert len(list(tmp_path.glob("corrections-*.csv"))) == count
