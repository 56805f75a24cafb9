"""An object detector from Hugging Face, such as facebook/detr-resnet-50, by its name or from a folder."""

import os
from typing import TYPE_CHECKING

import numpy as np

from playerid.arrays import Image
from playerid.errors import InputError
from playerid.people import class_role
from playerid.pictures import resized

if TYPE_CHECKING:
    import supervision as sv

_LOWEST_SCORE = 0.3


class HubDetector:
    """A name is downloaded on first use. Only safetensors weights are loaded, and none of a model's own code."""

    def __init__(self, name: str, device: str = "cpu") -> None:
        os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
        os.environ["DISABLE_SAFETENSORS_CONVERSION"] = "1"  # or it would ask the hub to convert the model
        try:
            import transformers

            from playerid.networks.devices import torch_device
        except ModuleNotFoundError as error:
            raise InputError(f"{name}: Hugging Face models need playerid's extra `torch`") from error
        self._device, verbosity = torch_device(device), transformers.logging.get_verbosity()
        transformers.logging.set_verbosity_error()
        try:
            self._processor = transformers.AutoImageProcessor.from_pretrained(name, trust_remote_code=False)
            self._model, report = transformers.AutoModelForObjectDetection.from_pretrained(
                name, use_safetensors=True, trust_remote_code=False, output_loading_info=True
            )
        except Exception as error:  # the hub, the network and each kind of model fail in their own ways
            cause = (str(error).strip() or type(error).__name__).splitlines()[0]
            raise InputError(f"{name}: cannot be had as a Hugging Face object detector ({cause})") from error
        finally:
            transformers.logging.set_verbosity(verbosity)
        self._names: dict[int, str] = self._model.config.id2label
        self._people = [index for index, label in self._names.items() if class_role(label) is not None]
        if report["missing_keys"] or not self._people:
            raise InputError(f"{name}: is not trained to find people; its classes are {list(self._names.values())[:8]}")
        self._model.to(self._device).eval()

    def __call__(self, image: Image, long_side: int | None = None) -> "sv.Detections":
        """At the model's own input size, or with the picture's longer side scaled to `long_side`."""
        import supervision as sv
        import torch

        height, width = image.shape[:2]
        if long_side:
            sides = (max(64, round(side * long_side / max(height, width) / 32) * 32) for side in (width, height))
            image = resized(image, *sides)
        rgb = np.ascontiguousarray(image[..., ::-1])
        inputs = self._processor(rgb, return_tensors="pt", do_resize=not long_side, input_data_format="channels_last")
        with torch.inference_mode():
            outputs = self._model(**inputs.to(self._device))
        (found,) = self._processor.post_process_object_detection(outputs, _LOWEST_SCORE, [(height, width)])
        detections = sv.Detections.from_transformers(found, self._names)
        detections.xyxy = detections.xyxy.clip(0, [width, height] * 2)
        return detections[np.isin(np.asarray(detections.class_id), self._people)]  # type: ignore[return-value]
