"""The smallest study, and what the engine's tests share."""

import asyncio
import os
import resource
import subprocess
import sys
import zlib
from contextlib import closing, contextmanager
from pathlib import Path

from tests.support.server import Response
from valuescope.core.calls import Message, Request, Sampling
from valuescope.core.observations import Observation, Status
from valuescope.engine.forecast import forecast
from valuescope.engine.plan import plan_run
from valuescope.engine.protocol import StudyProtocol
from valuescope.engine.records import Records
from valuescope.engine.runner import execute
from valuescope.engine.tasks import together
from valuescope.settings.calling import CallingConfig
from valuescope.settings.declaration import setting

MODEL = "vllm/scripted"
COMMAND = (sys.executable, "-m", "valuescope")
QUIZ_COMMAND = (sys.executable, "-m", "tests.engine.quiz")


class QuizConfig(CallingConfig):
    items: int = setting(10, "How many.")
    draws: int = setting(1, "Of each item.")
    seats: tuple[str, ...] = setting(("a",), "Who is asked.")


class Quiz(StudyProtocol):
    """Every seat is sent the same `item N`, and its reply is recorded as a number."""

    name = "quiz"

    def __init__(self, server=None, version="1", **settings):
        defaults = {"model": MODEL, "out": "run", "quiet": True}
        if server:
            defaults["base_url"] = server.url
        if version and isinstance(settings.get("model", MODEL), str):
            settings["model"] = {"name": settings.get("model", MODEL), "version": version}
        self.config = QuizConfig(**defaults | settings)
        self.width = len(self.config.seats)
        self.model = self.config.subjects()[0]
        self.active = self.most_active = 0

    def inputs(self):
        return {"items": self.config.items}

    def probes(self):
        return [(self.model, self.request(0))]

    def trials(self):
        return [(i, draw) for i in range(self.config.items) for draw in range(self.config.draws)]

    def request(self, item):
        return Request((Message("user", f"item {item}"),), self.model.sampling(Sampling(1.0, 8)))

    async def run(self, trial, ctx):
        item, draw = trial
        self.active += 1
        self.most_active = max(self.most_active, self.active)
        seats, request = self.config.seats, self.request(item)
        calls = await together(
            ctx.ask(self.model, request, seat=seat, replicate=draw, example="1") for seat in seats
        )
        for seat, call in zip(seats, calls, strict=True):
            status = {"stop": Status.ANSWERED, "filter": Status.FILTERED}.get(
                call.reply.finish, Status.FAILED
            )
            value = float(call.reply.text) if status is Status.ANSWERED else None
            ctx.record(
                Observation(
                    call.model, seat, str(item), "n", status, value, draw=draw, calls=(call.key,)
                )
            )
        self.active -= 1

    def run_study(self):
        asyncio.run(asyncio.wait_for(execute(plan_run(self)), 60))
        return observations(self.config.out)

    def foresee(self):
        return asyncio.run(forecast(plan_run(self)))


def run_study(server=None, **settings):
    return Quiz(server, **settings).run_study()


def observations(folder="run"):
    with closing(Records(Path(folder))) as records:
        return list(records.observations())


def stored_calls(folder="run"):
    with closing(Records(Path(folder))) as records:
        return list(records.paid_calls())


def statuses(observed):
    return [seen.status.value for seen in observed]


def item_of(received):
    return int(received.body["messages"][-1]["content"].split()[-1])


def answer(received):
    """An option from 1 to 4 that depends on the whole request, its seed included."""
    asked = repr((received.body["messages"], received.body["seed"]))
    return str(zlib.crc32(asked.encode()) % 4 + 1)


def error(status, message="Trouble", headers=None, **fields):
    return Response(status, {"error": {"message": message, **fields}}, headers or {})


def files(folder="."):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def tables(folder):
    """All but the table of use, which tells a resumed run from a clean one."""
    found = {path.name: content for path, content in files(Path(folder) / "tables").items()}
    assert found.pop("usage.csv") and {"metrics.csv", "answers.csv"} <= set(found)
    return found


@contextmanager
def started(*command, largest_file=None):
    """A child process, which has ended when the block has."""

    def prepare():
        if largest_file:
            resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))

    root = Path(__file__).resolve().parents[2]
    path = os.pathsep.join([str(root / "src"), str(root)])
    with subprocess.Popen(
        command,
        env={**os.environ, "PYTHONPATH": path, "PYTHONDONTWRITEBYTECODE": "1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=prepare,
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def ended(process):
    out, err = process.communicate(timeout=120)
    return subprocess.CompletedProcess(process.args, process.returncode, out, err)


def finished(*command, **options):
    with started(*command, **options) as process:
        return ended(process)


if __name__ == "__main__":
    run_study(base_url=sys.argv[1], version=sys.argv[2], out=sys.argv[2], items=int(sys.argv[3]))
