"""Loading a backbone of either family from its folder."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from safetensors import SafetensorError
from transformers.utils import logging

from graphllada.errors import InputError, first_line
from graphllada.models.backbones.llada import load_llada
from graphllada.models.backbones.masked_lm import load_masked_lm
from graphllada.models.backbones.protocol import Backbone


def load_backbone(folder: Path) -> Backbone:
    try:
        is_llada = json.loads((folder / "config.json").read_bytes()).get("model_type") == "llada"
        with _quiet_transformers():
            return load_llada(folder) if is_llada else load_masked_lm(folder)
    except (OSError, ValueError, KeyError, RuntimeError, SafetensorError) as error:
        raise InputError(
            f"{folder}: cannot be used as a backbone: {first_line(error)}. "
            "Choose a model of the BERT, RoBERTa or LLaDA family, with safetensors weights."
        ) from error


@contextmanager
def _quiet_transformers() -> Iterator[None]:
    """Its report on unused weights alarms users. `load_network` checks for the missing ones that matter."""
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()
