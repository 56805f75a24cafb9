"""Scores a result against labelled boxes: identities by our own measures, and tracks through TrackEval."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.optimize import linear_sum_assignment

from playerid.arrays import Floats
from playerid.boxes import iou
from playerid.errors import InputError
from playerid.export.mot import person_rows
from playerid.identity.naming import Identity
from playerid.numbers import typed_number
from playerid.people import PLAYING, ROLES
from playerid.roster.model import team_key
from playerid.sheets import read_sheet

if TYPE_CHECKING:
    from playerid.result import Result

_COLUMNS = ("video", "frame", "person", "x1", "y1", "x2", "y2", "role", "team", "number")
_LEAST_OVERLAP = 0.4
Tracked = tuple[Floats, Sequence[Any]]  # one frame's boxes, and their ids


@dataclass(frozen=True)
class Scores:
    """See docs/commands.md for each. `hota` and `idf1` are None without a `person` column or without TrackEval."""

    right: float
    precision: float
    found: float
    clutter: float
    hota: float | None
    idf1: float | None


@dataclass(frozen=True)
class Label:
    """One labelled box."""

    box: tuple[float, ...]
    person: str
    who: Identity

    @property
    def plays(self) -> bool:
        return self.who.role in PLAYING


def read_labels(path: Path, videos: Sequence[str]) -> dict[tuple[int, int], list[Label]]:
    """By video and frame."""
    headings, labels = {column: (column,) for column in _COLUMNS}, defaultdict(list)
    for row in read_sheet(path, headings, ("frame", *_COLUMNS[3:7]), ",".join(_COLUMNS[1:]), verbatim="video").rows:
        cells = row.cells
        role, number = cells["role"].casefold() or "player", cells["number"] and typed_number(cells["number"])
        try:
            frame, *box = (float(cells[key].replace(",", ".")) for key in ("frame", *_COLUMNS[3:7]))
        except ValueError:
            frame, box = -1.0, []
        if frame < 0 or not frame.is_integer() or not np.isfinite(box).all() or number is None or role not in ROLES:
            raise InputError(f"{row.place}: needs a frame, a box, a role ({', '.join(ROLES)}) and a number or none")
        if cells["video"] not in videos and (cells["video"] or len(videos) > 1):
            raise InputError(f"{row.place}: the video must be one of: {', '.join(videos)}")
        video = videos.index(cells["video"]) if cells["video"] else 0
        labels[video, int(frame)].append(
            Label(tuple(box), cells["person"], Identity(role, team_key(cells["team"]), number))
        )
    if not labels:
        raise InputError(f"{path}: holds no labels")
    return dict(sorted(labels.items()))


def paired(result: "Result", labels: dict[tuple[int, int], list[Label]]) -> list[tuple[Label, int | None]]:
    """Each label, with the segment whose box is its own, if any."""
    pairs: list[tuple[Label, int | None]] = []
    for (video, frame), own in labels.items():
        timeline = result.timelines[video]
        rows = timeline.at(frame) if frame < len(timeline) else timeline.at(0)[:0]
        overlap = iou(np.array([label.box for label in own]), rows["xyxy"].astype(float).round(1))
        overlap[overlap < _LEAST_OVERLAP] = 0
        matches = zip(*linear_sum_assignment(overlap, maximize=True), strict=True)
        found = {int(label): int(rows["who"][row]) for label, row in matches if overlap[label, row]}
        pairs += [(label, found.get(place)) for place, label in enumerate(own)]
    return pairs


def score(result: "Result", path: Path, named_teams: bool) -> Scores:
    labels, identities = read_labels(path, result.videos), result.timelines[0].identities
    pairs = [(label.who, Identity("other") if at is None else identities[at]) for label, at in paired(result, labels)]
    renamed, counts = {} if named_teams else _best_names(pairs), Counter[str]()
    for true, said in pairs:
        plays = said.role in PLAYING
        if true.role not in PLAYING:
            counts.update(bystanders=1, clutter=plays, wrong=bool(said.number))
            continue
        counts.update(players=1, found=plays, numbered=bool(true.number))
        if true.number and said.number:
            team = team_key(said.team) if named_teams else renamed.get(said.team)
            counts["right" if said.number == true.number and true.team in ("", team) else "wrong"] += 1
    totals = (counts["numbered"], counts["right"] + counts["wrong"], counts["players"], counts["bystanders"])
    right, precision, found, clutter = (
        counts[key] / max(total, 1) for key, total in zip(("right", "right", "found", "clutter"), totals, strict=True)
    )
    return Scores(right, precision, found, clutter, *_track_scores(result, labels))


def _best_names(pairs: Sequence[tuple[Identity, Identity]]) -> dict[str, str]:
    """The one-to-one renaming of the result's teams that agrees best with the labels."""
    seen = Counter((said.team, true.team) for true, said in pairs if said.team and true.team)
    ours, theirs = (sorted({key[side] for key in seen}) for side in (0, 1))
    agreement = np.array([[seen[one, other] for other in theirs] for one in ours]).reshape(len(ours), len(theirs))
    return {ours[row]: theirs[column] for row, column in zip(*linear_sum_assignment(-agreement), strict=True)}


def _track_scores(result: "Result", labels: dict[tuple[int, int], list[Label]]) -> tuple[float | None, float | None]:
    if not all(label.person for own in labels.values() for label in own):
        return None, None
    reported: dict[tuple[int, int], Tracked] = {}
    for video in range(len(result.videos)):
        for rows, ids in person_rows(result, video):
            for frame in np.unique(rows["frame"]).tolist():
                if (video, frame) in labels:
                    reported[video, frame] = rows["xyxy"][rows["frame"] == frame], ids[rows["frame"] == frame].tolist()
    try:
        return track_scores(labels, reported)
    except ModuleNotFoundError:
        return None, None


def track_scores(
    labels: dict[tuple[int, int], list[Label]], reported: dict[tuple[int, int], Tracked]
) -> tuple[float, float]:
    """HOTA and IDF1 of the players, on the labelled frames."""
    from trackeval.metrics import HOTA, Identity

    true_ids, own_ids, frames = dict[str, int](), dict[Any, int](), []
    for key, own in labels.items():
        players, (boxes, ids) = (
            [one for one in own if one.plays],
            reported.get(key, (np.zeros((0, 4)), [])),
        )
        frames.append(
            (
                np.array([true_ids.setdefault(label.person, len(true_ids)) for label in players], int),
                np.array([own_ids.setdefault(each, len(own_ids)) for each in ids], int),
                iou(np.array([label.box for label in players]).reshape(-1, 4), boxes),
            )
        )
    true, said, overlaps = zip(*frames, strict=True)
    data = {"gt_ids": true, "tracker_ids": said, "similarity_scores": overlaps}
    counts = {
        "gt_ids": len(true_ids),
        "tracker_ids": len(own_ids),
        "gt_dets": sum(map(len, true)),
        "tracker_dets": sum(map(len, said)),
    }
    whole = data | {f"num_{name}": count for name, count in counts.items()}
    return float(HOTA().eval_sequence(whole)["HOTA"].mean()), float(
        Identity({"PRINT_CONFIG": False}).eval_sequence(whole)["IDF1"]
    )
