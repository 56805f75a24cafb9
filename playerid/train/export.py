"""Weights on disk: safetensors for torch and ONNX for the runtime, both compact and free of pickles."""

import io
import os
import tempfile
import warnings
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import onnx
import torch
from safetensors.torch import save

from playerid.arrays import Image
from playerid.files import replacing
from playerid.jersey.settings import ReaderSettings
from playerid.jersey.views import BODY_SIZE, ZOOM_SIDE
from playerid.networks.detector import DetectorNet
from playerid.networks.devices import load_weights
from playerid.networks.figure import FigureNet
from playerid.networks.reader import ReaderNet
from playerid.runtime import WEIGHTS_FORMAT
from playerid.track.figures import FIGURE_SIZE


def export_detector(net: DetectorNet, folder: Path, examples: Image) -> None:
    """`examples` are scenes like those it will see, which set the ranges of its 8-bit arithmetic."""
    _save_weights(net, folder / "detector.safetensors")
    model = _traced(net, (224, 224), {0: "batch", 1: "height", 2: "width"})
    _save_onnx(_in_eight_bits(model, examples), folder / "detector.onnx")


def export_figures(net: FigureNet, folder: Path, examples: Image) -> None:
    _save_weights(net, folder / "figure.safetensors")
    _save_onnx(_in_eight_bits(_traced(net, FIGURE_SIZE[::-1], {0: "batch"}), examples), folder / "figure.onnx")


def export_reader(net: ReaderNet, folder: Path, calibration: ReaderSettings) -> None:
    _save_weights(net, folder / "reader.safetensors")
    _save_onnx(_traced(net.locator, BODY_SIZE[::-1], {0: "batch"}), folder / "locator.onnx")
    _save_onnx(_traced(net.classifier, (ZOOM_SIDE, ZOOM_SIDE), {0: "batch"}), folder / "classifier.onnx")
    replace(calibration, backbone=net.classifier.backbone).save(folder)


def _save_weights(net: torch.nn.Module, path: Path) -> None:
    state = {name: (value.half() if value.ndim > 1 else value).contiguous() for name, value in net.state_dict().items()}
    with replacing(path) as partial:
        partial.write_bytes(save(state, {"format": str(WEIGHTS_FORMAT)}))
    load_weights(net, path)  # so that the ONNX file holds the same rounded values


def _traced(net: torch.nn.Module, size: tuple[int, int], free_axes: dict[int, str]) -> onnx.ModelProto:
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
    return onnx.load_from_string(buffer.getvalue())


def _in_eight_bits(model: onnx.ModelProto, examples: Image) -> onnx.ModelProto:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from onnxruntime import quantization

    batches = ({"pictures": examples[start : start + 8]} for start in range(0, len(examples), 8))
    # The last layer's channels have ranges too different to share one scale.
    last = [node.name for node in model.graph.node if node.op_type in ("Conv", "Gemm")][-1]
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "network.onnx")
        onnx.save(model, path)
        quantization.quant_pre_process(path, path, skip_optimization=True, skip_symbolic_shape=True)
        quantization.quantize_static(
            path,
            path,
            SimpleNamespace(get_next=lambda: next(batches, None)),
            op_types_to_quantize=["Conv", "Relu", "Add", "Resize"],
            nodes_to_exclude=[last],
            per_channel=True,
            reduce_range=True,  # weights of 7 bits: with 8, sums overflow on processors without VNNI
            activation_type=quantization.QuantType.QUInt8,
            extra_options={"CalibMovingAverage": True},
        )
        return _bytes_as_they_come(onnx.load(path))


def _bytes_as_they_come(model: onnx.ModelProto) -> onnx.ModelProto:
    """The input is 8 bits already. If it is cast and quantised again, OpenVINO runs the first layer in floats."""
    nodes, (pictures,) = model.graph.node, model.graph.input

    def taking(name: str) -> onnx.NodeProto:
        return next(node for node in nodes if name in node.input)

    transpose = taking(pictures.name)
    cast = taking(transpose.output[0])
    quantise = taking(cast.output[0])
    dequantise = taking(quantise.output[0])
    model.graph.initializer.append(onnx.numpy_helper.from_array(np.array(1, np.float32), "unit"))
    head = [
        onnx.helper.make_node("DequantizeLinear", [pictures.name, "unit", quantise.input[2]], ["levels"]),
        onnx.helper.make_node("Transpose", ["levels"], dequantise.output, perm=[0, 3, 1, 2]),
    ]
    for node in (transpose, cast, quantise, dequantise):
        nodes.remove(node)
    for node in reversed(head):
        nodes.insert(0, node)
    return model


def _save_onnx(model: onnx.ModelProto, path: Path) -> None:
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
