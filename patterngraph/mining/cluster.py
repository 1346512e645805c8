"""Handing the tasks of a search, and the spans of later stages, to Dask's workers."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from operator import is_
from typing import Any, cast

from patterngraph.compiled import Array
from patterngraph.errors import InputError, PatternGraphError, ServerError
from patterngraph.mining import worker
from patterngraph.progress import stage
from patterngraph.resources.release import __version__
from patterngraph.resources.threads import Threads, Work, map_spans, workers
from patterngraph.sequences.overlaps import Sequences

try:
    import dask
    import distributed
except ImportError:
    raise InputError("--scheduler needs Dask: pip install 'patterngraph[dask]'") from None

TURN, SHORT_TURN = 0.5, 0.03  # seconds of a call: the short one while some workers have none
AGEING, LONGEST = 3, 8  # seconds after which a turn is twice as long, and the most times as long
CONNECTING, PATIENCE = 10, 60  # seconds without a scheduler, and without any worker
SPANS_EACH = 3  # of a later stage, for each of the two calls that a thread has under way
RECOUNT = 1  # seconds after which the workers' threads are counted again


class Cluster(Threads):
    def __init__(self, client: Any) -> None:
        self._client = client
        self._shipment: Any = None
        self._shipped: tuple[object, ...] = ()
        self._n_workers, self._next_count = 0, 0.0

    @property
    def n_workers(self) -> int:
        """The threads of all the workers, which come and go. It waits for there to be one."""
        if time.monotonic() >= self._next_count:
            self._next_count = time.monotonic() + RECOUNT
            with _explained():
                self._n_workers = self._count_threads()
        return self._n_workers

    def ship(self, make: Callable[..., Any], *inputs: Any) -> None:
        """The scheduler keeps the inputs, so that they outlast any worker. Like ones are reused."""
        if len(inputs) == len(self._shipped) and all(map(is_, inputs, self._shipped, strict=True)):
            return
        self.recall()
        with (
            _explained(),
            dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}),
        ):
            unpack = partial(worker.Shipment, __version__, make, *inputs)
            self._shipment = self._client.submit(unpack, pure=False)
        self._shipped = inputs

    def ship_sequences(
        self, sequences: Sequences, reach: Array | None, weights: Array | None
    ) -> None:
        self.ship(worker.Searches, sequences, reach, weights)

    def recall(self) -> None:
        """Free the workers of the shipment."""
        if self._shipment is not None and self._client.status == "running":
            with suppress(ServerError), _explained():
                self._client.run(worker.forget, self._shipment.key, on_error="ignore")

    def search(self, call: worker.Call, age: float) -> worker.Outcome:
        """The longer a search has been going, the longer its calls are, and so the fewer."""
        seconds = SHORT_TURN if call.needs_tasks else TURN
        return cast(worker.Outcome, self._ask(call, seconds * min(1 + age / AGEING, LONGEST)))

    def spread[Part](
        self, title: str, total: int, make: Callable[..., Work[Part]], *inputs: Any
    ) -> list[Part]:
        self.ship(worker.spans_of, make, *inputs)

        def work(start: int, stop: int, halt: Array) -> tuple[int, list[Part]]:
            return stop, self._ask(start, stop)

        spans = map_spans(title, total, work, 2 * self.n_workers, SPANS_EACH)
        return [part for parts in spans for part in parts]

    def read_each(self, read: Callable[[Any], Any], partitions: list[Any]) -> list[Any]:
        """A partition that a worker cannot read gives an `InputError`."""
        with (
            stage("Reading on the workers", len(partitions)) as advance,
            workers(2 * self.n_workers) as (pool, _),
        ):
            found = []
            for part in pool.map(
                lambda partition: self._result(partial(worker.read, read, partition)), partitions
            ):
                found.append(part)
                advance(1)
        return found

    def _ask(self, *question: Any) -> Any:
        ask = partial(worker.answer, self._shipment.key, question)
        answer = self._result(ask)
        if isinstance(answer, str):
            return self._result(ask, self._shipment, workers=[answer], allow_other_workers=True)
        return answer

    def _result(self, *call: Any, **placing: Any) -> Any:
        with _explained():
            future = self._client.submit(*call, pure=False, **placing)
            while True:
                with suppress(TimeoutError):
                    return future.result(timeout=5)
                self._count_threads()

    def _count_threads(self) -> int:
        while not (threads := self._client.nthreads()):
            with stage("Waiting for a Dask worker"):
                try:
                    self._client.wait_for_workers(1, PATIENCE)
                except TimeoutError:
                    raise ServerError(f"Dask has had no worker for {PATIENCE} s.") from None
        return sum(threads.values())


@contextmanager
def connected(scheduler: Any) -> Iterator[Cluster]:
    """To an address, or through a caller's own client, which is left open."""
    if not isinstance(scheduler, str | distributed.Client) or scheduler == "":
        raise InputError("The scheduler is an address such as tcp://host:8786, or a Dask Client.")
    try:
        client = (
            distributed.Client(scheduler, timeout=CONNECTING, set_as_default=False)
            if isinstance(scheduler, str)
            else nullcontext(scheduler)
        )
    except OSError, ValueError, TypeError, RuntimeError:
        raise ServerError(
            f"No Dask scheduler answers at {scheduler!r}. An address looks like tcp://host:8786"
        ) from None
    with client as entered:
        cluster = Cluster(entered)
        try:
            yield cluster
        finally:
            cluster.recall()


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except PatternGraphError:
        raise
    except (Exception, CancelledError) as error:  # whatever a worker raised comes as it is
        said = str(error).strip().partition("\n")[0][:300]
        raise ServerError(
            f"Dask could not finish the job ({type(error).__name__}: {said}). The scheduler "
            f"must stay up, and it and every worker need patterngraph {__version__}."
        ) from error
