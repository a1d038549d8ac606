"""Options that several commands share. A decoding option that is not given keeps the model's own default."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Annotated, Any

from typer import Option

from graphllada.graphs.readers import formats
from graphllada.settings import DecodingSettings, override
from graphllada.settings import Order as OrderName

Format = Annotated[formats.Format | None, Option(help="The input's format, if its suffix and content do not tell.")]
Device = Annotated[str | None, Option(help="Such as cpu or cuda. By default, a GPU if there is one.")]
Lambda = Annotated[float | None, Option("--lambda", min=0, max=1, help="Below 1, commits sentence ends later.")]
Order = Annotated[OrderName | None, Option(help="Which positions of a block are committed first.")]
Steps = Annotated[int | None, Option(min=0, help="Steps for a whole canvas. 0 commits one position a step.")]
Block = Annotated[int | None, Option(min=0, help="Positions per block. 0 makes the canvas one block.")]
Temperature = Annotated[float | None, Option(min=0, help="Above 0, samples tokens.")]
Guidance = Annotated[float | None, Option(min=0, help="Above 0, follows the graph more strongly, at twice the cost.")]
Coverage = Annotated[
    bool | None, Option("--coverage/--no-coverage", help="Keep a text from ending while a node is unmentioned.")
]
Plan = Annotated[
    bool | None, Option("--plan/--no-plan", help="Let the model order the facts, or keep the input's order.")
]
Seed = Annotated[int | None, Option(min=0, help="For sampling and the random order.")]
BatchSize = Annotated[int | None, Option(min=1, help="Pieces decoded together. It changes speed and memory only.")]


def decoding(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """The decoding options among a command's arguments, checked before any model is loaded."""
    given = {field.name: arguments[field.name] for field in fields(DecodingSettings)}
    override(DecodingSettings(), **given)
    return given
