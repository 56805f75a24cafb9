"""The figure network: from one person's picture to their role and their traits."""

from torch import Tensor, nn

from playerid.evidence import TRAITS
from playerid.networks.layers import conv
from playerid.networks.trunk import mobile_trunk
from playerid.people import ROLES
from playerid.track.figures import FIGURE_SIZE

_WIDTH = 192


class FigureNet(nn.Module):
    """Figure views to the roles' logits and the traits, side by side.

    Features are pooled across the body and not along it: a person may face any way, but hair stays above boots.
    """

    def __init__(self, pretrained: bool = False) -> None:
        super().__init__()
        self.stem, stages = mobile_trunk(pretrained)
        self.stages = nn.Sequential(*stages[:2], conv(96, _WIDTH, 1))
        self.heads = nn.Sequential(nn.Dropout(0.15), nn.Linear(_WIDTH * FIGURE_SIZE[1] // 16, len(ROLES) + TRAITS))

    def forward(self, views: Tensor) -> Tensor:
        out: Tensor = self.heads(self.stages(self.stem(views)).mean(3).flatten(1))
        return out
