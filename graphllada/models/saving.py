"""A saved model: a folder of JSON and safetensors.

graphllada.json      format version, model settings and default decoding settings
graph.safetensors    encoder, projector, planner and pointer (absent without a graph encoder)
adapter/             the LoRA weights, as peft stores them
"""

import json
import os
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path

import torch
from peft import get_peft_model_state_dict, set_peft_model_state_dict
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor

from graphllada.errors import InputError, first_line
from graphllada.graphs.names import NAMING_VERSION
from graphllada.models.backbones.loading import load_backbone
from graphllada.models.graph_llada import GraphLLaDA
from graphllada.models.hub import locate
from graphllada.settings import DecodingSettings, ModelSettings, parse

FORMAT_VERSION = 1
CONFIG = "graphllada.json"
GRAPH_WEIGHTS = "graph.safetensors"
ADAPTER_WEIGHTS = "adapter/adapter_model.safetensors"
ADAPTER_CONFIG = "adapter/adapter_config.json"


def write_atomically(path: Path, content: bytes) -> None:
    """A kill or a full disk leaves the earlier file whole."""
    partial = path.with_name(path.name + ".partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}. Check the folder and free space.") from error


def save_model(model: GraphLLaDA, decoding: DecodingSettings, folder: Path, dtype: torch.dtype = torch.float32) -> None:
    def write_weights(name: str, weights: Mapping[str, Tensor]) -> None:
        stored = {key: value.detach().to("cpu", dtype).contiguous() for key, value in weights.items()}
        write_atomically(folder / name, save(stored, metadata={"format": "pt"}))

    def write_json(name: str, values: object) -> None:
        write_atomically(folder / name, (json.dumps(values, indent=2, default=sorted) + "\n").encode())

    settings = model.settings
    if model.graph is not None:
        write_weights(GRAPH_WEIGHTS, model.graph.state_dict())
    write_weights(ADAPTER_WEIGHTS, _adapter_weights(model))
    origin = {"base_model_name_or_path": settings.backbone, "revision": settings.revision, "inference_mode": True}
    write_json(ADAPTER_CONFIG, model.adapted.peft_config["default"].to_dict() | origin)
    versions = {"format_version": FORMAT_VERSION, "naming_version": NAMING_VERSION}
    write_json(CONFIG, versions | {"model": asdict(settings), "decoding": asdict(decoding)})


def read_settings(folder: Path) -> tuple[ModelSettings, DecodingSettings]:
    path = folder / CONFIG
    try:
        config = json.loads(path.read_bytes())
        version = config["format_version"]
        if version != FORMAT_VERSION:
            raise InputError(f"{path}: has format {version}; this release reads {FORMAT_VERSION}. Upgrade graphllada.")
        return parse(ModelSettings, config["model"], str(path)), parse(DecodingSettings, config["decoding"], str(path))
    except InputError:
        raise
    except FileNotFoundError as error:
        raise InputError(f"{folder}: has no {CONFIG}. Give a folder that `graphllada train` wrote.") from error
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path}: is damaged: {first_line(error)}. Restore it from a copy.") from error


def load_model(folder: Path) -> tuple[GraphLLaDA, DecodingSettings]:
    settings, decoding = read_settings(folder)
    backbone = load_backbone(locate(settings.backbone, settings.revision))
    with torch.random.fork_rng(devices=[]):  # Loading must not disturb the caller's random numbers.
        model = GraphLLaDA(backbone, settings)
    try:
        adapter = load_file(folder / ADAPTER_WEIGHTS)
        if adapter.keys() != _adapter_weights(model).keys():
            raise RuntimeError("the adapter's layers are not those of the backbone")
        set_peft_model_state_dict(model.adapted, adapter)
        if model.graph is not None:
            model.graph.load_state_dict(load_file(folder / GRAPH_WEIGHTS))
    except (OSError, SafetensorError, RuntimeError) as error:
        raise InputError(f"{folder}: its weights cannot be loaded: {first_line(error)}. Copy it again.") from error
    return model, decoding


def _adapter_weights(model: GraphLLaDA) -> dict[str, Tensor]:
    # Left to itself, peft asks the Hub whether the embeddings were resized.
    return get_peft_model_state_dict(model.adapted, save_embedding_layers=False)
