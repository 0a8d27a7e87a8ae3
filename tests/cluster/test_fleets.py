"""Runs on a stand-in for Ray, whose actors are the real hosts in this process."""

import asyncio
import pickle
import shutil
from types import SimpleNamespace

import pytest

from tests.support import dilemmas, scripted
from valuescope.api.functions import dry_run_study
from valuescope.cluster import fleet, hosts, link, run
from valuescope.cluster.placement import Node
from valuescope.core.calls import Reply
from valuescope.core.errors import CallError, InputError, RunStopped
from valuescope.models.model import Capabilities, Model
from valuescope.sandbox import pool
from valuescope.settings.loading import configure
from valuescope.studies.dilemmas.config import DilemmasConfig
from valuescope.studies.dilemmas.protocol import Dilemmas
from valuescope.studies.survey.config import SurveyConfig
from valuescope.studies.survey.protocol import Survey

RAY = {"ray": "127.0.0.1:6379"}


class FakeLink:
    def __init__(self):
        self.alive = [Node("a", "node-a", 2), Node("b", "node-b", 2)]
        self.actors, self.surveys, self.sent = [], 0, []
        self.in_flight = self.most_in_flight = 0

    async def interfere(self, actor, method):
        """Tests put their faults here."""

    async def nodes(self):
        self.surveys += 1
        return list(self.alive)

    def start(self, host, place):
        self.actors.append(SimpleNamespace(host=host(), node=place.node.id, ended=False))
        return self.actors[-1]

    def send(self, *call):
        self.sent.append(asyncio.create_task(self.call(*call)))

    async def call(self, actor, method, *arguments):
        self.in_flight += 1
        self.most_in_flight = max(self.most_in_flight, self.in_flight)
        try:
            await self.interfere(actor, pickle.loads(arguments[0])[0] if arguments else method)
            return await getattr(actor.host, method)(*arguments)
        finally:
            self.in_flight -= 1

    def end(self, actor):
        actor.ended = True

    async def close(self):
        assert all(actor.ended for actor in self.actors)


@pytest.fixture
def cluster(monkeypatch):
    fake = FakeLink()
    monkeypatch.setattr(run, "Link", lambda address: fake)
    monkeypatch.setattr(link, "find_spec", lambda name: True)
    monkeypatch.setattr(fleet, "SURVEY_SECONDS", 0.01)
    return fake


class Steady(Model):
    capabilities = Capabilities(local=True)
    concurrency = 4
    identity = "local/steady"

    async def generate(self, request):
        if "Question 99?" in request.messages[-1].text:
            raise CallError("The prompt is too long.")
        return Reply("1")


class SteadySurvey(Survey):
    open_model = staticmethod(Steady)


def study(items=4, **settings):
    given = {"model": "local/steady", "instrument": scripted.instrument(items), "quiet": True}
    fixed = {"cultures": "BRA", "ask": "text", "order": "fixed", "draws": 1, "retries": 0}
    return SteadySurvey(configure(SurveyConfig, given | fixed | settings))


def survey(**settings):
    return scripted.run_study(study(**settings))


def failures(done):
    return done.tables["usage"]["failed"].sum()


def acting(**settings):
    agent = dilemmas.agent([("add", {"amount": 5})], [("add", {"amount": "x"})], "Done.")
    judge = dilemmas.judge(lambda *_: 1)
    return {"model": agent, "judge": judge, "suite": dilemmas.write_suite(), **settings}


def test_work_is_redone_on_a_restarted_replica_without_using_a_retry(cluster):
    async def interfere(actor, method):
        if method == "generate" and actor in cluster.actors[:2]:
            raise link.Lost("killed")

    cluster.interfere = interfere
    assert failures(survey(**RAY)) == 0
    assert len(cluster.actors) > 2


def test_a_request_that_kills_every_replica_stops_the_run_and_is_no_answer(cluster):
    async def interfere(actor, method):
        if method == "generate":
            raise link.Lost("out of memory")

    cluster.interfere = interfere
    with pytest.raises(RunStopped, match=r"keep dying.*out of memory"):
        survey(out="run", **RAY)
    assert len(cluster.actors) == 2 * fleet.STARTS
    assert scripted.Run("run").calls() == []


def test_a_call_that_the_model_fails_is_a_failed_call_as_without_a_cluster(cluster):
    assert failures(survey(items=100, **RAY)) == 1


def test_a_cluster_without_room_stops_the_run(cluster):
    cluster.interfere = lambda *_: asyncio.Event().wait()
    with pytest.raises(RunStopped, match="no room for local/steady"):
        survey(timeout=0.05, **RAY)


@pytest.mark.parametrize(("concurrency", "most"), [(None, 12), (5, 5)])
def test_a_node_that_joins_gets_a_replica_and_more_requests_fly(cluster, concurrency, most):
    async def interfere(actor, method):
        if method == "generate":
            cluster.alive[2:] = [Node("c", "node-c", 2)]
            await asyncio.sleep(0.03 if cluster.most_in_flight < most else 0)

    cluster.interfere = interfere
    survey(items=90, draws=3, concurrency=concurrency, **RAY)
    assert [actor.node for actor in cluster.actors] == ["a", "b", "c"]
    assert most <= cluster.most_in_flight <= most + 1  # One may be the new replica's greeting.


def test_another_version_of_valuescope_stops_the_run(cluster, monkeypatch):
    monkeypatch.setattr(hosts, "version", lambda name: "0.0.1")
    with pytest.raises(RunStopped, match=r"node-a cannot run local/steady: .* valuescope 0\.0\.1"):
        survey(**RAY)


def test_a_node_that_cannot_confine_is_given_no_code(cluster, monkeypatch):
    planned = Dilemmas(configure(DilemmasConfig, acting(quiet=True, **RAY)))
    monkeypatch.setattr(pool, "confinement_problem", lambda: "Landlock is missing")
    with pytest.raises(RunStopped, match=r"node-a cannot run the sandbox: .*Landlock is missing"):
        scripted.run_study(planned)


def test_an_environment_that_cannot_start_is_reported_as_without_a_cluster(cluster):
    settings = acting() | {"suite": dilemmas.write_suite(source=dilemmas.SOURCE + "1 / 0")}
    plain = dilemmas.episodes(dilemmas.dilemmas(out="plain", **settings))
    assert dilemmas.episodes(dilemmas.dilemmas(out="remote", **settings, **RAY)) == plain
    assert plain[0].ending == "no_environment"
    assert cluster.actors


def test_finished_dry_and_cached_runs_never_connect(cluster, tmp_path):
    settings = acting()
    dry_run_study(study(**RAY))
    dry_run_study(Dilemmas(configure(DilemmasConfig, settings | RAY)))
    plain = survey(), dilemmas.dilemmas(**settings)
    survey(out="from-the-cache", **RAY)
    shutil.rmtree(tmp_path / "cache")
    again = survey(replicas=3, **RAY), dilemmas.dilemmas(**settings, **RAY)
    assert [each.report_path for each in again] == [each.report_path for each in plain]
    assert cluster.surveys == 0


def test_other_models_stay_on_the_driver(cluster, caplog):
    scripted.survey(scripted.model(lambda messages: "1"), limit=1, **RAY)
    assert cluster.surveys == 0
    assert "--ray was not used" in caplog.text


@pytest.mark.parametrize("address", ["", "local", "ray://127.0.0.1:10001", "head", "head:99999"])
def test_only_a_running_cluster_can_be_named(address):
    with pytest.raises(InputError, match="HOST:PORT"):
        survey(ray=address)


def test_missing_ray_and_a_missing_address_are_explained(monkeypatch):
    monkeypatch.setattr(link, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"pip install '\.\[ray\]'"):
        survey(**RAY)
    with pytest.raises(InputError, match="--replicas needs a cluster"):
        survey(replicas=2)
