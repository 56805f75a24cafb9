import json
import shutil

import pytest

import playerid
from playerid.observe import watcher
from playerid.roster import Entry, Roster
from tests.helpers import read_csv
from tests.scripted import SHIRTS, Walk, reading, resolved


def test_the_demo_says_that_it_is_rendered_and_names_its_players(cli, tmp_path):
    status, out, progress = cli("demo", "--out", tmp_path)
    assert status == 0
    assert "rendered" in out.splitlines()[0]
    assert "300/300" in progress
    names = sorted(row["name"] for row in read_csv(tmp_path / "rendered-roster.csv"))
    assert sorted(row["name"] for row in read_csv(tmp_path / "players.csv")) == names
    assert all(name in out for name in names)
    assert (tmp_path / "rendered-match.named.mp4").stat().st_size > 100_000


@pytest.fixture
def no_long_work(monkeypatch):
    monkeypatch.setattr(watcher, "observe_chunk", lambda *_: pytest.fail("the long work started"))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("missing.mp4", "missing.mp4: no such video"),
        ("empty.mp4", "empty.mp4: the file is empty"),
        ("junk.mp4", "junk.mp4: cannot be read as a video"),
        ("notes.txt", "notes.txt: holds no video"),
        ("nothing", "neither videos nor pictures"),
        ("good.mp4 --start soon", "'soon' is not a time"),
        ("good.mp4 --start 9 --end 3", "leave nothing"),
        ("good.mp4 --exclude 9", "'9' is not a passage"),
        ("good.mp4 --period 2=52:10", "is not a period"),
        ("good.mp4 --period 0=other.mp4@5", "must name its video"),
        ("good.mp4 --field 0,0,5,5", "is not a field"),
        ("good.mp4 --corrections notes.txt", "notes.txt: has no header row"),
        ("good.mp4 --roster league.csv --teams A D", "has no team 'D'; its teams are A, B, C"),
        ("good.mp4 --detector notes.txt", "notes.txt: holds no MOTChallenge rows"),
        ("good.mp4 --detector nothing/model", "nothing/model: no such model"),
        ("good.mp4 junk.mp4", "junk.mp4"),
        ("good.mp4 good.mp4", "the same video"),
        ("good.mp4 --roster missing.csv", "missing.csv: cannot be opened"),
        ("good.mp4 --roster notes.txt", "notes.txt: has no header row"),
        ("good.mp4 --roster league.csv", "league.csv: 3 teams (A, B, C)"),
        ("good.mp4 --sport quidditch", "unknown sport 'quidditch'; choose from soccer"),
        ("good.mp4 --detector yolo11n.pt", "yolo11n.pt: no such model"),
        ("good.mp4 --reader nowhere", "nowhere: not a reader"),
        ("good.mp4 --out notes.txt/out", "notes.txt/out: cannot write"),
        ("good.mp4 --out notes.txt", "it is a file"),
        ("good.mp4 --colour", "unrecognized arguments"),
    ],
)
def test_bad_input_is_one_line_before_the_long_work(cli, short, tmp_path, monkeypatch, no_long_work, arguments, words):
    monkeypatch.chdir(tmp_path)
    shutil.copy(short.video, "good.mp4")
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "nothing").mkdir()
    (tmp_path / "junk.mp4").write_bytes(bytes(range(256)) * 9)
    (tmp_path / "notes.txt").write_text("some notes\n" * 500)
    (tmp_path / "league.csv").write_text("team,number\nA,1\nB,1\nC,1\n")
    status, out, error = cli("run", "--out", "out", *arguments.split())
    assert (status, out, error.count("\n")) == (2, "", 1)
    assert words in error
    assert not (tmp_path / "out").exists()


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def finished(cli, short, tmp_path):
    assert cli("run", short.video, "--out", tmp_path / "out", "--sport", "Ice Hockey", "--quiet") == (0, "", "")
    return tmp_path / "out"


def test_another_videos_result_is_replaced_only_on_request(cli, short, finished, tmp_path):
    other, before = tmp_path / "other.mp4", contents(finished)
    short.match.write_video(other, range(5))
    for command in (["run", other], ["demo"]):
        status, _, error = cli(*command, "--out", finished)
        assert status == 2
        assert "already holds the result of another video (short.mp4)" in error
    with pytest.raises(playerid.InputError, match="another video"):
        playerid.identify(other).save(finished)
    assert contents(finished) == before
    assert cli("run", other, "--out", finished, "--overwrite")[0] == 0
    assert [path.name for path in finished.glob("*.mp4")] == ["other.named.mp4"]
    assert len(list((finished / "evidence").iterdir())) == 1


def test_a_users_own_file_is_not_overwritten(cli, short, tmp_path):
    (tmp_path / "players.csv").write_text("mine")
    assert "players.csv: already exists" in cli("run", short.video, "--out", tmp_path)[2]
    assert (tmp_path / "players.csv").read_text() == "mine"


def test_the_same_video_again_reuses_its_evidence(cli, short, finished, no_long_work):
    before = (finished / "detections.csv").read_bytes()
    assert cli("run", short.video, "--out", finished, "--sport", "ice-hockey", "--no-video")[0] == 0
    assert (finished / "detections.csv").read_bytes() == before


def test_separate_videos_get_a_folder_each(cli, short, tmp_path):
    short.match.write_video(tmp_path / "other.mp4", range(5))
    assert (
        cli("run", short.video, tmp_path / "other.mp4", "--separate", "--no-video", "--out", tmp_path / "out")[0] == 0
    )
    videos = [
        {row["video"] for row in read_csv(tmp_path / "out" / name / "detections.csv")} for name in ("short", "other")
    ]
    assert videos == [{"short.mp4"}, {"other.mp4"}]


def test_resolve_applies_a_new_roster_and_keeps_the_tracks(cli, sample, result, tmp_path):
    result.save(tmp_path / "out")
    before = read_csv(tmp_path / "out" / "detections.csv")
    (tmp_path / "new.csv").write_text(sample.roster.read_text().replace("Alder", "Aspen"))
    assert "A. Aspen" in cli("resolve", tmp_path / "out", "--roster", tmp_path / "new.csv")[1]
    assert "A. Aspen" in cli("resolve", tmp_path / "out")[1]
    assert [row["track_id"] for row in read_csv(tmp_path / "out" / "detections.csv")] == [
        row["track_id"] for row in before
    ]


def test_damaged_or_later_results_are_named(cli, finished, tmp_path):
    assert "holds no result" in cli("resolve", tmp_path)[2]
    (chunk,) = finished.glob("evidence/*/*.npz")
    chunk.write_bytes(chunk.read_bytes()[:200])
    assert f"{chunk}: this evidence is missing or damaged" in cli("resolve", finished)[2]
    record = json.loads((finished / "run.json").read_text())
    (finished / "run.json").write_text(json.dumps(record | {"format": 99}))
    assert "a later playerid" in cli("resolve", finished)[2]


def test_names_that_look_like_formulas_or_escapes_stay_text(tmp_path):
    roster = Roster((Entry("@Owls", "4", '=HYPERLINK("x")\x1b[2J', colour=SHIRTS["red"]),))
    result = resolved([Walk("red", range(30), 0, reads=reading("4", range(30)))], roster=roster)
    result.save(tmp_path)
    for row in (read_csv(tmp_path / name)[0] for name in ("players.csv", "detections.csv")):
        assert (row["team"], row["player_id"], row["name"][:4]) == ("'@Owls", "'@Owls:4", "'=HY")
    assert result.players[0].name.startswith("=HY")
    assert "\x1b" not in result.summary()


def test_roster_prints_what_it_understood(cli, tmp_path):
    (tmp_path / "Owls.csv").write_text("Squad\nNo.;Player;Color\n07;=Al;red\n")
    assert cli("roster", tmp_path / "Owls.csv")[:2] == (0, "team,number,name,player_id,colour\nOwls,7,'=Al,,#ff0000\n")


def test_only_videos_that_playerid_drew_are_replaced_or_removed(cli, short, finished, tmp_path):
    mine, other = finished / "short.named.mp4", tmp_path / f"{'漢' * 80}.mov"
    mine.write_bytes(short.video.read_bytes())
    short.match.write_video(other, range(5))
    assert "short.named.mp4: already exists" in cli("run", short.video, "--out", finished)[2]
    assert "short.named.mp4: already exists" in cli("resolve", finished, "--video")[2]
    assert cli("run", other, "--out", finished, "--overwrite")[0] == 0
    assert mine.read_bytes() == short.video.read_bytes()
    assert len(list(finished.glob("*-mov.named.mp4"))) == 1
