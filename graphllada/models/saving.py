"""A saved model: a folder of JSON and safetensors.

graphllada.json      format version, model settings and default decoding settings
graph.safetensors    encoder, projector, planner and pointer (absent without a graph encoder)
relations.json       the relations that it was trained on
taught-tokens.json   the tokens of the texts that it was trained on
adapter/             the LoRA weights, as peft stores them
README.md            the model card

A Tracformer has tracformer.safetensors and tokenizer.json in place of graph.safetensors and adapter/.
"""

import json
from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path

import torch
from peft import get_peft_model_state_dict, set_peft_model_state_dict
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from tokenizers import Tokenizer
from torch import Tensor

from graphllada.errors import InputError, first_line
from graphllada.graphs.names import NAMING_VERSION
from graphllada.models.atomic import write_atomically
from graphllada.models.backbones.loading import load_backbone
from graphllada.models.card import CARD, model_card
from graphllada.models.graph_llada import GraphLLaDA
from graphllada.models.graph_model import GraphModel
from graphllada.models.hub import locate
from graphllada.models.tracformer.model import GraphTracformer
from graphllada.settings import DecodingSettings, ModelSettings, Precision, parse

FORMAT_VERSION = 1
CONFIG = "graphllada.json"
GRAPH_WEIGHTS = "graph.safetensors"
TRACFORMER_WEIGHTS = "tracformer.safetensors"
TOKENIZER = "tokenizer.json"
RELATIONS = "relations.json"
TAUGHT_TOKENS = "taught-tokens.json"
ADAPTER_WEIGHTS = "adapter/adapter_model.safetensors"
ADAPTER_CONFIG = "adapter/adapter_config.json"


def refuse_to_overwrite(folder: Path, advice: str, also: tuple[str, ...] = ()) -> None:
    for name in (CONFIG, *also, GRAPH_WEIGHTS, ADAPTER_WEIGHTS, CARD):
        if (folder / name).exists():
            held = f"a {CARD}" if name == CARD else "a model or a run"
            raise InputError(f"{folder}: already holds {held}. Choose another folder, {advice}.")


def save_model(model: GraphModel, decoding: DecodingSettings, folder: Path) -> None:
    write_atomically(folder, model_files(model, decoding) | {CARD: model_card(model.settings)})


def model_files(model: GraphModel, decoding: DecodingSettings, dtype: torch.dtype = torch.float32) -> dict[str, bytes]:
    """All but the card. The settings come last, since they are what makes a folder a model."""

    def weights_file(weights: Mapping[str, Tensor]) -> bytes:
        stored = {key: value.detach().to("cpu", dtype).contiguous() for key, value in weights.items()}
        return save(stored, metadata={"format": "pt"})

    settings = model.settings
    if isinstance(model, GraphTracformer):
        files = {
            TRACFORMER_WEIGHTS: weights_file(model.state_dict()),
            TOKENIZER: model.words.tokenizer.to_str().encode(),
        }
    else:
        assert isinstance(model, GraphLLaDA)
        origin = {"base_model_name_or_path": settings.backbone, "revision": settings.revision, "inference_mode": True}
        files = {} if model.graph is None else {GRAPH_WEIGHTS: weights_file(model.graph.state_dict())}
        files[ADAPTER_WEIGHTS] = weights_file(_adapter_weights(model))
        files[ADAPTER_CONFIG] = json_file(model.adapted.peft_config["default"].to_dict() | origin)
    versions = {"format_version": FORMAT_VERSION, "naming_version": NAMING_VERSION}
    return files | {
        RELATIONS: json_file(model.relations),
        TAUGHT_TOKENS: json.dumps(sorted(model.taught_tokens)).encode(),
        CONFIG: json_file(versions | {"model": asdict(settings), "decoding": asdict(decoding)}),
    }


def json_file(values: object) -> bytes:
    return (json.dumps(values, indent=2, default=sorted) + "\n").encode()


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


def load_model(
    folder: Path, precision: Precision = "auto", device: torch.device | str = "cpu"
) -> tuple[GraphModel, DecodingSettings]:
    """With precision "auto" the backbone is loaded as it was in training."""
    settings, decoding = read_settings(folder)
    if precision != "auto":
        settings = replace(settings, precision=precision)
    try:
        with torch.random.fork_rng(devices=[]):  # Loading must not disturb the caller's random numbers.
            model = (_load_tracformer if settings.tracformer else _load_graph_llada)(folder, settings, device)
        model.relations = set(json.loads((folder / RELATIONS).read_bytes()))
        if (folder / TAUGHT_TOKENS).exists():
            model.taught_tokens = set(json.loads((folder / TAUGHT_TOKENS).read_bytes()))
    except InputError:
        raise
    except (OSError, SafetensorError, RuntimeError, ValueError, TypeError) as error:
        raise InputError(f"{folder}: its weights cannot be loaded: {first_line(error)}. Copy it again.") from error
    return model, decoding


def _load_graph_llada(folder: Path, settings: ModelSettings, device: torch.device | str) -> GraphModel:
    model = GraphLLaDA(
        load_backbone(locate(settings.backbone, settings.revision), settings.precision, device), settings
    )
    adapter = load_file(folder / ADAPTER_WEIGHTS)
    if adapter.keys() != _adapter_weights(model).keys():
        raise RuntimeError("the adapter's layers are not those of the backbone")
    set_peft_model_state_dict(model.adapted, adapter)
    if model.graph is not None:
        model.graph.load_state_dict(load_file(folder / GRAPH_WEIGHTS))
    return model


def _load_tracformer(folder: Path, settings: ModelSettings, device: torch.device | str) -> GraphModel:
    model = GraphTracformer(Tokenizer.from_buffer((folder / TOKENIZER).read_bytes()), settings)
    model.load_state_dict(load_file(folder / TRACFORMER_WEIGHTS))
    return model.to(device)


def _adapter_weights(model: GraphLLaDA) -> dict[str, Tensor]:
    # Left to itself, peft reads the whole backbone's state, and asks the Hub whether the embeddings were resized.
    lora = {name: weight for name, weight in model.adapted.named_parameters() if "lora_" in name}
    return get_peft_model_state_dict(model.adapted, lora, save_embedding_layers=False)
