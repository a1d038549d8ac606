"""`graphllada report`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from graphllada.analysis.review import MOST_TEXTS, Review
from graphllada.cli.paths import refuse_clashes, write_file


def report(
    results: Annotated[Path, Argument(help="A .jsonl file that verbalize wrote.")],
    output: Annotated[Path, Option("--output", "-o", help="The HTML file to write.")],
    limit: Annotated[int, Option(min=1, help="The most texts to show.")] = MOST_TEXTS,
) -> None:
    """Write one offline page that shows each text beside its graph, flagged texts first."""
    from graphllada.pipeline.earlier import read_results

    refuse_clashes([results], [output])
    review = Review(limit)
    for result, _ in read_results(results):
        review.add(result)
    write_file(output, review.page(results.name))
