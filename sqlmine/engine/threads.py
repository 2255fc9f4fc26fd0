"""Sharing compiled work among threads."""

from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from sqlmine.engine.interrupts import wait_for

T = TypeVar("T")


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

    with ThreadPoolExecutor(threads, "sqlmine") as pool:
        try:
            wait_for([pool.submit(drain) for _ in range(min(threads, len(queue)))])
        except BaseException:
            queue.clear()
            stop()
            raise
