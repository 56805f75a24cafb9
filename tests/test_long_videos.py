import errno
import os
import shutil
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pytest

import playerid
from playerid.observe import chunk, watcher
from playerid.video.reader import Video
from tests.conftest import rendered
from tests.helpers import read_csv


@pytest.fixture(scope="module")
def long(tmp_path_factory):
    """Three chunks, and few frames."""
    return rendered(tmp_path_factory.mktemp("long"), seed=2, seconds=150, fps=1, cuts=(), size=(480, 270))


@pytest.fixture(scope="module")
def expected(long, tmp_path_factory):
    folder = tmp_path_factory.mktemp("expected")
    playerid.identify(long.video, workers=1).save(folder)
    return (folder / "detections.csv").read_bytes()


def run(cli, video, out, *options):
    status = cli("run", video, "--out", out, "--no-video", "--quiet", *options)[0]
    return status or (out / "detections.csv").read_bytes()


@pytest.mark.parametrize("stop", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left on device")])
def test_a_stopped_run_resumes_to_the_same_result(cli, long, expected, tmp_path, monkeypatch, stop):
    save, saves = np.savez_compressed, []

    def second_one_stops(path, **tables):
        saves.append(save(path, **tables))
        if len(saves) == 2:
            os.truncate(path, 500)
            raise stop

    monkeypatch.setattr(np, "savez_compressed", second_one_stops)
    assert run(cli, long.video, tmp_path, "--workers", 1) in (1, 130)
    assert [path.suffix for path in tmp_path.rglob("*") if path.is_file()] == [".npz"]
    assert run(cli, long.video, tmp_path, "--workers", 1) == expected
    assert len(saves) == 4


def test_a_killed_run_resumes_to_the_same_result(cli, long, expected, tmp_path):
    with subprocess.Popen(
        [sys.executable, "-m", "playerid", "run", long.video, "--out", tmp_path, "--workers", "1", "--quiet"]
    ) as process:
        while not list(tmp_path.glob("evidence/*/0*.npz")) and process.poll() is None:
            time.sleep(0.01)
        process.kill()
    (tmp_path / ".partial-0.csv").touch()
    assert run(cli, long.video, tmp_path) == expected
    assert not list(tmp_path.rglob(".partial*"))


def test_evidence_of_other_settings_is_not_reused(cli, short, tmp_path, monkeypatch):
    usual, calls = run(cli, short.video, tmp_path), []
    monkeypatch.setattr(watcher, "observe_chunk", lambda *given: calls.append(1) or chunk.observe_chunk(*given))
    assert run(cli, short.video, tmp_path) == usual
    assert run(cli, short.video, tmp_path, "--every-frame") != usual
    assert run(cli, short.video, tmp_path, "--end", 0.5) != usual
    assert len(calls) == 2


def test_several_processes_give_the_same_result(cli, long, expected, tmp_path, monkeypatch):
    monkeypatch.setattr(watcher, "observe_chunk", lambda *_: pytest.fail("observed in this process"))
    assert run(cli, long.video, tmp_path, "--workers", 2) == expected


def test_ray_gives_the_same_result_though_a_worker_is_killed(cli, long, expected, tmp_path, monkeypatch):
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))  # where Ray keeps its token
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # on any system, this keeps Ray to loopback
    ray, psutil = (pytest.importorskip(name, reason="needs the extra `ray`") for name in ("ray", "psutil"))
    ray.init(num_cpus=2, include_dashboard=False, object_store_memory=100_000_000, _node_ip_address="127.0.0.1")
    killed, over = [], threading.Event()

    def kill_one_worker():
        while not killed and not over.wait(0.3):
            for child in psutil.Process().children(recursive=True):
                try:
                    if not killed and any(file.path == str(long.video) for file in child.open_files()):
                        os.kill(child.pid, signal.SIGKILL)
                        killed.append(child.pid)
                except psutil.Error:
                    continue

    killer = threading.Thread(target=kill_one_worker)
    killer.start()
    try:
        address = ray.get_runtime_context().gcs_address
        assert address.startswith("127.0.0.1:")
        assert run(cli, long.video, tmp_path, "--ray", address) == expected
    finally:
        over.set()
        killer.join()
        ray.shutdown()
    assert killed


def test_passages_keep_the_videos_own_frame_numbers(cli, sample, result, tmp_path):
    options = ["--start", "0:01", "--end", 7, "--exclude", "2-5.5", "--roster", sample.roster]
    assert cli("run", sample.video, "--out", tmp_path, *options)[0] == 0
    frames, part = [*range(25, 50), *range(138, 175)], playerid.resolve(tmp_path)
    assert sorted({int(row["frame"]) for row in read_csv(tmp_path / "detections.csv")}) == frames
    assert (len(part.at(100)), len(part.at(150))) == (0, len(result.at(150)))
    named = sum(bool(row["number"]) for row in read_csv(tmp_path / "detections.csv"))
    assert sum(player.seconds_on_screen for player in part.players) == pytest.approx(named / 25)
    assert sum(1 for _ in Video(tmp_path / "match.named.mp4").frames()) == len(frames)
    assert "has no frame in the chosen passage" in cli("run", sample.video, "--out", tmp_path, "--start", 99)[2]


def test_one_bad_file_in_a_folder_costs_no_other(cli, short, tmp_path):
    shutil.copy(short.video, tmp_path / "10.MP4")
    short.match.write_video(tmp_path / "9.mp4", range(5))
    (tmp_path / "broken.mp4").write_bytes(b"no video")
    (tmp_path / "notes.txt").write_text("not a video, and no fault")
    for _ in range(2):  # the second time, the folder holds the annotated videos too
        status, _, error = cli("run", tmp_path, "--out", tmp_path, "--quiet")
        assert (status, error.count("\n")) == (1, 1)
        assert "broken.mp4: cannot be read" in error
        assert playerid.resolve(tmp_path).videos == ["9.mp4", "10.MP4"]
