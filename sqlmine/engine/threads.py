"""Sharing compiled work among threads."""

from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from typing import TypeVar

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
            running = [pool.submit(drain) for _ in range(min(threads, len(queue)))]
            for finished in wait(running, return_when=FIRST_EXCEPTION).done:
                finished.result()
        except BaseException:
            queue.clear()
            stop()
            raise
