import subprocess
import sys

import numpy as np
import pytest
import supervision as sv

import playerid
from playerid.observe import chunk
from playerid.output.tables import DETECTION_COLUMNS
from playerid.render import RenderedMatch
from tests.helpers import read_csv, tally, true_detections, who_shows_a_number


def test_players_carry_their_names_also_when_no_number_shows(sample, result):
    counts = tally(sample.match, result.at, range(1, 200, 5))
    assert counts["right"] > 0.55 * counts["all"]
    assert counts["wrong"] < 0.04 * counts["all"]
    assert counts["right unseen"] > 0.3 * counts["all"]


def test_a_declared_line_up_names_even_those_who_never_turn_their_backs(sample, result, tmp_path):
    result.save(tmp_path)
    line_up = [row | {"starter": "yes"} for row in read_csv(sample.roster)]
    plain, declared = (
        tally(sample.match, one.at, range(1, 200, 5)) for one in (result, playerid.resolve(tmp_path, line_up))
    )
    assert declared["right"] > plain["right"] + 0.15 * plain["all"]
    assert declared["wrong"] < 0.04 * declared["all"]


def test_everyone_who_shows_a_number_is_found_once(sample, result):
    names = [player.name for player in result.players]
    assert len(set(names)) == len(names)
    assert (
        {actor.name for actor in who_shows_a_number(sample.match)} <= set(names) <= {a.name for a in sample.match.cast}
    )


def test_the_tables_hold_every_frame_and_the_cut(result, tmp_path):
    result.save(tmp_path)
    rows = read_csv(tmp_path / "detections.csv")
    assert list(rows[0]) == DETECTION_COLUMNS
    assert {int(row["frame"]) for row in rows} == set(range(200))
    assert len({(row["frame"], row["track_id"]) for row in rows}) == len(rows)
    assert all(int(row["shot"]) == (int(row["frame"]) >= 100) for row in rows)
    assert all(float(row["time"]) == pytest.approx(int(row["frame"]) / 25, abs=1e-3) for row in rows)
    assert not {row["track_id"] for row in rows if row["shot"] == "0"} & {
        row["track_id"] for row in rows if row["shot"] == "1"
    }
    for player in read_csv(tmp_path / "players.csv"):
        frames = sum(row["player_id"] == player["player_id"] for row in rows)
        assert float(player["seconds_on_screen"]) == pytest.approx(frames / 25, abs=0.01)


def test_saved_evidence_resolves_to_the_same_tables(result, tmp_path):
    result.save(tmp_path / "first")
    playerid.resolve(tmp_path / "first").save(tmp_path / "second")
    for name in ("detections.csv", "players.csv"):
        assert (tmp_path / "first" / name).read_bytes() == (tmp_path / "second" / name).read_bytes()


def test_without_a_roster_there_are_numbers_and_teams_but_no_names(sample, result, tmp_path):
    result.save(tmp_path)
    players = playerid.resolve(tmp_path, playerid.Roster()).players
    colours = {"Sample Reds": "red", "Sample Whites": "white"}
    least, most = (
        {(colours[actor.kit.team], actor.number, "") for actor in actors}
        for actors in (who_shows_a_number(sample.match), sample.match.cast)
    )
    assert least <= {(player.team, player.number, player.name) for player in players} <= most


def test_tracks_and_names_go_on_across_chunk_borders(sample, result, monkeypatch):
    monkeypatch.setattr(chunk, "CHUNK_SECONDS", 1.5)
    chunked = playerid.identify(sample.video, sample.roster, "soccer")
    assert chunked.frame_count() == 200
    assert len(set(chunked.at(36).tracker_id) - set(chunked.at(40).tracker_id)) <= 1
    whole, parts = (tally(sample.match, each.at, range(1, 200, 5)) for each in (result, chunked))
    assert parts["right"] > 0.9 * whole["right"]
    assert chunked.timelines[0].video.evidence.frames["shot"].tolist() == [0] * 100 + [1] * 100


def test_two_files_are_one_match(sample, tmp_path):
    halves = [tmp_path / half / "video.mp4" for half in ("first", "second")]
    for path, frames in zip(halves, (range(100), range(100, 200)), strict=True):
        path.parent.mkdir()
        sample.match.write_video(path, frames)
    match = playerid.identify(halves, sample.roster)
    assert match.videos == ["first/video.mp4", "second/video.mp4"]
    names = [player.name for player in match.players]
    assert all(names.count(actor.name) == 1 for actor in who_shows_a_number(sample.match))
    counts = tally(sample.match, lambda frame: match.at(frame - 100, "second/video.mp4"), range(100, 200, 5))
    assert counts["right"] > 0.5 * counts["all"]
    with pytest.raises(playerid.InputError, match="say which video"):
        match.at(0)


def test_a_callable_replaces_the_detector_and_its_balls_are_ignored(short):
    found = sv.Detections(
        np.array([[10.0, 10, 40, 90], [200, 200, 220, 220]]), data={"class_name": np.array(["Player", "ball"])}
    )
    assert playerid.identify(short.video, detector=lambda _: found).at(7).xyxy.shape == (1, 4)


def test_ready_detections_come_back_as_they_were_given(short):
    ready = [true_detections(short.match, frame) for frame in range(30)]
    result = playerid.identify(short.video, detections=ready)
    assert np.sort(result.at(11).xyxy, 0) == pytest.approx(np.sort(ready[11].xyxy, 0), abs=0.01)
    with pytest.raises(playerid.InputError, match="has 10 entries"):
        playerid.identify(short.video, detections=ready[:10])


def test_an_ultralytics_model_replaces_the_detector(shared, yolo_weights, cli, tmp_path):
    clip = shared / "data" / "unlabelled" / "basketball-480p.mp4"
    status, out, _ = cli("run", clip, "--end", 2.5, "--detector", yolo_weights, "--out", tmp_path, "--no-video")
    assert status == 0
    assert "s on screen" in out
    assert yolo_weights.name in (tmp_path / "run.json").read_text()


def test_a_real_clip_is_named(shared):
    clip = shared / "data" / "clips" / "basketball-sas-okc"
    result = playerid.identify(clip / "clip.mp4", clip / "roster.csv", "basketball")
    labelled = {(row["team"], row["number"]) for row in read_csv(clip / "labels.csv") if row["number"]}
    found = {(player.team, player.number) for player in result.players if player.seconds_on_screen > 2}
    assert len(found & labelled) >= 8
    assert len(found - labelled) <= 1


def test_the_run_path_needs_no_torch_and_no_network(short, tmp_path):
    script = (
        "import sys\n"
        "sys.addaudithook(lambda event, _: event in ('socket.connect', 'socket.getaddrinfo') and print('network'))\n"
        "from playerid.cli import main\n"
        "main(['run', sys.argv[1], '--out', sys.argv[2], '--quiet'])\n"
        "print(*{'torch', 'ultralytics', 'playerid.train'} & set(sys.modules))"
    )
    ran = subprocess.run(
        [sys.executable, "-c", script, short.video, tmp_path], capture_output=True, text=True, check=True
    )
    assert ran.stdout.strip() == ""
    assert (tmp_path / "short.named.mp4").exists()


def test_the_renderer_is_seeded():
    first, again, other = (RenderedMatch(seed, size=(320, 180)).frame(40)[0] for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
