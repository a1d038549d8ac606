"""How fully, and how often, results name their graphs' nodes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from graphllada.pipeline.results import Result


@dataclass(frozen=True)
class NodeUse:
    nodes_mentioned: float
    """The share of nodes that their text names."""
    nodes_repeated: float
    """The share of nodes named more often than they have facts, so at least once for nothing."""


def node_use(results: Sequence[Result]) -> NodeUse:
    mentioned = missing = repeated = 0
    for result in results:
        facts = Counter(term for subject, _, object_ in result.terms for term in (subject, object_))
        mentions = Counter(span.term for span in result.spans)
        mentioned += len(mentions)
        missing += len(result.missing)
        repeated += sum(count > facts[term] for term, count in mentions.items())
    return NodeUse(mentioned / (mentioned + missing), repeated / (mentioned + missing))
