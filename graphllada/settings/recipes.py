"""A recipe: all the settings of a training run."""

from dataclasses import asdict, field
from pathlib import Path

from pydantic.dataclasses import dataclass

from graphllada.settings.declaring import STRICT, parse, read_toml
from graphllada.settings.decoding import DecodingSettings
from graphllada.settings.model import BaselineSettings, ModelSettings
from graphllada.settings.training import DataSettings, MaskingSettings, TrainingSettings


@dataclass(frozen=True, config=STRICT)
class Recipe:
    model: ModelSettings = field(default_factory=ModelSettings)
    data: DataSettings = field(default_factory=DataSettings)
    masking: MaskingSettings = field(default_factory=MaskingSettings)
    training: TrainingSettings = field(default_factory=TrainingSettings)
    decoding: DecodingSettings = field(default_factory=lambda: DecodingSettings(block=4, lambda_=0.1, literal=2))
    baseline: BaselineSettings | None = None
    """With this table a baseline is fine-tuned, in stage 2, and only [training], `name` and `hold_out` apply."""

    def needs_node_tokens(self) -> bool:
        data = self.data
        blanks = self.masking.blanks > 0 and self.model.reads_graphs
        return data.varies() or data.forms or data.hide_names > 0 or data.pronouns == "remove" or blanks


def read_recipe(path: Path, base: Recipe | None = None) -> Recipe:
    """Keys that the file does not give are those of `base`."""
    values = read_toml(path, "recipe")
    for table, keys in asdict(base or Recipe()).items():
        if keys is not None and isinstance(values.setdefault(table, {}), dict):
            values[table] = keys | values[table]
    return parse(Recipe, values, str(path))
