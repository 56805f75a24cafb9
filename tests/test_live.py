from dataclasses import replace

import numpy as np
import pytest

from playerid import Identifier, InputError, Roster
from playerid.evidence import Evidence
from playerid.identity.memory import Memory
from playerid.sports import ANY_SPORT
from tests.helpers import tally, true_detections
from tests.scripted import Walk, reading, scripted_video


def test_names_come_from_the_past_alone(sample):
    live = Identifier(sample.roster, "soccer", fps=25)
    seen = [live.update(sample.match.frame(frame)[0]) for frame in range(100)]
    counts = tally(sample.match, seen.__getitem__, range(60, 100, 3))
    assert counts["right"] > 0.5 * counts["all"]
    assert counts["wrong"] < 0.05 * counts["all"]
    for found in seen:
        named = found.data["player_id"][found.data["number"] != ""]
        assert len(set(named)) == len(named)
    image = sample.match.frame(99)[0]
    assert not np.array_equal(live.draw(image, seen[-1]), image)


def test_the_users_tracks_come_back_row_for_row(sample):
    live = Identifier(fps=25)
    for frame in range(30):
        image, truth = sample.match.frame(frame)
        ids = np.array([100 + sample.match.cast.index(one.actor) for one in truth])
        given = replace(true_detections(sample.match, frame), tracker_id=ids, data={"mine": ids * 2})
        found = live.update(image, given)
    assert np.array_equal(found.xyxy, given.xyxy)
    assert np.array_equal(found.tracker_id, ids)
    assert np.array_equal(found.data["mine"], ids * 2)
    assert "number" not in given.data
    numbers = [(said, one.actor.number) for said, one in zip(found.data["number"], truth, strict=True) if said]
    assert numbers
    assert all(said == true for said, true in numbers)


def test_two_instances_share_no_state(sample, short):
    alone, first, second = (Identifier(fps=25) for _ in range(3))
    for frame in range(10):
        expected = alone.update(sample.match.frame(frame)[0])
        second.update(short.match.frame(frame)[0])
        assert first.update(sample.match.frame(frame)[0]) == expected


def test_bad_frames_and_times_are_refused():
    live, image = Identifier(), np.zeros((90, 160, 3), np.uint8)
    with pytest.raises(InputError, match="uint8"):
        live.update(None)
    live.update(image, time=2.0)
    with pytest.raises(InputError, match="time must rise"):
        live.update(image, time=2.0)
    assert len(live.update(np.zeros((50, 7), np.uint8))) == 0


def test_memory_stays_bounded_while_people_come_and_go():
    stays = Walk("white", range(900), 3000, reads=reading("5", range(900)))
    evidence = scripted_video(
        [stays, *(Walk("red", range(at, at + 4), at % 7 * 300) for at in range(0, 896, 4))]
    ).evidence
    memory = Memory(Roster(), ANY_SPORT)
    for frame in range(900):
        known = memory.update(Evidence(*(rows[rows["frame"] == frame] for rows in vars(evidence).values())))
    assert known[0].number == "5"
    assert len(memory._stretches) < 100
    assert max(len(stretch.boxes) + len(stretch.reads) for stretch in memory._stretches) <= 120
