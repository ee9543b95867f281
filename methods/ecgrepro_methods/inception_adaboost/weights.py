"""The ImageNet weights of Inception-v3, from a folder or the Hugging Face hub. There is no fallback to random ones."""

import os
from pathlib import Path

from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import nn
lazy from huggingface_hub import hf_hub_download

from ecgrepro.method import UserError
from ecgrepro_methods.inception_adaboost.inception import inception_v3

REPOSITORY = "timm/inception_v3.tv_in1k"
REVISION = "393d84cc85c467d8fbc0dc81a65c04e87a32572c"
FILE = "model.safetensors"
REMEDY = (
    f"Put {FILE} of https://huggingface.co/{REPOSITORY} in a folder, "
    "and name that folder in ECGREPRO_WEIGHTS or method.params.weights."
)


def _locate(folder: str | None) -> Path:
    if folder := folder or os.environ.get("ECGREPRO_WEIGHTS"):
        return Path(folder).expanduser() / FILE
    try:
        return Path(hf_hub_download(REPOSITORY, FILE, revision=REVISION))
    except Exception as error:  # The hub's client passes on the errors of several libraries.
        raise UserError(f"Could not download the ImageNet weights ({type(error).__name__}). {REMEDY}") from error


def pretrained(folder: str | None = None) -> nn.Module:
    """Inception-v3 as trained on ImageNet."""
    path, network = _locate(folder), inception_v3()
    if not path.is_file():
        raise UserError(f"There are no ImageNet weights at {path}. {REMEDY}")
    try:
        weights = load_file(path)
        network.load_state_dict({name: each for name, each in weights.items() if not name.startswith(("fc.", "Aux"))})
    except (OSError, SafetensorError, RuntimeError) as error:
        raise UserError(f"{path} does not hold the weights of Inception-v3. {REMEDY}") from error
    return network
