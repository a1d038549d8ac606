"""Knowledge graphs into faithful text, with masked diffusion language models.

>>> model = graphllada.load()
>>> model.verbalize([[("Ada Lovelace", "father", "Lord Byron")]])[0].text

Importing this package is quick: torch is imported by `load`.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from graphllada.errors import InputError
from graphllada.graphs.triples import Graph, Node, Triple
from graphllada.pipeline.results import Result

if TYPE_CHECKING:
    from graphllada.pipeline.checking import TextCheck
    from graphllada.pipeline.verbalizer import Verbalizer
    from graphllada.settings import Precision

__all__ = ["Graph", "InputError", "Node", "Result", "Triple", "check", "load", "read"]


def load(
    model: str | Path | None = None,
    *,
    device: str | None = None,
    precision: "Precision" = "auto",
    threads: int | None = None,
) -> "Verbalizer":
    """A shipped model ("default", "webnlg" or "webnlg-1"), or a trained model or bare backbone by folder or Hub name.

    It runs on a GPU if there is one, unless `device` says. On a CPU it takes the free cores, unless `threads` says.
    """
    from graphllada.pipeline.loading import load_verbalizer

    return load_verbalizer(model, device, precision, threads)


def check(
    graphs: Iterable[Any],
    texts: Sequence[str] | None = None,
    *,
    threshold: float | None = None,
    device: str | None = None,
    **reading: Any,
) -> list["TextCheck"]:
    """Whether each text states its graph's facts and adds nothing. `texts` has one for each graph.

    With none, the graphs' own are checked. Graphs and keywords are those that `verbalize` takes for reading.
    """
    from graphllada.models.checker.checker import shipped_checker
    from graphllada.models.devices import usable_device
    from graphllada.pipeline.checking import check_pairs, pairs_of
    from graphllada.pipeline.inputs import as_graphs
    from graphllada.settings import ReadingSettings, override

    found = list(as_graphs(graphs, override(ReadingSettings(), **reading)))
    if texts is not None and (isinstance(texts, str) or len(texts := list(texts)) != len(found)):
        raise InputError(f"there are {len(found)} graphs. Give a list with a text for each.")
    pairs = list(pairs_of(found, texts))
    return list(check_pairs(shipped_checker(usable_device(device)), pairs, threshold))


def read(path: str | Path, format: str | None = None, **reading: Any) -> list[Graph]:
    """The graphs of a file, or of a folder. Keywords are those of `ReadingSettings`."""
    from graphllada.graphs.corpus import read_graphs
    from graphllada.settings import ReadingSettings, override

    return read_graphs(path, format, settings=override(ReadingSettings(), **reading))
