import json
import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pytest
from kloppy import metrica, sportscode
from trackeval.datasets import MotChallenge2DBox
from trackeval.metrics import Identity

import playerid
from playerid import InputError, load_roster
from playerid.video.reader import Video
from tests.conftest import rendered
from tests.helpers import read_csv
from tests.scripted import Walk, pointing, reading, resolved, scripted_video
from tests.test_identity import ALL, RED, WHITE

NASTY = '=1+1 <b>&"Zoë"</b>\'); DROP TABLE x;-- $\\frac$'
ROSTER = load_roster(
    [
        {"team": "Füchse, FC", "number": 4, "name": NASTY, "player_id": "007", "Foot": "=left", "Start": "May"},
        {"team": "Füchse, FC", "number": "00", "name": "Al"},
        {"team": "Owls", "number": 5, "name": "Bo"},
    ]
)
RUNNER = Walk("red", range(30), 100, 10, reading("00", range(30)))
WALKS = [
    RED,
    WHITE,
    RUNNER,
    Walk("red", range(70, 100), 900, 10, reading("00", range(70, 100))),
    Walk("red", ALL, 1500),
]
POINTS = ["0,0=0,0", "4000,0=100,0", "4000,720=100,72", "0,720=0,72"]


@pytest.fixture(scope="module")
def match():
    return resolved(WALKS, roster=ROSTER)


@pytest.fixture(scope="module")
def saved(match, tmp_path_factory):
    match.save(folder := tmp_path_factory.mktemp("saved"))
    return folder


@pytest.mark.parametrize("table", ["detections", "players", "stints"])
def test_dataframe_parquet_and_json_lines_agree_and_keep_names_unaltered(match, tmp_path, table):
    frame = match.dataframe(table)
    assert {NASTY, "Al", "Bo"} == set(frame["name"].dropna())
    assert {"4", "00", "5"} == set(frame["number"].dropna())
    (parquet,), (lines,) = (match.export(tmp_path / name, name, table=table) for name in ("parquet", "jsonl"))
    pd.testing.assert_frame_equal(pd.read_parquet(parquet), frame)
    read = pd.read_json(lines, lines=True, dtype=False)
    assert list(read) == list(frame)
    assert read["name"].dropna().tolist() == frame["name"].dropna().tolist()


def test_the_exported_detections_are_those_of_the_run(cli, saved):
    assert cli("export", saved, "--format", "csv")[0] == 0
    ours, theirs = (
        pd.read_csv(path, dtype={"number": str})
        for path in (saved / "export" / "detections.csv", saved / "detections.csv")
    )
    pd.testing.assert_frame_equal(ours, theirs, check_dtype=False)


def test_the_rosters_ids_and_columns_come_through(match, saved):
    row = next(row for row in read_csv(saved / "players.csv") if row["number"] == "4")
    assert (row["player_id"], row["Foot"], row["name"]) == ("007", "'=left", f"'{NASTY}")
    stints = match.dataframe("stints").set_index("player_id")
    assert stints.loc["007", ["Foot", "roster_Start", "start"]].tolist() == ["=left", "May", 0]


def test_stints_say_who_was_on_screen_when(cli, saved):
    cli("export", saved, "--format", "stints")
    rows = [row for row in read_csv(saved / "export" / "stints.csv") if row["name"] == "Al"]
    assert [[float(row[key]) for key in ("start", "end", "seconds")] for row in rows] == [[0, 3, 3], [7, 10, 3]]


def test_a_stint_goes_on_through_a_long_video():
    long = range(2500)
    stints = resolved([Walk("red", long, 100, reads=reading("4", range(30))), Walk("white", long, 900)]).dataframe(
        "stints"
    )
    assert stints[["first_frame", "last_frame", "seconds"]].to_numpy().tolist() == [[0, 2499, 250]]


def test_trackeval_loads_the_mot_file(match, tmp_path):
    people = [0, 1, 2, 2, 3]
    truth = [
        [f + 1, p + 1, w.x + w.speed * (f - w.frames[0]), 300, 40, 100, 1, 1, 1]
        for w, p in zip(WALKS, people, strict=True)
        for f in w.frames
    ]
    (tmp_path / "gt" / "a" / "gt").mkdir(parents=True)
    np.savetxt(tmp_path / "gt" / "a" / "gt" / "gt.txt", truth, "%g", ",")
    match.export(tmp_path / "runs" / "ours" / "data" / "a.txt", "mot")
    folders = {"GT_FOLDER": str(tmp_path / "gt"), "TRACKERS_FOLDER": str(tmp_path / "runs")}
    dataset = MotChallenge2DBox(folders | {"SKIP_SPLIT_FOL": True, "SEQ_INFO": {"a": 100}, "PRINT_CONFIG": False})
    data = dataset.get_preprocessed_seq_data(dataset.get_raw_seq_data("ours", "a"), "pedestrian")
    assert Identity({"PRINT_CONFIG": False}).eval_sequence(data)["IDF1"] == 1


def test_soccernets_json_has_a_number_a_track_and_a_file_a_video(tmp_path):
    files = resolved(*(scripted_video(WALKS, name) for name in ("a.mp4", "b.mp4"))).export(
        tmp_path / "out", "soccernet"
    )
    assert [file.name for file in files] == ["a.json", "b.json"]
    assert json.loads(files[1].read_text()) == {"0": 4, "1": 5, "2": 0, "3": 0, "4": -1}


def test_kloppy_loads_the_sportscode_timeline(match, tmp_path):
    codes = sportscode.load(match.export(tmp_path / "a.xml", "sportscode")[0]).codes
    spans = [
        (code.timestamp.total_seconds(), code.end_timestamp.total_seconds())
        for code in codes
        if code.code.endswith("Al")
    ]
    assert spans == [(0, 3), (7, 10)]
    assert f"Füchse, FC 4 {NASTY}" in [code.code for code in codes]
    assert (tmp_path / "a.xml").read_text("utf-8").count("<row>") == 3


def test_loading_into_sqlite_again_updates_rows_and_duplicates_none(match, tmp_path):
    def ask(query):
        with closing(sqlite3.connect(tmp_path / "stats.db")) as database:
            return database.execute(query).fetchall()

    ask("CREATE TABLE players AS SELECT 'mine' AS name")
    match.export(tmp_path / "stats.db", "sqlite")
    resolved(scripted_video([RED, WHITE], "another.mp4")).export(tmp_path / "stats.db", "sqlite")
    before = ask("SELECT count(*) FROM playerid_detections")
    resolved(WALKS, roster=ROSTER, corrections=[pointing(WHITE, 5, "referee")]).export(tmp_path / "stats.db", "sqlite")
    assert ask("SELECT count(*) FROM playerid_detections") == before == [(360 + 200,)]
    assert set(ask("SELECT name FROM playerid_players")) == {(NASTY,), ("Al",), (None,)}
    assert ask("SELECT DISTINCT role FROM playerid_detections WHERE video = 'video.mp4' AND track_id = 1") == [
        ("referee",)
    ]
    assert ask("SELECT * FROM players") == [("mine",)]


def test_a_users_file_is_not_overwritten(cli, saved, tmp_path):
    (tmp_path / "mine").write_text("my notes, which are no database")
    for name in ("jsonl", "sqlite"):
        assert cli("export", saved, "--format", name, "--out", tmp_path / "mine")[0] == 2
    assert (tmp_path / "mine").read_text().startswith("my notes")
    assert cli("export", saved, "--format", "jsonl", "--out", tmp_path / "mine", "--overwrite")[0] == 0


def test_metres_distances_heat_maps_and_tracking_data(match, tmp_path):
    positions = match.dataframe("positions", points=POINTS)
    assert positions[positions["name"] == "Al"].iloc[10][["x", "y"]].tolist() == pytest.approx([5.5, 40])
    metres = match.dataframe("distances", points=POINTS).set_index("number")["metres"]
    assert metres[["00", "5"]].tolist() == pytest.approx([2 * 29 * 0.25, 0], abs=0.01)
    maps = match.export(tmp_path / "maps", "heatmaps", points=POINTS, field_size="100x72")
    assert [file.parent for file in maps if file.stat().st_size > 5000] == [tmp_path / "maps"] * 3
    (tmp_path / "maps" / "1-mine.png").touch()
    fewer = resolved([WHITE, RUNNER]).export(
        tmp_path / "maps", "heatmaps", points=POINTS, field_size="100x72", overwrite=True
    )
    assert set((tmp_path / "maps").iterdir()) == {*fewer, tmp_path / "maps" / "1-mine.png"}
    with pytest.raises(InputError, match="outside a field of 40x20"):
        match.export(tmp_path / "m", "metrica", points=POINTS, field_size="40x20")
    tracking = metrica.load_tracking_csv(*match.export(tmp_path / "m", "metrica", points=POINTS, field_size=(100, 72)))
    assert [team.name for team in tracking.metadata.teams] == ["Fuchse FC", "Owls"]
    places = {player.player_id: data.coordinates for player, data in tracking.frames[25].players_data.items()}
    assert (places["home_00"].x, 1 - places["home_00"].y) == pytest.approx((0.055, 40 / 72), abs=1e-4)
    assert len(tracking.frames[125].players_data) == 2


@pytest.mark.parametrize(
    ("points", "cause"),
    [
        (POINTS[:3], "four or more"),
        ([*POINTS[:3], "2000,0=50,0"], "no three in a line"),
        ([*POINTS[:2], "4000,720=0,72", "0,720=100,72"], "two may be swapped"),
        ([*POINTS[:3], "left"], "is not a point"),
    ],
)
def test_points_that_fix_no_field_are_refused(match, points, cause):
    with pytest.raises(InputError, match=cause):
        match.dataframe("positions", points=points)


def test_a_moving_camera_is_refused(result):
    with pytest.raises(InputError, match="the camera has moved"):
        result.dataframe("positions", points=POINTS)


def test_distance_run_on_a_rendered_match(tmp_path):
    sample = rendered(tmp_path, seed=5, seconds=6, cuts=(), pans=False)
    camera, corners = sample.match.cameras[0], [(x, y) for x in (-9, 9) for y in (0, 12)]
    points = [(camera.project(np.array(corner), 0)[0], corner) for corner in corners]
    found = playerid.identify(sample.video, sample.roster).dataframe("distances", points=points).set_index("name")
    ratios = [
        found.loc[actor.name, "metres"] / sum(np.linalg.norm(actor.velocity(t)) / 25 for t in np.arange(150) / 25)
        for actor in sample.match.cast
        if actor.name in found.index and found.loc[actor.name, "seconds_on_screen"] > 5.9
    ]
    assert len(ratios) >= 3
    assert ratios == pytest.approx([1] * len(ratios), abs=0.15)


def test_a_reel_shows_one_player_bright(cli, sample, result, tmp_path):
    result.save(tmp_path)
    player = max(result.players, key=lambda player: player.seconds_on_screen)
    assert cli("export", tmp_path, "--player", player.name.split()[-1].upper(), "--out", tmp_path / "reel.mp4")[0] == 0
    reel, source = (
        next(f.image for f in Video(path).frames() if f.index == 50) for path in (tmp_path / "reel.mp4", sample.video)
    )
    x1, y1, x2, y2 = result.at(50)[result.at(50).data["name"] == player.name].xyxy[0].astype(int)
    assert reel[y1:y2, x1:x2].mean() > 0.92 * source[y1:y2, x1:x2].mean()
    assert reel.mean() < 0.8 * source.mean()
    assert "is nobody who was seen; choose from" in cli("export", tmp_path, "--player", "Nobody")[2]
