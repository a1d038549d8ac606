"""A saved model: a folder of JSON and safetensors. Its family names the files of weights."""

import json
from dataclasses import asdict, replace
from pathlib import Path

import torch
from pydantic import TypeAdapter
from safetensors import SafetensorError

from graphllada.errors import InputError, first_line
from graphllada.files.atomic import write_atomically
from graphllada.files.versions import Stored
from graphllada.mentions.choosing import FormChooser
from graphllada.models.building import family_of
from graphllada.models.graph_model import GraphModel
from graphllada.models.storage.card import CARD, model_card
from graphllada.models.storage.config import CONFIG, RELATIONS, read_relations, read_settings
from graphllada.models.storage.folder import claim_folder
from graphllada.models.storage.weights import json_file
from graphllada.settings import DecodingSettings, Precision

TAUGHT_TOKENS = "taught-tokens.json"
FORMS = "forms.json"


def save_model(model: GraphModel, decoding: DecodingSettings, folder: Path, overwrite: bool = False) -> None:
    with claim_folder(folder, overwrite, "or pass overwrite=True"):
        write_atomically(folder, model_files(model, decoding) | {CARD: model_card(model)})


def model_files(model: GraphModel, decoding: DecodingSettings, dtype: torch.dtype = torch.float32) -> dict[str, bytes]:
    """All but the card. The settings come last, since they are what makes a folder a model."""
    return model.weight_files(dtype) | {
        RELATIONS: json_file(model.relations),
        TAUGHT_TOKENS: json.dumps(sorted(model.taught_tokens)).encode(),
        **forms_file(model.forms),
        CONFIG: json_file(Stored.MODEL.stamp | {"model": asdict(model.settings), "decoding": asdict(decoding)}),
    }


def forms_file(forms: FormChooser) -> dict[str, bytes]:
    return {FORMS: json.dumps(asdict(forms), separators=(",", ":")).encode()}


def load_model(
    folder: Path, precision: Precision = "auto", device: torch.device | str = "cpu"
) -> tuple[GraphModel, DecodingSettings]:
    """With precision "auto" the backbone is loaded as it was in training."""
    settings, decoding = read_settings(folder)
    if precision != "auto":
        settings = replace(settings, precision=precision)
    try:
        with torch.random.fork_rng(devices=[]):  # Loading must not disturb the caller's random numbers.
            model = family_of(settings).saved(folder, settings, device)
        model.relations = read_relations(folder)
        if (folder / TAUGHT_TOKENS).exists():
            model.taught_tokens = set(json.loads((folder / TAUGHT_TOKENS).read_bytes()))
        if (folder / FORMS).exists():
            model.forms = TypeAdapter(FormChooser).validate_json((folder / FORMS).read_bytes())
    except InputError:
        raise
    except (OSError, SafetensorError, RuntimeError, ValueError, TypeError) as error:
        raise InputError(f"{folder}: its weights cannot be loaded: {first_line(error)}. Copy it again.") from error
    return model, decoding
