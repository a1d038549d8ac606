"""Options that several commands share."""

import inspect
from collections.abc import Callable, Mapping
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from graphllada import settings
from graphllada.graphs.readers import formats
from graphllada.graphs.templates import parse_template

Format = Annotated[formats.Format | None, Option(help="The input's format, if its suffix and content do not tell.")]
Device = Annotated[str | None, Option(help="Such as cpu or cuda. By default, a GPU if there is one.")]
Precision = Annotated[settings.Precision | None, Option(help="Of the backbone. By default, as trained or published.")]
Model = Annotated[str | None, Option(help="A trained model or a bare LLaDA or Dream: folder or Hub name.")]
Checker = Annotated[str | None, Option(help="The entailment model's Hub name or folder.")]
CacheFile = Annotated[
    Path, Option(envvar="GRAPHLLADA_CACHE", help="Where texts and verdicts are kept, so that a stopped run continues.")
]
NoCache = Annotated[bool, Option("--no-cache", help="Keep nothing, and reuse nothing.")]
CACHE = Path("~/.cache/graphllada/evaluate.sqlite")

_PRESET = Annotated[settings.Preset | None, Option(help="Trades quality for speed. Other options override it.")]
_DECODING = {
    "template": Annotated[
        str | None, Option(help="Text to write around: {} is a blank, {:5} has five tokens, and {{ is a brace.")
    ],
    "generation": Annotated[
        settings.Generation | None, Option(help="ac fills positions in any order, and car from left to right.")
    ],
    "guard": Annotated[
        bool | None, Option("--guard/--no-guard", help="Write a failing text again, and in the end by template.")
    ],
    "strict_rdf": Annotated[
        bool | None, Option("--strict-rdf/--no-strict-rdf", help="Want every RDF property's own words in its text.")
    ],
    "guess_kinds": Annotated[
        bool | None, Option("--guess-kinds/--no-guess-kinds", help="Keep a noun such as “the novel” before a name.")
    ],
    "verify": Annotated[bool | None, Option("--verify/--no-verify", help="Check each fact with an entailment model.")],
    "verifier": Annotated[str | None, Option(help="That model's Hub name or folder.")],
    "lists": Annotated[int | None, Option(min=0, help="This many values of a relation become one list. 0 never.")],
    "piece": Annotated[int | None, Option(min=0, help="Facts in each piece of a graph that must be cut.")],
    "lambda_": Annotated[float | None, Option("--lambda", min=0, max=1, help="Below 1, commits sentence ends later.")],
    "order": Annotated[settings.Order | None, Option(help="Which positions of a block are committed first.")],
    "steps": Annotated[int | None, Option(min=0, help="Steps for a whole canvas. 0 commits one position a step.")],
    "block": Annotated[int | None, Option(min=0, help="Positions per block. 0 makes the canvas one block.")],
    "threshold": Annotated[
        float | None, Option(min=0, max=1, help="Above 0, a step also commits every position this confident.")
    ],
    "int8": Annotated[bool | None, Option("--int8/--no-int8", help="Multiply in eight bits, on an x86 CPU.")],
    "shortlist": Annotated[
        int | None, Option(min=0, help="Above 0, writes only this many common tokens, the taught ones and the graph's.")
    ],
    "refresh": Annotated[
        int | None, Option(min=1, help="Under full attention, reads the prompt once in this many steps. 1 is exact.")
    ],
    "merge": Annotated[
        bool | None, Option("--merge/--no-merge", help="Keep a small backbone's weights with LoRA added in.")
    ],
    "temperature": Annotated[float | None, Option(min=0, help="Above 0, samples tokens.")],
    "guidance": Annotated[
        float | None, Option(min=0, help="Above 0, follows the graph more strongly, at twice the cost.")
    ],
    "coverage": Annotated[
        bool | None, Option("--coverage/--no-coverage", help="Keep a text from ending while a node is unmentioned.")
    ],
    "literal": Annotated[float | None, Option(min=0, help="How closely to keep to an unfamiliar relation's words.")],
    "plan": Annotated[
        bool | None, Option("--plan/--no-plan", help="Let the model order the facts, or keep the input's order.")
    ],
    "drafts": Annotated[int | None, Option(min=1, help="Write each piece in this many orders, and keep the best.")],
    "draft_floor": Annotated[
        float | None, Option(min=0, max=1, help="Skip an order that is less than this share as likely as the first.")
    ],
    "retries": Annotated[int | None, Option(min=0, help="Longer canvases for a text that does not end.")],
    "seed": Annotated[int | None, Option(min=0, help="For sampling and the random order.")],
    "batch_size": Annotated[int | None, Option(min=1, help="Pieces decoded together. Changes speed and memory only.")],
}


Command = Callable[..., None]


def with_options(own_options: Mapping[str, Any]) -> Callable[[Command], Command]:
    """Gives a command these options and one for each decoding setting, as its `**`. None keeps a default."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def checked(**arguments: Any) -> None:
            settings.override(settings.DecodingSettings(), **{name: arguments[name] for name in _DECODING})
            parse_template(arguments["template"] or "")
            command(**arguments)

        *own, _ = inspect.signature(command).parameters.values()
        keyword, kinds = inspect.Parameter.KEYWORD_ONLY, {**own_options, "preset": _PRESET, **_DECODING}
        added = [inspect.Parameter(name, keyword, default=None, annotation=kind) for name, kind in kinds.items()]
        checked.__signature__ = inspect.Signature([*own, *added])  # type: ignore[attr-defined]
        checked.__annotations__ = {parameter.name: parameter.annotation for parameter in [*own, *added]}
        return checked

    return decorate


with_decoding = with_options({})
