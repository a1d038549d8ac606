"""`graphllada serve`"""

import logging
import socket
from importlib.util import find_spec
from ipaddress import ip_address
from multiprocessing.pool import ThreadPool
from typing import Annotated, Any

from typer import Option

import graphllada
from graphllada.cli import options, reading
from graphllada.errors import InputError
from graphllada.settings import ReadingSettings, chosen_values

_RULES_FOR_RECORDS = {"include", "exclude", "reword", "units", "descriptions", "values"}
log = logging.getLogger(__name__)


@options.with_decoding
def serve(
    model: options.Model = None,
    host: Annotated[str, Option(help="The address to listen on. 0.0.0.0 lets other machines in.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free one.")] = 8000,
    queue: Annotated[int, Option(min=1, help="How many facts may wait. Beyond that, a request gets 503.")] = 4000,
    rules: options.Rules = None,
    device: options.Device = None,
    precision: options.Precision = None,
    threads: options.Threads = None,
    **decoding: Any,
) -> None:
    """Verbalize and check over HTTP."""
    if not (find_spec("fastapi") and find_spec("uvicorn")):
        raise InputError("serving needs FastAPI and uvicorn. Run `pip install fastapi uvicorn`.")
    settings: ReadingSettings = reading.reading_settings(rules)[0]
    for name in sorted(set(chosen_values(settings)) - _RULES_FOR_RECORDS):
        log.warning("%s: %s has no effect, since a request holds only triples.", rules, name)
    with _bound(host, port) as listener:
        import uvicorn

        from graphllada.serving.app import create_app

        address, port = listener.getsockname()[:2]
        # A web page could otherwise reach a local server by pointing its own name at this machine.
        is_guarded = ip_address(address).is_loopback and listener.family == socket.AF_INET
        hosts = [host, address, "localhost"] if is_guarded else ["*"]

        def load() -> Any:
            verbalizer = graphllada.load(model, device=device, precision=precision or "auto", threads=threads)
            return create_app(verbalizer, decoding, settings, queue, hosts)

        # Each thread that computes keeps its own OpenMP team until it ends. Once the teams outnumber the cores, they
        # sleep between operations, and a pass takes nearly twice as long. So a thread that ends does the loading.
        with ThreadPool(1) as loader:
            app = loader.apply(load)
        log.info("Serving at http://%s:%d", f"[{address}]" if ":" in address else address, port)
        uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])


def _bound(host: str, port: int) -> socket.socket:
    """Before the model is loaded, so that a port that is taken is reported at once."""
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        raise InputError(f"{host}:{port}: cannot be listened on: {error}. Choose another --host or --port.") from error
