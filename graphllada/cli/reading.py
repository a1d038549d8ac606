"""The options that say which facts are spoken, and by what names."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from graphllada.errors import InputError
from graphllada.graphs.readers.files import read_text
from graphllada.settings import ReadingSettings, override, parse, read_toml


def _many(flag: str, metavar: str, help: str) -> Any:
    return Annotated[list[str] | None, Option(flag, metavar=metavar, help=f"{help} Repeatable.")]


OPTIONS = {
    "rules": Annotated[Path | None, Option(help="A TOML file that holds the options from here to --query.")],
    "language": Annotated[str | None, Option(help="Of the labels to prefer. By default, en.")],
    "name_properties": _many("--name-property", "PROPERTY", "Names nodes, ahead of rdfs:label and the like."),
    "labels": _many("--labels", "FILE", "RDF that only gives names."),
    "contexts": _many("--context", "[ADDRESS=]FILE", "A JSON-LD context that the input names by its address."),
    "include": _many("--include", "RELATION", "Speak only these."),
    "exclude": _many("--exclude", "RELATION", "Leave this out."),
    "reword": _many("--reword", "RELATION=WORDS", "Other words for a relation."),
    "units": _many("--unit", "RELATION=UNIT", "The unit of a relation's numbers."),
    "about": _many("--about", "NODE", "Write only about this entity, given by IRI or name."),
    "hops": Annotated[int | None, Option(min=0, help="Also write about entities this many links from those.")],
    "query": Annotated[str | None, Option(help="A SPARQL CONSTRUCT, or a file with one. Its result is spoken.")],
}


def reading_settings(rules: Path | None, **given: Any) -> ReadingSettings:
    """Flags add to the file's lists and tables, and replace its other values."""
    values = asdict(_read_rules(rules)) if rules else asdict(ReadingSettings())
    for name, value in given.items():
        if isinstance(values[name], dict):
            values[name] |= dict(map(_pair, value or []))
        elif value is not None:
            values[name] = [*values[name], *value] if isinstance(values[name], tuple) else value
    if (query := values["query"]) and "{" not in query:
        values["query"] = read_text(Path(query))
    return override(ReadingSettings(), **values)


def _read_rules(path: Path) -> ReadingSettings:
    settings = parse(ReadingSettings, read_toml(path, "rules file"), str(path))
    contexts = [context.rpartition("=") for context in settings.contexts]
    # The files that it names lie beside it.
    return override(
        settings,
        labels=[path.parent / file for file in settings.labels],
        contexts=[f"{address}{sign}{path.parent / file}" for address, sign, file in contexts],
        query=str(path.parent / settings.query) if settings.query and "{" not in settings.query else None,
    )


def _pair(written: str) -> tuple[str, str]:
    relation, _, value = written.rpartition("=")
    if not relation.strip() or not value.strip():
        raise InputError(f"{written!r} needs a relation, an equals sign and a value, as in length=seconds.")
    return relation, value
