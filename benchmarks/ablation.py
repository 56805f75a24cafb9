"""What each step adds on the labelled clips; the ceilings with true boxes and tracks; and ten corrections' worth."""

import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from unittest.mock import patch

import numpy as np
import supervision as sv

import playerid
from benchmarks.common import clips, print_table, scored, sport_of, write_run
from playerid.evidence import unpacked
from playerid.facts import Facts
from playerid.identity import graph, passage
from playerid.identity.appearance import Gallery
from playerid.identity.assign import NAMES_AT
from playerid.numbers import NUMBERS
from playerid.review.content import Content
from playerid.scoring import paired, read_labels

_CORRECTIONS = 10


def again(result: playerid.Result, clip: Path | None = None) -> playerid.Result:
    """With the clip's roster and sport, if it is given."""
    facts = Facts().updated(clip / "roster.csv", sport_of(clip)) if clip else Facts()
    return playerid.Result([result.timelines[0].video], facts)


def without_looks(result: playerid.Result) -> playerid.Result:
    with patch.object(Gallery, "likelihoods", return_value=np.float32(1)):
        return again(result)


def without_links(result: playerid.Result) -> playerid.Result:
    with patch.object(passage, "possible_links", return_value=graph.Links(*[np.zeros(0, int)] * 3)):
        return without_looks(result)


def rows_by_reads(result: playerid.Result, majority: bool) -> Iterator[list[object]]:
    """Roles and teams are the full result's. A number is the frame's own read, or its track's commonest."""
    timeline, votes = result.timelines[0], defaultdict[int, Counter[str]](Counter)
    reads, own = timeline.video.evidence.reads, {}
    for read in reads[reads["legible"] * unpacked(reads["surprise"].min(1)) >= NAMES_AT]:
        own[read["frame"], read["track"]] = NUMBERS[read["surprise"].argmin()]
        votes[read["track"]][NUMBERS[read["surprise"].argmin()]] += 1
    for row in (row for block in timeline.blocks() for row in block):
        who, nearest = timeline.identities[row["who"]], timeline.video.evidence.boxes["frame"][row["box"]]
        voted = max(votes[row["track"]].items(), key=lambda pair: pair[1], default=("", 0))[0]
        yield [
            row["frame"],
            *row["xyxy"],
            who.role,
            who.team,
            voted if majority else own.get((nearest, row["track"]), ""),
        ]


def with_labels(clip: Path, tracked: bool) -> playerid.Result:
    """The labelled boxes as detections, drawn on through the frames between two labelled ones."""
    people, frames = defaultdict(list), defaultdict(list)
    for (_, frame), labels in read_labels(clip / "labels.csv", [""]).items():
        for label in labels:
            people[label.person].append((frame, label.box))
    for person, own in enumerate(people.values()):
        for (start, first), (stop, last) in pairwise([*own, (10**9, own[-1][1])]):
            for frame in range(start, stop if stop - start <= 3 else start + 1):
                frames[frame].append(
                    [person, *np.add(first, np.subtract(last, first) * (frame - start) / (stop - start))]
                )
    tables = {frame: np.array(rows) for frame, rows in frames.items()}
    ready = {
        frame: sv.Detections(rows[:, 1:], tracker_id=rows[:, 0].astype(int) if tracked else None)
        for frame, rows in tables.items()
    }
    return playerid.identify(clip / "clip.mp4", detections=ready)


def corrected(results: dict[Path, playerid.Result]) -> dict[Path, playerid.Result]:
    """Answers the longest doubt of all the clips' review pages that the labels can answer, ten times over."""
    results = dict(results)
    for _ in range(_CORRECTIONS):
        answers = []
        for clip, result in results.items():
            pairs = paired(result, read_labels(clip / "labels.csv", result.videos))
            for doubt in Content(result.resolution).data()["doubts"]:
                truths = Counter(label.who for label, segment in pairs if segment == doubt["segment"])
                if truths and (true := truths.most_common(1)[0][0]).number:
                    place = ("", doubt["frame"], doubt["x"], doubt["y"])
                    answers.append(
                        (doubt["seconds"], clip, playerid.Correction(*place, true.role, true.team, true.number))
                    )
        if answers:
            _, clip, correction = max(answers, key=lambda answer: answer[0])
            result = results[clip]
            results[clip] = playerid.Result([result.timelines[0].video], result.facts, [*result.reviewed, correction])
    return results


def main() -> None:
    plain = {clip: playerid.identify(clip / "clip.mp4") for clip in clips()}
    named = {clip: again(result, clip) for clip, result in plain.items()}
    true_boxes, true_tracks = ({clip: with_labels(clip, tracked) for clip in plain} for tracked in (False, True))
    steps: dict[str, Callable[[Path], playerid.Result | Iterator[list[object]]]] = {
        "single frames": lambda clip: rows_by_reads(plain[clip], majority=False),
        "majority vote": lambda clip: rows_by_reads(plain[clip], majority=True),
        "fusion, nobody in two places": lambda clip: without_links(plain[clip]),
        "+ linking by motion": lambda clip: without_looks(plain[clip]),
        "+ linking by appearance": plain.__getitem__,
        "+ roster": named.__getitem__,
        "roster, true boxes": lambda clip: again(true_boxes[clip], clip),
        "roster, true tracks": lambda clip: again(true_tracks[clip], clip),
        "roster, ten corrections in all": corrected(named).__getitem__,
    }

    def row(name: str) -> list[object]:
        with tempfile.TemporaryDirectory() as scratch:
            for clip in plain:
                made, folder = steps[name](clip), Path(scratch, clip.name)
                made.save(folder) if isinstance(made, playerid.Result) else write_run(made, folder)
            scores = scored(Path(scratch), named_teams="roster" in name)
        return [name, *(each["right"] for each in scores.values()), scores["total"]["precision"]]

    print_table(["step", *(clip.name for clip in plain), "right", "precision"], map(row, steps))


if __name__ == "__main__":
    main()
