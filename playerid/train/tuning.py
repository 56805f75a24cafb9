"""`playerid train`: a reader for the user's own team, from scratch or from an existing one."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import torch

from playerid.arrays import Image
from playerid.errors import InputError
from playerid.files import writable_folder
from playerid.jersey.evaluation import Evaluation, evaluate
from playerid.jersey.labelled import LabelledCrop, labelled_crops
from playerid.jersey.reader import Crop, JerseyReader
from playerid.jersey.settings import ReaderSettings, reader_folder
from playerid.jersey.views import whole
from playerid.pictures import resized
from playerid.runtime import WEIGHTS
from playerid.train.bodies import SLOT_HEIGHT, Body
from playerid.train.calibrate import calibrate
from playerid.train.classifier_loss import classifier_losses
from playerid.train.curriculum import STAGES, Curriculum
from playerid.train.export import export_reader, load_reader
from playerid.train.fit import Losses, Schedule, fit
from playerid.train.reader_net import ReaderNet
from playerid.train.synth import Style

Example = tuple[LabelledCrop, Image]
_HELD_BACK = 0.2
_LONGEST_SIDE = 256
_JOB = "training.txt"


@dataclass(frozen=True)
class Plan:
    """`start` is `default` or a reader's folder to fine-tune; without it the classifier starts afresh."""

    start: str | None = None
    backbone: str | None = None
    imagenet: bool = False
    stages: Sequence[str] = tuple(STAGES)
    steps: int | None = None
    device: str | None = None
    seed: int = 0
    style: Style = field(default_factory=Style, repr=False)


@dataclass(frozen=True)
class Outcome:
    """On the crops held back: `before` is the reader that training started from, or else the shipped one."""

    trained_on: int
    split_by: str
    before: Evaluation | None
    after: Evaluation | None

    def report(self) -> str:
        lines = [f"Trained on {self.trained_on} real crops."]
        if self.before is None or self.after is None:
            return f"{lines[0]} None could be held back, so the reader is neither measured nor calibrated."
        lines.append(f"On {len(self.after.truths)} crops held back by {self.split_by}:")
        lines.append(f"  accuracy  {self.before.accuracy:.3f} before, {self.after.accuracy:.3f} after")
        lines.append(f"  invented  {self.before.invented:.3f} before, {self.after.invented:.3f} after")
        return "\n".join(line for line in lines if "nan" not in line)


def split(examples: Sequence[Example], seed: int) -> tuple[list[Example], list[Example], str]:
    """About a fifth is held back: whole videos if there are several, and whole tracklets otherwise."""
    rng = np.random.default_rng(seed)
    for unit, name in (("group", "video"), ("run", "tracklet")):
        counts, held, total = Counter(getattr(crop, unit) for crop, _ in examples), set(), 0
        for key in rng.permutation(sorted(counts)).tolist():
            if total < _HELD_BACK * len(examples) and total + counts[key] <= len(examples) / 2:
                held.add(key)
                total += counts[key]
        if total >= _HELD_BACK / 2 * len(examples):
            parts = [[pair for pair in examples if (getattr(pair[0], unit) in held) == side] for side in (False, True)]
            return parts[0], parts[1], name
    return list(examples), [], ""


def train_reader(
    folders: Sequence[Path], out: Path, plan: Plan, kind: Crop | None = None, progress: bool = False
) -> Outcome:
    """Writes a reader's folder. The same call again resumes from its checkpoint there."""
    base = WEIGHTS if plan.start is None else reader_folder(plan.start)
    device, net, locator = _device(plan.device), _network(plan, base), JerseyReader(base)
    examples = [(crop, _shrunk(image)) for crop, image in labelled_crops(folders, kind)]
    training, held_back, split_by = split(examples, plan.seed)
    style = plan.style if plan.style.backgrounds else replace(plan.style, backgrounds=_plain_pictures(training))
    curriculum = Curriculum(plan.stages, [_body(locator, *pair) for pair in training], style, plan.start is not None)
    if not curriculum.stages:
        raise InputError(f"the stages {', '.join(plan.stages)} need crops of numbered players to train on")
    _claim(out, plan, examples)

    net.classifier.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]

    def step_loss(rng: np.random.Generator, done: float) -> Losses:
        return classifier_losses(net.classifier, curriculum.batch(rng, done), rng)

    steps, rate = (600, 4e-4) if plan.start else (6000, 3e-3 if net.classifier.backbone != "resnet50" else 1e-3)
    checkpoint = out / "checkpoint.pt"
    fit(net.classifier, step_loss, Schedule(plan.steps or steps, rate, seed=plan.seed), checkpoint, progress)
    export_reader(net.cpu(), out)
    if not held_back:
        return Outcome(len(training), split_by, None, None)
    calibrate(out, [(image, crop.kind, crop.number) for crop, image in held_back], ReaderSettings.load(base))
    return Outcome(len(training), split_by, evaluate(locator, held_back), evaluate(JerseyReader(out), held_back))


def _network(plan: Plan, base: Path) -> ReaderNet:
    """The locator always comes from `base`: crops say what a number is, not where."""
    net = load_reader(base)
    if plan.imagenet and (plan.start or plan.backbone != "resnet50"):
        raise InputError("ImageNet weights are a start for the backbone resnet50 alone")
    if plan.start is None:
        torch.manual_seed(plan.seed)
        try:
            net.classifier = ReaderNet(plan.backbone or "playerid", plan.imagenet).classifier
        except OSError as error:
            raise InputError(f"the ImageNet weights cannot be downloaded from Hugging Face ({error})") from error
    elif plan.backbone not in (None, net.classifier.backbone):
        raise InputError(f"{plan.start}: has the backbone {net.classifier.backbone}, which fine-tuning keeps")
    return net


def _device(name: str | None) -> torch.device:
    try:
        device = torch.device(name or torch.accelerator.current_accelerator(check_available=True) or "cpu")
        torch.zeros(1, device=device)
    except (RuntimeError, AssertionError, ImportError) as error:
        raise InputError(f"the device {name!r} cannot be used ({str(error).splitlines()[0]})") from error
    return device


def _claim(out: Path, plan: Plan, examples: Sequence[Example]) -> None:
    """A folder is used again only by the very same training."""
    job = hashlib.sha256(
        repr((replace(plan, device=None), [font.name for font in plan.style.fonts], plan.style.kits)).encode()
    )
    for image in plan.style.backgrounds:
        job.update(image.tobytes())
    for crop, image in examples:
        job.update(f"{crop.number} {crop.kind}".encode() + image.tobytes())
    marker = out / _JOB
    if marker.is_file() and marker.read_text() != job.hexdigest():
        raise InputError(f"{out}: holds a reader trained on other crops or settings; choose another folder")
    writable_folder(out, empty=not marker.is_file())
    marker.write_text(job.hexdigest())


def _shrunk(image: Image) -> Image:
    scale = min(1.0, _LONGEST_SIDE / max(image.shape))
    return resized(image, image.shape[1] * scale, image.shape[0] * scale)


def _plain_pictures(examples: Sequence[Example]) -> list[Image]:
    plain = [image for crop, image in examples if not crop.number and crop.kind != "number"]
    return plain if len(plain) >= 50 else []


def _body(locator: JerseyReader, crop: LabelledCrop, image: Image) -> Body:
    body = Body(
        image, None if crop.kind == "number" else whole(image), locator.locate([image], crop.kind)[0][0], crop.number
    )
    return body.scaled(min(1.0, 1.3 * SLOT_HEIGHT / max(body.number_height, 1)))
