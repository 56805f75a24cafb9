import os
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

import playerid
from playerid.cli import main
from playerid.render import RenderedMatch

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).resolve().parents[1]
SHARED = Path(os.environ.get("PLAYERID_SHARED", ROOT.parent / "shared"))


@dataclass
class Sample:
    match: RenderedMatch
    video: Path
    roster: Path


def rendered(folder, name="match", **settings):
    match = RenderedMatch(**{"size": (960, 540), **settings})
    sample = Sample(match, folder / f"{name}.mp4", folder / f"{name}.csv")
    match.write_video(sample.video)
    match.write_roster(sample.roster)
    return sample


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    return rendered(tmp_path_factory.mktemp("sample"), seed=5, seconds=8, cuts=(4,))


@pytest.fixture(scope="session")
def short(tmp_path_factory):
    return rendered(tmp_path_factory.mktemp("short"), "short", seed=7, seconds=1.2, cuts=(), size=(640, 360))


@pytest.fixture(scope="session")
def result(sample):
    return playerid.identify(sample.video, sample.roster, "soccer")


@pytest.fixture(scope="session")
def shared():
    if not (SHARED / "data" / "clips").is_dir():
        pytest.skip("the third-party clips and crops are absent; set PLAYERID_SHARED")
    return SHARED


@pytest.fixture(scope="session")
def yolo_weights():
    pytest.importorskip("torch", reason="needs the extra `yolo`")
    if "PLAYERID_YOLO" not in os.environ:
        pytest.skip("set PLAYERID_YOLO to the weights of an Ultralytics pose model")
    return Path(os.environ["PLAYERID_YOLO"])


@pytest.fixture
def cli(capsys):
    """Runs the command in this process, and gives its status, stdout and stderr."""

    def run(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run
