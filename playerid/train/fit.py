"""The one training loop: AdamW with warm-up and cosine decay, resumable from a checkpoint."""

import hashlib
import math
import pickle
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm

from playerid.errors import InputError
from playerid.files import replacing, writable_folder

Losses = dict[str, torch.Tensor]
StepLoss = Callable[[np.random.Generator, float], Losses]
CHECKPOINT = "checkpoint.pt"
_CHECKPOINT_SECONDS = 30


@dataclass(frozen=True)
class Schedule:
    """How long and how fast to learn."""

    steps: int
    rate: float
    decay: float = 0.03
    seed: int = 0


def claim_folder(out: Path, job: Iterable[bytes]) -> None:
    """A folder is used again only by the very same training, which `job` describes."""
    hashed, marker = hashlib.sha256(), out / "training.txt"
    for part in job:
        hashed.update(part)
    if marker.is_file() and marker.read_text() != hashed.hexdigest() and (out / CHECKPOINT).exists():
        raise InputError(
            f"{out}: holds a training on other data or settings; choose another folder, or delete this one"
        )
    writable_folder(out, empty=not marker.is_file())
    marker.write_text(hashed.hexdigest())


def fit(
    model: torch.nn.Module, step_loss: StepLoss, schedule: Schedule, checkpoint: Path, progress_bar: bool = True
) -> None:
    """Train in place. `step_loss` gets a generator seeded by the step, and the share of training done."""
    trained = [parameter for parameter in model.parameters() if parameter.requires_grad]
    optimiser = torch.optim.AdamW(
        [
            {"params": [parameter for parameter in trained if parameter.ndim > 1], "weight_decay": schedule.decay},
            {"params": [parameter for parameter in trained if parameter.ndim <= 1], "weight_decay": 0.0},
        ],
        fused=True,
    )
    first = 0
    if checkpoint.exists():
        try:
            saved = torch.load(checkpoint, "cpu", weights_only=True)
            model.load_state_dict(saved["model"])
            optimiser.load_state_dict(saved["optimiser"])
        except (EOFError, RuntimeError, KeyError, pickle.UnpicklingError) as error:
            raise InputError(f"{checkpoint}: is damaged; delete it to start the training again") from error
        first = saved["step"]
    model.train()
    saved_at, averages = time.monotonic(), dict[str, float]()
    with tqdm(
        range(first, schedule.steps),
        desc=checkpoint.stem,
        initial=first,
        total=schedule.steps,
        disable=not progress_bar,
    ) as bar:
        for step in bar:
            progress = step / schedule.steps
            for group in optimiser.param_groups:
                group["lr"] = schedule.rate * min(1, (progress + 1 / schedule.steps) / 0.03) * _cosine(progress)
            rng = np.random.default_rng([schedule.seed, step])
            torch.manual_seed(int(rng.integers(2**31)))
            losses = step_loss(rng, progress)
            optimiser.zero_grad()
            torch.autograd.backward(torch.stack(list(losses.values())).sum())
            torch.nn.utils.clip_grad_norm_(trained, 5.0)
            optimiser.step()
            for name, loss in losses.items():
                averages[name] = 0.98 * averages.get(name, loss.item()) + 0.02 * loss.item()
            bar.set_postfix(averages, refresh=False)
            if time.monotonic() - saved_at > _CHECKPOINT_SECONDS or step + 1 == schedule.steps:
                with replacing(checkpoint) as partial, partial.open("wb") as file:
                    state = {"model": model.state_dict(), "optimiser": optimiser.state_dict(), "step": step + 1}
                    torch.save(state, file)
                saved_at = time.monotonic()
    model.eval()


def _cosine(progress: float) -> float:
    return 0.01 + 0.99 * (1 + math.cos(math.pi * progress)) / 2
