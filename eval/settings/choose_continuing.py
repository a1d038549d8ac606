"""Ways to go on from the default model to WebNLG, each on a short run with five categories held out.

python eval/settings/choose_continuing.py WEBNLG [WAY...] [--steps N] [--graphs N] [-o FOLDER]

"distilled" learns from the texts that the "lora" run writes, so that one must come first.
"""

import argparse
import random
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import torch
from choose_training import RECIPE as HELD_OUT
from choose_training import samples
from torch import Tensor, nn
from torch.nn.utils.parametrize import register_parametrization

import graphllada
from graphllada.evaluation.metrics.references import score
from graphllada.graphs.corpus import read_graphs
from graphllada.models.backbones.protocol import Backbone
from graphllada.models.llada.model import GraphLLaDA
from graphllada.pipeline.verbalizer import Verbalizer
from graphllada.registries import FAMILIES
from graphllada.settings import ModelSettings, Recipe, read_recipe
from graphllada.training.run import continuing_recipe, train

WAYS = ("untrained", "lora", "top-layers", "distilled")
TOP = ("layer.10.", "layer.11.")


class Change(nn.Module):
    """What is added to a frozen weight. It moves a fifth as fast as LoRA, as whole weights must."""

    def __init__(self, weight: Tensor) -> None:
        super().__init__()
        self.change = nn.Parameter(torch.zeros_like(weight))

    def forward(self, weight: Tensor) -> Tensor:
        return weight + 0.2 * self.change


class TopLayers(GraphLLaDA):
    """Also trains the matrices of roberta-base's last two layers in full. They are not saved."""

    def __init__(self, backbone: Backbone, settings: ModelSettings) -> None:
        super().__init__(backbone, settings)
        for name, layer in list(self.adapted.named_modules()):
            if name.endswith("base_layer") and any(own in name for own in TOP):
                register_parametrization(layer, "weight", Change(layer.weight))

    def learned(self) -> dict[str, nn.Parameter]:
        return super().learned() | {name: own for name, own in self.named_parameters() if name.endswith(".change")}


def trained(way: str, webnlg: Path, recipe: Recipe, output: Path) -> Verbalizer:
    graphs, start = read_graphs(webnlg, split="train"), "default"
    if way == "untrained":
        return Verbalizer(graphllada.load(start).model, recipe.decoding)
    graphs = [graph for graph in graphs if graph.category not in recipe.data.hold_out]
    if way == "top-layers":
        FAMILIES.register(way, TopLayers)
        model, start = graphllada.load(start), str(output / "start")
        model.model.settings = replace(model.model.settings, family=way)
        model.save(start, overwrite=True)
    count = (recipe.training.stage2.steps or 0) * recipe.training.batch_size * recipe.training.accumulate
    if way == "distilled":
        start, pairs = str(output / "lora"), output / "distilled.jsonl"
        script = [sys.executable, HELD_OUT.with_name("distil.py"), start, webnlg, "-o", pairs, f"--graphs={count // 2}"]
        subprocess.run([*map(str, script), "--hold-out", *recipe.data.hold_out], check=True, stdout=sys.stderr)
        graphs, recipe = read_graphs(pairs), replace(recipe, data=replace(recipe.data, forms=False))
    else:
        graphs = random.Random(0).sample(graphs, min(len(graphs), count))
    recipe = replace(recipe, data=replace(recipe.data, hold_out=()), training=replace(recipe.training, dev_share=0))
    return train(recipe, graphs, output / way, start_from=start, overwrite=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("webnlg", type=Path, help="the release's folder, with train/ and dev/ in it")
    parser.add_argument("ways", nargs="*", default=WAYS, help=", ".join(WAYS))
    parser.add_argument("--steps", type=int, default=100)
    parser.add_argument("--graphs", type=int, default=400)
    parser.add_argument("-o", "--output", type=Path, default=Path("runs/continuing"))
    arguments = parser.parse_args()
    recipe = read_recipe(HELD_OUT.with_name("webnlg.toml"), continuing_recipe("default"))
    recipe = replace(
        recipe,
        data=replace(recipe.data, hold_out=read_recipe(HELD_OUT).data.hold_out),
        # The recipe's many drafts were chosen for a finished model.
        decoding=replace(recipe.decoding, drafts=2, draft_floor=0.85, length_reward=0),
        training=replace(recipe.training, stage2=replace(recipe.training.stage2, steps=arguments.steps)),
    )
    graphs, dev = (read_graphs(arguments.webnlg, split=split) for split in ("train", "dev"))
    held_out = samples(graphs, dev, recipe, arguments.graphs)["held-out"]
    print("| Run | BLEU | chrF++ |\n|---|--:|--:|")
    for way in arguments.ways:
        results = trained(way, arguments.webnlg, recipe, arguments.output).verbalize(held_out)
        scores = score([result.text for result in results], held_out)
        print(f"| {way} | {scores.bleu:.1f} | {scores.chrf:.1f} |", flush=True)


if __name__ == "__main__":
    main()
