"""What the detector is asked to predict for a batch of scenes."""

import torch
from torch import Tensor
from torch.nn import functional

from playerid.networks.detector import STRIDE
from playerid.networks.layers import cell_centres, paired_iou
from playerid.train.fit import Losses
from playerid.train.scenes import Label, Scene

_SPREAD = 0.17  # of a box's sides: the deviation of the bell that marks its middle
_POSITIVE = 0.3


def detector_loss(output: Tensor, scenes: list[Scene]) -> Losses:
    """Cells near a person's middle learn the box, and a score that says how good their box is."""
    cells = cell_centres(output, STRIDE)
    rows = output.flatten(2).transpose(1, 2).flatten(0, 1)
    parts = zip(*(_targets(scene, cells) for scene in scenes), strict=True)
    bell, share, boxes, labels, counted = (torch.cat(part) for part in parts)
    positive = bell > 0
    people = share.sum().clamp(1)

    middle, reach = cells.repeat(len(scenes), 1)[positive], rows[positive, 1:5].clamp(max=5).exp() * STRIDE
    iou, generalised = paired_iou(torch.cat([middle - reach[:, :2], middle + reach[:, 2:]], 1), boxes[positive])
    quality = torch.zeros_like(bell)
    quality[positive] = bell[positive].sqrt() * (0.3 + 0.7 * iou.detach())
    focus = (rows[:, 0].sigmoid() - quality) ** 2
    score = functional.binary_cross_entropy_with_logits(rows[:, 0], quality, reduction="none") * focus
    # A large person covers many cells, and must not outweigh a small one.
    weight = torch.where(positive, (6 * share / bell.clamp(1e-6)).clamp(max=1), counted.float())

    known = positive & (labels != Label.PERSON)
    role = role_losses(rows[known, 5:], labels[known])
    return {
        "score": (score * weight).sum() / people,
        "box": 2 * ((1 - generalised) * share[positive]).sum() / people,
        "role": 0.4 * (role * share[known]).sum() / people,
    }


def role_losses(logits: Tensor, labels: Tensor) -> Tensor:
    """Each row's cross-entropy. The rarer roles count double, or they would never be learned."""
    weights = logits.new_tensor([1.0, 2.0, 2.0, 2.0])
    return functional.cross_entropy(logits, labels, weights, reduction="none", label_smoothing=0.01)


def _targets(scene: Scene, cells: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor, Tensor]:
    """For each cell: its bell value, its share of a person, that person's box and label, and whether it counts."""
    everyone = torch.as_tensor(scene.boxes, dtype=torch.float32, device=cells.device)
    labels = torch.as_tensor(scene.labels, device=cells.device)
    doubtful = everyone[labels == Label.DOUBTFUL, None]
    counted = ~((cells > doubtful[..., :2]) & (cells < doubtful[..., 2:])).all(-1).any(0)
    boxes, labels = everyone[labels != Label.DOUBTFUL], labels[labels != Label.DOUBTFUL]
    if not len(boxes):
        nothing = cells.new_zeros(len(cells))
        return nothing, nothing, cells.new_zeros(len(cells), 4), nothing.long(), counted
    spread = ((boxes[:, 2:] - boxes[:, :2]) * _SPREAD).clamp(min=STRIDE * 0.4)
    bells = (-0.5 * (((cells - (boxes[:, None, :2] + boxes[:, None, 2:]) / 2) / spread[:, None]) ** 2).sum(-1)).exp()
    bell, owner = (bells / bells.amax(1, keepdim=True).clamp(1e-6)).max(0)
    bell = bell * (bell > _POSITIVE)
    share = bell / cells.new_zeros(len(boxes)).index_add(0, owner, bell)[owner].clamp(1e-6)
    return bell, share, boxes[owner], labels[owner], counted
