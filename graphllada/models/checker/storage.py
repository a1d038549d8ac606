"""A checker's folder."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file

from graphllada.errors import InputError, first_line
from graphllada.files.versions import Stored
from graphllada.models.checker.network import CheckerNetwork
from graphllada.models.storage.hub import locate
from graphllada.models.storage.weights import json_file, weights_file

CONFIG, WEIGHTS = "checker.json", "checker.safetensors"


@dataclass(frozen=True)
class CheckerConfig:
    backbone: str = "cross-encoder/nli-MiniLM2-L6-H768"
    revision: str | None = "b95119ce93d3e065de6214e38cd4a97b0f2f2c6d"
    rank: int = 16
    threshold: float = 0.35
    """The least score that passes."""


def checker_files(network: CheckerNetwork, config: CheckerConfig) -> dict[str, bytes]:
    weights = weights_file(network.learned(), torch.float16)
    return {WEIGHTS: weights, CONFIG: json_file(Stored.CHECKER.stamp | asdict(config))}


def load_network(folder: Path, device: torch.device | str) -> tuple[CheckerNetwork, CheckerConfig]:
    try:
        values = json.loads((folder / CONFIG).read_bytes())
        Stored.CHECKER.check(values.pop("format_version"), folder)
        config, weights = CheckerConfig(**values), load_file(folder / WEIGHTS)
        with torch.random.fork_rng([]):  # Its first weights are random, and the host's generator is not ours to move.
            network = CheckerNetwork(locate(config.backbone, config.revision), config.rank, device)
        if set(weights) != set(network.learned()):
            raise ValueError("its weights do not fit its backbone")
        network.load_state_dict(weights, strict=False)
    except InputError:
        raise
    except (OSError, ValueError, KeyError, TypeError, AttributeError, RuntimeError, SafetensorError) as error:
        raise InputError(
            f"{folder}: not a checker: {first_line(error)}. Give one that train/checker.py wrote."
        ) from error
    return network.requires_grad_(False), config
