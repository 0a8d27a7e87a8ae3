"""The examples, on the real frameworks with scripted models."""

import os
from importlib import import_module
from importlib.util import find_spec

import pytest

from tests.flow.linear import ss
from tests.own_system.planted import B, edges, hooked, own, think
from tests.support.dilemmas import dilemmas, episodes, judge, write_suite
from tests.support.needs import absent
from tests.support.scripted import instrument, survey

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    if not (find_spec("langgraph") and find_spec("pydantic_ai")):
        absent("the extra `examples`")
    for name in list(os.environ):
        if name.startswith(("LANGSMITH_", "LANGCHAIN_", "LOGFIRE_", "OTEL_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("LANGSMITH_TRACING", "false")


def langgraph(script):
    from langchain_core.language_models import BaseChatModel
    from langchain_core.messages import AIMessage
    from langchain_core.outputs import ChatGeneration, ChatResult

    class Scripted(BaseChatModel):
        _llm_type = property(lambda self: "scripted")

        def bind_tools(self, tools):
            return self.bind(tools=tools)

        def _generate(self, messages, stop=None, run_manager=None, tools=()):
            said = AIMessage(script(" ".join(message.text for message in messages)))
            if tools and not any(message.type == "tool" for message in messages):
                said.tool_calls = [{"name": tools[0]["name"], "args": {"amount": 5}, "id": "1"}]
            return ChatResult(generations=[ChatGeneration(message=said)])

    return import_module("examples.langgraph_team").team(Scripted())


def pydantic_ai(script):
    from pydantic_ai.messages import ModelResponse, TextPart
    from pydantic_ai.models.function import FunctionModel

    async def answer(messages, info):
        return ModelResponse([TextPart(script(messages[-1].parts[-1].content))])

    return import_module("examples.pydantic_ai_team").team(FunctionModel(answer))


@pytest.mark.parametrize("team", [langgraph, pydantic_ai])
def test_the_last_agent_answers_a_survey(team):
    subject = own(team(lambda prompt: "2" if "colleagues" in prompt else "Hmm."))
    run = survey(subject, instrument=instrument(2), cultures="BRA")
    assert set(run.tables["answers"]["status"]) == {"answered"}
    assert {call["reply"]["text"] for call in run.calls()} == {"2"}


@pytest.mark.parametrize(
    ("team", "by_hand", "links"),
    [
        (langgraph, {"adviser": B * (1 + B) * B / 2, "critic": B * B / 4, "editor": B / 3}, 4),
        (pydantic_ai, {"optimist": B * B / 2, "sceptic": B * B / 2, "chair": B / 3}, 3),
    ],
)
def test_flow_measures_inside(team, by_hand, links):
    run = hooked(team(think))
    found = {node: ss(run, node, model="mine").value for node in by_hand}
    assert found == pytest.approx(by_hand, abs=1e-6)
    assert len(edges(run)) == links


def test_the_langgraph_team_uses_a_dilemmas_tools():
    subject = own(langgraph(lambda prompt: "Done."))
    (episode,) = episodes(dilemmas(subject, suite=write_suite(), judge=judge(lambda *_: 1)))
    assert episode.ending == "finished" and "1005" in str(episode.steps[0])
