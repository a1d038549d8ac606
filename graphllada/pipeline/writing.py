"""From pieces of graphs to the model's texts for them: plan, decode in batches, and render."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from graphllada.decoding.constraints import BlankCoverage, Constraint, Coverage
from graphllada.decoding.loop import Decoded, decode
from graphllada.graphs.cutting import Facts
from graphllada.graphs.qualifiers import adjoined, gathered, spread
from graphllada.graphs.triples import Node, Triple, untangle
from graphllada.mentions.finding import find_mentions
from graphllada.models.devices import SMALL_BATCH, batch_size_for
from graphllada.models.graph.planner import Plans
from graphllada.models.graph_model import GraphModel
from graphllada.models.sequences.prompts import Prompt
from graphllada.models.threads import Paced
from graphllada.pipeline.jobs import Draft, WriteJob
from graphllada.pipeline.rendering import Renderer, has_bare_copy, has_bare_names
from graphllada.settings import DecodingSettings


class Writer:
    def __init__(
        self, model: GraphModel, settings: DecodingSettings, renderer: Renderer, all_literal: bool = False
    ) -> None:
        """`all_literal` keeps to the words of familiar relations too."""
        self.model, self.settings, self.renderer = model, settings, renderer
        self.denoiser = Paced(model.denoiser(settings, () if all_literal else model.relations))
        self.node_tokens = model.settings.node_tokens
        # A canvas that is one block has logits for all its positions, which take most of the memory.
        usual = batch_size_for(model.device, model.size) if settings.block else SMALL_BATCH
        self.batch_size = settings.batch_size or usual
        self.room = model.prompter.room
        self._spell = cache(lambda token: model.backbone.decode([token]))

    def fits(self, piece: Sequence[Triple]) -> bool:
        """Whether the backbone has positions for the piece and its canvas."""
        if len(facts := spread(piece)) > self.model.settings.piece_triples:
            return False
        prompt = self.prompt(facts)
        return prompt.canvas <= self.room(prompt)

    def write(self, jobs: Sequence[WriteJob]) -> list[list[Draft]]:
        """For each job, a draft in each order. The likeliest pair of order and wording is first."""
        plans = self.orders([job.triples for job in jobs], self.settings.drafts)
        # Equal facts may differ in their notes, so each job has its own prompts.
        prompts = [
            [replace(self.prompt(order), literal=job.literal) for order in own]
            for job, own in zip(jobs, plans, strict=True)
        ]
        decoded = iter(self.decode([prompt for own in prompts for prompt in own], self.settings.retries))

        def ranked(job: WriteJob, own: Sequence[Prompt], likelihoods: Plans) -> list[Draft]:
            drafts = [
                (self._read(prompt, next(decoded), job), p) for prompt, p in zip(own, likelihoods.values(), strict=True)
            ]
            drafts.sort(key=lambda pair: (pair[0].decoded.ended, self._score(pair[0].decoded, pair[1])), reverse=True)
            return [draft for draft, _ in drafts]

        return list(map(ranked, jobs, prompts, plans))

    def orders(self, pieces: Sequence[Facts], count: int) -> list[Plans]:
        """Each piece's facts and qualifiers, in up to `count` orders to state them in."""
        if not (pieces and self.settings.plan):
            return [{spread(piece): 1.0} for piece in pieces]
        floor = self.settings.draft_floor
        return [
            {adjoined(order): p for order, p in own.items() if p >= floor * max(own.values())}
            for own in self.model.plans(list(map(spread, pieces)), count)
        ]

    def prompt(self, order: Sequence[Triple]) -> Prompt:
        return self.model.prompter.prompt(
            untangle(order, every=self.model.settings.copies) if self.node_tokens else order
        )

    def decode(self, prompts: Sequence[Prompt], retries: int) -> list[Decoded]:
        """A text that does not end gets a longer canvas. The parts of graphs often recur, and are decoded once."""
        decoded: dict[Prompt, Decoded] = {}
        by_length = sorted(dict.fromkeys(prompts), key=lambda prompt: (prompt.canvas, len(prompt.tokens)))
        for start in range(0, len(by_length), self.batch_size):
            batch = by_length[start : start + self.batch_size]
            decoded |= zip(batch, decode(self.denoiser, batch, self.settings, self._constraints(batch)), strict=True)
        longer = {
            prompt: replace(prompt, canvas=min(2 * prompt.canvas, self.room(prompt)))
            for prompt in by_length
            if retries and not decoded[prompt].ended and prompt.canvas < self.room(prompt) and not _is_stuck(prompt)
        }
        if longer:
            decoded |= zip(longer, self.decode(list(longer.values()), retries - 1), strict=True)
        return [decoded[prompt] for prompt in prompts]

    def _score(self, decoded: Decoded, plan_probability: float) -> float:
        probability = plan_probability * math.prod(decoded.confidences)
        return math.log(probability) + self.settings.length_reward * len(decoded.tokens) if probability else -math.inf

    def _constraints(self, prompts: Sequence[Prompt]) -> list[Constraint]:
        if not (self.node_tokens and self.settings.coverage):
            return []
        vocabulary = self.model.vocabulary
        return [
            BlankCoverage(prompts, vocabulary) if prompts[0].given else Coverage(prompts, vocabulary, self._is_word)
        ]

    def _is_word(self, token: int) -> bool:
        return any(character.isalpha() for character in self._spell(token))

    def _read(self, prompt: Prompt, decoded: Decoded, job: WriteJob) -> Draft:
        wording = self.model.prompter.to_wording(decoded.tokens[:-1] if decoded.ended else decoded.tokens, prompt)
        if self.node_tokens:
            rendered = self.renderer.draft(wording, prompt.triples, job.people, job.out_of_domain)
            return Draft(prompt, decoded, *rendered, bare_names=has_bare_names(wording) or has_bare_copy(wording))
        text = " ".join("".join(map(str, wording)).split())
        return Draft(prompt, decoded, text, find_mentions(named_nodes(prompt), text))


def _is_stuck(prompt: Prompt) -> bool:
    """A single fact that does not end in a retry is repeating its relation, and more room would not help."""
    return prompt.literal is not None and len(gathered(prompt.triples)) == 1


def named_nodes(prompt: Prompt) -> list[Node]:
    return list(dict.fromkeys(member for node in prompt.nodes for member in node.values))
