import json
import subprocess
import sys

import cv2
import numpy as np
import pytest

import playerid
from playerid.boxes import iou
from playerid.detect.embedded import PlayerDetector
from playerid.detect.mot import read_mot
from playerid.render import RenderedMatch
from tests.helpers import true_detections


@pytest.mark.parametrize(
    ("size", "window"), [((426, 240), None), ((3840, 2160), (700, 2000)), ((1280, 720), "portrait")]
)
def test_the_scale_is_chosen_from_the_footage(size, window):
    image, truth = RenderedMatch(1, size=size).frame(0)
    boxes = np.array([one.box for one in truth])
    if window == "portrait":  # a close-up of one player, larger than the picture
        x1, y1, x2, y2 = boxes[(iou(boxes, boxes) > 0).sum(1).argmin()].astype(int)
        image = cv2.resize(image[y1 - 5 : y2 - 15, x1 - 10 : x2 + 10], (540, 960), interpolation=cv2.INTER_CUBIC)
        boxes = np.array([[80, 40, 460, 960]])
    elif window:
        image, boxes = image[slice(*window)], (boxes - [0, window[0]] * 2).clip(0, window[1] * 2)
    detect = PlayerDetector()
    people = [detect(image, time) for time in (0, 0.1)][-1]
    assert np.mean(iou(boxes, people.boxes[people.scores > 0.45]).max(1, initial=0) > 0.5) > 0.8


def test_real_players_are_found_and_officials_are_not_players(cli, shared, tmp_path):
    clip = shared / "data" / "clips" / "soccer-bre-ars"
    playerid.identify(clip / "clip.mp4").save(tmp_path / clip.name)
    status, out, _ = cli("evaluate", tmp_path / clip.name, "--labels", clip / "labels.csv")
    scores = {name: float(value) for name, value in map(str.split, out.splitlines())}
    assert status == 0
    assert scores["found"] > 0.93
    assert scores["clutter"] < 0.1
    assert 0.4 < scores["hota"] < scores["idf1"]
    (tmp_path / "clips").mkdir()
    (tmp_path / "clips" / clip.name).symlink_to(clip)
    command = [sys.executable, shared / "bench" / "score.py", tmp_path / "clips", tmp_path, "--json"]
    theirs = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)[clip.name]
    assert {name: scores[name] for name in theirs} == pytest.approx(theirs, abs=0.002)


def test_true_tracks_from_a_mot_file_score_in_full(short, tmp_path):
    rows = [
        (frame, short.match.cast.index(one.actor), one) for frame in range(30) for one in short.match.frame(frame)[1]
    ]
    mot = [[frame + 1, person, *one.box[:2], *(one.box[2:] - one.box[:2]), 1] for frame, person, one in rows]
    np.savetxt(tmp_path / "tracks.txt", mot, "%g", ",")
    labels = [[frame, person, *one.box] for frame, person, one in rows]
    np.savetxt(tmp_path / "labels.csv", labels, "%g", ",", header="frame,person,x1,y1,x2,y2", comments="")
    result = playerid.identify(short.video, detector=tmp_path / "tracks.txt")
    assert np.sort(result.at(11).xyxy, 0) == pytest.approx(np.sort(true_detections(short.match, 11).xyxy, 0), abs=0.01)
    scores = result.evaluate(tmp_path / "labels.csv")
    assert min(scores.found, scores.hota, scores.idf1) > 0.95


@pytest.mark.parametrize(
    "content",
    [
        "1,-1,10,20,30,40,0.81\n2,-1,1,1,5,5,0\n",
        "frame,id,x,y,w,h,conf\r\n\r\n1, -1, 10.0, 20, 30, 40, 81, -1, -1, -1\r\n",
        "1;-1;10,0;20;30;40;0,81\n",
        "1.000e+00 -1.000e+00 1.0e+01 20 30 40 8.1e-01",
        "1\t-1\t10\t20\t30\t40\t0.81",
    ],
)
def test_mot_files_as_people_save_them(tmp_path, content):
    (tmp_path / "det.txt").write_text(content)
    people = read_mot(tmp_path / "det.txt")
    assert (people(0).boxes.tolist(), people(0).given_ids, len(people(1))) == ([[10, 20, 40, 60]], None, 0)
    assert people(0).scores == pytest.approx([0.81**0.3])


def test_mot_margins_keep_their_order_and_boxes_without_an_id_are_tracked(short, tmp_path):
    rows = [
        f"{frame},{said}"
        for frame in range(1, 31)
        for said in ("1,10,20,30,80,2.3", "-1,300,20,30,80,0.4", "-1,500,20,30,80,-3")
    ]
    (tmp_path / "det.txt").write_text("\n".join(rows))
    assert playerid.identify(short.video, detector=tmp_path / "det.txt").at(9).xyxy[:, 0].round().tolist() == [10, 300]


def test_a_mot_file_that_counts_from_0_is_refused(tmp_path):
    (tmp_path / "det.txt").write_text("0,-1,10,20,30,40,1\n")
    with pytest.raises(playerid.InputError, match=r"det\.txt, line 1: .* counted from 1"):
        read_mot(tmp_path / "det.txt")


def test_a_trackers_output_is_accepted(short):
    trackers = pytest.importorskip("trackers", reason="needs the extra `bench`")
    tracker, ready = trackers.ByteTrackTracker(frame_rate=25), []
    for frame in range(30):
        found = true_detections(short.match, frame)
        found.confidence = np.ones(len(found))
        ready.append(tracker.update(found))
    assert len(playerid.identify(short.video, detections=ready).at(20)) == len(ready[20])


def test_a_hugging_face_model_replaces_the_detector(shared, tmp_path):
    transformers = pytest.importorskip("transformers", reason="needs the extra `torch`")
    clip = shared / "data" / "clips" / "basketball-sas-okc" / "clip.mp4"
    try:
        transformers.AutoConfig.from_pretrained("facebook/detr-resnet-50")
    except OSError:
        pytest.skip("facebook/detr-resnet-50 cannot be downloaded here")
    roles = playerid.identify(clip, detector="facebook/detr-resnet-50", end=0.3).at(0).data["role"].tolist()
    assert 6 <= roles.count("player") < len(roles) / 2
    (tmp_path / "config.json").write_text("{}")
    with pytest.raises(playerid.InputError, match="cannot be had as a Hugging Face object detector"):
        playerid.identify(clip, detector=tmp_path)
