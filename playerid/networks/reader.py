"""The jersey reader: a locator that finds the number on a body, and a classifier that reads it."""

from collections.abc import Callable
from functools import partial

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional

from playerid.jersey.views import BODY_SIZE
from playerid.networks.layers import cell_centres, conv
from playerid.numbers import NUMBERS

LOCATOR_STRIDE = 4
_Builder = Callable[[], tuple[nn.Module, int]]  # gives a trunk and the width of its output


def _standardised(pictures: Tensor) -> Tensor:
    """(N, H, W, 3) to (N, 3, H, W) with each picture's mean colour and contrast taken out."""
    centred = pictures.permute(0, 3, 1, 2).float()
    centred = centred - centred.mean((2, 3), keepdim=True)
    return centred / ((centred * centred).mean((1, 2, 3), keepdim=True) + 16).sqrt()


class LocatorNet(nn.Module):
    """Body views to the number's box, as shares of the view, and the logit that one shows: (N, 5)."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(conv(3, 16, stride=2), conv(16, 32, stride=2), conv(32, 32))
        self.coarse = nn.Sequential(conv(32, 48, stride=2), conv(48, 48), conv(48, 48, dilation=2), conv(48, 32, 1))
        self.head = nn.Sequential(conv(32, 32), nn.Conv2d(32, 5, 1))

    def cells(self, bodies: Tensor) -> tuple[Tensor, Tensor]:
        """Each cell's logit of holding the number (against 0 for no number at all), and the box that it proposes."""
        fine = self.fine(_standardised(bodies))
        out = self.head(fine + functional.interpolate(self.coarse(fine), scale_factor=2.0))
        rows = out.flatten(2).transpose(1, 2)
        middle = cell_centres(out, LOCATOR_STRIDE) + rows[..., 1:3] * LOCATOR_STRIDE
        half = rows[..., 3:].clamp(max=3).exp() * 6
        return rows[..., 0] - 5, torch.cat([middle - half, middle + half], -1) / out.new_tensor(BODY_SIZE * 2)

    def forward(self, bodies: Tensor) -> Tensor:
        logits, boxes = self.cells(bodies)
        # Sharpened, so that two candidates far apart are not averaged into the gap between them.
        box = ((4 * logits).softmax(1)[..., None] * boxes).sum(1)
        return torch.cat([box, logits.logsumexp(1, keepdim=True)], 1)


def _ours() -> tuple[nn.Module, int]:
    layers = [conv(3, 24), conv(24, 48, stride=2), conv(48, 48), conv(48, 96, stride=2), conv(96, 96)]
    layers += [conv(96, 128, stride=2), conv(128, 128), conv(128, 64, 1)]
    dense = [nn.Flatten(), nn.Linear(64 * 16, 256, bias=False), nn.BatchNorm1d(256), nn.ReLU(), nn.Dropout(0.1)]
    return nn.Sequential(*layers, *dense), 256


def _three_layer() -> tuple[nn.Module, int]:
    """Gerke, Müller and Schäfer's network of 2015, at its input size of 40 pixels."""
    layers: list[nn.Module] = [nn.Upsample(size=40, mode="bilinear")]
    for inputs, outputs, kernel, pool in ((3, 16, 5, 2), (16, 30, 7, 3), (30, 50, 3, 3)):
        layers += [nn.Conv2d(inputs, outputs, kernel, padding=kernel // 2), nn.MaxPool2d(pool), nn.ReLU()]
    dense = [nn.Flatten(), nn.Linear(50 * 4, 34), nn.ReLU(), nn.Dropout(0.2), nn.Linear(34, 34), nn.ReLU()]
    return nn.Sequential(*layers, *dense), 34


def _resnet50(imagenet: bool) -> tuple[nn.Module, int]:
    trunk = timm.create_model("resnet50.a1_in1k", pretrained=imagenet, num_classes=0)
    # At 32 pixels its last stage would be a single cell.
    return nn.Sequential(nn.Upsample(size=96, mode="bilinear"), trunk, nn.Dropout(0.1)), 2048


class ClassifierNet(nn.Module):
    """Zoom views to the logits of three heads, side by side: holistic, tens and units.

    The holistic head and the units head each end with a class for "unreadable".
    """

    HEADS = (len(NUMBERS) + 1, 11, 11)

    def __init__(self, backbone: str = "playerid", imagenet: bool = False) -> None:
        super().__init__()
        self.backbone = backbone
        builders: dict[str, _Builder] = {
            "playerid": _ours,
            "three-layer": _three_layer,
            "resnet50": partial(_resnet50, imagenet),
        }
        self.trunk, width = builders[backbone]()
        self.heads = nn.Linear(width, sum(self.HEADS))

    def forward(self, zooms: Tensor) -> Tensor:
        logits: Tensor = self.heads(self.trunk(_standardised(zooms)))
        return logits


class ReaderNet(nn.Module):
    """Both networks."""

    def __init__(self, backbone: str = "playerid", imagenet: bool = False) -> None:
        super().__init__()
        self.locator = LocatorNet()
        self.classifier = ClassifierNet(backbone, imagenet)
