"""MOTChallenge: frame (from 1), id, left, top, width, height, confidence, -1, -1, -1. Players only."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from playerid.arrays import Ints
from playerid.boxes import sizes
from playerid.evidence import Table
from playerid.people import PLAYING

if TYPE_CHECKING:
    from playerid.result import Result


def person_rows(result: "Result", video: int) -> Iterator[tuple[Table, Ints]]:
    """Blocks of the players' rows, with their ids. A named player's is their place in `players`, counted from 1.

    Others have one for each chain of linked tracks. No id is in a frame twice.
    """
    timeline, chains = result.timelines[video], result.resolution.assignment.chains
    named = {player.player_id: place for place, player in enumerate(result.players, 1)}
    ids = np.array([named.get(who.player_id, 0) for who in timeline.identities], np.int64)
    ids = np.where(ids > 0, ids, len(named) + 1 + chains)
    plays = np.array([who.role in PLAYING for who in timeline.identities], bool)
    for block in timeline.blocks():
        rows = block.compress(plays[block["who"]])
        own, first = ids[rows["who"]], np.zeros(len(rows), bool)
        first[np.unique(own << 32 | rows["frame"], return_index=True)[1]] = True
        yield rows, np.where(first, own, len(named) + len(chains) + 1 + rows["track"])


def write_mot(result: "Result", video: int, path: Path) -> None:
    scores = result.timelines[video].video.evidence.boxes["score"]
    with path.open("w", newline="") as file:
        for rows, ids in person_rows(result, video):
            columns = (rows["frame"] + 1, ids, *rows["xyxy"][:, :2].T, *sizes(rows["xyxy"]).T, scores[rows["box"]])
            lines = zip(*(column.tolist() for column in columns), strict=True)
            file.writelines("%d,%d,%.1f,%.1f,%.1f,%.1f,%.2f,-1,-1,-1\n" % line for line in lines)  # noqa: UP031
