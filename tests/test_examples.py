import subprocess
import sys

import pytest

from tests.conftest import ROOT


def output_of(example, *arguments):
    command = [sys.executable, ROOT / "examples" / f"{example}.py", *arguments]
    return subprocess.run(command, input="\n", capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize(
    ("example", "more"),
    [("annotate_video", ["out"]), ("live_camera", []), ("time_on_screen", ["stats.db"]), ("fine_tune", ["work", "3"])],
)
def test_the_examples_name_players(sample, example, more, tmp_path, monkeypatch):
    if example == "fine_tune":
        pytest.importorskip("timm", reason="needs the extra `torch`")
    monkeypatch.chdir(tmp_path)
    sample.match.write_video(tmp_path / "start.mp4", range(75))
    said = output_of(example, "start.mp4", sample.roster, *more)
    assert sum(actor.name in said for actor in sample.match.cast) >= 3


def test_the_example_with_yolo_and_a_tracker_names_players(shared, yolo_weights, tmp_path):
    pytest.importorskip("trackers", reason="needs the extra `bench`")
    from playerid.video.reader import Video
    from playerid.video.writer import Clip, write_clips

    clip = shared / "data" / "clips" / "basketball-sas-okc"
    write_clips([Clip(Video(clip / "clip.mp4"), lambda frame: frame.image, 0, 2)], tmp_path / "start.mp4")
    assert "s on screen" in output_of("own_detector", tmp_path / "start.mp4", clip / "roster.csv", yolo_weights)
