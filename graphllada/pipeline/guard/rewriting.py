"""Checking each text, and writing it again until it passes: another way, in smaller pieces, and last plainly."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from graphllada.graphs.cutting import Facts, cut, halves
from graphllada.graphs.plain import plain, quoted
from graphllada.graphs.qualifiers import gathered
from graphllada.models.checker.checker import shipped_checker
from graphllada.models.checker.entailment import Entailment
from graphllada.models.graph_model import GraphModel
from graphllada.pipeline.guard.checks import find_problems, misjoined_clauses, repeated_nodes, unfollowed_clauses
from graphllada.pipeline.guard.reading import other_fillings, read
from graphllada.pipeline.guard.relations import Relations
from graphllada.pipeline.guard.tasks import Task
from graphllada.pipeline.guard.verifying import verify
from graphllada.pipeline.infilling.filling import fill
from graphllada.pipeline.jobs import Draft, FillJob, Job, KeepJob, Passage, Problem, QuoteJob, Write, WriteJob
from graphllada.pipeline.rendering import Renderer, assemble, repairs_for
from graphllada.pipeline.results import Method
from graphllada.pipeline.writing import Writer
from graphllada.settings import DecodingSettings

# What is added to `literal` in each retry. Among several facts, the larger pulls would break sentences.
_PULLS, _PULLS_ALONE = (2.0,), (4.0, 6.0)


class Guard:
    def __init__(self, model: GraphModel, settings: DecodingSettings, judge: Entailment | None) -> None:
        self.settings, self.judge, self.relations = settings, judge, Relations(model.relations, settings.strict_rdf)
        self.checker = shipped_checker(model.device) if settings.check and model.settings.reads_graphs else None
        renderer = Renderer(repairs_for(settings), self.relations.is_familiar)
        self.writer = Writer(model, settings, renderer)
        self._refiller = Writer(
            model, _another_way(settings, model, self._literal(_PULLS[0])), renderer, all_literal=True
        )
        # With one position a block and no sampling, a retry differs only in its prompt's `literal`.
        self._rewriter = self.writer if settings.block == 1 and not settings.temperature else self._refiller

    def write(self, jobs: Sequence[Job], freely: Write | None = None) -> list[list[Passage]]:
        """One passage for each job, or several where it had to be split. n facts take fewer than 5n attempts.

        `freely` takes the place of `write_freely`.
        """
        filled = iter(self._fill([job for job in jobs if isinstance(job, FillJob)]))
        free = iter((freely or self.write_freely)([job for job in jobs if isinstance(job, WriteJob)]))

        def passages(job: Job) -> list[Passage]:
            match job:
                case FillJob():
                    return [next(filled)]
                case KeepJob():
                    return [job.passage]
                case QuoteJob():
                    return [_by_rule(job.triples, "quotation")]
            return next(free)

        return list(map(passages, jobs))

    def write_freely(self, jobs: Sequence[WriteJob]) -> list[list[Passage]]:
        tasks = list(map(self.begin, jobs))
        while not all(task.is_done for task in tasks):
            self.advance(tasks)
        return list(map(self.passages, tasks))

    def begin(self, job: WriteJob) -> Task:
        if not self.writer.fits(job.triples):
            return Task(job, [], parts=self._parts(job, None))
        pulls = _PULLS_ALONE if len(job.triples) == 1 else _PULLS
        retries = [replace(job, literal=self._literal(pull)) for pull in pulls] if self.settings.rewrites else []
        return Task(job, [job, *retries])

    def advance(self, tasks: Sequence[Task]) -> None:
        """One attempt at each piece that waits for one. First attempts and retries share batches where they can."""
        waiting = defaultdict[Writer, list[Task]](list)
        for task in (own for whole in tasks for own in whole.waiting()):
            waiting[self._rewriter if task.attempt else self.writer].append(task)
        for writer, own in waiting.items():
            for task, attempt in zip(own, self._attempt(writer, [task.to_try[0] for task in own]), strict=True):
                task.record(attempt)
                if not task.to_try:
                    task.parts = self._parts(task.job, attempt)

    def passages(self, task: Task) -> list[Passage]:
        """Of a task that is done."""
        if task.attempt and not (task.attempt.problems and self.settings.guard):
            return [task.attempt]
        split = [passage for part in task.parts for passage in self.passages(part)]
        first, *rest = split or [_by_rule((triple,), "template") for triple in task.job.triples]
        return [replace(first, rejected=(*task.faults, *first.rejected)), *rest]

    def _literal(self, pull: float) -> float:
        return self.settings.literal + pull if self.settings.literal or self.writer.model.settings.notes else 0

    def _parts(self, job: WriteJob, attempt: Passage | None) -> list[Task]:
        failed = attempt is None or (attempt.problems and self.settings.rewrites)
        if not failed or len(job.triples) == 1:
            return []
        return list(map(self.begin, _smaller(job, attempt.problems if attempt else ())))

    def _fill(self, jobs: Sequence[FillJob]) -> list[Passage]:
        """Nothing may take a template's place, so the better of two attempts is kept, with its problems."""

        def attempt(writer: Writer, own: Sequence[FillJob], stretch: int) -> list[Passage]:
            filled = list(map(self._checked, fill(writer, own, stretch), own))
            others = (other_fillings(one) if self.checker and self.settings.guard else () for one in filled)
            return self._verified(
                self._first_sound([[one, *more] for one, more in zip(filled, others, strict=True)]), own
            )

        passages = attempt(self.writer, jobs, 1)
        if self.settings.rewrites:
            failed = [number for number, passage in enumerate(passages) if passage.problems]
            for number, other in zip(failed, attempt(self._refiller, [jobs[n] for n in failed], 2), strict=True):
                if len(other.problems) < len(passages[number].problems):
                    passages[number] = replace(other, rejected=tuple(own.message for own in passages[number].problems))
        for number, job in enumerate(jobs):
            message, passage = f"has no room in its template for {len(job.left_over):,} more facts", passages[number]
            problems = (*passage.problems, *(Problem(message, triple) for triple in job.left_over))
            passages[number] = replace(passage, triples=passage.triples + job.left_over, problems=problems)
        return passages

    def _attempt(self, writer: Writer, jobs: Sequence[WriteJob]) -> list[Passage]:
        """Each job's likeliest draft, or with the guard on, the likeliest of those with the fewest problems."""

        def candidates(drafts: Sequence[Draft], job: WriteJob) -> list[Passage]:
            checked = [self._checked(draft, job) for draft in (drafts if self.settings.guard else drafts[:1])]
            checked.sort(key=lambda passage: len(passage.problems))
            return [checked[0], *(passage for passage in checked[1:] if not passage.problems)]

        sure = self.settings.least_score if self.settings.rewrites else 0.0
        return self._verified(self._first_sound(list(map(candidates, writer.write(jobs), jobs)), sure), jobs)

    def _first_sound(self, candidates: Sequence[Sequence[Passage]], sure: float = 0.0) -> list[Passage]:
        """Of each job's, the first that the checker passes, or else the first."""
        chosen = [own[0] for own in candidates]
        if self.checker is None:
            return chosen
        chosen = read(self.checker, chosen, sure)
        others = [(n, other) for n, own in enumerate(candidates) if chosen[n].problems for other in own[1:]]
        for (number, _), other in zip(others, read(self.checker, [other for _, other in others], sure), strict=True):
            if chosen[number].problems and not other.problems:
                chosen[number] = other
        return chosen

    def _verified(self, passages: list[Passage], jobs: Sequence[Job]) -> list[Passage]:
        if self.judge is None:
            return passages
        # A text that will be replaced anyway is not worth the entailment model's time.
        asked = [
            n
            for n, passage in enumerate(passages)
            if isinstance(jobs[n], FillJob) or not (passage.problems and self.settings.guard)
        ]
        cases = [(passages[n].text, passages[n].mentions, triple) for n in asked for triple in passages[n].triples]
        verdicts = iter(verify(self.judge, cases))
        for number in asked:
            passage = passages[number]
            doubted = [triple for triple in passage.triples if not next(verdicts)]
            doubts = (Problem(f"is not found to state “{' | '.join(t.names):.200}”", t) for t in doubted)
            passages[number] = replace(passage, problems=(*passage.problems, *doubts), verified=True)
        return passages

    def _checked(self, draft: Draft, job: WriteJob | FillJob) -> Passage:
        triples = draft.prompt.triples
        problems = [Problem("does not end")] * (not draft.decoded.ended)
        problems += [Problem("has a name with no words to state its fact")] * draft.bare_names
        problems += find_problems(
            draft.text,
            draft.mentions,
            triples,
            job.people,
            draft.fixed,
            self.relations.is_familiar,
            by_patterns=self.checker is None,
        )
        # A template's author has chosen the words for its relations.
        if isinstance(job, WriteJob):
            problems += unfollowed_clauses(draft.text, job.triples)
            problems += misjoined_clauses(draft.text, draft.mentions, job.triples)
        if isinstance(job, WriteJob) and self.writer.node_tokens:
            if self.settings.checks_relations:
                bare = [triple for triple in triples if not triple.clause]
                problems += self.relations.misworded(draft.text, draft.mentions, bare, job.out_of_domain)
            if self.settings.checks_relations and repeated_nodes(draft.mentions, triples):
                problems.append(Problem("names a node more often than it has facts"))
        return Passage(
            gathered(triples), draft.text, draft.mentions, "model", draft, tuple(problems), repairs=draft.repairs
        )


def _another_way(settings: DecodingSettings, model: GraphModel, literal: float) -> DecodingSettings:
    return replace(
        settings,
        order="confidence" if settings.order == "left-to-right" else "left-to-right",
        block=1 if model.settings.attention == "blocks" else settings.block,
        steps=0,
        literal=literal,
        seed=settings.seed + 1,
    )


def _smaller(job: WriteJob, problems: Sequence[Problem]) -> list[WriteJob]:
    """The facts that went wrong are set apart from the others, if they can be told."""
    faulty = [problem.fact for problem in problems]
    terms = {(fact.qualifies or fact).terms for fact in faulty if fact}
    sound = [triple for triple in job.triples if triple.terms not in terms]
    if not faulty or None in faulty:
        return [replace(job, triples=half) for half in halves(job.triples)]
    alone = [(triple,) for triple in job.triples if triple.terms in terms]
    pieces = sorted([*cut(sound, len(sound)), *alone], key=lambda piece: min(map(job.triples.index, piece)))
    return [replace(job, triples=piece) for piece in pieces]


def _by_rule(triples: Facts, method: Method) -> Passage:
    (triple,) = triples
    text, mentions, _ = assemble(quoted(triple) if method == "quotation" else plain(triple, triple.past))
    return Passage(triples, text, mentions, method)
