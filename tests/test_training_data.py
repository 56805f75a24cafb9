import numpy as np
import pytest

from playerid import NUMBERS, JerseyReader
from playerid.jersey.evaluation import evaluate
from playerid.jersey.labelled import labelled_crops
from playerid.jersey.views import whole
from playerid.pictures import cut
from playerid.render.glyphs import FONTS
from playerid.train.bodies import Body, balanced
from playerid.train.paint import blank_from, painted
from tests.helpers import read_csv, rendered_crops, who_shows_a_number


@pytest.mark.parametrize(
    ("kind", "level", "least"), [("simple", "light", 0.9), ("simple", "hard", 0.75), ("complex", "medium", 0.4)]
)
def test_synth_draws_every_number_as_its_label_says(cli, tmp_path, kind, level, least):
    assert cli("synth", "--out", tmp_path, "--count", 102, "--kind", kind, "--augment", level)[0] == 0
    assert [row["number"] for row in read_csv(tmp_path / "labels.csv")] == [*NUMBERS, ""]
    assert evaluate(JerseyReader(), labelled_crops([tmp_path])).accuracy > least
    assert "is not empty" in cli("synth", "--out", tmp_path)[2]


def test_synth_uses_the_users_colours_fonts_and_backgrounds_and_is_seeded(cli, tmp_path):
    cli("synth", "--out", tmp_path / "limes", "--count", 3, "--colours", "lime/lime", "--augment", "light")
    own = ["--kind", "complex", "--augment", "light", "--colours", "navy/white", "--backgrounds", tmp_path / "limes"]
    sets = {}
    for name, font in (("a", FONTS[0]), ("again", FONTS[0]), ("b", FONTS[9])):
        assert cli("synth", "--out", tmp_path / name, "--count", 9, *own, "--fonts", font)[0] == 0
        sets[name] = np.array([image for _, image in labelled_crops([tmp_path / name])]).astype(int)
    assert np.array_equal(sets["a"], sets["again"])
    assert not np.array_equal(sets["a"], sets["b"])
    lime, navy = (np.mean(np.abs(sets["a"] - colour).max(3) < 40) for colour in ((0, 255, 0), (128, 0, 0)))
    assert lime > 0.5
    assert navy > 0.02


def test_synth_names_a_bad_font_or_colour(cli, tmp_path):
    (tmp_path / "bad.ttf").write_text("no")
    assert "bad.ttf: cannot be read as a font" in cli("synth", "--out", tmp_path / "out", "--fonts", tmp_path)[2]
    assert (
        "'navy/blurple' is not a kit colour" in cli("synth", "--out", tmp_path / "out", "--colours", "navy/blurple")[2]
    )


def test_every_shipped_font_comes_with_its_licence():
    for font in FONTS:
        assert "Open Font License" in (font.parent / "licences" / f"{font.stem.rpartition('-')[0]}.txt").read_text(
            "utf-8"
        )


def test_a_painted_player_wears_the_new_number_and_not_the_old():
    rng, reader = np.random.default_rng(0), JerseyReader()
    crops = [crop for crop, _ in rendered_crops([0, 1], showing=True)]
    bodies = [
        Body(crop, whole(crop), slot, None) for crop, slot in zip(crops, reader.locate(crops, "player")[0], strict=True)
    ]
    blanks = [blank for body in bodies if (blank := blank_from(body))]
    views = [painted(blank, "58", FONTS, rng, 0.3) for blank in blanks for _ in range(5)]
    assert len(views) >= 15
    assert (
        np.mean([read.number == "58" for read in reader.read([cut(view.image, view.person) for view in views])]) > 0.7
    )


def test_rare_numbers_are_drawn_more_often():
    bodies = [Body(np.zeros((9, 9, 3), np.uint8), None, None, number) for number in ["10"] * 200 + ["11"] * 4]
    assert balanced(bodies).chances[200:].sum() > 4 * 4 / 204


def test_label_sorts_crops_by_voted_number_for_train_to_read(cli, sample, tmp_path):
    assert cli("label", sample.video, "--out", tmp_path, "--per-tracklet", 3)[0] == 0
    numbers = {actor.number for actor in who_shows_a_number(sample.match)}
    folders = {path.name for path in tmp_path.iterdir()} - {"unsure", "none", "proposals.csv"}
    assert numbers <= folders <= {actor.number for actor in sample.match.cast}
    legible = [float(row["legible"]) for row in read_csv(tmp_path / "proposals.csv")]
    assert legible == sorted(legible, reverse=True)
    (tmp_path / min(numbers)).rename(tmp_path / "77")  # a person's correction
    crops = [crop for crop, _ in labelled_crops([tmp_path])]
    assert {crop.number for crop in crops} == {*folders, "", "77"} - {min(numbers)}
    assert {crop.group for crop in crops} == {"match.mp4"}
