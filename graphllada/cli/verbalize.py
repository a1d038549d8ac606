"""`graphllada verbalize`"""

import logging
import sys
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

import graphllada
from graphllada.bulk.journal import check_output, journal_of, version_to_resume
from graphllada.bulk.outputs import OutputFormat, output_format
from graphllada.bulk.set_aside import BAD_RECORDS, SetAside
from graphllada.bulk.tally import describe
from graphllada.bulk.updates import PreviousRun, read_results
from graphllada.cli import options, reading
from graphllada.cli.console import progress_bar
from graphllada.errors import InputError
from graphllada.files.atomic import is_stream, write_file
from graphllada.files.claims import JOURNAL, Unnamed, claim
from graphllada.graphs.corpus import Corpus
from graphllada.graphs.ledger import Ledger
from graphllada.graphs.readers.reading import STANDARD_INPUT
from graphllada.models.storage.shipped import DEFAULT_OF_FORMAT_1, files_of_model
from graphllada.pipeline.results import Result
from graphllada.processes import Processes, is_main_process, process_count
from graphllada.settings import DecodingSettings, ModelSettings

if TYPE_CHECKING:
    from graphllada.pipeline.verbalizer import Verbalizer

_LONG_RUNS, _BESIDE = "Long runs", "Files beside the output"
_LARGE = 10_000
"""From this many facts on, drafts are reused."""
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Outputs:
    texts: Path | None
    format: OutputFormat
    resume: bool
    report: Path | None
    trace: Path | None
    set_aside: list[SetAside]


@options.with_options(reading.OPTIONS)
def verbalize(
    inputs: Annotated[
        list[Path] | None,
        Argument(help="Files or folders of RDF, tables, property graphs or JSON Lines. None, or -, is standard input."),
    ] = None,
    output: Annotated[Path | None, Option("--output", "-o", help="A .txt, .jsonl, .csv, .nt or .ttl file.")] = None,
    to: Annotated[OutputFormat | None, Option(help="The output's format, if its suffix does not tell.")] = None,
    model: options.Model = None,
    report: Annotated[Path | None, Option(help="An HTML page for reviewing the texts.")] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Show the named pieces, and estimate the time.")] = False,
    resume: Annotated[
        bool, Option("--resume", help="Continue the output of a run that was stopped.", rich_help_panel=_LONG_RUNS)
    ] = False,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Replace the output of a run that was stopped.", rich_help_panel=_LONG_RUNS)
    ] = False,
    revise: Annotated[
        Path | None,
        Option(
            help="An earlier .jsonl output. Its sentences are kept where their facts are unchanged.",
            rich_help_panel=_LONG_RUNS,
        ),
    ] = None,
    skip_bad: Annotated[
        bool, Option("--skip-bad", help="Set bad records aside in OUTPUT.bad.jsonl.", rich_help_panel=_BESIDE)
    ] = False,
    skipped: Annotated[
        Path | None, Option(help="A JSON Lines file for each skipped triple and its reason.", rich_help_panel=_BESIDE)
    ] = None,
    trace: Annotated[
        Path | None,
        Option(help="A file for the order in which tokens were committed, for analyze.", rich_help_panel=_BESIDE),
    ] = None,
    format: options.Format = None,
    device: options.Device = None,
    precision: options.Precision = None,
    threads: options.Threads = None,
    **decoding: Any,
) -> None:
    """Write one line of text for each graph, in input order."""
    settings, read = reading.reading_settings(**{name: decoding.pop(name) for name in reading.OPTIONS})
    inputs, to = _inputs(inputs), output_format(output, to)
    bad = Path(f"{output or 'graphllada'}.bad.jsonl") if skip_bad else None
    if report and resume and to != "jsonl":
        raise InputError("--report needs the earlier texts' records, so it can be resumed only with a .jsonl output.")
    reads = [
        *inputs,
        *read,
        *reading.read_beside(inputs, settings),
        revise,
        *files_of_model(model),
        *files_of_model(decoding["verifier"]),
        *["/dev/stdin"] * (STANDARD_INPUT in inputs),
    ]
    unnamed = [Unnamed(journal_of(output), JOURNAL)] if output and not is_stream(output) else []
    unnamed += [Unnamed(bad, BAD_RECORDS)] if bad else []
    processes = Processes()
    with ExitStack() as stack:
        processes.lead(lambda: stack.enter_context(claim(reads, [output, skipped, report, trace], unnamed)))
        if not dry_run:
            processes.lead(lambda: check_output(output, resume, overwrite))
        is_format_1 = resume and processes.lead(lambda: version_to_resume(output)) == 1
        if is_format_1 and model in (None, "default"):
            model = DEFAULT_OF_FORMAT_1

        def load() -> "Verbalizer":
            return graphllada.load(
                model, device=device or processes.device, precision=precision or "auto", threads=threads
            )

        ledger, set_aside = _ledger(skipped, bad, stack)
        previous = PreviousRun(revise, stack) if revise else None
        corpus = stack.enter_context(Corpus(inputs, format, settings, ledger=ledger))
        if dry_run:
            _dry_run(corpus, previous, load() if model or device or precision or decoding["verify"] else None, decoding)
        else:
            verbalizer = load()
            if is_format_1:  # An order or a λ did not widen the blocks then.
                decoding["block"] = verbalizer.settings(**decoding | {"order": None, "lambda_": None}).block
            else:
                decoding |= _reuse_by_size(corpus, verbalizer.model.settings, verbalizer.settings(**decoding))
            _run(
                corpus,
                previous,
                verbalizer,
                _Outputs(output, to, resume, report, trace, set_aside),
                processes,
                decoding,
            )
        for own in set_aside:
            own.place()
    if ledger.bad_records:
        log.warning("%s bad records are not in these counts, and are set aside in %s.", f"{ledger.bad_records:,}", bad)


def _inputs(given: list[Path] | None) -> list[Path]:
    if not given and sys.stdin.isatty():
        raise InputError("there is no input. Name a file, or pipe one in.")
    inputs = given or [STANDARD_INPUT]
    if inputs.count(STANDARD_INPUT) > (process_count() == 1):
        raise InputError("standard input can be read only once, by one process. Save it as a file.")
    return inputs


def _reuse_by_size(corpus: Corpus, model: ModelSettings, settings: DecodingSettings) -> dict[str, bool]:
    is_open = model.node_tokens and settings.reuse is None
    return {"reuse": True} if is_open and corpus.ledger.spoken >= _LARGE else {}


def _ledger(skipped: Path | None, bad: Path | None, stack: ExitStack) -> tuple[Ledger, list[SetAside]]:
    ledger, lists = Ledger(on_bad=(lambda error, record: None) if bad else None), []
    if skipped and is_main_process():
        lists.append(triples := SetAside(skipped, stack))
        ledger.on_skip = lambda terms, reason: triples.write(terms=terms, reason=reason)
    if bad and is_main_process():
        lists.append(records := SetAside(bad, stack))
        ledger.on_bad = lambda error, record: records.write(error=str(error), record=record)
    return ledger, lists


def _dry_run(
    corpus: Corpus, previous: PreviousRun | None, verbalizer: "Verbalizer | None", decoding: dict[str, Any]
) -> None:
    from graphllada.bulk import preview

    cutter_for = verbalizer.cutter if verbalizer else preview.default_cutter
    cutter = cutter_for(**decoding)
    cutter = cutter_for(**decoding | _reuse_by_size(corpus, cutter.model, cutter.decoding))
    found = preview.preview(corpus, cutter, sys.stdout.write if is_main_process() else len, previous)
    sys.stdout.flush()
    if verbalizer:
        seconds, basis = preview.seconds_by_trial(found, verbalizer, **decoding), "timed on a sample"
    else:
        seconds, basis = preview.seconds_by_arithmetic(found), "from this CPU's speed"
    log.info("%s\nTexts: %s, in %s pieces", corpus.ledger, f"{found.texts:,}", f"{found.pieces:,}")
    log.info("Estimated time: about %s, %s", preview.in_words(seconds / process_count()), basis)


def _run(
    corpus: Corpus,
    previous: PreviousRun | None,
    verbalizer: "Verbalizer",
    outputs: _Outputs,
    processes: Processes,
    decoding: dict[str, Any],
) -> None:
    from graphllada.analysis.review import Review
    from graphllada.bulk.run import run_bulk

    verbalizer.prepare(**decoding)
    corpus.check_templates(lambda graph: verbalizer.require_room(graph, **decoding))
    if shapes := verbalizer.shape_drafts(**decoding):
        log.info("Pieces of one shape share a draft. --no-reuse writes each by itself.")
    review, path, resume = Review(), outputs.texts, outputs.resume
    # Texts that scroll by in the terminal are progress enough.
    with progress_bar(is_main_process() and (path is not None or not sys.stdout.isatty())) as bar:
        task = bar.add_task("Verbalizing", total=len(corpus))

        def observe(done: int, result: Result) -> None:
            bar.update(task, completed=done)
            for own in outputs.set_aside:
                own.place()
            for problem in result.problems:
                log.warning("%s: the text %s.", result.id, problem)
            if outputs.report and not resume:
                review.add(result)

        tally = run_bulk(
            verbalizer,
            corpus,
            path,
            outputs.format,
            resume=resume,
            previous=previous,
            trace=outputs.trace,
            processes=processes,
            observe=observe,
            **decoding,
        )
    if outputs.report and is_main_process():
        for result, _ in read_results(path) if path and resume else []:
            review.add(result)
        write_file(outputs.report, review.page(path.name if path else "a run", str(corpus.ledger)))
    log.info("%s\n%s", corpus.ledger, describe(tally))
    if shapes and (pieces := processes.total(shapes.pieces)):
        log.info(
            "Pieces: %s, of which %.1f%% reused a draft",
            f"{pieces:,}",
            100 - 100 * processes.total(shapes.written) / pieces,
        )
