"""`graphllada verbalize`"""

import logging
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

import graphllada
from graphllada.cli import options, reading
from graphllada.cli.console import progress_bar
from graphllada.cli.paths import SideFile, refuse_clashes, write_file
from graphllada.errors import InputError
from graphllada.graphs.corpus import Corpus
from graphllada.graphs.ledger import Ledger
from graphllada.graphs.readers.reading import STANDARD_INPUT
from graphllada.pipeline.earlier import EarlierRun, read_results
from graphllada.pipeline.journal import check_output
from graphllada.pipeline.outputs import OutputFormat, output_format
from graphllada.pipeline.results import Result
from graphllada.pipeline.sharing import Team, is_main_process, process_count
from graphllada.pipeline.tally import describe

if TYPE_CHECKING:
    from graphllada.pipeline.verbalizer import Verbalizer

log = logging.getLogger(__name__)


@options.with_options(reading.OPTIONS)
def verbalize(
    inputs: Annotated[
        list[Path] | None,
        Argument(help="RDF, WebNLG, LAGRANGE, DART, JSON Lines, CSV or TSV files. None, or -, is standard input."),
    ] = None,
    output: Annotated[Path | None, Option("--output", "-o", help="A .txt, .jsonl, .csv, .nt or .ttl file.")] = None,
    to: Annotated[OutputFormat | None, Option(help="The output's format, if its suffix does not tell.")] = None,
    model: options.Model = None,
    revise: Annotated[
        Path | None, Option(help="An earlier .jsonl output. Its sentences are kept where their facts are unchanged.")
    ] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Show the named pieces, and estimate the time.")] = False,
    resume: Annotated[bool, Option("--resume", help="Continue the output of a run that was stopped.")] = False,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace the output of a run that was stopped.")] = False,
    skip_bad: Annotated[bool, Option("--skip-bad", help="Set bad records aside in OUTPUT.bad.jsonl.")] = False,
    skipped: Annotated[Path | None, Option(help="A JSON Lines file for each skipped triple and its reason.")] = None,
    report: Annotated[Path | None, Option(help="An HTML page for reviewing the texts.")] = None,
    trace: Annotated[
        Path | None, Option(help="A file for the order in which tokens were committed, for analyze.")
    ] = None,
    format: options.Format = None,
    device: options.Device = None,
    precision: options.Precision = None,
    **decoding: Any,
) -> None:
    """Write one line of text for each graph, in input order."""
    settings = reading.reading_settings(**{name: decoding.pop(name) for name in reading.OPTIONS})
    inputs, to = _inputs(inputs), output_format(output, to)
    bad = Path(f"{output or 'graphllada'}.bad.jsonl") if skip_bad else None
    refuse_clashes([*inputs, *settings.labels, *filter(None, [revise])], [output, skipped, report, trace, bad])
    if report and resume and to != "jsonl":
        raise InputError("--report needs the earlier texts' records, so it can be resumed only with a .jsonl output.")
    team = Team()
    if not dry_run:
        team.lead(lambda: check_output(output, resume, overwrite))

    def load() -> "Verbalizer":
        return graphllada.load(model, device=device or team.device, precision=precision or "auto")

    with ExitStack() as stack:
        ledger, side_files = _ledger(skipped, bad, stack)
        earlier = EarlierRun(revise, stack) if revise else None
        corpus = stack.enter_context(Corpus(inputs, format, settings, ledger=ledger))
        for file in side_files:
            file.finish()
        if dry_run:
            timed = model or device or precision or decoding["verify"]
            _dry_run(corpus, earlier, load() if timed else None, decoding)
        else:
            _run(corpus, earlier, load(), output, to, resume, report, trace, team, decoding)
    if ledger.bad_records:
        log.warning("%s bad records are not in these counts, and are set aside in %s.", f"{ledger.bad_records:,}", bad)


def _inputs(given: list[Path] | None) -> list[Path]:
    if not given and sys.stdin.isatty():
        raise InputError("there is no input. Name a file, or pipe one in.")
    inputs = given or [STANDARD_INPUT]
    if inputs.count(STANDARD_INPUT) > (process_count() == 1):
        raise InputError("standard input can be read only once, by one process. Save it as a file.")
    return inputs


def _ledger(skipped: Path | None, bad: Path | None, stack: ExitStack) -> tuple[Ledger, list[SideFile]]:
    ledger, files = Ledger(on_bad=(lambda error, record: None) if bad else None), []
    if skipped and is_main_process():
        files.append(skipped_file := SideFile(skipped, stack))
        ledger.on_skip = lambda terms, reason: skipped_file.write(terms=terms, reason=reason, format_version=1)
    if bad and is_main_process():
        files.append(bad_file := SideFile(bad, stack))
        ledger.on_bad = lambda error, record: bad_file.write(error=str(error), record=record, format_version=1)
    return ledger, files


def _dry_run(
    corpus: Corpus, earlier: EarlierRun | None, verbalizer: "Verbalizer | None", decoding: dict[str, Any]
) -> None:
    from graphllada.pipeline import preview

    cutter = verbalizer.cutter(**decoding) if verbalizer else preview.default_cutter(**decoding)
    found = preview.preview(corpus, cutter, sys.stdout.write if is_main_process() else len, earlier)
    sys.stdout.flush()
    if verbalizer:
        seconds, basis = preview.seconds_by_trial(found, verbalizer, **decoding), "timed on a sample"
    else:
        seconds, basis = preview.seconds_by_arithmetic(found), "from this CPU's speed"
    log.info("%s\nTexts: %s, in %s pieces", corpus.ledger, f"{found.texts:,}", f"{found.pieces:,}")
    log.info("Estimated time: about %s, %s", preview.in_words(seconds / process_count()), basis)


def _run(
    corpus: Corpus,
    earlier: EarlierRun | None,
    verbalizer: "Verbalizer",
    output: Path | None,
    to: OutputFormat,
    resume: bool,
    report: Path | None,
    trace: Path | None,
    team: Team,
    decoding: dict[str, Any],
) -> None:
    from graphllada.analysis.review import Review
    from graphllada.pipeline.bulk import run_bulk

    review = Review()
    # Texts that scroll by in the terminal are progress enough.
    with progress_bar(is_main_process() and (output is not None or not sys.stdout.isatty())) as bar:
        task = bar.add_task("Verbalizing", total=len(corpus))

        def observe(done: int, result: Result) -> None:
            bar.update(task, completed=done)
            for problem in result.problems:
                log.warning("%s: the text %s.", result.id, problem)
            if report and not resume:
                review.add(result)

        tally = run_bulk(
            verbalizer,
            corpus,
            output,
            to,
            resume=resume,
            earlier=earlier,
            trace=trace,
            team=team,
            observe=observe,
            **decoding,
        )
    if report and is_main_process():
        for result, _ in read_results(output) if output and resume else []:
            review.add(result)
        write_file(report, review.page(output.name if output else "a run", str(corpus.ledger)))
    log.info("%s\n%s", corpus.ledger, describe(tally))
