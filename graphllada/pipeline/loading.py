"""Loading a model to verbalize with."""

from pathlib import Path

import torch
from accelerate import PartialState

from graphllada.errors import InputError, first_line
from graphllada.models.hub import locate
from graphllada.models.saving import load_model
from graphllada.pipeline.verbalizer import Verbalizer

DEFAULT_MODEL = Path(__file__).parent.parent / "default_model"


def model_folder(name: str | Path | None) -> Path:
    return DEFAULT_MODEL if name in (None, "default") else locate(str(name))


def load_verbalizer(name: str | Path | None = None, device: str | None = None) -> Verbalizer:
    try:
        target = torch.empty(0, device=device or PartialState().device).device
    except (RuntimeError, AssertionError, ImportError) as error:
        raise InputError(f"device {device!r} cannot be used: {first_line(error)}. Try cpu.") from error
    model, decoding = load_model(model_folder(name))
    return Verbalizer(model.to(target), decoding)
