"""Statements on disk, numbered in the order they were read."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from graphllada.graphs.rdf.terms import Quad
from graphllada.graphs.scratch import scratch_database

MAX_NAMED_GRAPH = 1000
"""A named graph with more statements is a data set and not a record, so its subjects get a text each."""


class Row(NamedTuple):
    number: int
    subject: str
    predicate: str
    object: str
    graph: str


class Store:
    def __init__(self) -> None:
        self._database = scratch_database()
        self._database.execute("CREATE TABLE quads (s, p, o, g)")
        self.size = 0
        self.predicates: set[str] = set()
        self._uses = array("B", [0])

    def add(self, quads: Iterable[Quad], keep: str | None = None) -> range:
        """Adds one file, and gives its rows. Blank nodes are numbered, since parsers make up random ids.

        A blank node that starts with `keep` has been numbered already.
        """
        numbers: dict[str, str] = {}

        def numbered(blank: str) -> str:
            if keep and blank.startswith(keep) and len(blank) < 16:
                return blank
            if blank not in numbers:
                numbers[blank] = f"_:b{len(self._uses)}"
                self._uses.append(0)
            return numbers[blank]

        def rows() -> Iterator[Quad]:
            for subject, predicate, object_, graph in quads:
                self.predicates.add(predicate)
                if subject[0] == "_":
                    subject = numbered(subject)
                if object_[0] == "_":
                    object_ = numbered(object_)
                    self._uses[int(object_[3:])] = min(2, self.uses(object_) + 1)
                yield subject, predicate, object_, numbered(graph) if graph[:1] == "_" else graph

        first = self.size + 1
        self.size += self._database.executemany("INSERT INTO quads VALUES (?, ?, ?, ?)", rows()).rowcount
        return range(first, self.size + 1)

    def select(self, quads: Iterable[Quad]) -> Iterator[int]:
        """Adds those of the triples that are new, and gives the rows that are not among them."""
        run = self._database.execute
        run("CREATE TABLE picked (s, p, o, UNIQUE (s, p, o))")
        self._database.executemany("INSERT OR IGNORE INTO picked VALUES (?, ?, ?)", (quad[:3] for quad in quads))
        run("CREATE TABLE new AS SELECT * FROM picked EXCEPT SELECT s, p, o FROM quads")
        self.add(run("SELECT s, p, o, '' FROM picked NATURAL JOIN new ORDER BY picked.rowid"), keep="_:b")
        unpicked = "SELECT rowid FROM quads WHERE rowid <= ? AND NOT EXISTS (SELECT 1 FROM picked WHERE {})"
        same = "picked.s = quads.s AND picked.p = quads.p AND picked.o = quads.o"
        (new,) = run("SELECT count(*) FROM new").fetchone()
        return (number for (number,) in run(unpicked.format(same), [self.size - new]))

    def index(self) -> None:
        """Called once, when all is added."""
        run = self._database.execute
        large = "SELECT g FROM quads WHERE g != '' GROUP BY g HAVING count(*) > ?"
        run(f"UPDATE quads SET g = '' WHERE g IN ({large})", [MAX_NAMED_GRAPH])
        run("CREATE INDEX by_subject ON quads (s, p)")
        run("CREATE INDEX by_graph ON quads (g) WHERE g != ''")
        run("CREATE TABLE groups (first INTEGER PRIMARY KEY, g, s)")
        subject = "CASE g WHEN '' THEN s ELSE '' END"
        run(f"INSERT INTO groups SELECT min(rowid), g, {subject} FROM quads GROUP BY 2, 3 ORDER BY 1")

    def groups(self, rows: range) -> Iterator[tuple[str, str]]:
        """Each (named graph, "") and ("", subject outside them) whose first statement is among the rows."""
        query = "SELECT g, s FROM groups WHERE first >= ? AND first < ?"
        return self._database.execute(query, [rows.start, rows.stop])

    def uses(self, blank: str) -> int:
        """How many statements lead to a blank node: 0, 1, or 2 for more."""
        return self._uses[int(blank[3:])]

    def about(self, subject: str) -> list[Row]:
        return self._rows("s = ?", [subject])

    def within(self, graph: str) -> list[Row]:
        return self._rows("g = ? AND g != ''", [graph])

    def values(self, subject: str, predicates: Sequence[str]) -> list[Row]:
        if not (used := [predicate for predicate in predicates if predicate in self.predicates]):
            return []
        return self._rows(f"s = ? AND p IN ({','.join('?' * len(used))})", [subject, *used])

    def row(self, number: int) -> Row:
        return self._rows("rowid = ?", [number])[0]

    def __iter__(self) -> Iterator[Row]:
        return map(Row._make, self._database.execute("SELECT rowid, * FROM quads"))

    def close(self) -> None:
        self._database.close()

    def _rows(self, condition: str, values: Sequence[str | int]) -> list[Row]:
        return sorted(map(Row._make, self._database.execute(f"SELECT rowid, * FROM quads WHERE {condition}", values)))
