"""Sharing compiled work among threads."""

import os
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from typing import TypeVar

from sqlmine.engine.interrupts import wait_for

T = TypeVar("T")
_MOST_THREADS = 1024


def share(
    tasks: Iterable[T],
    threads: int,
    worker: Callable[[], Callable[[T], None]],
    stop: Callable[[], None] = lambda: None,
) -> None:
    """Do the tasks in order, on threads that each get a `worker` of their own.

    The calling thread only waits, so that it sees Ctrl-C. On that or on any error, `stop` must
    make the running tasks return soon.
    """
    queue = deque(tasks)

    def drain() -> None:
        do = worker()
        while True:
            try:
                task = queue.popleft()
            except IndexError:
                return
            do(task)

    running = []
    try:
        for _ in range(min(threads, len(queue))):
            running.append(_pool(os.getpid()).submit(drain))
        wait_for(running)
    except BaseException:
        queue.clear()
        stop()
        wait(running)
        raise


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """Idle threads are kept, since starting one takes as long as a small task. A fork has none."""
    return ThreadPoolExecutor(_MOST_THREADS, "sqlmine")
