import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from playerid import Entry, InputError, InputWarning, load_roster
from tests.conftest import ROOT

CLEAN = "team,number,name\nOwls,7,Zoë Fir\nOwls,00,Al Elm\nFoxes,0,Bo Oak\n"
ENTRIES = (Entry("Owls", "7", "Zoë Fir"), Entry("Owls", "00", "Al Elm"), Entry("Foxes", "0", "Bo Oak"))


def loaded(tmp_path, content, name="roster.csv"):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_roster(tmp_path / name)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace(",", ";"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n,,\n"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace(",", " , "),
        CLEAN.rstrip(),
        "Cup final, season 3\n\n" + CLEAN,
        CLEAN.replace("team,number,name", "TEAM,Jersey #,Player Name"),
        CLEAN.replace("team,number,name", "Club,#,Player"),
        CLEAN.replace(",7,", ",#07,").replace(",0,", ",0.0,").replace("Owls,00", "OWLS,00"),
        CLEAN + "Owls,,The Coach\nOwls,7,Zoë Fir\nteam,number,name\n",
        "No.,First Name,Last Name,Team\n7,Zoë,Fir,Owls\n00,Al,Elm,Owls\n0,Bo,Oak,Foxes\n",
    ],
)
def test_files_as_people_save_them_give_the_same_roster(tmp_path, content):
    assert loaded(tmp_path, content).entries == ENTRIES


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("team,name\nOwls,Al\n", "no header row"),
        ("team,number,name\n", "no player with a number"),
        (CLEAN + "Owls,seven,Al\n", "line 5: 'seven' is not a jersey number"),
        (CLEAN + "Owls,7.5,Al\n", "line 5: '7.5' is not a jersey number"),
        (CLEAN + ",9,Al\n", "line 5: the team is empty"),
        (CLEAN + "Owls,9,Elm, Al\n", "line 5: more cells"),
        (CLEAN.replace("Al Elm", '"Al Elm'), "line 3: a quote is opened"),
        ("team,number,colour\nOwls,9,blurple\n", "line 2: 'blurple' is not a colour"),
        (b"PK\x03\x04\x00\x00\x81\x8d\x00", "not UTF-8"),
        (CLEAN.encode("cp1252"), "not UTF-8"),
    ],
)
def test_a_broken_roster_is_refused_with_its_file_and_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=f"roster.csv.*{cause}"):
        loaded(tmp_path, content)


def test_a_number_beyond_the_reader_is_kept_and_reported(tmp_path):
    with pytest.warns(InputWarning, match="101 will never be named"):
        assert loaded(tmp_path, CLEAN + "Owls,101,Cy Ash\n").entries[-1].number == "101"


def test_home_and_away_numbers_are_both_the_players(tmp_path):
    roster = loaded(tmp_path, CLEAN + "Owls,15 / 44,Cy Ash\n")
    assert roster.wearer("Owls", "15").name == roster.wearer("Owls", "44").name == "Cy Ash"


def test_a_file_without_a_team_column_names_its_team(tmp_path):
    assert loaded(tmp_path, "number,name,colour\n7,Al,Navy\n", "Owls.csv").entries == (
        Entry("Owls", "7", "Al", "", (128, 0, 0)),
    )


def test_the_example_rosters_load_together():
    assert load_roster(sorted((ROOT / "rosters").glob("*.csv"))).teams == [
        "Sample Reds",
        "Sample Whites",
        "Sample Blues",
    ]


def test_a_real_league_file_is_understood(shared):
    roster = load_roster(shared / "data" / "rosters" / "ncaa-four-teams.csv")
    assert len(roster.teams) == 4
    assert roster.wearer("Alcorn State", "0").player_id == "3659"


@given(st.lists(st.text("abcÉ漢,;\"'|=", min_size=1, max_size=8), min_size=1, max_size=6), st.sampled_from(",;\t"))
def test_any_name_survives_any_separator(tmp_path_factory, names, separator):
    path = tmp_path_factory.mktemp("names") / "roster.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=separator).writerows(
            [("team", "number", "name"), *(("T", *row) for row in enumerate(names))]
        )
    assert [entry.name for entry in load_roster(path).entries] == names


def test_rosters_that_would_merge_two_teams_or_two_players_are_refused(tmp_path):
    for side in ("home", "away"):
        (tmp_path / side).mkdir()
        (tmp_path / side / "roster.csv").write_text(f"number,name\n7,{side}\n")
    with pytest.raises(InputError, match="no team column"):
        load_roster(sorted(tmp_path.glob("*/roster.csv")))
    with pytest.raises(InputError, match="'1' is given to both Owls 7 and Foxes 9"):
        loaded(tmp_path, "team,number,name,player_id\nOwls,7,Al,1\nFoxes,9,Bo,1\n")
