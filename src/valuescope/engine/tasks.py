"""Running coroutines together, and from code that is not itself async."""

import asyncio
from collections.abc import Coroutine, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")


class Deferred(Exception):
    """Ends a trial that needs a reply from a batch. It runs again once the batch is back."""


async def together(work: Iterable[Coroutine[Any, Any, T]]) -> list[T]:
    """Like `asyncio.gather`, but the first error cancels the rest, so that no call outlives it.

    After a `Deferred` the rest go on, so that their calls join the same batch.
    """
    tasks = [asyncio.create_task(part) for part in work]
    try:
        try:
            return await asyncio.gather(*tasks)
        except Deferred:
            await asyncio.gather(*map(_unless_deferred, tasks))
            raise
    except BaseException:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        raise


async def _unless_deferred(task: asyncio.Task[Any]) -> None:
    with suppress(Deferred):
        await task


def run_blocking(work: Coroutine[Any, Any, T]) -> T:
    """Run to the end, also where an event loop is already running, as in a notebook."""
    if not _loop_is_running():
        return asyncio.run(work)

    running: Future[asyncio.Task[T]] = Future()

    async def announce() -> T:
        task = asyncio.create_task(work)
        running.set_result(task)
        return await task

    with ThreadPoolExecutor(1) as thread:
        result = thread.submit(asyncio.run, announce())
        try:
            return result.result()
        except KeyboardInterrupt:
            task = running.result()
            if not task.done():
                task.get_loop().call_soon_threadsafe(task.cancel)
            raise


def _loop_is_running() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True
