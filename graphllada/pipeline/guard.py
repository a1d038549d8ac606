"""Checking each text, and writing it again until it passes: another way, in smaller pieces, and last by template."""

from collections.abc import Sequence
from dataclasses import replace

from graphllada.graphs.cutting import Facts, cut, halves
from graphllada.graphs.phrasing import plain, quoted
from graphllada.models.entailment import Entailment
from graphllada.models.graph_model import GraphModel
from graphllada.pipeline.checks import Problem, Relations, find_problems
from graphllada.pipeline.passages import Job, Passage
from graphllada.pipeline.rendering import assemble
from graphllada.pipeline.results import Method
from graphllada.pipeline.verifying import verify
from graphllada.pipeline.writing import Draft, Writer
from graphllada.settings import DecodingSettings

# Added to `literal` for further attempts. Among several facts the larger ones would break sentences.
_PULL_AMONG_FACTS, _PULLS_ALONE = 2.0, (4.0, 6.0)


class Guard:
    def __init__(self, model: GraphModel, settings: DecodingSettings, judge: Entailment | None) -> None:
        self.settings, self.judge, self.relations = settings, judge, Relations(model.relations, settings.strict_rdf)
        self.writer = Writer(model, settings, self.relations)
        self._among, *self._alone = (
            Writer(model, _another_way(settings, model, pull), self.relations, all_literal=True)
            for pull in (_PULL_AMONG_FACTS, *_PULLS_ALONE)
        )

    def write(self, jobs: Sequence[Job]) -> list[list[Passage]]:
        """One passage for each job, or several where it had to be split. n facts take fewer than 5n attempts."""
        written = {n: [_by_rule(job.triples, "quotation")] for n, job in enumerate(jobs) if job.quoted}
        written |= {n: [job.kept] for n, job in enumerate(jobs) if job.kept}
        templated = {n: job for n, job in enumerate(jobs) if job.template}
        written |= {n: [passage] for n, passage in zip(templated, self._fill(list(templated.values())), strict=True)}
        written |= {n: [] for n, job in enumerate(jobs) if n not in written and not self.writer.fits(job.triples)}
        failed = [number for number, passages in written.items() if not passages]
        rejected = {number: ["is too long for the model"] for number in failed}
        waiting = [number for number in range(len(jobs)) if number not in written]
        retrying = self.settings.guard and self.settings.retries > 0

        def attempt(writer: Writer, numbers: Sequence[int]) -> None:
            for number, passage in zip(numbers, self._attempt(writer, [jobs[n] for n in numbers]), strict=True):
                written[number] = [replace(passage, rejected=tuple(rejected.setdefault(number, [])))]
                rejected[number] += [problem.message for problem in passage.problems]

        attempt(self.writer, waiting)
        if retrying:
            attempt(self._among, [n for n in waiting if written[n][0].problems and len(jobs[n].triples) > 1])
            for writer in self._alone:
                attempt(writer, [n for n in waiting if written[n][0].problems and len(jobs[n].triples) == 1])
        waiting = [number for number in waiting if written[number][0].problems and self.settings.guard]

        divisible = [n for n in failed + (waiting if retrying else []) if len(jobs[n].triples) > 1]
        parts = {number: _smaller(jobs[number], written[number]) for number in divisible}
        rewritten = iter(self.write([part for own in parts.values() for part in own]) if parts else [])
        for number in [*divisible, *(n for n in failed + waiting if n not in parts)]:
            if number in parts:
                first, *rest = (passage for _ in parts[number] for passage in next(rewritten))
            else:
                first, *rest = (_by_rule((triple,), "template") for triple in jobs[number].triples)
            written[number] = [replace(first, rejected=(*rejected[number], *first.rejected)), *rest]
        return [written[number] for number in range(len(jobs))]

    def _fill(self, jobs: Sequence[Job]) -> list[Passage]:
        """Nothing may take a template's place, so the better of two attempts is kept, with its problems."""
        passages = self._attempt(self.writer, jobs)
        if self.settings.guard and self.settings.retries:
            failed = [number for number, passage in enumerate(passages) if passage.problems]
            for number, other in zip(failed, self._attempt(self._among, [jobs[n] for n in failed], 2), strict=True):
                if len(other.problems) < len(problems := passages[number].problems):
                    passages[number] = replace(other, rejected=tuple(problem.message for problem in problems))
        for number, job in enumerate(jobs):
            message, passage = f"has no room in its template for {len(job.left_over):,} more facts", passages[number]
            problems = (*passage.problems, *(Problem(message, triple) for triple in job.left_over))
            passages[number] = replace(passage, triples=passage.triples + job.left_over, problems=problems)
        return passages

    def _attempt(self, writer: Writer, jobs: Sequence[Job], stretch: int = 1) -> list[Passage]:
        passages = [self._checked(draft, job) for draft, job in zip(writer.write(jobs, stretch), jobs, strict=True)]
        if self.judge is None:
            return passages
        # A text that will be replaced anyway is not worth the entailment model's time.
        read = [
            n
            for n, passage in enumerate(passages)
            if jobs[n].template or not (passage.problems and self.settings.guard)
        ]
        cases = [(passages[n].text, passages[n].mentions, triple) for n in read for triple in passages[n].triples]
        verdicts = iter(verify(self.judge, cases))
        for number in read:
            passage = passages[number]
            doubted = [triple for triple in passage.triples if not next(verdicts)]
            doubts = (Problem(f"is not found to state “{' | '.join(t.names):.200}”", t) for t in doubted)
            passages[number] = replace(passage, problems=(*passage.problems, *doubts), verified=True)
        return passages

    def _checked(self, draft: Draft, job: Job) -> Passage:
        triples = draft.prompt.triples
        problems = [Problem("does not end")] * (not draft.decoded.ended)
        problems += [Problem("has a name with no words to state its fact")] * draft.bare_names
        problems += find_problems(
            draft.text, draft.mentions, triples, job.people, draft.fixed, self.relations.is_familiar
        )
        # A template's author has chosen the words for its relations.
        if self.writer.pointing and self.settings.literal and not job.template:
            problems += self.relations.misworded(draft.text, draft.mentions, triples)
        return Passage(triples, draft.text, draft.mentions, "model", draft, tuple(problems))


def _another_way(settings: DecodingSettings, model: GraphModel, pull: float) -> DecodingSettings:
    return replace(
        settings,
        order="confidence" if settings.order == "left-to-right" else "left-to-right",
        block=1 if model.settings.attention == "blocks" else settings.block,
        steps=0,
        literal=settings.literal and settings.literal + pull,
        seed=settings.seed + 1,
    )


def _smaller(job: Job, attempt: Sequence[Passage]) -> list[Job]:
    """The facts that went wrong are set apart from the others, if they can be told."""
    faulty = [problem.fact for passage in attempt for problem in passage.problems]
    terms = {fact.terms for fact in faulty if fact}
    sound = [triple for triple in job.triples if triple.terms not in terms]
    if not faulty or None in faulty:
        return [replace(job, triples=half) for half in halves(job.triples)]
    alone = [(triple,) for triple in job.triples if triple.terms in terms]
    pieces = sorted([*cut(sound, len(sound)), *alone], key=lambda piece: min(map(job.triples.index, piece)))
    return [replace(job, triples=piece) for piece in pieces]


def _by_rule(triples: Facts, method: Method) -> Passage:
    (triple,) = triples
    return Passage(triples, *assemble((quoted if method == "quotation" else plain)(triple)), method)
