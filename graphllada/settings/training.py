"""What a model learns from, and how."""

from dataclasses import field
from typing import Annotated, Literal

from pydantic import Field
from pydantic.dataclasses import dataclass

from graphllada.settings.declaring import STRICT, Amount, Count, Positive, Share, Words

NoiseSchedule = Literal["linear", "cosine", "spans", "entities-first", "relations-first"]


@dataclass(frozen=True, config=STRICT)
class DataSettings:
    """Which pairs are learned from, and how often each is varied."""

    name: Words | None = None
    """What `evaluate` says that the model was trained on. By default, the names of the training files."""
    hold_out: tuple[str, ...] = ()
    """Categories kept out of training. Dev scores then come from these alone."""
    all_nodes: bool = False
    """Leaves out pairs whose text lacks a node."""
    strict: bool = False
    """Does that too, tidies the texts, and leaves out those with a slip, or a name or number that the graph lacks."""
    check: bool = False
    """Has the checker read each pair, to keep those that paraphrase a value and to report those that disagree."""
    forms: bool = False
    """With node tokens, learns how the texts write their nodes: the case, a short name, the form of a date."""
    texts_per_graph: Positive | None = None
    """Keeps only this many of a graph's references, the most typically worded."""
    pronouns: Literal["keep", "remove"] = "keep"
    """With node tokens, "remove" rewrites "he" and "she" away. The variations below also need node tokens."""
    reword_relations: Share = 0.0
    """Chance that a relation is reworded, inverted, or swapped for another noun in graph and text."""
    swap_words: Share = 0.0
    """Chance that a word which a relation shares with its text becomes another of its class, in both."""
    swap_names: Share = 0.0
    """Chance that an example's names become others that have had the same role."""
    hide_names: Share = 0.0
    """Chance that the prompt shows a node by its slot alone."""
    lists: Share = 0.0
    """Chance that values which a text lists become one node. `types` and `booleans` add a fact of that kind."""
    types: Share = 0.0
    booleans: Share = 0.0
    invent: Share = 0.0
    """Chance that an example gains, or is replaced by, facts with random relations that a small grammar words."""

    def varies(self) -> bool:
        changes = self.reword_relations, self.swap_words, self.swap_names, self.invent
        return any((*changes, self.lists, self.types, self.booleans))


@dataclass(frozen=True, config=STRICT)
class MaskingSettings:
    schedule: NoiseSchedule = "linear"
    """How many tokens are masked, and which. `docs/training.md` describes each."""
    blocks: Annotated[tuple[Positive, ...], Field(min_length=1)] = (1, 1, 2, 4)
    """Block sizes drawn from, under "blocks" attention."""
    whole_canvas: Share = 0.05
    """Share of examples masked as one block, as all are under "full" attention."""
    blanks: Share = 0.0
    """Share of examples with spans blanked out and padded with filler. Needs node tokens, or Tracformer."""
    given: Share = 0.2
    """Share of Tracformer's other CAR examples in which the schedule leaves some tokens given."""
    ratio: Annotated[float, Field(gt=0, le=1)] | None = None
    """For Tracformer, one share of tokens to mask, in place of the schedule's."""
    hide_prompt: Share = 0.03
    """Share of examples with the prompt masked, which guidance relies on."""


@dataclass(frozen=True, config=STRICT)
class Stage:
    epochs: Amount = 1.0
    learning_rate: Amount = 5e-4
    steps: Count | None = None
    """Optimizer steps. Overrides epochs."""


@dataclass(frozen=True, config=STRICT)
class TrainingSettings:
    stage1: Stage = field(default_factory=lambda: Stage(steps=50, learning_rate=2e-3))
    stage2: Stage = field(default_factory=lambda: Stage(epochs=3))
    batch_size: Positive = 8
    accumulate: Positive = 2
    """Batches per optimizer step. Processes share them, so a recipe means the same on any number of devices."""
    gradient_checkpointing: bool = False
    workers: Count = 0
    """Processes that prepare examples ahead of time, which a GPU would otherwise wait for. They change no result."""
    mixed_precision: bool = False
    """Multiplies in bfloat16, on a GPU or a CPU that has it."""
    int8: bool = False
    """Multiplies by the frozen weights in eight bits, on a CPU that has AVX2."""
    sampled_softmax: Count = 0
    """Above 0, each batch's softmax covers only its own tokens and this many others."""
    tracker_rate: Amount = 1.0
    """A factor on the learning rate of the tracker's own vectors. With 20, a short run follows its plan sooner."""
    warmup: Share = 0.03
    weight_decay: Amount = 0.01
    minutes: Annotated[float, Field(gt=0)] | None = None
    """Time budget. The learning rate falls to zero over its last fifth."""
    dev_every: Positive = 250
    dev_graphs: Positive = 200
    dev_share: Annotated[float, Field(ge=0, le=0.5)] = 0.1
    """With no dev data, this share of the training graphs is held out for it, up to `dev_graphs`."""
    checkpoint_every: Positive = 50
    trackers: tuple[str, ...] = ()
    """Where accelerate logs the metrics, such as "tensorboard" or "wandb"."""
    seed: Count = 0
