import csv
import json
import shutil

import cv2
import numpy as np
import pytest
from PIL import Image, ImageOps
from scipy.ndimage import rotate

from playerid import NUMBERS, InputError, JerseyReader
from playerid.jersey.evaluation import evaluate
from playerid.jersey.labelled import labelled_crops
from playerid.jersey.pose import torso_box
from playerid.picture_files import load_picture
from playerid.train.synth import Style, simple
from tests.helpers import rendered_crops


@pytest.fixture(scope="module")
def backs():
    return rendered_crops(range(4), showing=True)


@pytest.fixture(scope="module")
def fronts():
    return rendered_crops(range(4), showing=False)


@pytest.mark.parametrize("head", ["ensemble", "holistic", "digits"])
def test_each_head_reads_backs_and_refuses_fronts(backs, fronts, head):
    reader = JerseyReader(head=head)
    reads = reader.read([crop for crop, _ in backs])
    assert np.mean([read.number == number for read, (_, number) in zip(reads, backs, strict=True)]) > 0.9
    assert all(read.distribution.sum() == pytest.approx(1) and read.confidence <= read.legible <= 1 for read in reads)
    assert max(read.confidence for read in reader.read([crop for crop, _ in fronts])) < 0.5


def test_every_number_can_be_read():
    rng = np.random.default_rng(0)
    crops = [simple(number, Style(), rng, "light").image for number in NUMBERS for _ in range(4)]
    reads = JerseyReader().read(crops, "number")
    assert {
        read.number for read, number in zip(reads, np.repeat(NUMBERS, 4), strict=True) if read.number == number
    } == set(NUMBERS)


@pytest.mark.parametrize("turns", [1, -1])
def test_a_lying_player_is_read(backs, turns):
    reads = JerseyReader().read([np.rot90(crop, turns) for crop, _ in backs])
    assert np.mean([read.number == number for read, (_, number) in zip(reads, backs, strict=True)]) > 0.7


@pytest.mark.parametrize("angle", [50, -50])
def test_a_leaning_player_is_read(backs, angle):
    reads = JerseyReader().read([rotate(crop, angle, mode="nearest", order=1) for crop, _ in backs])
    assert np.mean([read.number == number for read, (_, number) in zip(reads, backs, strict=True)]) > 0.6


def test_in_a_close_up_the_number_on_the_shorts_is_read():
    front = cv2.resize(rendered_crops([0], showing=False)[0][0], (200, 480), interpolation=cv2.INTER_CUBIC)
    cv2.rectangle(front, (55, 250), (145, 320), (130, 60, 25), -1)
    cv2.putText(front, "28", (80, 305), cv2.FONT_HERSHEY_DUPLEX, 1.3, (245, 245, 245), 3)
    (read,) = JerseyReader().read([front])
    assert (read.number, read.legible > 0.5) == ("28", True)


def test_a_hidden_digit_is_suspected(backs):
    whole = [crop for crop, number in backs if len(number) == 2]
    hidden = [crop.copy() for crop in whole]
    for crop, box in zip(hidden, JerseyReader().locate(whole, "player")[0].astype(int), strict=True):
        crop[:, : (box[0] + box[2]) // 2] = (55, 125, 65)
    clear, partial = (np.mean([read.partial for read in JerseyReader().read(crops)]) for crops in (whole, hidden))
    assert partial > 0.15 > 0.05 > clear


def test_arrays_of_any_usual_shape_are_read_and_others_refused(backs):
    (crop, number), reader = backs[0], JerseyReader()
    forms = [
        cv2.cvtColor(crop, cv2.COLOR_BGR2GRAY),
        cv2.cvtColor(crop, cv2.COLOR_BGR2BGRA),
        cv2.resize(crop, None, fx=12, fy=12),
    ]
    assert [read.number for read in reader.read(forms)] == [number] * 3
    assert reader.read([crop[:1, :1]])[0].confidence < 0.5
    assert reader.read([]) == []
    for bad in ([crop[:0]], [crop / 255], crop):
        with pytest.raises(InputError):
            reader.read(bad)


def test_picture_files_of_every_kind_are_read_and_a_broken_one_is_named(cli, backs, tmp_path):
    crop, number = backs[0]
    picture, turned = Image.fromarray(crop[..., ::-1]), Image.Exif()
    turned[0x0112] = 6
    (tmp_path / ".thumbnails").mkdir()
    picture.save(tmp_path / ".thumbnails" / "copy.png")
    picture.convert("L").save(tmp_path / "grey.png")
    picture.convert("RGBA").save(tmp_path / "alpha.PNG")
    picture.convert("CMYK").save(tmp_path / "cmyk.jpg", quality=95)
    picture.rotate(90, expand=True).save(tmp_path / "exif.jpg", exif=turned, quality=95)
    Image.fromarray(np.asarray(picture.convert("L")).astype(np.uint16) * 257).save(tmp_path / "deep.png")
    (tmp_path / "broken.jpg").write_bytes(b"not a picture")
    status, out, error = cli("read", tmp_path)
    rows = list(csv.DictReader(out.splitlines()))
    assert list(rows[0]) == ["file", "number", "confidence", "legible"]
    assert [row["number"] for row in rows] == [number] * 5
    assert status == 1
    assert "broken.jpg: cannot be read" in error


@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_exif_orientation_comes_out_as_pillow_turns_it(tmp_path, orientation):
    tags = Image.Exif()
    tags[0x0112] = orientation
    Image.fromarray(np.arange(72, dtype=np.uint8).reshape(4, 6, 3)).save(tmp_path / "a.png", exif=tags)
    expected = np.asarray(ImageOps.exif_transpose(Image.open(tmp_path / "a.png")))
    assert np.array_equal(load_picture(tmp_path / "a.png")[..., ::-1], expected)


def test_tracklet_folders_get_one_number_each(cli, backs, fronts, tmp_path):
    for name, crops in {"2": [backs[0]] * 8 + fronts, "10": fronts, "11": []}.items():
        (tmp_path / name).mkdir()
        for index, (crop, _) in enumerate(crops):
            cv2.imwrite(str(tmp_path / name / f"{index}.png"), crop)
    status, out, _ = cli("read", "--tracklets", tmp_path)
    assert (status, json.loads(out)) == (0, {"2": int(backs[0][1]), "10": -1, "11": -1})


def test_evaluate_reports_and_names_broken_labels(cli, backs, fronts, tmp_path):
    for name, (crop, _) in {"a": backs[0], "b": backs[0], "c": fronts[0]}.items():
        cv2.imwrite(str(tmp_path / f"{name}.png"), crop)
    labels = f"Crops\nFile;Number\na.png;{backs[0][1]}\nb.png;99\nc.png;\na.png;seven\ngone.png;3\na.png;3;4\nb.png\n"
    (tmp_path / "labels.csv").write_text(labels)
    status, out, error = cli("evaluate", tmp_path, "--out", tmp_path / "report")
    assert status == 0
    assert "accuracy 0.500 on 2 crops" in out
    assert "invented 0.000 on 1 crops" in out
    assert ["99", "0.00", "1", backs[0][1]] in [line.split() for line in out.splitlines()]
    assert "line 6: 'seven'" in error
    assert "gone.png" in error
    assert "line 8: has more cells" in error
    assert "line 9: has fewer cells" in error
    assert Image.open(tmp_path / "report" / "confusion.png").width > 400


def test_real_whole_player_crops_are_read(shared, tmp_path):
    shutil.unpack_archive(shared / "data" / "crops" / "volleyball-players.zip", tmp_path)
    found = evaluate(JerseyReader(), labelled_crops([tmp_path]))
    assert found.accuracy >= 0.85
    assert found.invented <= 0.03


def test_the_torso_is_shoulders_and_hips_expanded_by_60_percent():
    points = np.array([[40, 50], [80, 50], [45, 100], [75, 100]])
    assert torso_box(points, (200, 200)).tolist() == [28, 35, 92, 115]


def test_a_pose_model_says_where_to_look(shared, yolo_weights, tmp_path):
    shutil.unpack_archive(shared / "data" / "crops" / "volleyball-players.zip", tmp_path)
    crops = [pair for pair in labelled_crops([tmp_path]) if pair[0].number]
    plain, posed = (evaluate(JerseyReader(pose=pose), crops) for pose in (None, yolo_weights))
    assert posed.accuracy > 0.7
    assert not np.allclose(plain.confidences, posed.confidences)
