"""Where the package keeps its own model."""

from pathlib import Path

DEFAULT_MODEL = Path(__file__).parent.parent / "default_model"
