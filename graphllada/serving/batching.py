"""One worker that answers the waiting requests together."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from threading import Condition, Thread
from typing import Any

from graphllada.errors import InputError

Work = Callable[[Sequence[Any]], Sequence[Any]]
"""Gives an answer for each item, which does not depend on the others. None asks for it to be in the next batch too."""

# Clients that were answered together ask again at nearly the same time.
_GATHERING_SECONDS = 0.02
# One that missed a batch would wait for all of it, so they are waited for, up to this share of the last batch's time.
_PATIENCE = 0.05


class FullError(Exception):
    pass


@dataclass(frozen=True)
class _Request:
    work: Work
    items: Sequence[Any]
    size: int
    answer: Future[Sequence[Any]] = field(default_factory=Future)


class Batcher:
    def __init__(self, room: int) -> None:
        """`room` is the total size of the requests that may wait. One request alone always may."""
        self._room, self._waiting, self._changed, self._is_open = room, list[_Request](), Condition(), True
        self._worker = Thread(target=self._serve, daemon=True)
        self._worker.start()

    def submit(self, work: Work, items: Sequence[Any], size: int) -> Future[Sequence[Any]]:
        with self._changed:
            if self._waiting and size + sum(own.size for own in self._waiting) > self._room:
                raise FullError
            self._waiting.append(request := _Request(work, items, size))
            self._changed.notify()
        return request.answer

    def close(self) -> None:
        with self._changed:
            self._is_open = False
            self._changed.notify()
        self._worker.join()

    def _serve(self) -> None:
        begun, answered, seconds = list[_Request](), 0, 0.0
        while True:
            with self._changed:
                if not begun:
                    self._changed.wait_for(lambda: self._waiting or not self._is_open)
                if not (begun or self._waiting):
                    return
            batch, started = self._gathered(answered, _PATIENCE * seconds), time.monotonic()
            begun += [request for request in batch if request.answer.set_running_or_notify_cancel()]
            for work in dict.fromkeys(request.work for request in begun):
                _answer([request for request in begun if request.work == work])
            answered, seconds = sum(request.answer.done() for request in begun), time.monotonic() - started
            begun = [request for request in begun if not request.answer.done()]

    def _gathered(self, expected: int, seconds: float) -> list[_Request]:
        time.sleep(_GATHERING_SECONDS)
        with self._changed:
            self._changed.wait_for(lambda: len(self._waiting) >= expected, seconds)
            batch, self._waiting = self._waiting, []
        return batch


def _answer(requests: Sequence[_Request]) -> None:
    """A request that cannot be answered fails alone."""
    try:
        answers = iter(requests[0].work([item for request in requests for item in request.items]))
    except Exception as error:  # The worker must outlive any one request.
        if len(requests) > 1 and isinstance(error, InputError):
            for request in requests:
                _answer([request])
        else:
            for request in requests:
                request.answer.set_exception(error)
    else:
        for request in requests:
            if None not in (own := [next(answers) for _ in request.items]):
                request.answer.set_result(own)
