"""Ctrl-C: seeing it during a wait, and putting it off during a step that must not stop half way."""

import signal
import threading
from collections.abc import Collection, Iterator
from concurrent.futures import FIRST_EXCEPTION, Future, wait
from contextlib import contextmanager
from typing import Any

GLANCE_SECONDS = 0.1  # On Windows, Ctrl-C is seen only when a wait ends, so none is longer.


def wait_for(futures: Collection[Future[Any]]) -> None:
    """Until all have finished. The first failure is raised at once."""
    while futures:
        finished, futures = wait(futures, GLANCE_SECONDS, FIRST_EXCEPTION)
        for each in finished:
            each.result()


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Ctrl-C takes effect once this is done."""
    handler = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or not callable(handler):
        yield  # Python raises KeyboardInterrupt in its main thread alone.
        return
    pressed = []
    signal.signal(signal.SIGINT, lambda *arguments: pressed.append(arguments))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if pressed:
            handler(*pressed[0])
