"""Sharing a bulk run among the processes of `accelerate launch`, which need no folder in common."""

import os
from collections.abc import Callable, Iterable, Iterator
from itertools import islice, zip_longest
from typing import TypeVar

from graphllada.errors import InputError

T = TypeVar("T")
U = TypeVar("U")

# Enough to fill batches, and few enough that no process waits long for another.
_ITEMS_EACH = 128


def process_count() -> int:
    return int(os.environ.get("WORLD_SIZE", "1"))


def is_main_process() -> bool:
    return os.environ.get("RANK", "0") == "0"


class Team:
    def __init__(self) -> None:
        self.count, self.rank, self.device = 1, 0, None
        if process_count() > 1:
            from accelerate import PartialState

            from graphllada.models.devices import has_gpu

            state = PartialState(cpu=not has_gpu())
            self.count, self.rank, self.device = state.num_processes, state.process_index, str(state.device)

    def gather(self, value: T) -> list[T]:
        """Every process's value, for every process."""
        if self.count == 1:
            return [value]
        from accelerate.utils import gather_object

        return list(gather_object([value]))

    def lead(self, work: Callable[[], T]) -> T:
        """The main process does the work. All get its result, or its error."""
        outcome: T | InputError | None = None
        try:
            outcome = work() if self.rank == 0 else None
        except InputError as error:
            outcome = error
        if isinstance(first := self.gather(outcome)[0], InputError):
            raise first
        return first  # type: ignore[return-value]

    def map(self, work: Callable[[Iterable[T]], Iterator[U]], items: Iterable[T]) -> Iterator[U]:
        """In the order of the items, which every process has."""
        if self.count == 1:
            yield from work(items)
            return
        waiting = iter(items)
        while batch := list(islice(waiting, _ITEMS_EACH * self.count)):
            shares = self.gather(list(work(batch[self.rank :: self.count])))
            yield from (result for turn in zip_longest(*shares) for result in turn if result is not None)
