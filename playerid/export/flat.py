"""One table as CSV, JSON Lines, Parquet or a DataFrame."""

import csv
import json
from collections.abc import Iterator
from functools import lru_cache
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from playerid.errors import InputError
from playerid.export.tables import OutputTable
from playerid.output.text import as_text

if TYPE_CHECKING:
    import pandas as pd

_GROUP_BLOCKS = 16  # of a table, to one row group of a Parquet file
_REMEMBERED = 50_000  # values of a column


def write_csv(table: OutputTable, path: Path) -> None:
    with path.open("w", newline="", encoding="utf-8", errors="replace") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(map(as_text, table.columns))
        writer.writerows([as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in table.rows())


def write_json_lines(table: OutputTable, path: Path) -> None:
    """A match has millions of rows but few different values, so each value is encoded once."""
    line = "{" + ", ".join(json.dumps(name).replace("%", "%%") + ": %s" for name in table.columns) + "}\n"
    encoders = {name: lru_cache(_REMEMBERED)(json.dumps) for name in table.columns}
    with path.open("w", encoding="utf-8") as file:
        for block in table.blocks():
            cells = (map(encode, block[name].tolist()) for name, encode in encoders.items())
            file.writelines(line % row for row in zip(*cells, strict=True))


def write_parquet(table: OutputTable, path: Path) -> None:
    schema, batches = _arrow(table)
    with _needed("pyarrow.parquet").ParquetWriter(path, schema) as writer:
        while group := list(islice(batches, _GROUP_BLOCKS)):
            writer.write_table(_needed("pyarrow").Table.from_batches(group, schema))


def dataframe(table: OutputTable) -> "pd.DataFrame":
    _needed("pandas")
    schema, batches = _arrow(table)
    frame: pd.DataFrame = _needed("pyarrow").Table.from_batches(batches, schema).to_pandas()
    return frame


def _arrow(table: OutputTable) -> tuple[Any, Iterator[Any]]:
    arrow = _needed("pyarrow")
    types = {int: arrow.int64(), float: arrow.float64(), str: arrow.string()}
    schema = arrow.schema([(name, types[kind]) for name, kind in table.columns.items()])
    return schema, (arrow.RecordBatch.from_pydict(block, schema) for block in table.blocks())


def _needed(module: str) -> Any:
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise InputError("DataFrames and Parquet need playerid's extra `tables`") from error
