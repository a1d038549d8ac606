"""Turning a model's name into a folder."""

import re
from contextlib import suppress
from pathlib import Path

from huggingface_hub import snapshot_download
from huggingface_hub.errors import LocalEntryNotFoundError

from graphllada.errors import InputError, first_line

# Never pickled weights, and never code.
_FILES = ["*.json", "*.safetensors", "*.jinja", "merges.txt", "vocab.txt"]


def locate(name: str, revision: str | None = None) -> Path:
    """The folder itself, or a Hub model's cached copy, downloaded if need be."""
    if Path(name).is_dir():
        return Path(name)
    if Path(name).exists() or Path(name).is_absolute() or name.startswith("."):
        raise InputError(f"{name}: no such folder. Give a model's folder or its Hub name.")
    try:
        if re.fullmatch(r"[0-9a-f]{40}", revision or ""):  # A commit never changes, so a cached one needs no network.
            with suppress(LocalEntryNotFoundError):
                return Path(snapshot_download(name, revision=revision, allow_patterns=_FILES, local_files_only=True))
        return Path(snapshot_download(name, revision=revision, allow_patterns=_FILES))
    except Exception as error:  # The Hub client lets its transport's own exceptions through.
        raise InputError(
            f"{name}: not a folder, and cannot be downloaded from the Hugging Face Hub: {first_line(error)}. "
            "Check the name and the network. A model is downloaded once, and works offline afterwards."
        ) from error
