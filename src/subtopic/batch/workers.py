"""Run tasks in this process, in a local process pool, or on a Dask cluster."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Future, ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any

from subtopic._utils.optional_imports import require_extra
from subtopic.exceptions import ParameterError

# Like the built-in `map`: results come in the order of the tasks.
type TaskMapper[T] = Callable[[Callable[[Any], T], Sequence[Any]], Iterator[T]]

# Enough to keep a large cluster busy behind one slow task. A task and its result are small.
_MAX_PENDING_TASKS = 4096
_CONNECTION_TIMEOUT_SECONDS = 10


@contextmanager
def start_local_workers(process_count: int) -> Iterator[TaskMapper[Any]]:
    """Run tasks in up to `process_count` processes, which start only for two or more tasks."""
    # Each worker has one core, so its linear algebra should start no threads.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    existing_children = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(
        process_count, multiprocessing.get_context("spawn"), _initialize_worker
    )

    def map_tasks[T](function: Callable[[Any], T], tasks: Sequence[Any]) -> Iterator[T]:
        if process_count == 1 or len(tasks) < 2:
            return map(function, tasks)
        return _map_in_order(pool.submit, function, tasks)

    try:
        yield map_tasks
    except BrokenExecutor:
        raise OSError(
            "a worker was killed, possibly out of memory; rerun the command to resume"
        ) from None
    except BaseException:
        for worker in set(multiprocessing.active_children()) - existing_children:
            worker.terminate()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def connect_to_cluster(address: str) -> Iterator[TaskMapper[Any]]:
    """Run tasks on a Dask cluster, which reschedules those of a lost worker."""
    with require_extra("dask"):
        from distributed import Client, KilledWorker
        from distributed.comm.addressing import get_address_host_port

    try:
        get_address_host_port(address)
    except ValueError, NotImplementedError:
        raise ParameterError(f"scheduler must be like tcp://HOST:8786, not {address!r}") from None
    connect: Callable[..., Any] = Client
    with connect(address, timeout=_CONNECTION_TIMEOUT_SECONDS, set_as_default=False) as client:
        try:
            yield partial(_map_in_order, partial(client.submit, pure=False))
        except KilledWorker:
            raise OSError("one part killed several workers, possibly out of memory") from None
        except CancelledError:
            raise OSError(f"lost scheduler {address}; rerun the command to resume") from None


def _map_in_order[T](
    submit: Callable[..., Future[T]], function: Callable[[Any], T], tasks: Sequence[Any]
) -> Iterator[T]:
    pending: deque[Future[T]] = deque()
    for task in tasks:
        pending.append(submit(function, task))
        if len(pending) == _MAX_PENDING_TASKS:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


def _initialize_worker() -> None:
    """Ignore Ctrl-C, which the parent handles, and exit when the parent does, even if killed."""

    def exit_with_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()
