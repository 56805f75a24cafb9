"""One person's motion: a Kalman filter over centre, size and velocity, in seconds and body heights."""

import numpy as np
from filterpy.kalman import KalmanFilter

from playerid.arrays import Floats
from playerid.boxes import centres, sizes

# Deviations in body heights. Noise that follows the person's size serves a wide shot and a close-up alike.
_MEASURED = np.array([0.035, 0.035, 0.08, 0.06])  # centre x, centre y, width, height
_WANDER = np.array([0.1, 0.1, 0.4, 0.22])  # in a second: limbs move the box while the body holds its course
_ACCELERATION = np.array([1.1, 0.7])  # in a second; the ground is foreshortened up and down the picture
_FIRST_SPEED = np.array([1.8, 1.0])


def measurement(boxes: Floats) -> Floats:
    return np.concatenate([centres(boxes), sizes(boxes)], -1)


class Motion:
    """The state is centre x, centre y, width, height, and the centre's velocity."""

    def __init__(self, box: Floats) -> None:
        self._filter = KalmanFilter(dim_x=6, dim_z=4)
        self._filter.H = np.eye(4, 6)
        self._filter.x = np.append(measurement(box), [0.0, 0.0])
        self._filter.P = np.diag((np.append(_MEASURED, _FIRST_SPEED) * self.extent) ** 2)

    @property
    def extent(self) -> float:
        """The box's longer side, which stands for the body's height even when it lies."""
        return float(max(self._filter.x[2], self._filter.x[3], 1.0))

    def predict(self, step: "Step") -> None:
        self._filter.x *= step.camera[0]
        self._filter.x[:2] += step.camera[1:]
        self._filter.P *= step.camera[0] ** 2
        self._filter.predict(F=step.transition, Q=step.noise * self.extent**2)

    def state(self) -> tuple[Floats, Floats]:
        """Its mean and covariance."""
        return self._filter.x.copy(), self._filter.P.copy()

    def expected(self) -> Floats:
        """Two rows: the measurement to expect, and its variance."""
        return np.array([self._filter.x[:4], self._filter.P.diagonal()[:4] + (_MEASURED * self.extent) ** 2])

    def update(self, box: Floats, looseness: float) -> None:
        """`looseness` widens the noise of a box that is weak or overlaps another."""
        self._filter.update(measurement(box), R=np.diag((_MEASURED * self.extent * looseness) ** 2))


class Step:
    """What passed between two frames, worked out once for all tracks."""

    def __init__(self, seconds: float, camera: Floats) -> None:
        self.camera = camera
        self.transition = np.eye(6) + seconds * np.eye(6, k=4)
        self.noise = np.diag(np.append(_WANDER**2 * seconds, [0.0, 0.0]))
        drift = np.array([[seconds**3 / 3, seconds**2 / 2], [seconds**2 / 2, seconds]])
        for axis, acceleration in enumerate(_ACCELERATION):
            self.noise[axis::4, axis::4] += acceleration**2 * drift
