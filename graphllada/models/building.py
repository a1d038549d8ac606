"""An untrained model: on a published backbone, or a Tracformer."""

import logging
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import torch

from graphllada.models.backbones.loading import load_backbone
from graphllada.models.graph_llada import GraphLLaDA
from graphllada.models.graph_model import GraphModel
from graphllada.models.hub import locate
from graphllada.models.tracformer.model import GraphTracformer
from graphllada.models.tracformer.words import train_tokenizer
from graphllada.settings import ModelSettings

log = logging.getLogger(__name__)


def build_model(
    settings: ModelSettings, seed: int = 0, device: torch.device | str = "cpu", texts: Iterable[str] = ()
) -> GraphModel:
    """`texts` are what a Tracformer makes its tokens from."""
    if settings.tracformer:
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(seed)
            return GraphTracformer(train_tokenizer(texts, settings.tracformer.vocabulary), settings).to(device)
    folder = locate(settings.backbone, settings.revision)
    # Once saved, it must find this very backbone again, from any directory and after the Hub's copy has moved on.
    if Path(settings.backbone).is_dir():
        settings = replace(settings, backbone=str(folder.resolve()))
    else:
        settings = replace(settings, revision=folder.name)
    backbone = load_backbone(folder, settings.precision, device)
    if settings.attention == "blocks" and not backbone.cacheable:
        log.warning('%s cannot run under block attention, so attention = "full" is used.', settings.backbone)
        settings = replace(settings, attention="full")
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        return GraphLLaDA(backbone, settings)
