"""An XML parser that stays inside its file, and within the limits."""

from collections.abc import Callable
from xml.parsers import expat

from graphllada.errors import InputError
from graphllada.graphs.readers.files import MAX_NESTING, MAX_RECORD, too_deep, too_large


class XmlParser:
    def __init__(
        self,
        name: str,
        kind: str,
        start: Callable[[str, dict[str, str]], None],
        end: Callable[[str], None],
        text: Callable[[str], None],
    ) -> None:
        self._name, self._kind, self._start, self._end, self._text = name, kind, start, end, text
        self._depth = self._characters = self._unparsed = 0
        # expat itself refuses entities that multiply, from release 2.4 on.
        parser = self._parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._on_start, self._on_end
        parser.CharacterDataHandler = self._on_text
        parser.EntityDeclHandler = lambda entity, _, value, *rest: self._refuse(entity) if value is None else None
        parser.SkippedEntityHandler = lambda entity, _: self._refuse(entity)

    @property
    def where(self) -> str:
        return f"{self._name}:{self._parser.CurrentLineNumber}"

    def feed(self, data: bytes) -> None:
        """No data ends the document."""
        self._unparsed += len(data)
        if self._unparsed > 4 * MAX_RECORD:
            raise too_large(self.where)
        try:
            self._parser.Parse(data, not data)
        except InputError:
            raise
        except (expat.ExpatError, LookupError, ValueError) as error:
            cause = expat.ErrorString(error.code) if isinstance(error, expat.ExpatError) else error
            raise InputError(f"{self.where}: not valid {self._kind}: {cause}. Correct it there.") from error

    def _on_start(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth, self._characters, self._unparsed = self._depth + 1, 0, 0
        if self._depth > MAX_NESTING:
            raise too_deep(self.where)
        self._start(tag, attributes)

    def _on_end(self, tag: str) -> None:
        self._depth, self._characters = self._depth - 1, 0
        self._end(tag)

    def _on_text(self, text: str) -> None:
        self._characters += len(text)
        if self._characters > MAX_RECORD:
            raise too_large(self.where)
        self._text(text)

    def _refuse(self, entity: str) -> None:
        raise InputError(
            f"{self.where}: the entity {entity} lies outside the file, and is never fetched. "
            "Write its text into the file."
        )
