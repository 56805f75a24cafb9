"""DETR as the teacher that draws person boxes on photographs that have none."""

import cv2
import numpy as np
import torch

from playerid.arrays import Floats, Image
from playerid.runtime import openvino

TEACHER = "facebook/detr-resnet-50"
PERSON = 1
LOWEST_SCORE = 0.3


class _Detr(torch.nn.Module):
    def __init__(self) -> None:
        from transformers import DetrForObjectDetection

        super().__init__()
        self.model = DetrForObjectDetection.from_pretrained(TEACHER, attn_implementation="eager").eval()
        self.mean = torch.tensor([0.485, 0.456, 0.406]).view(1, 3, 1, 1)
        self.std = torch.tensor([0.229, 0.224, 0.225]).view(1, 3, 1, 1)

    def forward(self, rgb: torch.Tensor) -> torch.Tensor:
        out = self.model(pixel_values=(rgb / 255 - self.mean) / self.std)
        return torch.cat([out.pred_boxes[0], out.logits[0].softmax(-1)[:, PERSON, None]], -1)


class PersonTeacher:
    """Gives rows of x1, y1, x2, y2, score for a BGR picture."""

    def __init__(self) -> None:
        ov = openvino()
        model = ov.convert_model(_Detr().eval(), example_input=torch.zeros(1, 3, 320, 448), input=[1, 3, -1, -1])
        self._model = ov.Core().compile_model(model, "CPU")

    def __call__(self, image: Image, long_side: int) -> Floats:
        height, width = image.shape[:2]
        size = [max(64, round(side * long_side / max(height, width) / 32) * 32) for side in (width, height)]
        rows = self._model(cv2.dnn.blobFromImage(image, 1.0, size, swapRB=True))[0]
        rows = rows[rows[:, 4] >= LOWEST_SCORE]
        corners = np.hstack([rows[:, :2] - rows[:, 2:4] / 2, rows[:, :2] + rows[:, 2:4] / 2]).clip(0, 1)
        return np.column_stack([corners * [width, height, width, height], rows[:, 4]])
