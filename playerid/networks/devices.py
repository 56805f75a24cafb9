"""Loads saved networks into torch, on the device that the user names."""

from pathlib import Path

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file

from playerid.arrays import Floats, Image
from playerid.errors import InputError
from playerid.jersey.settings import ReaderSettings
from playerid.networks.detector import DetectorNet
from playerid.networks.figure import FigureNet
from playerid.networks.reader import ReaderNet
from playerid.runtime import Network


def torch_device(name: str | None) -> torch.device:
    """One that is shown to work; without a name, a GPU if torch finds one."""
    try:
        device = torch.device(name or torch.accelerator.current_accelerator(check_available=True) or "cpu")
        torch.zeros(1, device=device).cpu()
    except (RuntimeError, AssertionError, ImportError) as error:
        raise InputError(f"the device {name!r} cannot be used ({str(error).splitlines()[0]})") from error
    return device


def load_weights(net: torch.nn.Module, path: Path) -> None:
    try:
        net.load_state_dict(load_file(path))
    except (OSError, SafetensorError, RuntimeError) as error:
        raise InputError(f"{path}: these weights are missing, damaged, or of another network") from error
    net.eval()


def load_reader(folder: Path) -> ReaderNet:
    net = ReaderNet(ReaderSettings.load(folder).backbone)
    load_weights(net, folder / "reader.safetensors")
    return net


def torch_twin(onnx: Path) -> torch.nn.Module:
    """The network that an ONNX file was exported from, with the weights that lie beside it."""
    if onnx.stem in ("locator", "classifier"):
        return load_reader(onnx.parent).get_submodule(onnx.stem)
    net = DetectorNet() if onnx.stem == "detector" else FigureNet()
    load_weights(net, onnx.with_suffix(".safetensors"))
    return net


def on_device(onnx: Path, name: str) -> Network:
    device = torch_device(name)
    net = torch_twin(onnx).to(device)

    @torch.inference_mode()
    def run(pictures: Image) -> Floats:
        return net(torch.from_numpy(np.ascontiguousarray(pictures)).to(device)).cpu().numpy()

    return run
