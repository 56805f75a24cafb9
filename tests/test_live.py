import json
import threading
import time
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import cv2
import numpy as np
import pytest

from playerid import Identifier, InputError
from playerid.boxes import iou
from playerid.evidence import Evidence
from playerid.facts import Facts
from playerid.identity.memory import Memory
from playerid.video.stream import newest_frames
from tests.helpers import tally, true_detections
from tests.scripted import Walk, reading, scripted_video


def test_names_come_from_the_past_alone(sample):
    live = Identifier(sample.roster, "soccer", fps=25)
    seen = [live.update(sample.match.frame(frame)[0]) for frame in range(100)]
    counts = tally(sample.match, seen.__getitem__, range(60, 100, 3))
    assert counts["right"] > 0.5 * counts["all"]
    assert counts["wrong"] < 0.05 * counts["all"]
    for found in seen:
        named = found.data["player_id"][found.data["number"] != ""]
        assert len(set(named)) == len(named)
    image = sample.match.frame(99)[0]
    assert not np.array_equal(live.draw(image, seen[-1]), image)


def test_the_users_tracks_come_back_row_for_row(sample):
    live = Identifier(fps=25)
    for frame in range(30):
        image, truth = sample.match.frame(frame)
        ids = np.array([100 + sample.match.cast.index(one.actor) for one in truth])
        given = replace(true_detections(sample.match, frame), tracker_id=ids, data={"mine": ids * 2})
        found = live.update(image, given)
    assert np.array_equal(found.xyxy, given.xyxy)
    assert np.array_equal(found.tracker_id, ids)
    assert np.array_equal(found.data["mine"], ids * 2)
    assert "number" not in given.data
    numbers = [(said, one.actor.number) for said, one in zip(found.data["number"], truth, strict=True) if said]
    assert numbers
    assert all(said == true for said, true in numbers)


def test_two_instances_share_no_state(sample, short):
    alone, first, second = (Identifier(fps=25) for _ in range(3))
    for frame in range(10):
        expected = alone.update(sample.match.frame(frame)[0])
        second.update(short.match.frame(frame)[0])
        assert first.update(sample.match.frame(frame)[0]) == expected


def test_bad_frames_and_times_are_refused():
    live, image = Identifier(), np.zeros((90, 160, 3), np.uint8)
    with pytest.raises(InputError, match="uint8"):
        live.update(None)
    live.update(image, time=2.0)
    with pytest.raises(InputError, match="time must rise"):
        live.update(image, time=2.0)
    assert len(live.update(np.zeros((50, 7), np.uint8))) == 0


def test_memory_stays_bounded_while_people_come_and_go():
    stays = Walk("white", range(900), 3000, reads=reading("5", range(900)))
    evidence = scripted_video(
        [stays, *(Walk("red", range(at, at + 4), at % 7 * 300) for at in range(0, 896, 4))]
    ).evidence
    memory, sizes = Memory(Facts()), []
    for frame in range(900):
        seen = Evidence(*(rows[rows["frame"] == frame] for _, rows in evidence.tables[:-1]))
        memory.add(seen)
        memory.assign_if_due()
        sizes.append(len(memory))
    assert memory.identities(seen.boxes["track"])[0].number == "5"
    assert max(sizes[600:]) < 1.05 * max(sizes[:300]) < 400


def test_the_future_changes_nothing_and_names_do_not_flicker(sample):
    live, names, changes = Identifier(sample.roster, fps=25), {}, 0
    frames = [sample.match.frame(frame)[0] for frame in range(100)]
    seen = [live.update(frame) for frame in frames]
    shorter = Identifier(sample.roster, fps=25)
    assert [shorter.update(frame) for frame in frames[:20]] == seen[:20]
    for found in seen:
        for track, name in zip(found.tracker_id, found.data["name"], strict=True):
            changes += names.get(track, name) not in ("", name)
            names[track] = name
    assert changes <= 2


def test_boxes_keep_up_between_detections_and_drawing_on_a_frame_does_no_harm(sample):
    live, twin, overlaps = Identifier(fps=25), Identifier(fps=25), []
    for frame in range(40):
        image = sample.match.frame(frame)[0]
        found = live.update(image.copy())
        assert twin.update(image) == found
        image[:] = 0
        overlaps += iou(true_detections(sample.match, frame).xyxy, found.xyxy).max(1).tolist()
    assert np.quantile(overlaps, 0.2) > 0.55


def test_a_file_plays_as_a_live_source_and_a_slow_reader_gets_the_newest_frame(cli, short):
    status, out, _ = cli("live", short.video, "--roster", short.roster)
    lines = [json.loads(line) for line in out.splitlines()]
    assert (status, lines[-1]["frame"]) == (0, 29)
    assert {"track_id", "x1", "role", "team", "number", "name", "confidence"} <= lines[-1]["people"][0].keys()
    got = [frame.index for frame in newest_frames(str(short.video)) if not time.sleep(0.3)]
    assert len(got) < 10
    assert got == sorted(set(got))
    assert got[-1] == 29


def test_a_stream_is_read_and_its_password_stays_out_of_messages(cli, short, tmp_path):
    short.match.write_video(tmp_path / "live.ts")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://me:secret@127.0.0.1:{server.server_port}"
        played, missing = (cli("live", f"{address}/{name}") for name in ("live.ts", "none.ts?key=secret"))
        server.shutdown()
    assert json.loads(played[1].splitlines()[-1])["time"] == pytest.approx(30 / 25, abs=0.05)
    assert missing[0] == 2
    assert "none.ts: cannot be read as a stream" in missing[2]
    assert "secret" not in missing[2].splitlines()[-1]


def test_a_camera_is_read_until_it_stops(cli, short, monkeypatch):
    capture = cv2.VideoCapture
    monkeypatch.setattr(cv2, "VideoCapture", lambda _: capture(str(short.video)))
    status, out, error = cli("live", "0")
    assert (status, json.loads(out.splitlines()[-1])["frame"]) == (2, 29)
    assert "camera 0: has stopped" in error
