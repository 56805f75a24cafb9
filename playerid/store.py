"""A result folder: the evidence, and run.json, which says what it is evidence of and what is known of the match."""

import json
import re
import shutil
import zipfile
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from playerid import __version__
from playerid.corrections import COLUMNS, Correction, load_corrections, write_corrections
from playerid.errors import InputError
from playerid.evidence import TABLES, Evidence, stitched
from playerid.facts import Facts, Period
from playerid.files import annotated_name, remove_partial_files, replacing, writable_folder
from playerid.match import ObservedVideo
from playerid.roster import Entry, Roster
from playerid.sports import find_sport
from playerid.video.writer import drawn_from

FORMAT = 1
DETECTIONS, PLAYERS, REPORT, RECORD = "detections.csv", "players.csv", "report.html", "run.json"
REVIEWED = "corrections.csv"
_EVIDENCE_NAME = re.compile(r"[0-9a-f]{16}-[0-9a-z]+")


@dataclass(frozen=True)
class ChunkFiles:
    """Where one video's chunks, as observed with one set of models, are kept."""

    folder: Path

    def has(self, name: str) -> bool:
        return zipfile.is_zipfile(self._path(name))

    def load(self, name: str) -> Evidence:
        path = self._path(name)
        try:
            with np.load(path, allow_pickle=False) as saved:
                return Evidence(
                    *(saved[key].astype(dtype, casting="equiv", copy=False) for key, dtype in TABLES.items())
                )
        except (OSError, EOFError, ValueError, TypeError, KeyError, zipfile.BadZipFile, zlib.error) as error:
            raise InputError(f"{path}: this evidence is missing or damaged; run the video again") from error

    def save(self, name: str, chunk: Evidence) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        remove_partial_files(self.folder)
        with replacing(self._path(name)) as partial:
            np.savez_compressed(partial, allow_pickle=False, **dict(chunk.tables))

    def _path(self, name: str) -> Path:
        return self.folder / f"{Path(name).name}.npz"


class ResultFolder:
    """One match's results."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def chunk_files(self, fingerprint: str, models: str) -> ChunkFiles:
        name = f"{fingerprint}-{models}"
        if not _EVIDENCE_NAME.fullmatch(name):
            raise InputError(f"{self.path / RECORD}: {name!r} is not the name of a video's evidence")
        return ChunkFiles(self.path / "evidence" / name)

    def video_names(self) -> list[str]:
        """Of the match whose result is here, if there is one."""
        return [video["name"] for video in self._videos()]

    def holds_more_than(self, videos: Sequence[ObservedVideo]) -> bool:
        return bool({old["fingerprint"] for old in self._earlier()} - {video.fingerprint for video in videos})

    def _videos(self) -> list[dict[str, Any]]:
        return list(self._record()["videos"]) if (self.path / RECORD).is_file() else []

    def _earlier(self) -> list[dict[str, Any]]:
        try:
            return self._videos()
        except InputError:  # a damaged record, which the caller chose to overwrite
            return []

    def reviewed(self, videos: Sequence[ObservedVideo]) -> tuple[Correction, ...]:
        """The corrections in the folder's own file, under these videos' names; none if they are of another match."""
        names = {video.fingerprint: video.name for video in videos}
        renamed = {old["name"]: names.get(old["fingerprint"]) for old in self._earlier()}
        if not (all(renamed.values()) and (self.path / REVIEWED).is_file()):
            return ()
        if len(renamed) == 1 < len(videos):  # with one video, a row did not have to name it
            renamed[""] = next(iter(renamed.values()))
        saved = load_corrections(self.path / REVIEWED)
        return tuple(replace(one, video=renamed.get(one.video) or one.video) for one in saved)

    def prepare(self, fingerprints: Iterable[str], outputs: Iterable[str], overwrite: bool) -> None:
        """Makes sure that the folder can be written, and that no result of another video would be lost."""
        writable_folder(self.path)
        if overwrite:
            return
        advice = "choose another folder, or replace it with --overwrite"
        earlier, wanted = self._videos(), set(fingerprints)
        if others := [video["name"] for video in earlier if video["fingerprint"] not in wanted]:
            raise InputError(f"{self.path}: already holds the result of another video ({others[0]}); {advice}")
        foreign = [name for name in outputs if drawn_from(self.path / name) not in wanted]
        for name in foreign + ([] if earlier else [DETECTIONS, PLAYERS, REPORT]):
            if (self.path / name).exists():
                raise InputError(f"{self.path / name}: already exists, and is not of these videos; {advice}")

    def save(self, videos: Sequence[ObservedVideo], facts: Facts) -> None:
        """Records the match, whose evidence is in place, and removes what belonged to the one that it replaces."""
        earlier = self._earlier()
        if (self.path / REVIEWED).is_file():
            if self.holds_more_than(videos):  # someone's work, on a match that is replaced
                spare = (self.path / f"corrections-{number}.csv" for number in count(1))
                (self.path / REVIEWED).rename(next(path for path in spare if not path.exists()))
            elif (reviewed := self.reviewed(videos)) != load_corrections(self.path / REVIEWED):
                write_corrections(reviewed, self.path / REVIEWED)
        entries = [
            {key: value for key, value in vars(video).items() if key != "evidence"}
            | {"path": str(video.path), "frames": len(video.evidence.frames)}
            for video in videos
        ]
        record = {
            "format": FORMAT,
            "playerid": __version__,
            "videos": entries,
            "sport": facts.sport.name,
            "practice": facts.practice,
            "periods": [asdict(period) for period in facts.periods],
            "field": facts.polygon,
            "corrections": [{key: getattr(one, key) for key in COLUMNS} for one in facts.corrections],
            "roster": asdict(facts.roster),
        }
        with replacing(self.path / RECORD) as partial:
            partial.write_text(json.dumps(record, indent=1, default=np.generic.item) + "\n")
        for old in earlier:
            if not any((old["fingerprint"], old["models"]) == (new.fingerprint, new.models) for new in videos):
                shutil.rmtree(self.chunk_files(old["fingerprint"], old["models"]).folder, ignore_errors=True)
            annotated = self.path / annotated_name(old["name"])
            in_use = any(old["name"] == new.name and old["fingerprint"] == new.fingerprint for new in videos)
            is_input = annotated.resolve() in (new.path for new in videos)
            if not in_use and not is_input and drawn_from(annotated) == old["fingerprint"]:
                annotated.unlink()

    def facts(self) -> Facts:
        """Those that the match was last resolved with."""
        record = self._record()
        try:
            entries = (
                Entry(**{key: _frozen(value) for key, value in row.items()}) for row in record["roster"]["entries"]
            )
            return Facts(
                Roster(tuple(entries), tuple(record["roster"]["files"])),
                find_sport(record["sport"]),
                record["practice"],
                tuple(Period(**period) for period in record["periods"]),
                _frozen(record["field"]),
                tuple(Correction(**correction) for correction in record["corrections"]),
            )
        except (KeyError, TypeError, AttributeError) as error:
            raise InputError(f"{self.path / RECORD}: the record is damaged ({error})") from error

    def videos(self) -> list[ObservedVideo]:
        try:
            return [self._video(entry) for entry in self._record()["videos"]]
        except (KeyError, TypeError) as error:
            raise InputError(f"{self.path / RECORD}: the record is damaged ({error})") from error

    def _video(self, entry: dict[str, Any]) -> ObservedVideo:
        files = self.chunk_files(entry["fingerprint"], entry["models"])
        evidence = stitched(files.load(name) for name in entry["chunks"])
        keys = ("name", "fingerprint", "size", "fps", "detector", "models", "chunks")
        return ObservedVideo(path=Path(entry["path"]), evidence=evidence, **{key: _frozen(entry[key]) for key in keys})

    def _record(self) -> dict[str, Any]:
        path = self.path / RECORD
        if not path.is_file():
            raise InputError(f"{self.path}: holds no result; `playerid run` writes one")
        try:
            record: dict[str, Any] = json.loads(path.read_bytes())
            if record["format"] > FORMAT:
                raise InputError(f"{path}: written by a later playerid ({record['playerid']}); upgrade to open it")
            keys = {"name", "fingerprint", "models", "chunks"}
            whole = record["videos"] and all(keys <= set(video) and video["chunks"] for video in record["videos"])
        except InputError:
            raise
        except (ValueError, KeyError, TypeError):
            whole = False
        if not whole:
            raise InputError(f"{path}: not the record of a playerid run, or a damaged one")
        return record


def _frozen(value: Any) -> Any:
    """JSON has lists where the record had tuples."""
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
