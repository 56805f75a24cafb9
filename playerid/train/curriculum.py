"""The order in which a user's reader meets its examples: simple, complex, painted on their players, real."""

from collections import deque
from collections.abc import Mapping, Sequence

import numpy as np

from playerid.train.bodies import NO_NUMBER, Bodies, Body, balanced, filmed, random_number
from playerid.train.chance import pick
from playerid.train.paint import blank_from, painted
from playerid.train.synth import Style, on_background, simple

STAGES = {"simple": 1, "complex": 1, "painted": 2, "real": 3}  # and each one's share of the steps
BATCH = 64
_REUSE = 3  # drawing costs as much as learning, so each synthetic picture serves a few times
_SMALLEST = 8
_MOST_BLANKS = 3000


class Curriculum:
    """Part of every batch rehearses the stages before, so that numbers missing from the real crops stay readable.

    `given` holds the real crops, and any that `synth` wrote, which stand in for those drawn on the spot.
    Fine-tuning starts at the last stage.
    """

    def __init__(
        self, stages: Sequence[str], given: Mapping[str, Sequence[Body]], style: Style, fine_tunes: bool
    ) -> None:
        real, self._given = given.get("real", ()), given
        self._style, self._fine_tunes = style, fine_tunes
        self._numbered = balanced([body for body in real if body.number])
        self._plain = Bodies([body for body in real if body.number == NO_NUMBER])
        wearers = [body for body in real if body.number and body.person is not None and "painted" in stages]
        self._blanks = [blank for body in wearers[:: len(wearers) // _MOST_BLANKS + 1] if (blank := blank_from(body))]
        possible = {"painted": len(self._blanks) >= 10, "real": bool(self._numbered.bodies)}
        self.stages = [stage for stage in STAGES if stage in stages and possible.get(stage, True)]
        self._pools = {stage: deque[Body](maxlen=5000) for stage in STAGES}

    def batch(self, rng: np.random.Generator, progress: float) -> list[Body]:
        ends = np.cumsum([STAGES[stage] for stage in self.stages])
        current = len(ends) - 1 if self._fine_tunes else int(np.searchsorted(ends, progress * ends[-1], "right"))
        rehearsed = round(BATCH * (0.5 if self._fine_tunes else 0.3) / current) if current else 0
        counts = [rehearsed] * current + [BATCH - rehearsed * current]
        return [
            body for stage, count in zip(self.stages, counts, strict=False) for body in self._draw(stage, count, rng)
        ]

    def _draw(self, stage: str, count: int, rng: np.random.Generator) -> list[Body]:
        if stage == "real":
            plain = self._plain.draw(rng, count // 5, _SMALLEST)
            return plain + self._numbered.draw(rng, count - len(plain), _SMALLEST)
        pool = self._pools[stage]
        pool.extend(
            filmed(self._made(stage, rng), rng, _SMALLEST) for _ in range(count // _REUSE + 1 if pool else count)
        )
        return [pool[index] for index in rng.integers(len(pool), size=count)]

    def _made(self, stage: str, rng: np.random.Generator) -> Body:
        if self._given.get(stage):
            return pick(rng, self._given[stage])
        number = random_number(rng)
        if stage != "painted":
            return (simple if stage == "simple" else on_background)(number, self._style, rng)
        body = painted(pick(rng, self._blanks), number, self._style.fonts, rng, 1.0)
        return body if body.slot is not None else self._made(stage, rng)
