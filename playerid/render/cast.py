"""Who is in a rendered match, and where each of them runs."""

from dataclasses import dataclass

import numpy as np

from playerid.arrays import Floats
from playerid.colours import Bgr

FIELD_LENGTH, FIELD_WIDTH = 26.0, 12.0  # metres; x runs along the length, y away from the camera
_SKINS: list[Bgr] = [(150, 180, 230), (110, 150, 205), (70, 105, 160), (45, 65, 105)]
_HAIR: list[Bgr] = [(20, 20, 25), (25, 45, 75), (70, 140, 180), (35, 35, 45)]
_SURNAMES = "Alder Birch Cedar Damson Elm Fir Gorse Hazel Ivy Juniper Kapok Larch Maple Nutmeg Oak Pine".split()


@dataclass(frozen=True)
class Kit:
    """A team's name and colours."""

    team: str
    shirt: Bgr
    ink: Bgr
    shorts: Bgr


DEFAULT_KITS = (
    Kit("Sample Reds", shirt=(45, 40, 205), ink=(245, 245, 245), shorts=(35, 30, 40)),
    Kit("Sample Whites", shirt=(238, 235, 232), ink=(90, 40, 20), shorts=(130, 60, 25)),
)


@dataclass(frozen=True, eq=False)
class Actor:
    """A player who runs through `waypoints`: rows of seconds, x, y."""

    kit: Kit
    number: str
    name: str
    waypoints: Floats
    skin: Bgr = _SKINS[0]
    hair: Bgr = _HAIR[0]

    def position(self, time: float) -> Floats:
        # Averaging over a second rounds the corners, so that a figure turns rather than snaps.
        times = time + np.linspace(-0.5, 0.5, 21)
        seconds, x, y = self.waypoints.T
        return np.array([np.interp(times, seconds, x).mean(), np.interp(times, seconds, y).mean()])

    def velocity(self, time: float) -> Floats:
        return (self.position(time + 0.1) - self.position(time - 0.1)) / 0.2


def random_cast(seed: int, seconds: float, team_size: int = 4, kits: tuple[Kit, ...] = DEFAULT_KITS) -> list[Actor]:
    """Players with invented names who zigzag over the field, so that each shows back, front and sides."""
    rng = np.random.default_rng(seed)
    cast: list[Actor] = []
    for kit in kits:
        for number in rng.choice(np.arange(2, 40), team_size, replace=False):
            name = f"{chr(ord('A') + len(cast) % 26)}. {_SURNAMES[len(cast) % len(_SURNAMES)]}"
            skin, hair = _SKINS[rng.integers(len(_SKINS))], _HAIR[rng.integers(len(_HAIR))]
            cast.append(Actor(kit, str(number), name, _zigzag(rng, seconds), skin, hair))
    return cast


def _zigzag(rng: np.random.Generator, seconds: float) -> Floats:
    reach = FIELD_LENGTH * 0.36
    time, x, y = -1.0, rng.uniform(-reach, reach), rng.uniform(1, FIELD_WIDTH - 1)
    rows = [(time, x, y)]
    while time < seconds + 1:
        across = rng.random() < 0.3
        next_x = float(np.clip(x + rng.normal(0, 5 if across else 1.2), -reach, reach))
        next_y = (
            y + (rng.uniform(-1, 1) if across else rng.uniform(3, 5.5) * np.sign(FIELD_WIDTH / 2 - y))
        ) % FIELD_WIDTH
        time += max(1.0, float(np.hypot(next_x - x, next_y - y)) / rng.uniform(2, 3.5))
        x, y = next_x, next_y
        rows.append((time, x, y))
    return np.array(rows)
