"""A graph as the tokens that the language model reads."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import chain

import torch
from torch import Tensor

from graphllada.english.marks import joined
from graphllada.graphs.clauses import filled
from graphllada.graphs.triples import Node, Triple, nodes_of
from graphllada.mentions.finding import Mention, find_mentions
from graphllada.mentions.wording import Wording
from graphllada.models.backbones.protocol import Tokens
from graphllada.models.sequences.layout import PROMPT
from graphllada.models.sequences.padding import padded
from graphllada.models.sequences.vocabulary import PADDING, Vocabulary
from graphllada.settings import ModelSettings

NO_FACT = -1
DESCRIPTION_TOKENS = 20
"""How much of a relation's description the prompt shows."""
_LONGEST_READ = 1000


@dataclass(frozen=True)
class Prompt:
    triples: tuple[Triple, ...]
    tokens: tuple[int, ...]
    """With a graph encoder, a node's id stands for its slot."""
    facts: tuple[int, ...]
    """For each token, the number of the triple that it belongs to, or NO_FACT."""
    canvas: int
    """The canvas length that this graph starts with."""
    required: tuple[int, ...] = ()
    """The node tokens that the text must hold."""
    given: tuple[int, ...] = ()
    """With a template, the whole canvas: its fixed tokens, masks for its blanks, and an end token."""
    open_blanks: tuple[range, ...] = ()
    """The blanks whose length the model chooses."""
    template_tokens: tuple[int, ...] = ()
    """When a filled template is scored as free text, its fixed tokens, which a shortlist must allow."""
    literal: float | None = None
    """In a retry, it takes the place of the setting, and holds for familiar relations too."""

    @cached_property
    def nodes(self) -> tuple[Node, ...]:
        return nodes_of(self.triples)

    def cells(self) -> list[tuple[int, int, int]]:
        return [(token, index, PROMPT) for index, token in enumerate(self.tokens)]


def _has_notes(triple: Triple) -> bool:
    return bool(triple.description or triple.clause or triple.past)


def starting_canvas(prompts: Sequence[Prompt], vocabulary: Vocabulary, device: torch.device) -> Tensor:
    return padded([prompt.given or [vocabulary.mask] * prompt.canvas for prompt in prompts], PADDING, device)


Write = Callable[[Node], list[int]]
"""Gives the tokens for a node at its next place in the prompt."""


class Prompter(ABC):
    """Translates between graphs and wordings on one side and tokens on the other."""

    def __init__(self, backbone: Tokens, settings: ModelSettings, takes_positions: bool) -> None:
        self.backbone, self.settings, self.vocabulary = backbone, settings, backbone.vocabulary
        self.encode, self._takes_positions = lru_cache(maxsize=1 << 16)(backbone.encode), takes_positions

    @abstractmethod
    def name_tokens(self, name: str) -> list[int]: ...

    @abstractmethod
    def spelled_length(self, nodes: Iterable[Node]) -> list[int]:
        """For each node, the positions that its name takes in a text beyond what the canvas allows for a fact."""

    @abstractmethod
    def as_tokens(self, nodes: Sequence[Node], text: str) -> list[Mention]:
        """The mentions in a text that the model would write as node tokens."""

    @abstractmethod
    def _node(self, node: Node, slot: int, first: bool, named: bool) -> list[int]: ...

    @abstractmethod
    def _relation(self, triple: Triple, subject: list[int]) -> list[int]:
        """What stands between a fact's ends."""

    def prompt(self, triples: Sequence[Triple], unnamed: Collection[Node] = ()) -> Prompt:
        if not self.settings.notes:
            triples = [replace(t, description="", clause="", past=False) if _has_notes(t) else t for t in triples]
        slots = {node: self.vocabulary.first_node + number for number, node in enumerate(nodes_of(triples))}
        introduced: set[Node] = set()

        def write(node: Node) -> list[int]:
            first = node not in introduced
            introduced.add(node)
            return self._node(node, slots[node], first, node not in unnamed)

        tokens, facts = list(self.backbone.opening), [NO_FACT] * len(self.backbone.opening)
        for number, triple in enumerate(triples):
            written = self._fact(triple, write) + self.encode(";")
            tokens += written
            facts += [number] * len(written)
        tokens += self.backbone.closing
        facts += [NO_FACT] * len(self.backbone.closing)

        rule = self.settings.canvas
        spelled = math.ceil(rule.per_name_token * sum(self.spelled_length(slots)))
        required = tuple(slots.values()) if self.settings.node_tokens else ()
        return Prompt(
            tuple(triples), tuple(tokens), tuple(facts), rule.base + rule.per_triple * len(triples) + spelled, required
        )

    def _fact(self, triple: Triple, write: Write) -> list[int]:
        """A qualifier is "+ role [2] pilot", and a fact with a clause "[0] Ann [1] Bob = [0] reports to [1]"."""
        if triple.qualifies:
            return [*self.encode(" +"), *self.name_tokens(triple.relation), *write(triple.object)]
        subject, value = write(triple.subject), write(triple.object)
        tense = self.encode(" (past)") if triple.past else []
        if triple.clause:
            first, *rest = filled(triple, triple.clause)
            parts = (first if isinstance(first, Node) else " " + first, *rest)
            clause = (write(part) if isinstance(part, Node) else self.encode(part.rstrip()) for part in parts)
            return [*subject, *value, *self.encode(" ="), *chain.from_iterable(clause), *tense]
        meaning = self.name_tokens(triple.description)[:DESCRIPTION_TOKENS] if triple.description else []
        meaning = [*self.encode(" ["), *meaning, *self.encode("]")] if meaning else []
        return [*subject, *self._relation(triple, subject), *value, *tense, *meaning]

    def room(self, prompt: Prompt) -> int:
        """The positions left for a canvas."""
        return self.backbone.max_positions - len(prompt.tokens) * self._takes_positions

    def hidden(self, prompt: Prompt) -> Prompt:
        """The prompt with its words masked. Slots stay, since there would be nothing to point at without them."""
        first_node, mask = self.vocabulary.first_node, self.vocabulary.mask
        return replace(prompt, tokens=tuple(token if token >= first_node else mask for token in prompt.tokens))

    def to_tokens(self, wording: Wording, prompt: Prompt) -> list[int]:
        """The space before a node is left out: it belongs to the name, as it would to a word."""
        tokens = []
        for number, part in enumerate(wording):
            if isinstance(part, Node):
                tokens.append(self.vocabulary.first_node + prompt.nodes.index(part))
            else:
                tokens += self.encode((part if number else " " + part).rstrip())
        return tokens

    def to_wording(self, tokens: Sequence[int], prompt: Prompt) -> Wording:
        parts: list[str | Node] = []
        words: list[int] = []
        for token in tokens:
            if token >= self.vocabulary.first_node:
                parts += [self.backbone.decode(words), prompt.nodes[token - self.vocabulary.first_node]]
                words = []
            elif token != self.vocabulary.filler:
                words.append(token)
        return joined([*parts, self.backbone.decode(words)])


class PointingPrompter(Prompter):
    """For node tokens: "[0] Ada Lovelace: father [1] Lord Byron; [0] field [2] mathematics;"."""

    def name_tokens(self, name: str) -> list[int]:
        """Only the start of a name is read, so a list of any length costs the same."""
        return self.encode(" " + name[:_LONGEST_READ])

    def spelled_length(self, nodes: Iterable[Node]) -> list[int]:
        return [0 for _ in nodes]

    def as_tokens(self, nodes: Sequence[Node], text: str) -> list[Mention]:
        return find_mentions(nodes, text)

    def _node(self, node: Node, slot: int, first: bool, named: bool) -> list[int]:
        return [slot, *(self.name_tokens(node.name)[: self.settings.name_tokens] if first and named else ())]

    def _relation(self, triple: Triple, subject: list[int]) -> list[int]:
        return self.encode(":") * (len(subject) > 1) + self.name_tokens(triple.relation)


class SpellingPrompter(Prompter):
    """As in the paper, every name is written in full each time. The first has its slot before it."""

    def name_tokens(self, name: str) -> list[int]:
        return self.encode(" " + name)

    def spelled_length(self, nodes: Iterable[Node]) -> list[int]:
        return [len(self.name_tokens(node.name)) for node in nodes]

    def as_tokens(self, nodes: Sequence[Node], text: str) -> list[Mention]:
        return []

    def _node(self, node: Node, slot: int, first: bool, named: bool) -> list[int]:
        return [slot] * (first and self.settings.graph_encoder) + self.name_tokens(node.name)

    def _relation(self, triple: Triple, subject: list[int]) -> list[int]:
        return self.encode(":") + self.name_tokens(triple.relation) + self.encode(":")


def prompter_for(backbone: Tokens, settings: ModelSettings, takes_positions: bool = True) -> Prompter:
    return (PointingPrompter if settings.node_tokens else SpellingPrompter)(backbone, settings, takes_positions)
