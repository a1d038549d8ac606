"""The cross-dataset table: both shipped models, plain sentences and a fine-tuned T5-small, on each test set.

python eval/benchmark/cross_dataset.py WEBNLG TEKGEN DART [--rel2text FOLDER] [--lagrange FOLDER] [--models M...]

T5-small is first fine-tuned into its folder, which takes minutes on a GPU. A stopped run continues. The texts are kept
as SYSTEM/DATA.txt in the folder of `--texts`, for `graphllada evaluate --predictions`.
"""

import argparse
import json
import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

from graphllada.cli.console import one_task_at_a_time
from graphllada.evaluation.benchmark import evaluate
from graphllada.evaluation.cache import Advance, Cache
from graphllada.evaluation.data_sets import DataSet, read_data_set
from graphllada.evaluation.systems import Model, System, Template
from graphllada.evaluation.tables.contents import tables
from graphllada.evaluation.tables.styles import lay_out
from graphllada.files.atomic import write_atomically
from graphllada.graphs.corpus import read_graphs
from graphllada.graphs.names import one_line
from graphllada.settings import EvaluationSettings, read_recipe
from graphllada.training.run import train_baseline
from graphllada.training.trainer import HISTORY

T5_RECIPE = Path(__file__).parents[2] / "train" / "t5-small.toml"


class Kept:
    """A system whose texts are also written to files. A graph that is left out has an empty line."""

    def __init__(self, system: System, folder: Path) -> None:
        self.name, self.check, self._system = system.name, system.check, system
        self._folder = folder / system.name.replace("/", "--")

    @property
    def trained_on(self) -> str | None:
        return self._system.trained_on

    def texts(self, data_sets: Sequence[DataSet], cache: Cache, advance: Advance) -> Iterator[list[str]]:
        for data, texts in zip(data_sets, self._system.texts(data_sets, cache, advance), strict=True):
            own = map(one_line, texts)
            lines = ("" if graph.category in data.leave_out else next(own) for graph in data.everything)
            write_atomically(self._folder, {f"{data.name}.txt": "".join(f"{line}\n" for line in lines).encode()})
            yield texts


def fine_tuned_t5(recipe_file: Path, webnlg: Path, folder: Path) -> Model:
    recipe, history = read_recipe(recipe_file), folder / HISTORY
    done = json.loads(history.read_bytes())["history"][-1]["step"] if history.exists() else 0
    if done != recipe.training.stage2.steps:
        train, dev = (read_graphs(webnlg, split=split) for split in ("train", "dev"))
        train_baseline(recipe, train, folder, dev=dev, resume=True)
    return Model("T5-small", str(folder))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("webnlg", type=Path, help="the release's folder, with train/, dev/ and test/ in it")
    parser.add_argument("tekgen", type=Path, help="Wikidata-TekGen's test pairs")
    parser.add_argument("dart", type=Path, help="a DART file")
    parser.add_argument("--rel2text", type=Path, help="Rel2Text's folder or test file, for a column of its own")
    parser.add_argument("--lagrange", type=Path, help="LAGRANGE's folder or test file, for a column of its own")
    parser.add_argument("--models", nargs="+", default=["default", "webnlg"], help="names, folders or Hub names")
    parser.add_argument("--t5", type=Path, default=Path("runs/t5-small"))
    parser.add_argument("--t5-recipe", type=Path, default=T5_RECIPE)
    parser.add_argument("--no-t5", action="store_true")
    parser.add_argument("--sample", type=int, default=200, help="of each data set, for entailment")
    parser.add_argument("--cache", type=Path, default=Path("runs/evaluate.sqlite"))
    parser.add_argument("--texts", type=Path, default=Path("runs/texts"))
    parser.add_argument("--json", type=Path, help="where to keep every figure")
    arguments = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("graphllada").setLevel(logging.INFO)

    data_sets = [
        read_data_set(arguments.webnlg, "WebNLG"),
        *([read_data_set(arguments.rel2text, "Rel2Text")] if arguments.rel2text else []),
        read_data_set(arguments.tekgen, "wikidata-tekgen"),
        # DART includes WebNLG's own pairs, which would test nothing new.
        read_data_set(arguments.dart, "DART", leave_out={"webnlg"}),
        *([read_data_set(arguments.lagrange, "LAGRANGE")] if arguments.lagrange else []),
    ]
    systems: list[System] = [*(Model(name, name) for name in arguments.models), Template()]
    if not arguments.no_t5:
        systems.append(fine_tuned_t5(arguments.t5_recipe, arguments.webnlg, arguments.t5))
    systems = [Kept(system, arguments.texts) for system in systems]
    settings = EvaluationSettings(ter=False, entailment=True, sample=arguments.sample)
    training = {"WebNLG": read_graphs(arguments.webnlg, split="train")}
    with one_task_at_a_time() as begin:
        rows = evaluate(systems, data_sets, settings, training=training, cache=Cache(arguments.cache), begin=begin)
    if arguments.json:
        arguments.json.write_text(json.dumps(rows, indent=1) + "\n", encoding="utf-8")
    print(lay_out(tables(rows), "markdown"))


if __name__ == "__main__":
    main()
