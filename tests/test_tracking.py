import numpy as np
import pytest

from playerid.boxes import STILL
from playerid.people import UNTRACKED, People
from playerid.render import RenderedMatch
from playerid.track.camera import Glance, camera_move
from playerid.track.kit import Looks
from playerid.track.shots import ShotWatch
from playerid.track.smoother import bend
from playerid.track.tracker import Tracker

NO_BOXES = np.zeros((0, 4))


def step(tracker, time, lefts, kits, camera=STILL, score=0.9):
    boxes = np.array(lefts, float)[:, None] * [1, 0, 1, 0] + [0, 100, 40, 200]
    people = People(boxes, np.full(len(boxes), score), np.zeros((len(boxes), 4)))
    return tracker.update(people, Looks(np.eye(2)[kits], np.zeros((len(boxes), 3)), np.zeros(len(boxes))), time, camera)


@pytest.mark.parametrize("fps", [10, 25, 60])
def test_crossing_players_keep_their_tracks_at_any_frame_rate(fps):
    tracker = Tracker()
    for time in np.arange(0, 2, 1 / fps):
        ids, _ = step(tracker, time, [100 + 200 * time, 500 - 200 * time], [0, 0])
    assert ids.tolist() == [0, 1]


def test_team_mates_who_coincide_are_in_doubt_and_opponents_are_not():
    doubts = []
    for kits in ([0, 0], [0, 1]):
        tracker = Tracker()
        doubts.append([step(tracker, index / 15, [100, 103], kits)[1].max() for index in range(10)][-1])
    assert doubts[0] > 0.3 > 0.01 > doubts[1]


def test_a_jerk_of_the_camera_breaks_no_track():
    tracker = Tracker()
    for index in range(5):
        step(tracker, index / 15, [100, 200], [0, 0])
    assert step(tracker, 5 / 15, [200, 300], [0, 0], np.array([1.0, 100, 0]))[0].tolist() == [0, 1]


def test_a_weak_box_continues_a_track_but_starts_none():
    tracker = Tracker()
    step(tracker, 0, [100], [0])
    assert step(tracker, 0.07, [101, 600], [0, 0], score=0.25)[0].tolist() == [0, UNTRACKED]


def test_a_pan_is_measured():
    image = RenderedMatch(1).frame(0)[0]
    zoom, x, y = camera_move(Glance.at(image[:, :1200]), Glance.at(image[:, 36:1236]), NO_BOXES).camera
    assert (zoom * 600 + x, zoom * 360 + y) == pytest.approx((564, 360), abs=1.5)


def cuts_in(images):
    watch, cuts = ShotWatch(), []
    for index, image in enumerate(images):
        change = watch.compare(image, index / 25, NO_BOXES)
        watch.accept(change)
        cuts += [index] * change.cut
    return cuts


def test_a_cut_ends_a_shot_and_a_flash_does_not():
    match = RenderedMatch(2, size=(640, 360), cuts=(1,))
    images = [match.frame(index)[0] for index in range(40)]
    images[10] = (images[10] * 1.3 + 60).clip(0, 255).astype(np.uint8)
    assert cuts_in(images) == [25]


def test_a_dissolve_ends_a_shot():
    first = RenderedMatch(2, size=(640, 360)).frame(0)[0]
    second = RenderedMatch(9, size=(640, 360)).frame(0)[0][::-1, :, [1, 0, 2]]
    shares = ((np.arange(40) - 15) / 10).clip(0, 1)
    (cut,) = cuts_in([(first * (1 - share) + second * share).astype(np.uint8) for share in shares])
    assert 15 < cut <= 25


def test_the_smoother_bends_a_hidden_player_along_their_turn():
    times = np.array([0, 0.1, 0.2, 0.3, 1.2, 1.3, 1.4, 1.5])

    def way(time):
        return np.column_stack([200 * time, 100 * (time - 0.75) ** 2])

    true = way(np.array([0.6, 0.9])) - np.linspace(*way(times[3:5]), 4)[1:3]
    found = bend(times, np.hstack([way(times), way(times) + np.array([40, 100])]), 3)
    assert np.linalg.norm(found - true) < 0.6 * np.linalg.norm(true)
