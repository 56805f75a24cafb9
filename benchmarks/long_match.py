"""Resolving, writing and reviewing a 90-minute match, on generated evidence: one real clip's, laid end to end.

The review page is opened in Chromium, which must be on the PATH, through Playwright.
"""

import shutil
import tempfile
import threading
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from playwright.sync_api import expect, sync_playwright

import playerid
from benchmarks.common import CLIPS, print_table, timed
from playerid.evidence import TRACKED, Evidence
from playerid.match import ObservedVideo
from playerid.review.server import review_server
from playerid.review.session import Session
from playerid.store import ResultFolder

CLIP = CLIPS / "soccer-bre-ars"


def tiled(video: ObservedVideo, minutes: float) -> ObservedVideo:
    """Every copy is a shot of its own, with tracks of its own."""
    once, parts = video.evidence, []
    seconds, tracks, shots = len(once.frames) / video.fps, once.boxes["track"].max() + 1, once.frames["shot"].max() + 1
    for copy in range(round(60 * minutes / seconds)):
        parts.append(once.only({}))
        for name in ("frames", *TRACKED):
            rows, (column, step) = getattr(parts[-1], name), ("shot", shots) if name == "frames" else ("track", tracks)
            rows["frame"] += copy * len(once.frames)
            rows["time"] += copy * seconds
            rows[column] += copy * step
    return replace(video, evidence=Evidence.joined(parts))


def review_times(folder: Path) -> Iterator[list[object]]:
    started, session = timed(lambda: Session(ResultFolder(folder)))
    yield ["`playerid review` starts", started]
    server, address = review_server(session, 0)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for name, url in (("report.html opens", (folder / "report.html").as_uri()), ("the served page opens", address)):
            yield [name, timed(partial(page.goto, url))[0]]

        def save(number: str) -> None:
            page.keyboard.press("Enter")
            expect(page.locator("#status")).to_contain_text(number, timeout=60_000)

        waits = []
        page.keyboard.press("ArrowRight")
        for number in ("95", "96", "97", "98", "99"):  # each but the first while the tables are being rewritten
            page.keyboard.type(number)
            waits.append(timed(partial(save, number))[0])
        yield ["a correction shows, slowest of five", max(waits)]
    server.shutdown()
    session.tables.wait()


def main() -> None:
    short, rows = playerid.identify(CLIP / "clip.mp4", CLIP / "roster.csv", "soccer"), []
    for minutes in (9, 45, 90):
        video = tiled(short.timelines[0].video, minutes)
        seconds, result = timed(partial(playerid.Result, [video], short.facts))
        rows.append(
            [minutes, len(np.unique(video.evidence.boxes["track"])), len(result.timelines[0].identities), seconds]
        )
    print_table(["minutes", "tracklets", "segments", "seconds to resolve"], rows)
    with tempfile.TemporaryDirectory() as scratch:
        writers = {"save: evidence, tables, report": partial(result.save, scratch)} | {
            name: partial(result.export, Path(scratch, name), name)
            for name in ("csv", "parquet", "jsonl", "stints", "sqlite", "mot", "soccernet", "sportscode")
        }
        print_table(["90 minutes", "seconds"], ([name, timed(write)[0]] for name, write in writers.items()))
        print_table(["90 minutes", "seconds"], review_times(Path(scratch)))


if __name__ == "__main__":
    main()
