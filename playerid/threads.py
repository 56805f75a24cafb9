"""Lets stages that wait on native code run side by side."""

import threading
from collections.abc import Generator, Iterable
from contextlib import AbstractContextManager, suppress
from functools import cache
from queue import Empty, Queue
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
_END = object()


@cache
def _native_pools() -> ThreadpoolController:
    return ThreadpoolController()


def one_blas_thread() -> AbstractContextManager[object]:
    """The matrices here are small, and BLAS's idle threads spin on the cores that the networks need."""
    return _native_pools().limit(limits=1, user_api="blas")


def ahead(items: Iterable[Item], depth: int) -> Generator[Item, None, None]:
    """The same items, made in another thread up to `depth` ahead. Closing this stops that thread and waits for it."""
    queue: Queue[tuple[Any, BaseException | None]] = Queue(depth)
    stopped = threading.Event()

    def produce() -> None:
        try:
            for item in items:
                queue.put((item, None))
                if stopped.is_set():
                    return
            queue.put((_END, None))
        except BaseException as error:
            queue.put((_END, error))

    thread = threading.Thread(target=produce, daemon=True)
    thread.start()
    try:
        while (made := queue.get())[0] is not _END:
            yield made[0]
        if made[1] is not None:
            raise made[1]
    finally:
        stopped.set()
        while thread.is_alive():
            with suppress(Empty):
                queue.get_nowait()
            thread.join(0.002)
