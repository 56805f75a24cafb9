"""Chooses a format's writer and its files, and sees to it that none is lost or left half written."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from playerid.errors import InputError
from playerid.export import flat, heatmaps, metrica, mot, soccernet, sportscode
from playerid.export.formats import FORMATS, TABLES
from playerid.export.ground import Ground, PointSource, field_metres
from playerid.export.sqlite import load_into_sqlite
from playerid.export.tables import table_of
from playerid.files import file_stem, replacing

if TYPE_CHECKING:
    from playerid.result import Result

Writers: TypeAlias = dict[Path, Callable[[Path], None]]
_FLAT = {"csv": flat.write_csv, "parquet": flat.write_parquet, "jsonl": flat.write_json_lines}
_OF_A_VIDEO = {"mot": mot.write_mot, "soccernet": soccernet.write_jerseys, "sportscode": sportscode.write_timeline}


def export(
    result: "Result",
    path: Path,
    format: str,
    table: str,
    points: PointSource,
    field_size: Iterable[float] | str | None,
    overwrite: bool,
) -> list[Path]:
    if format not in FORMATS:
        raise InputError(f"unknown format {format!r}; choose from {', '.join(FORMATS)}")
    if format == "sqlite":
        load_into_sqlite(result, path)
        return [path]
    writers = _writers(result, path, format, table, points, field_size)
    for file in writers:
        if file.is_dir() or (file.exists() and not overwrite):
            raise InputError(
                f"{file}: {'is a folder' if file.is_dir() else 'already exists; replace it with --overwrite'}"
            )
    for file, write in writers.items():
        file.parent.mkdir(parents=True, exist_ok=True)
        with replacing(file) as unfinished:
            write(unfinished)
    if format == "heatmaps" and overwrite:
        heatmaps.remove_earlier(path, keep=writers)
    return list(writers)


def _writers(
    result: "Result", path: Path, format: str, table: str, points: PointSource, size: Iterable[float] | str | None
) -> Writers:
    if format in (*_FLAT, *TABLES):
        chosen = table_of(result, format if format in TABLES else table, points)
        return {path: partial(_FLAT.get(format, flat.write_csv), chosen)}
    if format in _OF_A_VIDEO:
        # Several videos need a file each, in a folder.
        suffix, several = Path(FORMATS[format]).suffix, len(result.videos) > 1
        folder = path.with_suffix("") if path.suffix == suffix else path
        return {
            folder / f"{file_stem(name)}{suffix}" if several else path: partial(_OF_A_VIDEO[format], result, index)
            for index, name in enumerate(result.videos)
        }
    if path.is_file():
        raise InputError(f"{path}: is a file, and this format writes a folder")
    ground, metres = Ground(result, points), field_metres(size, result.facts.sport)
    ground.check_within(metres)
    files = (heatmaps if format == "heatmaps" else metrica).files(result, ground, metres)
    return {path / name: write for name, write in files.items()}
