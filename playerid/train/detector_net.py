"""The player detector: a MobileNetV4 trunk, a narrow feature pyramid and one dense head."""

from typing import Self

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional

from playerid.train.layers import conv

TRUNK = "mobilenetv4_conv_small.e2400_r224_in1k"
STRIDE = 8
_WIDTH = 48


class DetectorNet(nn.Module):
    """BGR pictures (N, H, W, 3), 0 to 255, to a map (N, 6, H/8, W/8).

    The channels are the logit of a person on the field, the logit that this is a referee, and the
    logarithms of the distances, in cells, to the box's left, top, right and bottom.
    """

    mean: Tensor
    gain: Tensor

    def __init__(self, pretrained: bool = False) -> None:
        super().__init__()
        trunk = dict(timm.create_model(TRUNK, pretrained=pretrained).named_modules())
        stages = [trunk[f"blocks.{index}"] for index in range(4)]
        # The first layers find edges and colours as ImageNet left them; freezing them saves a third of the time.
        self.stem = nn.Sequential(trunk["conv_stem"], trunk["bn1"], stages[0]).requires_grad_(False)
        with torch.no_grad():
            self.stem.get_parameter("0.weight").copy_(self.stem.get_parameter("0.weight").flip(1))  # RGB to BGR
        self.stages = nn.ModuleList(stages[1:])
        self.lateral = nn.ModuleList(conv(channels, _WIDTH, 1) for channels in (64, 96, 128))
        self.middle = conv(_WIDTH, _WIDTH)
        output = nn.Conv2d(_WIDTH, 6, 1)
        nn.init.normal_(output.weight, std=0.01)
        output.bias = nn.Parameter(torch.tensor([-4.0, -2.0, 0.4, 1.2, 0.4, 1.2]))
        self.head = nn.Sequential(conv(_WIDTH, _WIDTH), conv(_WIDTH, _WIDTH), output)
        self.register_buffer("mean", torch.tensor([103.5, 116.3, 123.7]).view(1, 3, 1, 1), persistent=False)
        self.register_buffer("gain", 1 / torch.tensor([57.4, 57.1, 58.4]).view(1, 3, 1, 1), persistent=False)

    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        self.stem.eval()
        return self

    def forward(self, pictures: Tensor) -> Tensor:
        features = self.stem((pictures.permute(0, 3, 1, 2).float() - self.mean) * self.gain)
        levels = []
        for stage, lateral in zip(self.stages, self.lateral, strict=True):
            features = stage(features)
            levels.append(lateral(features))
        middle = self.middle(levels[1] + functional.interpolate(levels[2], scale_factor=2.0))
        out: Tensor = self.head(levels[0] + functional.interpolate(middle, scale_factor=2.0))
        return out
