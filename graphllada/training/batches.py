"""The training data as a function of the batch number, which is what makes a resumed run exact."""

import math
import random
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import lru_cache

from graphllada.graphs.triples import Kind, Node, nodes_of
from graphllada.models.prompts import Prompt, Prompter
from graphllada.settings import Recipe
from graphllada.training.ahead import Ahead
from graphllada.training.examples import Example, in_text_order
from graphllada.training.lexicon import Lexicon
from graphllada.training.masking import Noised, mask_blanks, mask_blocks, mask_canvas, mask_text
from graphllada.training.noise import Noise
from graphllada.training.variation import Variation

_POOL_BATCHES = 32


def tokenize(example: Example, prompter: Prompter, unnamed: Collection[Node] = ()) -> tuple[Prompt, list[int]]:
    prompt = prompter.prompt(example.triples, unnamed)
    return prompt, prompter.to_tokens(example.answer(prompter.settings), prompt)


class Batches:
    """Examples are shuffled each epoch, then sorted by length within pools so that little of a batch is padding."""

    def __init__(self, examples: Sequence[Example], prompter: Prompter, recipe: Recipe) -> None:
        self.examples, self.prompter, self.recipe = examples, prompter, recipe
        self.vary = None
        if recipe.data.varies():
            words = (prompter.backbone.decode([token]) for token in range(prompter.vocabulary.size))
            self.vary = Variation(examples, Lexicon(examples, words), recipe.data, recipe.model.piece_triples)
        workers = recipe.training.workers
        self._ahead = Ahead(self._build_pool, workers) if workers else None
        self._pool = lru_cache(maxsize=2)(self._ahead or self._build_pool)
        self._epoch = lru_cache(maxsize=2)(self._shuffle)

    def __getitem__(self, number: int) -> list[Noised]:
        return self._pool(number // _POOL_BATCHES)[number % _POOL_BATCHES]

    def close(self) -> None:
        if self._ahead:
            self._ahead.close()

    def _shuffle(self, epoch: int) -> list[Example]:
        return random.Random(f"{self.recipe.training.seed} epoch {epoch}").sample(self.examples, len(self.examples))

    def _build_pool(self, pool: int) -> list[list[Noised]]:
        size, count = self.recipe.training.batch_size, len(self.examples)
        rng = random.Random(f"{self.recipe.training.seed} pool {pool}")
        numbers = range(pool * size * _POOL_BATCHES, (pool + 1) * size * _POOL_BATCHES)
        rows = [self._noise(self._epoch(number // count)[number % count], rng) for number in numbers]
        rows.sort(key=lambda row: len(row.prompt.tokens) + len(row.cells))
        return rng.sample([rows[start : start + size] for start in range(0, len(rows), size)], _POOL_BATCHES)

    def _noise(self, example: Example, rng: random.Random) -> Noised:
        noised = self._mask(self.vary(example, rng) if self.vary else example, rng)
        if max(index for _, index, _ in noised.cells) < self.prompter.room(noised.prompt):
            return noised
        # Variation and filler can lengthen an example that only just fitted. Its plain form is known to fit.
        prompt, answer = tokenize(example, self.prompter)
        if own := self.recipe.model.tracformer:
            return mask_text(prompt, answer, self.prompter.vocabulary, {*range(len(answer) + 1)}, own.objective != "ac")
        return mask_canvas(prompt, answer, self.prompter.vocabulary, rng)

    def _mask(self, example: Example, rng: random.Random) -> Noised:
        model, masking, vocabulary = self.recipe.model, self.recipe.masking, self.prompter.vocabulary
        if model.planner:
            shuffled = rng.sample(example.triples, len(example.triples))
            example = replace(example, triples=in_text_order(shuffled, example.wording))
        named = [node for node in nodes_of(example.triples) if node.kind is Kind.NAME]
        unnamed = [node for node in named if rng.random() < self.recipe.data.hide_names]
        prompt, answer = tokenize(example, self.prompter, unnamed)
        noise = Noise.of(masking.schedule, answer, prompt, self.prompter)
        if model.tracformer:
            return self._mask_for_tracformer(prompt, answer, noise, rng)
        if rng.random() < masking.hide_prompt:
            prompt = self.prompter.hidden(prompt)

        draw = rng.random()
        if draw < masking.blanks and model.output == "nodes":
            names = (self.prompter.name_tokens(node.name) for node in prompt.nodes)
            return mask_blanks(prompt, answer, dict(enumerate(names, vocabulary.first_node)), vocabulary, rng)
        if draw < masking.blanks + masking.whole_canvas or model.attention == "full":
            return mask_canvas(prompt, answer, vocabulary, rng, noise)
        return mask_blocks(prompt, answer, masking.blocks, vocabulary, rng, noise)

    def _mask_for_tracformer(self, prompt: Prompt, answer: list[int], noise: Noise, rng: random.Random) -> Noised:
        masking, vocabulary, own = self.recipe.masking, self.prompter.vocabulary, self.recipe.model.tracformer
        assert own is not None
        car, size = rng.random() < {"ac": 0, "both": 0.5, "car": 1}[own.objective], len(answer) + 1
        if answer and rng.random() < masking.blanks:
            return mask_blanks(prompt, answer, {}, vocabulary, rng, car)
        if car and rng.random() >= masking.given:
            return mask_text(prompt, answer, vocabulary, set(range(size)), car)
        if not car and prompt.triples:  # Writing from nothing, AC meets positions past the text's end.
            answer = answer + [vocabulary.ends[0]] * rng.randint(0, 4)
            size = len(answer) + 1
        count = math.ceil(masking.ratio * size) if masking.ratio else noise.count(size, rng)
        return mask_text(prompt, answer, vocabulary, noise.offsets(0, size, count, rng), car)
