"""The `graphllada` command."""

import gc
import io
import logging
import sys

import typer

from graphllada.cli.analyze import analyze
from graphllada.cli.console import StderrHandler
from graphllada.cli.evaluate import evaluate
from graphllada.cli.report import report
from graphllada.cli.score import score
from graphllada.cli.train import train
from graphllada.cli.verbalize import verbalize
from graphllada.errors import InputError
from graphllada.pipeline.sharing import is_main_process

app = typer.Typer(
    help="Turn knowledge graphs into faithful text.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (verbalize, report, score, train, evaluate, analyze):
    app.command()(command)


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    gc.set_threshold(200_000, 50)  # Importing and reading make millions of small objects, and hardly a cycle.
    logger = logging.getLogger("graphllada")
    logger.setLevel(logging.INFO if is_main_process() else logging.ERROR)  # One process speaks for all.
    logger.handlers = [StderrHandler()]
    try:
        app(arguments, prog_name="graphllada")
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
