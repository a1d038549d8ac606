"""Loading a model to verbalize with."""

import logging
from pathlib import Path

from graphllada.models.building import build_model
from graphllada.models.devices import usable_device
from graphllada.models.hub import locate
from graphllada.models.saving import CONFIG, load_model
from graphllada.pipeline.shipped import DEFAULT_MODEL
from graphllada.pipeline.verbalizer import Verbalizer
from graphllada.settings import CanvasRule, DecodingSettings, ModelSettings, Precision, override

log = logging.getLogger(__name__)

# The triples as text and nothing else. A model that was not taught brevity needs more room.
_ZERO_SHOT = ModelSettings(
    output="spelled", graph_encoder=False, planner=False, attention="full", canvas=CanvasRule(base=32)
)


def model_folder(name: str | Path | None) -> Path:
    return DEFAULT_MODEL if name in (None, "default") else locate(str(name))


def load_verbalizer(
    name: str | Path | None = None, device: str | None = None, precision: Precision = "auto"
) -> Verbalizer:
    zero_shot = override(_ZERO_SHOT, backbone=str(name), precision=precision)
    target = usable_device(device)
    folder = model_folder(name)
    if (folder / "config.json").exists() and not (folder / CONFIG).exists():
        model = build_model(zero_shot, device=target)
        log.warning(
            "%s is a bare backbone, and runs zero-shot. Only a large instruction-tuned one does that well.", name
        )
        return Verbalizer(model, DecodingSettings())
    return Verbalizer(*load_model(folder, precision, target))
