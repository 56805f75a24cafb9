import re
import shutil
from pathlib import Path

import cv2
import numpy as np
import pytest

import playerid
from playerid import JerseyReader
from playerid.boxes import centres, sizes
from playerid.jersey.labelled import LabelledCrop
from playerid.jersey.views import body_view, whole
from playerid.render import RenderedMatch
from playerid.runtime import WEIGHTS, Runtime
from playerid.track.figures import figure_view
from playerid.train.bodies import Body
from playerid.train.curriculum import BATCH, Curriculum
from playerid.train.scenes import SIDE, Label, Scene, SceneMaker
from playerid.train.synth import Style
from tests.helpers import rendered_crops

torch = pytest.importorskip("torch", reason="needs the extra `torch`")
pytest.importorskip("timm", reason="needs the extra `torch`")

from playerid.networks.detector import DetectorNet  # noqa: E402
from playerid.networks.devices import load_reader, load_weights, torch_twin  # noqa: E402
from playerid.networks.figure import FigureNet  # noqa: E402
from playerid.networks.reader import ReaderNet  # noqa: E402
from playerid.train import fit, tuning  # noqa: E402
from playerid.train.detector_loss import detector_loss  # noqa: E402
from playerid.train.figure_lessons import FigureLessons, Portrait  # noqa: E402
from playerid.train.reader_lessons import ReaderLessons  # noqa: E402


@pytest.fixture(scope="module")
def backs():
    return rendered_crops(range(3), showing=True)


@pytest.fixture(scope="module")
def relabelled(backs, tmp_path_factory):
    """Every crop of one number is called 77, which only training can teach."""
    folder, chosen = tmp_path_factory.mktemp("crops"), max({n for _, n in backs}, key=[n for _, n in backs].count)
    for index, (crop, number) in enumerate(backs * 2):
        (subfolder := folder / ("77" if number == chosen else number)).mkdir(exist_ok=True)
        cv2.imwrite(str(subfolder / f"{index}.png"), crop)
    return folder


def test_the_shipped_exports_match_torch(backs):
    bodies = np.stack([body_view(crop) for crop, _ in backs])
    # The limits allow for 8 bits in the first two, and for the CPUs on which the runtime computes in 16.
    cases = {
        "detector": (RenderedMatch(1, size=(512, 288)).frame(0)[0][None], 0.12),
        "figure": (np.stack([figure_view(crop, whole(crop)) for crop, _ in backs]), 0.15),
        "locator": (bodies, 0.02),
        "classifier": (bodies[:, 8:40, 8:40], 0.02),
    }
    for name, (pictures, limit) in cases.items():
        exported, expected = (
            Runtime(device).network(WEIGHTS / f"{name}.onnx")(pictures) for device in ("cpu", "cpu:0")
        )
        assert np.abs(exported - expected).mean() < limit * expected.std(), name


def test_a_torch_device_gives_the_same_players(cli, sample):
    found = [playerid.identify(sample.video, sample.roster, end=3, device=device) for device in ("cpu", "cpu:0")]
    usual, on_torch = ({player.name for player in each.players} for each in found)
    assert len(usual ^ on_torch) <= 1 < len(usual)
    assert "the device 'warp' cannot be used" in cli("read", sample.video, "--device", "warp")[2]


@pytest.fixture(scope="module")
def yolo_folder(tmp_path_factory):
    """The reds are called referees, which only training can teach."""
    folder, match = tmp_path_factory.mktemp("boxes"), RenderedMatch(4, size=(640, 360))
    (folder / "data.yaml").write_text("names: [ball, Player, Referee]\n")
    for part in ("images", "labels"):
        (folder / "train" / part).mkdir(parents=True)
    for index in range(0, 300, 20):
        image, truth = match.frame(index)
        cv2.imwrite(str(folder / "train" / "images" / f"{index:03d}.jpg"), image)
        rows = [
            [1 + ("Reds" in one.actor.kit.team), *np.append(centres(one.box), sizes(one.box)) / (match.size * 2)]
            for one in truth
        ]
        np.savetxt(folder / "train" / "labels" / f"{index:03d}.txt", [*rows, [0, 0.5, 0.5, 0.01, 0.01]], "%g")
    return folder


def test_the_detector_is_fine_tuned_on_a_yolo_folder(cli, yolo_folder, short, tmp_path):
    status, out, _ = cli("train", yolo_folder, "--out", tmp_path / "mine", "--steps", 50)
    before, after = map(float, re.search(r"roles right +(\S+) before, (\S+) after", out).groups())
    assert status == 0
    assert after > before + 0.2
    assert len(playerid.identify(short.video, detector=tmp_path / "mine").at(10)) >= len(short.match.frame(10)[1]) - 3
    assert "on other data or settings" in cli("train", yolo_folder, "--out", tmp_path / "mine", "--steps", 9)[2]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("1 320 180 20 50", "line 1: a box is its centre"),
        ("7 .5 .5 .1 .1", "the class 7 is not among"),
        ("a b", "line 1: is not"),
    ],
)
def test_a_broken_yolo_label_is_named(cli, yolo_folder, tmp_path, line, cause):
    shutil.copytree(yolo_folder, tmp_path / "copy")
    (tmp_path / "copy" / "train" / "labels" / "020.txt").write_text(line)
    error = cli("train", tmp_path / "copy", "--out", tmp_path / "out")[2]
    assert "020.txt" in error
    assert cause in error


def test_the_shipped_figure_network_scores_better_on_its_lessons_than_a_new_one(backs):
    numbers = {number for _, number in backs}
    players = [
        [Portrait(c, np.ones(c.shape[:2], np.uint8)) for c, n in backs * 2 if n == number] for number in sorted(numbers)
    ]
    roles = [[[Body(crop, whole(crop), None, None) for crop, _ in backs]]] * 4
    new, shipped = (
        FigureLessons(net, roles, [players * 3])(np.random.default_rng(0), 0.5)
        for net in (FigureNet().eval(), torch_twin(WEIGHTS / "figure.onnx"))
    )
    assert shipped["traits"] < new["traits"]


def test_the_shipped_weights_are_small_and_hold_no_pickle():
    assert sum(file.stat().st_size for file in WEIGHTS.iterdir()) < 15_000_000
    assert {file.suffix for file in WEIGHTS.iterdir()} == {".onnx", ".safetensors", ".json"}


def test_fine_tuning_learns_and_the_result_is_used_everywhere(cli, relabelled, short, tmp_path):
    status, out, _ = cli("train", relabelled, "--from", "default", "--out", tmp_path / "mine", "--steps", 60)
    assert status == 0
    assert "held back by tracklet" in out
    for options, learned in (([], False), (["--reader", tmp_path / "mine"], True)):
        assert (",77," in cli("read", relabelled / "77", *options)[1]) == learned
        cli("run", short.video, "--no-video", "--out", tmp_path / f"run-{learned}", *options)
    assert len({path.name for path in tmp_path.glob("run-*/evidence/*")}) == 2
    assert "other data or settings" in cli("train", relabelled, "--out", tmp_path / "mine")[2]


@pytest.mark.parametrize("backbone", ["playerid", "three-layer", "resnet50"])
def test_every_backbone_trains_and_is_exported_faithfully(cli, backbone, tmp_path):
    assert cli("train", "--backbone", backbone, "--steps", 1, "--out", tmp_path, "--device", "cpu")[0] == 0
    net, zooms = load_reader(tmp_path).classifier, np.random.default_rng(0).integers(0, 255, (3, 32, 32, 3), np.uint8)
    assert net.backbone == backbone
    assert Runtime().network(tmp_path / "classifier.onnx")(zooms) == pytest.approx(
        net(torch.from_numpy(zooms)).detach().numpy(), abs=0.1
    )
    assert len(JerseyReader(tmp_path).read(list(zooms))) == 3


def test_bad_training_settings_are_named(cli, tmp_path):
    for options, words in (
        (["--device", "abacus"], "device 'abacus' cannot be used"),
        (["--from", "default", "--backbone", "resnet50"], "fine-tuning keeps"),
        (["--stages", "real"], "need crops"),
        ([tmp_path], "no labelled crops"),
    ):
        assert words in cli("train", *options, "--out", tmp_path / "out")[2]


def test_an_interrupted_fit_resumes_to_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(fit, "_CHECKPOINT_SECONDS", -1)

    def trained(name, stop=2.0):
        torch.manual_seed(0)
        net = torch.nn.Linear(3, 1)

        def step_loss(rng, done):
            if done >= stop:
                raise KeyboardInterrupt
            return {"loss": net(torch.tensor(rng.random((4, 3))).float()).square().mean()}

        fit.fit(net, step_loss, fit.Schedule(10, 0.1), tmp_path / name, progress_bar=False)
        return net.weight

    with pytest.raises(KeyboardInterrupt):
        trained("stopped", stop=0.5)
    assert torch.equal(trained("stopped"), trained("whole"))


@pytest.mark.parametrize(("videos", "unit", "name"), [(4, "group", "video"), (1, "run", "tracklet")])
def test_no_video_or_tracklet_is_on_both_sides_of_the_split(videos, unit, name):
    crops = [(LabelledCrop(Path(), "7", "player", f"v{i % videos}", f"t{i % 20}"), None) for i in range(200)]
    training, held_back, split_by = tuning.split(crops, seed=0)
    assert (split_by, len(training) + len(held_back)) == (name, 200)
    assert 30 <= len(held_back) <= 60
    assert not {getattr(crop, unit) for crop, _ in training} & {getattr(crop, unit) for crop, _ in held_back}


def test_the_curriculum_goes_from_simple_to_complex_to_real():
    real = Body(np.zeros((30, 30, 3), np.uint8), None, np.array([3.0, 3, 27, 27]), "7")
    curriculum, rng = (
        Curriculum(["real", "simple", "complex"], {"real": [real]}, Style(), fine_tunes=False),
        np.random.default_rng(0),
    )

    def stage(body):
        return "real" if body.image.mean() < 8 else "simple" if body.person is None else "complex"

    for done, expected in ((0.1, "simple"), (0.3, "complex"), (0.9, "real")):
        assert [stage(body) for body in curriculum.batch(rng, done)].count(expected) > 0.6 * BATCH


def test_the_shipped_detector_scores_better_on_its_loss_than_a_new_one():
    image, truth = RenderedMatch(1).frame(0)
    frame = Scene(image, np.array([one.box for one in truth]), np.full(len(truth), Label.PLAYER))
    cutout = np.full((80, 30, 4), 255, np.uint8)
    rng, make = np.random.default_rng(0), SceneMaker([(1.0, [frame])], [frame], [cutout])
    scenes = [make(rng) for _ in range(12)]
    assert all(((scene.boxes >= 0) & (scene.boxes <= SIDE)).all() for scene in scenes)
    new, shipped = DetectorNet(), DetectorNet()
    load_weights(shipped, WEIGHTS / "detector.safetensors")
    pictures = torch.from_numpy(np.stack([scene.image for scene in scenes]))
    assert sum(detector_loss(shipped(pictures), scenes).values()) < 0.6 * sum(
        detector_loss(new(pictures), scenes).values()
    )


def test_the_shipped_reader_scores_better_on_its_lessons_than_a_new_one(backs):
    slots = JerseyReader().locate([crop for crop, _ in backs], "player")[0]
    bodies = [Body(c, np.array([0.0, 0, *c.shape[1::-1]]), slot, n) for (c, n), slot in zip(backs, slots, strict=True)]
    new, shipped = (
        ReaderLessons(net, bodies)(np.random.default_rng(0), 0.5) for net in (ReaderNet(), load_reader(WEIGHTS))
    )
    assert all(shipped[name] < new[name] for name in ("where", "box", "holistic", "digits"))


def test_synth_folders_are_a_stage_of_their_own_and_odd_crops_do_no_harm(cli, relabelled, tmp_path):
    cli("synth", "--out", tmp_path / "drawn", "--count", 204)
    (tmp_path / "odd" / "5").mkdir(parents=True)
    cv2.imwrite(str(tmp_path / "odd" / "5" / "dot.png"), np.zeros((1, 1, 3), np.uint8))
    folders = [tmp_path / "drawn", relabelled, tmp_path / "odd"]
    status, out, _ = cli("train", *folders, "--stages", "simple", "real", "--steps", 4, "--out", tmp_path / "out")
    assert status == 0
    assert 0 < int(re.search(r"Stages: simple, real; (\d+) real crops", out)[1]) < len(list(relabelled.glob("*/*.png")))
    (tmp_path / "out" / "checkpoint.pt").write_bytes(b"")
    assert (
        "is damaged" in cli("train", *folders, "--stages", "simple", "real", "--steps", 4, "--out", tmp_path / "out")[2]
    )
