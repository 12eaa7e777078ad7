"""Running jobs on every core, with the results in order."""

import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from itertools import chain, islice
from typing import TypeVar

from homolog.model.errors import HomologError

T = TypeVar("T")

_AHEAD = 8  # Jobs in flight for each core. It bounds memory, however many jobs there are.


def in_order(jobs: Iterable[Callable[[], T]]) -> Generator[T, None, None]:
    """Yield each job's result. Jobs and results cross between processes, so both must pickle."""
    jobs = iter(jobs)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    first = list(islice(jobs, cores))
    # A fork copies the locks that other threads hold, and a worker could then wait for one for ever.
    if len(first) < 2 or threading.active_count() > 1:
        yield from (job() for job in chain(first, jobs))
        return

    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from multiprocessing import get_context

    # A spawned worker would import the caller's script, and run it again unless it guards against that.
    context = get_context("fork" if hasattr(os, "fork") else None)
    pool = ProcessPoolExecutor(len(first), context, initializer=_follow_parent)
    try:
        running = deque(map(pool.submit, chain(first, islice(jobs, cores * _AHEAD))))
        while running:
            yield running.popleft().result()
            running.extend(map(pool.submit, islice(jobs, 1)))
    except BrokenExecutor as error:
        raise HomologError("a worker process was killed, perhaps for want of memory") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """Make a worker end with its parent, and quietly on Ctrl-C, which the parent reports."""
    from multiprocessing import parent_process

    def wait() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=wait, daemon=True).start()
