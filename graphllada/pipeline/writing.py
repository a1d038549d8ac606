"""From pieces of graphs to the model's texts for them: plan, decode in batches, and render."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from graphllada.decoding.constraints import Coverage
from graphllada.decoding.loop import Decoded, decode
from graphllada.decoding.protocol import Constraint
from graphllada.graphs.triples import Triple, untangle
from graphllada.mentions.finding import Mention, find_mentions
from graphllada.models.denoiser import GraphDenoiser
from graphllada.models.graph_llada import GraphLLaDA
from graphllada.models.prompts import Prompt
from graphllada.pipeline.checks import Relations
from graphllada.pipeline.pieces import Job
from graphllada.pipeline.rendering import has_bare_copy, has_bare_names, render
from graphllada.pipeline.results import Commit
from graphllada.settings import DecodingSettings


@dataclass(frozen=True)
class Draft:
    prompt: Prompt
    decoded: Decoded
    text: str
    mentions: list[Mention]
    bare_names: bool


class Writer:
    def __init__(
        self, model: GraphLLaDA, settings: DecodingSettings, relations: Relations, all_literal: bool = False
    ) -> None:
        """`all_literal` keeps to the words of familiar relations too."""
        self.model, self.settings = model, settings
        self.denoiser = GraphDenoiser(model, settings.literal, () if all_literal else model.relations)
        self.relations, self.pointing = relations, model.settings.output == "nodes"
        self.spell = cache(lambda token: model.backbone.decode([token]))

    def fits(self, piece: Sequence[Triple]) -> bool:
        """Whether the backbone has positions for the piece and its canvas."""
        prompt = self._prompt(piece)
        return prompt.canvas <= self._room(prompt)

    def write(self, jobs: Sequence[Job]) -> list[Draft]:
        pieces = [job.triples for job in jobs]
        prompts = list(map(self._prompt, self.model.plan(pieces) if pieces and self.settings.plan else pieces))
        return list(map(self._read, prompts, self._decode(prompts, self.settings.retries), jobs))

    def trajectory(self, draft: Draft) -> tuple[Commit, ...]:
        vocabulary, decoded = self.model.vocabulary, draft.decoded
        commits = []
        for token, step, confidence in zip(decoded.tokens, decoded.steps, decoded.confidences, strict=True):
            if token >= vocabulary.first_node:
                node = draft.prompt.nodes[token - vocabulary.first_node]
                commits.append(Commit(node.name, step, confidence, node.term))
            else:
                commits.append(Commit("" if token == vocabulary.filler else self.spell(token), step, confidence))
        return tuple(commits)

    def _prompt(self, piece: Sequence[Triple]) -> Prompt:
        return self.model.prompter.prompt(untangle(piece) if self.pointing else piece)

    def _decode(self, prompts: Sequence[Prompt], retries: int) -> list[Decoded]:
        """A text that does not end gets a longer canvas."""
        decoded: dict[int, Decoded] = {}
        by_length = sorted(range(len(prompts)), key=lambda n: (prompts[n].canvas, len(prompts[n].tokens)))
        for start in range(0, len(prompts), self.settings.batch_size):
            numbers = by_length[start : start + self.settings.batch_size]
            batch = [prompts[number] for number in numbers]
            decoded |= zip(numbers, decode(self.denoiser, batch, self.settings, self._constraints(batch)), strict=True)
        longer = {
            number: replace(prompt, canvas=min(2 * prompt.canvas, self._room(prompt)))
            for number, prompt in enumerate(prompts)
            if retries and not decoded[number].ended and prompt.canvas < self._room(prompt)
        }
        if longer:
            decoded |= zip(longer, self._decode(list(longer.values()), retries - 1), strict=True)
        return [decoded[number] for number in range(len(prompts))]

    def _constraints(self, prompts: Sequence[Prompt]) -> list[Constraint]:
        constrained = self.pointing and self.settings.coverage
        return [Coverage(prompts, self.model.vocabulary, self._is_word)] if constrained else []

    def _is_word(self, token: int) -> bool:
        return any(character.isalpha() for character in self.spell(token))

    def _read(self, prompt: Prompt, decoded: Decoded, job: Job) -> Draft:
        wording = self.model.prompter.to_wording(decoded.tokens[:-1] if decoded.ended else decoded.tokens, prompt)
        if self.pointing:
            text, mentions = render(wording, prompt.triples, job.people, self.relations.is_familiar)
            return Draft(prompt, decoded, text, mentions, has_bare_names(wording) or has_bare_copy(wording))
        text = " ".join("".join(map(str, wording)).split())
        nodes = dict.fromkeys(member for node in prompt.nodes for member in node.members or [node])
        return Draft(prompt, decoded, text, find_mentions(list(nodes), text), bare_names=False)

    def _room(self, prompt: Prompt) -> int:
        return self.model.backbone.max_positions - len(prompt.tokens)
