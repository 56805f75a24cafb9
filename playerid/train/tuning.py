"""`playerid train`: a reader for the user's own team, from scratch or from an existing one."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import torch

from playerid.arrays import Image
from playerid.errors import InputError
from playerid.jersey.evaluation import Evaluation, evaluate
from playerid.jersey.labelled import SYNTHETIC_GROUP, LabelledCrop, labelled_crops
from playerid.jersey.reader import Crop, JerseyReader
from playerid.jersey.settings import ReaderSettings, reader_folder
from playerid.jersey.views import whole
from playerid.networks.devices import load_reader, torch_device
from playerid.networks.reader import ReaderNet
from playerid.pictures import resized
from playerid.runtime import WEIGHTS
from playerid.train.bodies import SLOT_HEIGHT, Body
from playerid.train.calibrate import calibrate
from playerid.train.classifier_loss import classifier_losses
from playerid.train.curriculum import STAGES, Curriculum
from playerid.train.export import export_reader
from playerid.train.fit import CHECKPOINT, Losses, Schedule, claim_folder, fit
from playerid.train.synth import Style

Example = tuple[LabelledCrop, Image]
_HELD_BACK, _MOST_HELD_BACK = 0.2, 0.36
_LOCATED = -1.0  # the locator's logit
_LONGEST_SIDE = 256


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
    pose: Path | None = None
    style: Style = field(default_factory=Style, repr=False)


@dataclass(frozen=True)
class Outcome:
    """On the crops held back: `before` is the reader that training started from, or else the shipped one."""

    stages: list[str]
    real_crops: int
    unlocated: int
    split_by: str
    before: Evaluation | None = None
    after: Evaluation | None = None

    def report(self) -> str:
        lines = [f"Stages: {', '.join(self.stages)}; {self.real_crops} real crops."]
        if self.unlocated:
            lines.append(f"{self.unlocated} more were left out, since no number could be located on them.")
        if self.before is None or self.after is None:
            return "\n".join([*lines, "No real crops could be held back, so the reader has not been measured."])
        lines.append(f"On {len(self.after.truths)} crops held back by {self.split_by}, which also set its calibration:")
        for measure in ("accuracy", "invented"):
            before, after = getattr(self.before, measure), getattr(self.after, measure)
            lines += [] if np.isnan(after) else [f"  {measure}  {before:.3f} before, {after:.3f} after"]
        return "\n".join(lines)


def split(examples: Sequence[Example], seed: int) -> tuple[list[Example], list[Example], str]:
    """About a fifth is held back: whole videos where their sizes allow that, and whole tracklets otherwise."""
    rng = np.random.default_rng(seed)
    for unit, name in (("group", "video"), ("run", "tracklet")):
        sizes = Counter(getattr(crop, unit) for crop, _ in examples)
        numbered = Counter(getattr(crop, unit) for crop, _ in examples if crop.number)
        held, share = set[str](), np.zeros(2)
        for key in rng.permutation(sorted(sizes)).tolist():
            grown = share + np.array([sizes[key] / len(examples), numbered[key] / max(numbered.total(), 1)])
            if share.min() < _HELD_BACK and grown.max() <= _MOST_HELD_BACK:
                held, share = held | {key}, grown
        if share.min() >= _HELD_BACK / 2:
            parts = [[pair for pair in examples if (getattr(pair[0], unit) in held) == side] for side in (False, True)]
            return parts[0], parts[1], name
    return list(examples), [], ""


def train_reader(
    folders: Sequence[Path], out: Path, plan: Plan, kind: Crop | None = None, progress: bool = False
) -> Outcome:
    """Writes a reader's folder. The same call again resumes from its checkpoint there."""
    base = WEIGHTS if plan.start is None else reader_folder(plan.start)
    device, net, reader = torch_device(plan.device), _network(plan, base), JerseyReader(base, pose=plan.pose)
    examples = [(crop, _shrunk(image)) for crop, image in labelled_crops(folders, kind)]
    training, held_back, split_by = split([pair for pair in examples if _stage(pair[0]) == "real"], plan.seed)
    given: dict[str, list[Body]] = defaultdict(list)
    for crop, image in training + [pair for pair in examples if _stage(pair[0]) != "real"]:
        if body := _body(reader, crop, image):
            given[_stage(crop)].append(body)
    if training and not any(body.number for body in given["real"]):
        raise InputError(f"{folders[0]}: no crop shows a number that could be located; check the labels, and --crop")
    style = plan.style if plan.style.backgrounds else replace(plan.style, backgrounds=_plain_pictures(training))
    curriculum = Curriculum(plan.stages, given, style, plan.start is not None)
    if not curriculum.stages:
        raise InputError(
            f"the stages {', '.join(plan.stages)} need crops of numbered players; painting needs 10 clear backs"
        )
    claim_folder(out, _job(plan, examples))

    net.classifier.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]

    def step_loss(rng: np.random.Generator, done: float) -> Losses:
        return classifier_losses(net.classifier, curriculum.batch(rng, done), rng)

    steps, rate = (600, 4e-4) if plan.start else (6000, 3e-3 if net.classifier.backbone != "resnet50" else 1e-3)
    fit(net.classifier, step_loss, Schedule(plan.steps or steps, rate, seed=plan.seed), out / CHECKPOINT, progress)
    export_reader(net.cpu(), out, ReaderSettings.load(base))
    used = len(given["real"]) if "real" in curriculum.stages else 0
    outcome = Outcome(curriculum.stages, used, len(training) - len(given["real"]), split_by)
    if not held_back:
        return outcome
    calibrate(out, [(image, crop.kind, crop.number) for crop, image in held_back])
    return replace(
        outcome, before=evaluate(reader, held_back), after=evaluate(JerseyReader(out, pose=plan.pose), held_back)
    )


def _stage(crop: LabelledCrop) -> str:
    stage = crop.group.removeprefix(SYNTHETIC_GROUP)
    return stage if crop.group.startswith(SYNTHETIC_GROUP) and stage in STAGES else "real"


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


def _job(plan: Plan, examples: Sequence[Example]) -> Iterator[bytes]:
    yield repr((replace(plan, device=None), [font.name for font in plan.style.fonts], plan.style.kits)).encode()
    yield from (image.tobytes() for image in plan.style.backgrounds)
    yield from (f"{crop.number} {crop.kind}".encode() + image.tobytes() for crop, image in examples)


def _shrunk(image: Image) -> Image:
    scale = min(1.0, _LONGEST_SIDE / max(image.shape))
    return resized(image, image.shape[1] * scale, image.shape[0] * scale)


def _plain_pictures(examples: Sequence[Example]) -> list[Image]:
    plain = [image for crop, image in examples if not crop.number and crop.kind != "number"]
    return plain if len(plain) >= 50 else []


def _body(reader: JerseyReader, crop: LabelledCrop, image: Image) -> Body | None:
    """None where the locator misses the number, since the classifier would learn some other patch by that name."""
    (slot,), (shows,) = reader.locate([image], crop.kind)
    body = Body(image, None if crop.kind == "number" else whole(image), slot, crop.number)
    if body.number_height < 4 or (crop.number and shows < _LOCATED):
        return None
    return body.scaled(min(1.0, 1.3 * SLOT_HEIGHT / body.number_height))
