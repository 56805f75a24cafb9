"""The ImageNet trunk that the detector and the figure network start from."""

from typing import Self

import timm
import torch
from torch import Tensor, nn

TRUNK = "mobilenetv4_conv_small.e2400_r224_in1k"
_MEAN, _SPREAD = (103.5, 116.3, 123.7), (57.4, 57.1, 58.4)  # ImageNet's, in BGR


class Stem(nn.Sequential):
    """From BGR bytes (N, H, W, 3) to stride 4. It stays as ImageNet left it, which saves a third of training."""

    def train(self, mode: bool = True) -> Self:
        return super().train(False)

    def forward(self, pictures: Tensor) -> Tensor:
        features: Tensor = super().forward(pictures.permute(0, 3, 1, 2).float())  # type: ignore[no-untyped-call]
        return features


def mobile_trunk(pretrained: bool) -> tuple[Stem, list[nn.Module]]:
    """The stem, and the stages of 64, 96 and 128 channels at strides 8, 16 and 32."""
    parts = dict(timm.create_model(TRUNK, pretrained=pretrained).named_modules())
    stem = Stem(parts["conv_stem"], parts["bn1"], parts["blocks.0"]).requires_grad_(False).eval()
    # Channel order and scaling are folded into the first layer, which then takes a picture's bytes as they are.
    weight = stem.get_parameter("0.weight")
    weight.copy_(weight.flip(1) / torch.tensor(_SPREAD).view(3, 1, 1))
    stem.get_buffer("1.running_mean").add_((weight * torch.tensor(_MEAN).view(3, 1, 1)).sum((1, 2, 3)))
    return stem, [parts[f"blocks.{index}"] for index in (1, 2, 3)]
