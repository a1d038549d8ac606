"""The part of a model that chooses how each node token is written: a log-linear model of forms, given their cues."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from graphllada.mentions.forms import Form
from graphllada.mentions.uses import Use


@dataclass(frozen=True)
class FormChooser:
    """With no weights, it writes every name as the graph has it."""

    weights: dict[str, dict[str, float]] = field(default_factory=dict)
    """For each step, and each cue."""

    def __call__(self, use: Use) -> str:
        known = ((written, steps) for written, steps in use.forms if all(step in self.weights for step in steps))
        scores = {
            written: sum(self.weights[step].get(cue, 0.0) for step, cue in features(steps, use))
            for written, steps in known
        }
        return max(scores, key=scores.__getitem__)


def features(steps: Form, use: Use) -> Iterator[tuple[str, str]]:
    return ((step, cue) for step in steps for cue in use.cues)
