"""The models that come with the package."""

from pathlib import Path

SHIPPED = {name: Path(__file__).parents[2] / "shipped" / name for name in ("default", "webnlg", "webnlg-1")}
CHECKER, NAME_CLASSES = (Path(__file__).parents[2] / "shipped" / name for name in ("checker", "name-classes"))
# Never pickled weights, and never code.
MODEL_FILES = ["*.json", "*.safetensors", "*.jinja", "merges.txt", "vocab.txt", "*.model"]
DEFAULT_OF_FORMAT_1 = "webnlg-1"
"""What ran when no model was named, in a run whose journal or checkpoint has format 1."""


def files_of_model(name: str | Path | None) -> list[Path]:
    """Those that loading it may read. There are none here if it is on the Hub."""
    folder = SHIPPED.get(str(name or "default")) or Path(name or "")
    return [file for pattern in MODEL_FILES for own in (folder, folder / "adapter") for file in own.glob(pattern)]
