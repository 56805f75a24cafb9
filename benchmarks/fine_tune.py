"""Fine-tunes the shipped reader on 300 crops of a font that it has never seen, with `playerid train`'s defaults.

The font is Computer Modern's mathematical italic, with its old-style digits, which comes with matplotlib. It is
painted on the players of `basketball-nba` and filmed; the test crops come from another game of that set.
Needs the extra `torch`.
"""

import tempfile
import time
from pathlib import Path

import cv2
import matplotlib
import numpy as np

from benchmarks.common import PLAYERID, SHARED, output_of, print_table, unpacked
from playerid.jersey.evaluation import evaluate
from playerid.jersey.labelled import labelled_crops
from playerid.jersey.reader import JerseyReader
from playerid.pictures import cut
from playerid.train.bodies import filmed
from playerid.train.corpus import Corpus
from playerid.train.paint import Blank, blank_from, painted

FONT = Path(matplotlib.get_data_path()) / "fonts" / "ttf" / "cmmi10.ttf"
SQUAD = "1 2 3 4 5 6 7 8 9 10 11 14 17 19 20 23 26 35 48 69".split()


def write_crops(blanks: list[Blank], count: int, out: Path, rng: np.random.Generator) -> None:
    for index in range(count):
        body = filmed(painted(blanks[rng.integers(len(blanks))], SQUAD[index % len(SQUAD)], [FONT], rng, 0.7), rng, 11)
        assert body.person is not None
        folder = out / (body.number or "none")
        folder.mkdir(parents=True, exist_ok=True)
        cv2.imwrite(str(folder / f"{index}.png"), cut(body.image, body.person))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        scratch, rng = Path(folder), np.random.default_rng(0)
        blanks = [
            blank
            for body in Corpus(scratch, SHARED).basketball_bodies()
            if body.slot is not None and (blank := blank_from(body))
        ]
        write_crops(blanks[: len(blanks) // 2], 300, scratch / "train", rng)
        write_crops(blanks[-len(blanks) // 8 :], 600, scratch / "test", rng)
        start = time.perf_counter()
        output_of(
            *PLAYERID,
            "train",
            scratch / "train",
            "--from=default",
            "--out",
            scratch / "tuned",
            "--device=cpu",
            "--quiet",
        )
        print(f"Fine-tuning took {time.perf_counter() - start:.0f} s.\n")
        tests = {"the unfamiliar font": scratch / "test", "nba-numbers": unpacked("nba-numbers", scratch)}
        rows = (
            [
                name,
                *(
                    evaluate(JerseyReader(weights), labelled_crops([test])).accuracy
                    for weights in (None, scratch / "tuned")
                ),
            ]
            for name, test in tests.items()
        )
        print_table(["accuracy on", "shipped", "fine-tuned"], rows)


if __name__ == "__main__":
    main()
