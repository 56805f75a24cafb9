"""The player detector: a MobileNetV4 trunk, a narrow feature pyramid and one dense head."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from playerid.networks.layers import conv
from playerid.networks.trunk import mobile_trunk
from playerid.people import ROLES

STRIDE = 8
_WIDTH = 48


class DetectorNet(nn.Module):
    """BGR pictures (N, H, W, 3), 0 to 255, to a map (N, 9, H/8, W/8).

    The channels are the logit of a person's middle; the logarithms of the distances, in cells, to the
    box's left, top, right and bottom; and the logits of the four roles.
    """

    def __init__(self, pretrained: bool = False) -> None:
        super().__init__()
        self.stem, stages = mobile_trunk(pretrained)
        self.stages = nn.ModuleList(stages)
        self.lateral = nn.ModuleList(conv(channels, _WIDTH, 1) for channels in (64, 96, 128))
        self.middle = conv(_WIDTH, _WIDTH)
        output = nn.Conv2d(_WIDTH, 5 + len(ROLES), 1)
        nn.init.normal_(output.weight, std=0.01)
        output.bias = nn.Parameter(torch.tensor([-4.0, 0.4, 1.2, 0.4, 1.2, 1.0, -2.0, -1.0, -1.0]))
        self.head = nn.Sequential(conv(_WIDTH, _WIDTH), conv(_WIDTH, _WIDTH), output)

    def forward(self, pictures: Tensor) -> Tensor:
        features, levels = self.stem(pictures), []
        for stage, lateral in zip(self.stages, self.lateral, strict=True):
            features = stage(features)
            levels.append(lateral(features))
        middle = self.middle(levels[1] + functional.interpolate(levels[2], scale_factor=2.0))
        out: Tensor = self.head(levels[0] + functional.interpolate(middle, scale_factor=2.0))
        return out
