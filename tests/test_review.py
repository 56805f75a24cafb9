import json
import shutil
import threading
from contextlib import contextmanager
from dataclasses import replace
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

import playerid
from playerid.review import session as sessions
from playerid.review.server import review_server
from playerid.store import ResultFolder
from tests.helpers import read_csv
from tests.scripted import Walk, pointing, reading, resolved, roster_of, who
from tests.test_identity import ALL, RED, WHITE

MARKUP = '</script><img src=x onerror="document.title=1">$data'
LONG, BRIEF = Walk("red", ALL, 100), Walk("white", range(30), 900)


@contextmanager
def serving(folder):
    session = sessions.Session(ResultFolder(folder))
    server, address = review_server(session, 0)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        yield address
    finally:
        server.shutdown()
        session.tables.wait()


@pytest.fixture
def scripted(tmp_path):
    resolved([BRIEF, LONG, RED, WHITE], roster=roster_of(Foxes="4 8 9", Owls="5 6")).save(tmp_path)
    return tmp_path


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    page, errors = browser.new_page(viewport={"width": 1400, "height": 900}), []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: "Content Security" in message.text and errors.append(message.text))
    expect.set_options(timeout=30_000)
    yield page
    page.close()
    assert not errors


def test_the_report_stands_alone_and_names_stay_text(page, result, tmp_path):
    result.save(tmp_path)
    roster = playerid.Roster(tuple(replace(entry, name=MARKUP) for entry in result.roster.entries))
    playerid.resolve(tmp_path, roster).save(tmp_path)
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto((tmp_path / "report.html").as_uri())
    assert page.locator("#teams .card strong").all_text_contents() == [MARKUP] * len(result.players)
    assert page.title() == "match.mp4 · playerid"
    assert page.locator("#teams .card img").evaluate_all("all => all.filter(one => one.naturalWidth).length") >= len(
        result.players
    )
    assert [url for url in asked if not url.startswith("data:")] == [page.url]


@pytest.mark.parametrize("quick_enough", [0, 3000])
def test_doubts_are_named_and_undone_from_the_keyboard(page, scripted, monkeypatch, quick_enough):
    monkeypatch.setattr(sessions, "QUICK_ENOUGH", quick_enough)
    with serving(scripted) as address:
        page.goto(address)
        assert page.locator("#doubts strong").all_text_contents() == ["Unnamed Foxes player", "Unnamed Owls player"]
        for keys, left in ((["ArrowRight", "9", "Enter"], 1), ([*"ref", "Enter"], 0), (["Control+z"], 1)):
            for key in keys:
                page.keyboard.press(key)
            expect(page.locator("#doubts .card")).to_have_count(left)
        expect(page.locator("#teams")).to_contain_text("Foxes 9")
        expect(page.locator("#status")).to_have_text("Undone: referee, at frame 29. The tables are up to date.")
    assert [(row["team"], row["number"]) for row in read_csv(scripted / "corrections.csv")] == [("Foxes", "9")]
    assert "Foxes 9" in [row["name"] for row in read_csv(scripted / "players.csv")]


def test_a_click_seeks_the_video_and_a_corrected_tracklet_feeds_label(cli, page, result, tmp_path):
    result.save(tmp_path / "out")
    with serving(tmp_path / "out") as address:
        page.goto(address)
        crop = page.evaluate("data.teams[0].players[0].crops[0]")
        page.locator("#teams .crop").first.click()
        expect(page.locator("#video")).to_have_js_property("readyState", 4)
        assert page.evaluate("video.currentTime") == pytest.approx(crop["time"], abs=0.03)
        page.keyboard.type("77 reds")
        page.locator("#choices li").first.click()
        expect(page.locator("#teams")).to_contain_text("Number 77")
    assert cli("label", tmp_path / "out", "--out", tmp_path / "crops")[0] == 0
    assert list((tmp_path / "crops" / "77").glob("*.png"))


def test_the_annotated_video_plays_in_a_browser_and_other_video_shows_as_stills(page, short, tmp_path):
    short.match.write_video(tmp_path / "old.ts")
    result = playerid.identify(tmp_path / "old.ts")
    result.save(tmp_path / "out")
    result.annotate(tmp_path / "named.mp4")
    page.goto((tmp_path / "named.mp4").as_uri())
    expect(page.locator("video")).to_have_js_property("videoWidth", 640)
    with serving(tmp_path / "out") as address:
        page.goto(address)
        expect(page.locator("#still")).to_have_js_property("naturalWidth", 640)


def test_other_sites_can_neither_read_nor_post(scripted):
    with serving(scripted) as address:
        own = urlsplit(address)

        def ask(path, body=None, **headers):
            connection = HTTPConnection(own.netloc)
            headers = {"Content-Type": "application/json"} | {
                key.replace("_", "-"): value for key, value in headers.items()
            }
            connection.request("POST" if body else "GET", path, body and json.dumps(body), headers)
            return connection.getresponse()

        said = {"video": 0, "frame": 5, "x": 120, "y": 350, "role": "other"}
        assert own.hostname == "127.0.0.1"
        assert [ask(path).status for path in ("/", "/video/0", "/guess/")] == [404] * 3
        assert ask(own.path, Host="rebound.example").status == 400
        assert ask(f"{own.path}correct", said, Origin="http://other.example").status == 403
        assert ask(f"{own.path}correct", said, Content_Type="text/plain").status == 415
        assert ask(f"{own.path}correct", said | {"frame": "x"}).status == 400
        assert not (scripted / "corrections.csv").exists()
        headers = dict(ask(own.path).getheaders())
        assert headers["Content-Security-Policy"] == "frame-ancestors 'none'"
        assert not any(name.startswith("Access-Control") for name in headers)
        assert ask(f"{own.path}correct", said, Origin=f"http://{own.netloc}").status == 200


def test_a_new_correction_replaces_the_old_and_an_impossible_one_is_not_saved(scripted):
    session = sessions.Session(ResultFolder(scripted))
    for frame, number in ((48, "8"), (50, "9")):
        session.correct(pointing(LONG, frame, "", "Foxes", number))
    with pytest.raises(playerid.InputError, match="two places"):
        session.correct(pointing(RED, 50, "", "Foxes", "9"))
    assert [row["number"] for row in read_csv(scripted / "corrections.csv")] == ["9"]
    session.undo()
    session.tables.wait()
    assert [row["number"] for row in read_csv(scripted / "corrections.csv")] == ["8"]


def test_two_moments_of_one_track_keep_their_own_corrections_and_outrank_a_file(scripted):
    playerid.resolve(scripted, corrections=[pointing(LONG, 90, "referee")]).save(scripted)
    session = sessions.Session(ResultFolder(scripted))
    for frame, number in ((5, "8"), (90, "9")):
        session.correct(pointing(LONG, frame, "", "Foxes", number))
    session.tables.wait()
    assert [who(playerid.resolve(scripted), 1, frame)["number"] for frame in (0, 99)] == ["8", "9"]


def test_the_page_counts_a_moment_hidden_as_the_tables_do(tmp_path):
    walks = [Walk("red", range(40), 100, 5, reading("9", range(20))), Walk("red", range(52, 100), 360, 5), WHITE]
    resolved(walks).save(tmp_path)
    data = sessions.Session(ResultFolder(tmp_path)).data()
    assert [player["seconds"] for team in data["teams"] for player in team["players"]] == pytest.approx([10, 10])
    assert data["namedSeconds"] == pytest.approx(data["playerSeconds"])
