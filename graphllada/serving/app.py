"""The routes."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from importlib.metadata import version
from importlib.resources import files
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.responses import HTMLResponse
from pydantic import BaseModel
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import ClientDisconnect

from graphllada.errors import InputError
from graphllada.graphs.rules import Rules
from graphllada.graphs.triples import Graph
from graphllada.models.checker.checker import shipped_checker
from graphllada.pipeline.checking import Pair, TextCheck, check_pairs, pairs_of
from graphllada.pipeline.guard.tasks import Underway
from graphllada.pipeline.inputs import as_graphs
from graphllada.pipeline.results import Result
from graphllada.pipeline.verbalizer import Verbalizer
from graphllada.serving.batching import Batcher, FullError, Work
from graphllada.serving.bodies import MAX_BYTES, TooLargeError, body_schema, graphs_in
from graphllada.settings import ReadingSettings

# About what a fact takes to check.
_CHARACTERS_PER_FACT = 100


class Texts(BaseModel):
    results: list[Result]


class Checks(BaseModel):
    results: list[TextCheck]


class Refusal(BaseModel):
    error: str


_REFUSALS: dict[int | str, dict[str, Any]] = {
    status: {"model": Refusal, "description": cause}
    for status, cause in {
        400: "The request is malformed.",
        413: "The request is too large.",
        415: "The body is not declared as JSON.",
        503: "The queue is full.",
    }.items()
}


def create_app(
    verbalizer: Verbalizer,
    decoding: Mapping[str, Any],
    reading: ReadingSettings,
    queue: int,
    hosts: Sequence[str] = ("*",),
) -> FastAPI:
    """`queue` is how many facts may wait. A request must name one of the `hosts`."""
    verbalizer.prepare(**decoding)
    batcher, rules = Batcher(queue), Rules(reading)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        batcher.close()

    # FastAPI's own pages would fetch their scripts from another host.
    app = FastAPI(title="graphllada", version=version("graphllada"), docs_url=None, redoc_url=None, lifespan=lifespan)
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=hosts)

    def write(graphs: Sequence[Underway]) -> list[dict[str, Any] | None]:
        return [None if own is None else own.to_dict() for own in verbalizer.advance(graphs, **decoding)]

    def read(pairs: Sequence[Pair]) -> list[dict[str, Any]]:
        return [check.to_dict() for check in check_pairs(shipped_checker(verbalizer.model.device), pairs)]

    async def answer(request: Request, work: Work, items_of: Callable[[list[Graph]], Sequence[Any]]) -> Response:
        if request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
            return _json({"error": "the body must be JSON. Send the header Content-Type: application/json."}, 415)
        try:
            graphs = graphs_in(body := await _body_of(request), rules)
            size = max(1, sum(len(graph.triples) for graph in graphs), len(body) // _CHARACTERS_PER_FACT)
            return _json({"results": await asyncio.wrap_future(batcher.submit(work, items_of(graphs), size))})
        except InputError as error:
            return _json({"error": str(error)}, 413 if isinstance(error, TooLargeError) else 400)
        except FullError:
            return _json({"error": "the queue is full. Try again shortly."}, 503, {"Retry-After": "1"})

    @app.post("/verbalize", response_model=Texts, responses=_REFUSALS, openapi_extra=body_schema())
    async def verbalize(request: Request) -> Response:
        """A text for each graph."""
        return await answer(request, write, lambda graphs: list(map(Underway, as_graphs(graphs))))

    @app.post("/check", response_model=Checks, responses=_REFUSALS, openapi_extra=body_schema("text"))
    async def check(request: Request) -> Response:
        """Whether each text states its graph's facts and adds nothing."""
        return await answer(request, read, lambda graphs: list(pairs_of(graphs)))

    @app.get("/health")
    async def health() -> dict[str, str]:
        """It answers once the model is loaded."""
        return {"status": "ok"}

    @app.get("/", include_in_schema=False)
    async def page() -> HTMLResponse:
        return HTMLResponse((files(__package__) / "page.html").read_bytes())

    return app


async def _body_of(request: Request) -> bytes:
    body = bytearray()
    try:
        async for chunk in request.stream():
            if len(body := body + chunk) > MAX_BYTES:
                raise TooLargeError(f"the body is over {MAX_BYTES >> 20} MiB. Send the graphs in several requests.")
    except ClientDisconnect as error:
        raise InputError("the body was cut off. Send it again.") from error
    return bytes(body)


def _json(values: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    """In ASCII, since a message may quote half of a character."""
    return Response(json.dumps(values), status, headers, "application/json")
