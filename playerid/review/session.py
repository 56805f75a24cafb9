"""A result under review: takes corrections, answers at once, and has the tables rewritten behind."""

import subprocess
import sys
import threading
from collections.abc import Sequence
from typing import Any

import numpy as np

from playerid.corrections import Correction, write_corrections
from playerid.errors import InputError
from playerid.identity.anchors import anchored, overruled
from playerid.identity.resolve import Resolution
from playerid.result import load_result
from playerid.review.content import Content
from playerid.store import REVIEWED, ResultFolder

QUICK_ENOUGH = 3000  # segments, up to which the whole match is resolved again for the page


class Session:
    """The folder's corrections.csv is what counts: it is read before each change, and written before the answer."""

    def __init__(self, store: ResultFolder) -> None:
        self._store, self._facts, self._lock = store, store.facts(), threading.RLock()
        self._take(load_result(store, self._facts).resolution)
        self.videos = [paths.video for paths in self._resolution.paths]
        self._history: list[tuple[Correction, tuple[Correction, ...]]] = []  # what was added, and what it replaced
        self.tables = _Rewriter(store)

    def data(self) -> dict[str, Any]:
        with self._lock:
            return self._content.data() | {"served": True, "corrections": len(self._saved())}

    def boxes(self, video: int, start: float, end: float) -> list[list[Any]]:
        """Rows of time, frame, box, role, team, number and name."""
        with self._lock:
            paths, identities = self._resolution.paths[video], self._resolution.assignment.identities
            rows = paths.rows(*np.searchsorted(paths.video.evidence.frames["time"], [start, min(end, start + 10)]))
            people = [identities[segment] for segment in self._resolution.owners[video][rows["box"]].tolist()]
        places = zip(rows["time"].tolist(), rows["frame"].tolist(), rows["xyxy"].round().tolist(), strict=True)
        return [[*place, who.role, who.team, who.number, who.name] for place, who in zip(places, people, strict=True)]

    def correct(self, correction: Correction) -> None:
        """It takes the place of those that said otherwise of the same moment."""
        with self._lock:
            saved, paths = self._saved(), self._resolution.paths
            if not (new := anchored([correction], paths)):
                raise InputError("nobody was seen at that point")
            if correction in saved:
                return
            replaced = tuple(one.correction for one in overruled(anchored(saved, paths), new, paths))
            self._apply([*(one for one in saved if one not in replaced), correction])
            self._history.append((correction, replaced))

    def undo(self) -> Correction:
        """The last correction; once this session's are undone, the last in the file."""
        with self._lock:
            saved = self._saved()
            if not saved:
                raise InputError("there is no correction to undo")
            added, replaced = self._history[-1] if self._history else (saved[-1], ())
            self._apply([*(one for one in saved if one != added), *replaced])
            del self._history[-1:]
            return added

    def _saved(self) -> tuple[Correction, ...]:
        return self._store.reviewed(self.videos)

    def _take(self, resolution: Resolution) -> None:
        self._resolution, self._content = resolution, Content(resolution)

    def _apply(self, reviewed: Sequence[Correction]) -> None:
        """Corrections that cannot hold raise an error, and nothing is saved."""
        undecided = self._facts.roster.teams and not any(team.on_roster for team in self._resolution.assignment.teams)
        is_long = len(self._resolution.assignment.segments) > QUICK_ENOUGH
        if undecided or not (is_long and self._resolution.amend(reviewed)):
            self._take(Resolution(self.videos, self._facts, reviewed))
        write_corrections(reviewed, self._store.path / REVIEWED)
        self.tables.rewrite()


class _Rewriter:
    """Runs `playerid resolve` in a process of its own, so that the page never waits for it."""

    def __init__(self, store: ResultFolder) -> None:
        self._command = [sys.executable, "-P", "-m", "playerid", "resolve", "--quiet", str(store.path.absolute())]
        self._changed, self._stale, self._running = threading.Condition(), False, False
        self._error = ""

    @property
    def state(self) -> dict[str, Any]:
        return {"writing": self._running, "error": self._error}

    def rewrite(self) -> None:
        with self._changed:
            self._stale = True
            if not self._running:
                self._running = True
                threading.Thread(target=self._work).start()

    def wait(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._running)
        if self._error:
            raise OSError(f"the tables were not rewritten ({self._error}); the corrections are saved")

    def _work(self) -> None:
        while True:
            with self._changed:
                self._running, self._stale = self._stale, False
                if not self._running:
                    self._changed.notify_all()
                    return
            # In its own session, Ctrl-C at the terminal does not stop it halfway.
            done = subprocess.run(self._command, capture_output=True, text=True, start_new_session=True, check=False)
            self._error = (done.stderr.strip().splitlines() or ["it was stopped"])[-1] if done.returncode else ""
