"""A result folder: the evidence, and run.json, which says what it is evidence of."""

import json
import os
import re
import shutil
import zipfile
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from playerid import __version__
from playerid.errors import InputError
from playerid.evidence import BOX, FRAME, LOOK, READ, Evidence, stitched
from playerid.files import replacing, writable_folder
from playerid.match import ObservedVideo
from playerid.roster import Entry, Roster
from playerid.video.writer import drawn_from

FORMAT = 1
DETECTIONS, PLAYERS, RECORD = "detections.csv", "players.csv", "run.json"
_TABLES = {"frames": FRAME, "boxes": BOX, "looks": LOOK, "reads": READ}
_LONGEST_STEM = 240  # bytes, of the 255 that file systems allow
_EVIDENCE_NAME = re.compile(r"[0-9a-f]{16}-[0-9a-z]+")


def annotated_name(video_name: str) -> str:
    return f"{file_stem(video_name)}.named.mp4"


def file_stem(video_name: str) -> str:
    """For the files made from a video. Only the usual ending is dropped, so that a.mp4 and a.mov stay apart."""
    stem, dot, ending = re.sub(r"[/\\]", "_", video_name).rpartition(".")
    name = stem if ending.lower() == "mp4" and stem.strip(".") else f"{stem}-{ending}" if dot else f"{ending}-video"
    return os.fsencode(name)[-_LONGEST_STEM:].decode(errors="ignore")


@dataclass(frozen=True)
class ChunkFiles:
    """Where one video's chunks, as observed with one set of models, are kept."""

    folder: Path

    def load(self, index: int) -> Evidence:
        path = self._path(index)
        try:
            with np.load(path, allow_pickle=False) as saved:
                return Evidence(*(saved[name].astype(dtype, casting="equiv") for name, dtype in _TABLES.items()))
        except (OSError, EOFError, ValueError, TypeError, KeyError, zipfile.BadZipFile, zlib.error) as error:
            raise InputError(f"{path}: this evidence is missing or damaged; run the video again") from error

    def save(self, index: int, chunk: Evidence) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        with replacing(self._path(index)) as partial:
            np.savez_compressed(partial, **vars(chunk))

    def count(self) -> int:
        return len(list(self.folder.glob("[0-9]*.npz")))

    def _path(self, index: int) -> Path:
        return self.folder / f"{index:05d}.npz"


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

    def _videos(self) -> list[dict[str, Any]]:
        return list(self._record()["videos"]) if (self.path / RECORD).is_file() else []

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
        for name in foreign + ([] if earlier else [DETECTIONS, PLAYERS]):
            if (self.path / name).exists():
                raise InputError(f"{self.path / name}: already exists, and is not of these videos; {advice}")

    def save(self, videos: Sequence[ObservedVideo], chunks: Sequence[int], roster: Roster, sport: str) -> None:
        """Records the match, whose evidence is in place, and removes what belonged to the one that it replaces."""
        try:
            earlier = self._videos()
        except InputError:  # a damaged record, which the caller chose to overwrite
            earlier = []
        entries = [
            {key: value for key, value in vars(video).items() if key != "evidence"}
            | {"path": str(video.path), "frames": len(video.evidence.frames), "chunks": count}
            for video, count in zip(videos, chunks, strict=True)
        ]
        record = {
            "format": FORMAT,
            "playerid": __version__,
            "sport": sport,
            "videos": entries,
            "roster": asdict(roster),
        }
        with replacing(self.path / RECORD) as partial:
            partial.write_text(json.dumps(record, indent=1) + "\n")
        for old in earlier:
            if not any((old["fingerprint"], old["models"]) == (new.fingerprint, new.models) for new in videos):
                shutil.rmtree(self.chunk_files(old["fingerprint"], old["models"]).folder, ignore_errors=True)
            annotated = self.path / annotated_name(old["name"])
            in_use = any(old["name"] == new.name and old["fingerprint"] == new.fingerprint for new in videos)
            is_input = annotated.resolve() in (new.path for new in videos)
            if not in_use and not is_input and drawn_from(annotated) == old["fingerprint"]:
                annotated.unlink()

    def load(self) -> tuple[list[ObservedVideo], Roster, str]:
        """The videos, and the roster and sport that they were last resolved with."""
        record = self._record()
        try:
            videos = [self._video(entry) for entry in record["videos"]]
            entries = [
                Entry(**row | {"colour": row["colour"] and tuple(row["colour"])}) for row in record["roster"]["entries"]
            ]
            return videos, Roster(tuple(entries), tuple(record["roster"]["files"])), record["sport"]
        except (KeyError, TypeError) as error:
            raise InputError(f"{self.path / RECORD}: the record is damaged ({error})") from error

    def _video(self, entry: dict[str, Any]) -> ObservedVideo:
        files = self.chunk_files(entry["fingerprint"], entry["models"])
        evidence = stitched(files.load(index) for index in range(entry["chunks"]))
        details = {key: entry[key] for key in ("name", "fingerprint", "fps", "detector", "models")}
        return ObservedVideo(path=Path(entry["path"]), size=tuple(entry["size"]), evidence=evidence, **details)

    def _record(self) -> dict[str, Any]:
        path = self.path / RECORD
        if not path.is_file():
            raise InputError(f"{self.path}: holds no result; `playerid run` writes one")
        try:
            record: dict[str, Any] = json.loads(path.read_bytes())
            if record["format"] > FORMAT:
                raise InputError(f"{path}: written by a later playerid ({record['playerid']}); upgrade to open it")
            whole = record["videos"] and all(
                {"name", "fingerprint", "models"} <= set(video) for video in record["videos"]
            )
        except InputError:
            raise
        except (ValueError, KeyError, TypeError):
            whole = False
        if not whole:
            raise InputError(f"{path}: not the record of a playerid run, or a damaged one")
        return record
