"""How graphs become text, in groups by the part of the package that reads them."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field
from pydantic.dataclasses import dataclass

from graphllada.registries import ORDERS
from graphllada.settings.declaring import STRICT, Amount, Count, Flag, Positive, Share

Generation = Literal["ac", "car"]
Preset = Literal["fast", "balanced", "best"]
DateStyle = Literal["day-month-year", "month-day-year", "iso", "learned"]


@dataclass(frozen=True, config=STRICT)
class WordingSettings:
    """Wording"""

    template: str | None = None
    """Text to write around: {} is a blank, {:5} has five tokens, and {{ is a brace. A graph's own comes first."""
    dates: DateStyle = "day-month-year"
    """How dates are written: 10 December 1815, December 10, 1815, 1815-12-10, or as the model learned to."""
    forms: bool = True
    """Writes each name in the form that the model learned, if it learned any. Off, as the graph has it."""
    repair: bool = True
    """Applies the model's repairs to its drafts. Off, a text has only its names put in."""
    repairs: tuple[str, ...] | None = None
    """The repairs that this model needs, by name. By default, all that suit a model trained on a benchmark."""
    guess_kinds: bool = True
    """Keeps a noun that says what a subject is, such as "the novel", when the graph does not say so."""


@dataclass(frozen=True, config=STRICT)
class GuardSettings:
    """The guard"""

    guard: bool = True
    """Replaces a text that fails its checks, in the end by a plain sentence. Off, the failure is only recorded."""
    rewrite: bool | None = None
    """Has the model write a failing text again before a plain sentence is used. By default, unless retries is 0."""
    check: bool = False
    """Has the checker read each text against its facts. The default model has it on."""
    least_score: Share = 0.85
    """A draft that the checker scores lower is written again. Lower is faster, freer and less faithful."""
    check_relations: bool | None = None
    """Checks by patterns that an unfamiliar relation has its own words. By default, if literal is above 0."""
    strict_rdf: bool = False
    """Makes that check of every RDF property, even if training met a relation of its name."""
    verify: bool = False
    """Also checks each fact with a general entailment model, which is slower and doubts more."""
    verifier: str = "cross-encoder/nli-deberta-v3-small"
    """That model's Hub name or folder."""


@dataclass(frozen=True, config=STRICT)
class CuttingSettings:
    """Cutting large graphs"""

    lists: Count = 4
    """This many values of one relation, or more, become one list. 0 makes no lists."""
    piece: Count = 4
    """The most facts in a piece of a large graph, or with reuse, of any. 0 is as many as the model takes."""
    quote_prose: bool = False
    """Quotes a description or a long value even if the model was trained on its relation."""


@dataclass(frozen=True, config=STRICT)
class DraftSettings:
    """Drafts"""

    plan: bool = True
    """Lets the model choose the order of the facts. Off, it keeps the input's order."""
    drafts: Annotated[int, Field(gt=0, le=32)] = 1
    """Writes each piece in this many orders, and keeps the likeliest text that passes its checks."""
    draft_floor: Share = 0.0
    """Skips an order that is less than this share as likely as the first."""
    length_reward: Amount = 0.0
    """Is added to a draft's log-probability for each of its tokens. Without it, short drafts tend to win."""
    coverage: bool = True
    """Keeps a text from ending while a node is unmentioned."""
    retries: Annotated[int, Field(ge=0, le=8)] = 2
    """How many times a text that did not end gets a canvas twice as long."""
    reuse: bool | None = None
    """Writes one draft for all pieces of a shape. By default, the verbalize command does so from 10,000 facts on."""
    batch_size: Count = 0
    """How many pieces are decoded together. It changes speed and memory only. 0 chooses by the device."""


@dataclass(frozen=True, config=STRICT)
class LoopSettings:
    """Unmasking"""

    generation: Generation = "ac"
    """With ac, positions are filled in any order. With car, they are filled from left to right."""
    order: Annotated[str, AfterValidator(ORDERS.known), Flag("--order", f"<{'|'.join(ORDERS.names)}>")] = "confidence"
    """Which positions of a block are committed first."""
    lambda_: Annotated[Share, Flag("--lambda")] = 1.0
    """Scales the confidence of full stops and end tokens, so that values below 1 commit them later."""
    steps: Count = 0
    """Steps for a whole canvas, shared among its blocks. 0 commits one position a step."""
    block: Count = 0
    """Positions per block. Blocks are filled from left to right, and 0 makes the canvas one block."""
    threshold: Share = 0.0
    """Above 0, a step also commits every position that is at least this confident, after λ."""
    temperature: Amount = 0.0
    """Above 0, samples tokens."""
    guidance: Amount = 0.0
    """Above 0, follows the graph more strongly, at twice the cost."""
    seed: Count = 0
    """The seed for sampling and for the random order."""


@dataclass(frozen=True, config=STRICT)
class PassSettings:
    """Each pass of the model"""

    literal: Amount = 0.0
    """Is added to the logits of a relation's own words, if training never met that relation."""
    merge: bool = True
    """Multiplies by a copy of a small backbone's weights that has LoRA added in. It changes no token."""
    int8: bool = False
    """Multiplies in eight bits, on an x86 CPU."""
    shortlist: Count = 0
    """Above 0, writes only this many of the backbone's first tokens, those that it was taught, the prompt's,
    and those that share a stem with a relation."""
    refresh: Positive = 1
    """Under full attention, computes the prompt and finished blocks once in this many steps. 1 is exact."""


GROUPS = (WordingSettings, GuardSettings, CuttingSettings, DraftSettings, LoopSettings, PassSettings)
"""Each one's docstring is its heading in `--help`."""


@dataclass(frozen=True, config=STRICT)
class DecodingSettings(PassSettings, LoopSettings, DraftSettings, CuttingSettings, GuardSettings, WordingSettings):
    """All the groups as one flat table, as recipes, keywords and saved models have them."""

    @property
    def rewrites(self) -> bool:
        return self.guard and (self.retries > 0 if self.rewrite is None else self.rewrite)

    @property
    def checks_relations(self) -> bool:
        return self.literal > 0 if self.check_relations is None else self.check_relations
