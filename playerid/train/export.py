"""Weights on disk: safetensors for torch and ONNX for the runtime, both in half precision and free of pickles."""

import io
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnx
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save

from playerid.errors import InputError
from playerid.files import replacing
from playerid.jersey.settings import ReaderSettings
from playerid.jersey.views import BODY_SIZE, ZOOM_SIDE
from playerid.runtime import WEIGHTS_FORMAT
from playerid.train.detector_net import DetectorNet
from playerid.train.reader_net import ReaderNet


def load_weights(net: torch.nn.Module, path: Path) -> None:
    try:
        net.load_state_dict(load_file(path))
    except (OSError, SafetensorError, RuntimeError) as error:
        raise InputError(f"{path}: these weights are missing, damaged, or of another network") from error
    net.eval()


def export_detector(net: DetectorNet, folder: Path) -> None:
    _save_weights(net, folder / "detector.safetensors")
    _save_onnx(net, (224, 224), {0: "batch", 1: "height", 2: "width"}, folder / "detector.onnx")


def export_reader(net: ReaderNet, folder: Path, calibration: ReaderSettings) -> None:
    _save_weights(net, folder / "reader.safetensors")
    _save_onnx(net.locator, BODY_SIZE[::-1], {0: "batch"}, folder / "locator.onnx")
    _save_onnx(net.classifier, (ZOOM_SIDE, ZOOM_SIDE), {0: "batch"}, folder / "classifier.onnx")
    replace(calibration, backbone=net.classifier.backbone).save(folder)


def load_reader(folder: Path) -> ReaderNet:
    net = ReaderNet(ReaderSettings.load(folder).backbone)
    load_weights(net, folder / "reader.safetensors")
    return net


def _save_weights(net: torch.nn.Module, path: Path) -> None:
    state = {name: (value.half() if value.ndim > 1 else value).contiguous() for name, value in net.state_dict().items()}
    with replacing(path) as partial:
        partial.write_bytes(save(state, {"format": str(WEIGHTS_FORMAT)}))
    load_weights(net, path)  # so that the ONNX file holds the same rounded values


def _save_onnx(net: torch.nn.Module, size: tuple[int, int], free_axes: dict[int, str], path: Path) -> None:
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the tracing exporter, unlike its successor, records no source paths
        example = (torch.zeros(2, *size, 3, dtype=torch.uint8),)
        torch.onnx.export(
            net,
            example,
            buffer,  # type: ignore[arg-type]
            input_names=["pictures"],
            dynamic_axes={"pictures": free_axes},
            opset_version=17,
            dynamo=False,
        )
    model = onnx.load_from_string(buffer.getvalue())
    for tensor in model.graph.initializer:
        if tensor.data_type == onnx.TensorProto.FLOAT and len(tensor.dims) > 1 and np.prod(tensor.dims) > 1000:
            name = tensor.name
            tensor.CopyFrom(
                onnx.numpy_helper.from_array(onnx.numpy_helper.to_array(tensor).astype("f2"), f"{name}.half")
            )
            model.graph.node.insert(0, onnx.helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT))
    onnx.helper.set_model_props(model, {"format": str(WEIGHTS_FORMAT)})
    with replacing(path) as partial:
        onnx.save(model, partial)
