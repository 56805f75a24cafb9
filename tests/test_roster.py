import csv
import datetime
import json
from dataclasses import replace

import openpyxl
import pandas as pd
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
        "Nr.,First name,Name,Team\n7,Zoë,Fir,Owls\n00,Al,Elm,Owls\n0,Bo,Oak,Foxes\n",
        "No.,Team,Kit #,Name\n1,Owls,7 (C),Zoë Fir\n2,Owls,00,Al Elm\n3,Owls,Coach,Di\n4,Foxes,0,Bo Oak\n",
        "No.,First Name,Last Name,Team\n7,Zoë,Fir,Owls\n00,Al,Elm,Owls\n0,Bo,Oak,Foxes\n",
    ],
)
def test_files_as_people_save_them_give_the_same_roster(tmp_path, content):
    assert [replace(entry, extra=()) for entry in loaded(tmp_path, content).entries] == list(ENTRIES)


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
        ("No,Name,#\n1,Al,23\n", "both 'No' and '#' could be"),
        ("No,Name,,No,Name\n7,Al,,4,Bo\n", "side by side"),
        ("Reds\nName,No\nAl,7\nWhites\nName,No\nBo,4\n", "header more than once"),
        ("No,Name,Side\n7,Al,Left\n", "taken for the team"),
        ("No,Name,minute_on,minute_off\n7,Al,,60\n8,Bo,,\n", "does not say who starts"),
        ('team,number,name\nOwls,8,"Bo\nOwls,9,Cy "CJ"\n', "line 2: a quote is opened"),
        ("team,number,colour\nOwls,9,8000\n", "'8000' is not a colour"),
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
    assert [(e.name, roster.id_of(e)) for n in ("15", "44") for e in roster.wearers("Owls", n)] == [
        ("Cy Ash", "Owls:15")
    ] * 2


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
    assert roster.wearers("Alcorn State", "0")[0].player_id == "3659"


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


RECORDS = [{"team": entry.team, "number": entry.number, "name": entry.name} for entry in ENTRIES]
SHAPES = [
    RECORDS,
    [list(record.values()) for record in RECORDS],
    [["Name", "#", "Club"], *([*record.values()][::-1] for record in RECORDS)],
    {"Owls": {"7": "Zoë Fir", "00": "Al Elm"}, "Foxes": {0: "Bo Oak"}},
    {"Owls": [(7, "Zoë Fir"), ("00", "Al Elm")], "Foxes": [{"No.": 0.0, "Player": "Bo Oak"}]},
    {
        "teams": [
            {"name": "Owls", "players": {"7": "Zoë Fir", "00": "Al Elm"}},
            {"team": "Foxes", "roster": RECORDS[2:]},
        ]
    },
    {key: [record[key] for record in RECORDS] for key in RECORDS[0]},
    pd.DataFrame(RECORDS).to_dict(),
    pd.DataFrame(RECORDS).to_dict("split"),
    [RECORDS[0], {"Team": {"name": "Owls"}, "jersey": "00", "Name": {"first": "Al", "last": "Elm"}}, RECORDS[2]],
    [
        {"name": "Cup final", "team": {"name": "Owls"}, "lineup": {"7": "Zoë Fir"}, "substitutes": {"00": "Al Elm"}},
        {"team": "Foxes", "starters": {"0": "Bo Oak"}, "bench": []},
    ],
]


@pytest.mark.parametrize("data", SHAPES)
def test_lists_dicts_and_json_give_the_same_roster(tmp_path, data):
    assert load_roster(data).entries == loaded(tmp_path, json.dumps(data), "a.JSON").entries == ENTRIES


def test_a_dataframe_with_gaps_keeps_its_ids_and_other_columns():
    frame = pd.DataFrame(
        {"Jersey": [7, None], "Name": ["Al", "Coach"], "player_id": [31, None], "Foot": ["left", None]}
    )
    for source in (frame, frame.convert_dtypes(), frame.set_index("Jersey"), frame.set_index("Jersey", drop=False)):
        assert load_roster(source).entries == (Entry("team", "7", "Al", "31", extra=(("Foot", "left"),)),)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("{", "not valid JSON"),
        ('{"7": "Al", "7": "Bo"}', "'7' stands twice"),
        ("[]", "no players"),
        ('[{"a": 1}]', "no keys"),
    ],
)
def test_broken_json_is_refused(tmp_path, content, cause):
    with pytest.raises(InputError, match=f"a.json.*{cause}"):
        loaded(tmp_path, content, "a.json")


def test_a_workbook_with_a_tab_a_team(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes: bring bibs"])
    for team, rows in (("Owls", [(7, "Zoë Fir"), (0, "Al Elm"), (None, "The Coach")]), ("Foxes", [(0.0, "Bo Oak")])):
        tab = book.create_sheet(team)
        for row in ([f"{team}, season 3"], [], ["No.", "Player"], *rows):
            tab.append(row)
    book["Owls"]["A5"].number_format = "00"
    book.save(tmp_path / "squads.xlsx")
    assert load_roster(tmp_path / "squads.xlsx").entries == ENTRIES
    book["Foxes"].append([datetime.datetime(2026, 4, 22), "Di Ash"])
    book.save(tmp_path / "squads.xlsx")
    with pytest.raises(InputError, match=r"Foxes, row 5: .* into a date"):
        load_roster(tmp_path / "squads.xlsx")
    book["Foxes"]["A5"] = "=3+4"
    book.save(tmp_path / "squads.xlsx")
    with pytest.raises(InputError, match=r"'=3\+4' is not a jersey number"):
        load_roster(tmp_path / "squads.xlsx")
    book.copy_worksheet(book["Owls"])
    book.save(tmp_path / "squads.xlsx")
    with pytest.raises(InputError, match="list the same players"):
        load_roster(tmp_path / "squads.xlsx")
    with pytest.raises(InputError, match="cannot be read as a workbook"):
        loaded(tmp_path, CLEAN, "text.xlsx")


def test_a_released_players_number_goes_to_the_active_one(tmp_path):
    rows = [
        "AAA,7,CUT,Al,1,1",
        "AAA,7,ACT,Bo,2,1",
        "AAA,7,ACT,Bo,2,2",
        "AAA,8,CUT,Cy,3,1",
        "BBB,9,ACT,Cy,3,2",
        "CCC,x,ACT,Di,4,1",
    ]
    (tmp_path / "league.csv").write_text("team,jersey_number,status,full_name,gsis_id,week\n" + "\n".join(rows))
    roster = load_roster(tmp_path / "league.csv", teams=["aaa", "BBB"])
    assert [(entry.team, entry.number, entry.player_id) for entry in roster.entries] == [
        ("AAA", "7", "2"),
        ("BBB", "9", "3"),
    ]


def test_real_nflverse_and_statsbomb_files_are_understood_and_print_as_themselves(cli, shared, tmp_path):
    folder = shared / "data" / "rosters"
    football, soccer = (load_roster(folder / name) for name in ("nflverse-kc-phi.csv", "statsbomb-lineup.json"))
    assert [entry.player_id for entry in football.wearers("PHI", "55")] == ["00-0027865"]
    assert [
        sum(bool(e.spells) and e.spells[0][0] == (0, 0) for e in soccer.entries if e.team == t) for t in soccer.teams
    ] == [11, 11]
    assert soccer.wearers("Italy", "16")[0].spells == (((73 * 60 + 10, 0), None),)
    for file in folder.iterdir():
        assert loaded(tmp_path, cli("roster", file)[1]) == load_roster(file)


def test_a_statsbomb_time_past_its_periods_end_is_added_time():
    spell = {"position": "Goalkeeper", "from": "00:00", "to": "46:30", "from_period": 1, "to_period": 1}
    player = {"player_id": 1, "player_name": "Al Elm", "jersey_number": 1, "positions": [spell]}
    (entry,) = load_roster([{"team_name": "Owls", "lineup": [player]}]).entries
    assert (entry.team, entry.spells) == ("Owls", (((0, 0), (2700, 90)),))
