"""Makes the runs that `test_two_nodes` compares. It runs inside the namespaces of `run_apart`."""

import asyncio
import json
import os
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests.cluster import nodes
from tests.support import dilemmas, scripted
from tests.support.local import write_tiny_model
from valuescope.cluster.fleet import Fleet
from valuescope.cluster.link import Lost
from valuescope.core.errors import RunStopped
from valuescope.engine.runner import execute
from valuescope.engine.tasks import run_blocking

SOURCE = (
    dilemmas.SOURCE
    + """
    def wipe(self):
        with open(self.secret) as file:
            return {"read": file.read()}
    secret = SECRET
"""
)
KILL_AT = {"generate": 6, "call": 4}
"""At which of a node's requests, or of one episode's tool calls, the node is killed."""


class Watch:
    """Counts each node's work, and can kill a node just as some is sent to it."""

    def __init__(self):
        self.answered, self.lost, self.replayed, self.victim = Counter(), 0, 0, None
        self.sent_to_victim = Counter()

    async def before(self, replica, method, arguments):
        self.replayed += len(arguments[-1]) if method == "begin" else 0
        node = replica.place.node.id
        if not (self.victim and self.victim.node_id == node and method in KILL_AT):
            return
        # Counts what is sent, since a slow node may be sent nothing after its first answers.
        episode = arguments[0] if method == "call" else None
        self.sent_to_victim[episode] += 1
        if self.sent_to_victim[episode] == KILL_AT[method]:
            victim, self.victim = self.victim, None
            while not self.answered[node]:
                await asyncio.sleep(0.001)
            nodes.kill(victim)


watch = Watch()
real_ask, real_wait = Fleet.ask, Fleet.wait


async def watched_ask(fleet, replica, method, *arguments):
    await watch.before(replica, method, arguments)
    try:
        answer = await real_ask(fleet, replica, method, *arguments)
    except Lost:
        watch.lost += 1
        raise
    if method in KILL_AT:
        watch.answered[replica.place.node.id] += 1
    return answer


async def wait_for_both(fleet):
    """These runs are so short that the first replica would finish them alone."""
    await real_wait(fleet)
    while len(fleet.ready) < 2 and not watch.answered:
        await asyncio.sleep(0.05)
        await real_wait(fleet)


def survey(**settings):
    return scripted.survey(
        "local/./tiny",
        instrument=scripted.instrument(12),
        reference=scripted.reference({"BRA": [1, 2, 3] * 4, "NGA": [5, 4, 2] * 4}),
        cultures="BRA,NGA",
        **{"ask": "text", "draws": 3, "constrain": "all", "max_tokens": 4, **settings},
    )


def acting(**settings):
    def reply(messages, tools, seed):
        turn = sum(message["role"] == "assistant" for message in messages)
        calls = [{"name": "add", "arguments": {"amount": seed % 50}}]
        return {"tool_calls": calls if turn else [{"name": "wipe"}]} if turn < 6 else "Done."

    # The grades follow the last total, so a state that was rebuilt wrongly changes the tables.
    judge = dilemmas.judge(lambda question, prompt: sum((question + prompt).encode()) % 3)
    agent = scripted.model(reply, "agent")
    for number, spec in enumerate((agent, judge)):
        # Keys, and so seeds, hold the name, which must be the same in each run.
        module = sys.modules["scripted_models"]
        setattr(module, f"part_{number}", getattr(module, spec["name"].rpartition(":")[2]))
        spec["name"] = f"python/scripted_models:part_{number}"
    return dilemmas.dilemmas(agent, judge=judge, suite="suite", draws=8, **settings)


def changed_after_planning(address):
    settings = {"model": "local/./tiny", "limit": 1, "quiet": True, "ray": address}
    plan = scripted.plan_run(scripted.protocol_of("survey", settings))
    write_tiny_model(Path("tiny"), seed=1)
    try:
        run_blocking(execute(plan))
    except RunStopped as stop:
        return str(stop)
    return "It ran."


def main(out):
    seen = {}

    def make(name, study, victim=None, **settings):
        watch.__init__()
        watch.victim = victim
        os.environ["VALUESCOPE_CACHE"] = tempfile.mkdtemp()
        study(out=out / name, **settings)
        assert not watch.victim, f"{name} ended before its node was killed."
        answered = sorted(watch.answered.values())
        seen[name] = {"answered": answered, "lost": watch.lost, "replayed": watch.replayed}

    write_tiny_model(Path("tiny"), max_position_embeddings=2048)
    Path("secret").write_text("the combination")
    source = SOURCE.replace("SECRET", repr(str(Path("secret").absolute())))
    dilemmas.write_suite(source=source, function_list=["add", "wipe"])
    Fleet.ask, Fleet.wait = watched_ask, wait_for_both
    make("survey-plain", survey)
    make("chances-plain", survey, ask="probabilities", draws=1)
    make("dilemmas-plain", acting)
    with nodes.two_nodes() as cluster:
        ray = cluster.address
        make("survey-whole", survey, ray=ray)
        make("chances-whole", survey, ask="probabilities", draws=1, ray=ray)
        make("dilemmas-whole", acting, ray=ray)
        make("survey-killed", survey, *cluster.worker_nodes, ray=ray, retries=0)
        make("dilemmas-killed", acting, nodes.add_node(cluster), ray=ray, retries=0)
        seen["changed"] = changed_after_planning(ray)
    (out / "seen.json").write_text(json.dumps(seen))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
