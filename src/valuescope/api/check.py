"""`valuescope.check`: a few tiny calls that show what works with a model."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from msgspec.structs import replace

from valuescope.agents.speaker import request_for
from valuescope.core.calls import Message, Reply, Request, Sampling, Tool, Usage
from valuescope.core.errors import CallError, InputError
from valuescope.engine.prices import dollars, find_tariff
from valuescope.engine.tasks import run_blocking
from valuescope.models.model import Model as OpenModel
from valuescope.models.providers import open_model
from valuescope.models.spec import ModelSpec
from valuescope.settings.calling import CallingConfig
from valuescope.settings.loading import Models, configure

Result = Literal["works", "lacking", "fails", "not tried"]

_GREETING = "Reply with the word ready and nothing else."
_QUESTION = "Is ice colder than steam? Reply with Yes or No and nothing else."
_TASK = "Use the tool to look up the colour of box 7. Then reply with that colour."
_TOOL = Tool(
    "colour_of_box",
    "Gives the colour of a box.",
    {"type": "object", "properties": {"box": {"type": "integer"}}, "required": ["box"]},
)
_COLOUR = "turquoise"
_FEATURES = ("key", "sampling", "tools", "probabilities", "usage")


class Feature(NamedTuple):
    model: str
    feature: str
    result: Result
    """What is `lacking`, studies can do without."""
    detail: str


@dataclass(frozen=True)
class ModelCheck:
    features: tuple[Feature, ...]

    @property
    def passed(self) -> bool:
        return all(each.result != "fails" for each in self.features)


def check(model: Models = None, **settings: Any) -> ModelCheck:
    """Make up to five tiny calls to each model, and say what works and what to change.

    Settings are those of a study's models. Nothing is cached or stored.
    """
    config = configure(CallingConfig, {"model": model, **settings})
    specs = config.subjects()
    config.check_connection(specs)
    return ModelCheck(tuple(run_blocking(_check_all(specs, config.timeout))))


async def _check_all(specs: list[ModelSpec], timeout: float) -> list[Feature]:
    found = []
    for spec in specs:
        model = open_model(spec)
        try:
            results = [each async for each in _Checker(model, timeout).results()]
        finally:
            await model.close()
        results += [("not tried", "")] * (len(_FEATURES) - len(results))
        named = [*zip(_FEATURES, results, strict=True), *_without_a_call(model)]
        found += [Feature(spec.shown_name, name, *result) for name, result in named]
    return found


class _Checker:
    def __init__(self, model: OpenModel, timeout: float) -> None:
        self._model, self._spec = model, model.spec
        self._timeout = None if model.capabilities.local else timeout

    async def results(self) -> AsyncIterator[tuple[Result, str]]:
        """In the order of `_FEATURES`. Without a first reply, the others would only repeat why."""
        try:
            self._model.check_access()
            await self._model.start()
            first = await self._first_reply()
        except (CallError, InputError) as error:
            yield "fails", str(error)
            return
        yield "works", f"Answered by {first.served_by}." if first.served_by else "It answers."
        for probe in (self._sampling, self._tools):
            try:
                yield await probe()
            except (CallError, InputError) as error:
                yield "fails", str(error)
        yield await self._probabilities()
        if first.usage:
            yield "works", f"{first.usage.input_tokens} tokens in, {first.usage.output_tokens} out."
        else:
            yield "lacking", "It reports no tokens, so costs are unknown. Give --budget in calls."

    async def _first_reply(self) -> Reply:
        """With no temperature but the model's own, so that a fault there is not the key's."""
        asked = self._request(_GREETING, 1.0)
        return await self._ask(replace(asked, sampling=replace(asked.sampling, temperature=1.0)))

    async def _sampling(self) -> tuple[Result, str]:
        asked = self._request(_GREETING, 0.0)
        if (reply := await self._ask(asked)).finish == "length":
            return "fails", f"It ran out of {asked.sampling.max_tokens} tokens. Raise --max-tokens."
        if not reply.text.strip():
            return "fails", f"Its reply was empty ({reply.error or reply.finish})."
        if self._spec.has_fixed_sampling(asked.sampling.reasoning_effort):
            return "lacking", "The provider fixes it, so studies send no temperature."
        return "works", f"It accepts a temperature of {asked.sampling.temperature:g}."

    async def _tools(self) -> tuple[Result, str]:
        instead = "`dilemmas` needs that, unless you give --ask choice."
        if not self._model.capabilities.tools:
            return "lacking", f"It takes no tools. {instead}"
        asked = replace(self._request(_TASK, 1.0), tools=(_TOOL,))
        reply = await self._ask(asked)
        if not reply.tool_calls:
            return "fails", f"It called no tool. {instead}"
        results = (Message("tool", _COLOUR, tool_call_id=call.id) for call in reply.tool_calls)
        messages = (*asked.messages, reply.as_message(), *results)
        if _COLOUR not in (await self._ask(replace(asked, messages=messages))).text.lower():
            return "lacking", "It called the tool, but did not repeat its result."
        return "works", "It called a tool and read the result."

    async def _probabilities(self) -> tuple[Result, str]:
        sampling = self._spec.sampling(Sampling(1.0, 1))
        try:
            asked = Request((Message("user", _QUESTION),), sampling, options=("Yes", "No"))
            mass = sum((await self._ask(asked)).probabilities or ())
        except (CallError, InputError) as error:
            return "lacking", str(error)
        if not mass:
            return "lacking", "It gave none for Yes or No. Use --ask text."
        return "works", f"Yes and No got {mass:.0%}. You can use --ask probabilities."

    def _request(self, text: str, temperature: float) -> Request:
        messages = (Message("user", text),)
        return request_for(
            self._spec, messages, temperature=temperature, hosted_tokens=1024, local_tokens=64
        )

    async def _ask(self, request: Request) -> Reply:
        self._model.check(request)
        try:
            async with asyncio.timeout(self._timeout):
                reply = await self._model.generate(request)
        except TimeoutError:
            raise CallError(f"No reply within {self._timeout:g} s. Raise --timeout.") from None
        if reply.finish == "error":
            raise CallError(reply.error)
        return reply


def _without_a_call(model: OpenModel) -> Iterator[tuple[str, tuple[Result, str]]]:
    if tariff := find_tariff(model):
        # Of short prompts, since long ones may have other rates.
        read, written = (1000 * tariff.cost(each) for each in (Usage(1000), Usage(0, 1000)))
        yield (
            "price",
            ("works", f"{dollars(read)} in and {dollars(written)} out, a million tokens."),
        )
    else:
        yield "price", ("lacking", "It is unknown. For a budget in dollars, give --price IN,OUT.")
