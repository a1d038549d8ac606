"""One offline page that compares traced runs, and replays their decodes."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from typing import Any

from graphllada.analysis.pages import render_page
from graphllada.analysis.plots import COLOURS
from graphllada.analysis.runs import FAULTS, MOST_REPLAYS, Run


def report_page(runs: Sequence[Run], svgs: Mapping[str, bytes], checker: str | None = None) -> bytes:
    """`checker` is the entailment model that found the faults, if one did."""
    replays: dict[tuple[str, frozenset[Any]], dict[str, Any]] = {}
    for run in runs:
        for decode in run.replays:
            facts = [triple.names for triple in decode.graph.triples]
            own = replays.setdefault(
                (decode.graph.id, frozenset(facts)), {"id": decode.graph.id, "facts": facts, "runs": []}
            )
            tokens = [
                (token.text, token.token_class, token.step, round(token.confidence, 3)) for token in decode.tokens
            ]
            own["runs"].append({"name": run.name, "tokens": tokens})
    return render_page(
        "analysis.html",
        runs=runs,
        checker=checker,
        faults=FAULTS,
        colours=COLOURS,
        plots={name: b64encode(svg).decode() for name, svg in svgs.items()},
        replays=list(replays.values()),
        most_replays=MOST_REPLAYS,
    )
