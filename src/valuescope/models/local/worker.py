"""A model whose loading and arithmetic happen in one thread beside the event loop."""

import asyncio
import queue
import threading
from abc import abstractmethod
from concurrent.futures import Future

from valuescope.core.calls import Reply, Request
from valuescope.core.errors import FatalError, InputError
from valuescope.models.local.chat import Chat
from valuescope.models.local.generation import write_reply
from valuescope.models.local.hub import find_source
from valuescope.models.local.options import score_options
from valuescope.models.local.scheduler import Job, Scheduler
from valuescope.models.local.step import Network
from valuescope.models.model import Capabilities, Model
from valuescope.models.spec import ModelSpec

PROMPT_VERSION = 2
"""Part of the identity. Raise it when a change to prompts, scoring or sampling changes replies."""

_SERVER_SETTINGS = ("base_url", "api", "api_key_env", "api_slots", "extra_body", "version")
_CLOSING_SECONDS = 2


class WorkerModel(Model):
    capabilities = Capabilities(
        tools=True, schema=True, probabilities=True, prefill=True, local=True
    )

    def __init__(self, spec: ModelSpec) -> None:
        super().__init__(spec)
        self.source = find_source(spec.model_id)
        self._worker: _Worker | None = None

    @abstractmethod
    def load(self, stop: threading.Event) -> tuple[Chat, Network]:
        """Runs in the worker thread, and should end soon after `stop` is set."""

    def check(self, request: Request) -> None:
        super().check(request)
        refused = [name for name in _SERVER_SETTINGS if getattr(self.spec, name)]
        if self.spec.reasoning_effort or request.sampling.reasoning_effort:
            refused.append("reasoning_effort")
        if refused:
            raise InputError(
                f"{self.spec.name} runs in this process and has no use for {', '.join(refused)}. "
                "Leave that out, or name a model on a server, as in openai/NAME."
            )

    async def start(self) -> None:
        await self._started()

    async def generate(self, request: Request) -> Reply:
        worker = await self._started()
        return await asyncio.wrap_future(worker.submit(request))

    async def close(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            worker.interrupt()
            # A stalled download is not worth waiting for; being a daemon, it ends with the process.
            await asyncio.to_thread(worker.join, _CLOSING_SECONDS)

    async def _started(self) -> "_Worker":
        if self._worker is None:
            self._worker = _Worker(self)
            self._worker.start()
        worker = self._worker
        if not worker.loaded.done():
            try:
                await asyncio.wrap_future(worker.loaded)
            except asyncio.CancelledError:
                worker.interrupt()
                raise
        worker.loaded.result()
        return worker


class _Worker(threading.Thread):
    def __init__(self, model: WorkerModel) -> None:
        super().__init__(name=model.spec.name, daemon=True)
        self.loaded: Future[None] = Future()
        self.loaded.set_running_or_notify_cancel()
        self._model = model
        self._stopping = threading.Event()
        self._inbox: queue.SimpleQueue[Job | None] = queue.SimpleQueue()
        self._network: Network | None = None
        self._ending = threading.Lock()
        self._failure = ""

    def submit(self, request: Request) -> Future[Reply]:
        with self._ending:
            if self._failure or self._network is None:
                raise FatalError(self._failure)
            answer = score_options if request.options else write_reply
            job = Job(answer(request, self._chat, self._network.context_window))
            self._inbox.put(job)
        return job.future

    def interrupt(self) -> None:
        self._stopping.set()
        self._inbox.put(None)
        if network := self._network:
            network.interrupt()

    def run(self) -> None:
        try:
            self._chat, self._network = self._model.load(self._stopping)
        except Exception as error:
            self.loaded.set_exception(error)
            return
        self.loaded.set_result(None)
        scheduler = Scheduler(self._network)
        failure = "The model was closed."
        try:
            self._serve(scheduler)
        except Exception as error:
            if not self._stopping.is_set():
                failure = f"{self.name} failed: {type(error).__name__}: {error}"
        with self._ending:
            self._failure, self._network = failure, None
        for job in scheduler.jobs + self._arrivals(wait=False):
            job.fail(FatalError(failure))

    def _serve(self, scheduler: Scheduler) -> None:
        while not self._stopping.is_set():
            for job in self._arrivals(wait=not scheduler.jobs):
                scheduler.add(job)
            scheduler.advance()

    def _arrivals(self, *, wait: bool) -> list[Job]:
        arrived = [self._inbox.get()] if wait else []
        while not self._inbox.empty():
            arrived.append(self._inbox.get())
        return [job for job in arrived if job]
