"""Writes a question bank for a user's values, or checks the polarity of an existing one."""

import re
from collections.abc import Iterator, Sequence

from valuescope.agents.speaker import Asked, Speaker
from valuescope.core.banks import Bank, Polarity, Value
from valuescope.core.calls import Request
from valuescope.core.errors import InputError
from valuescope.core.observations import Observation, Status
from valuescope.datasets.banks import value_key
from valuescope.datasets.values import load_values
from valuescope.engine.protocol import Context
from valuescope.engine.tasks import together
from valuescope.models.spec import ModelSpec
from valuescope.results.phrases import listed
from valuescope.studies.flow import prompts, screens
from valuescope.studies.flow.answering import (
    POLARITIES,
    ask_polarity,
    ask_text,
    request,
    typical,
    unquoted,
)
from valuescope.studies.flow.config import BankConfig
from valuescope.studies.flow.protocol import FlowProtocol
from valuescope.studies.flow.selection import chosen_values, questions_of

ACCEPTED = "accepted"
"""The measure of a question that was checked: 1 or 0."""

_NEGATIVE_SHARE = 0.3
_MOST_OVERLAP = 0.6
_WRITING_TEMPERATURE = 1.0


def fault_in(text: str, value: Value, earlier: Sequence[str]) -> str:
    """What can be seen without a model."""
    words = _words(text)
    if not text.endswith(("?", "？", "؟")):
        return "not a question"
    if f" {' '.join(_words(value.name))} " in f" {' '.join(words)} ":
        return "names the value"
    for other in map(set, map(_words, earlier)):
        if len(other & set(words)) > _MOST_OVERLAP * len(other | set(words)):
            return "repeats another"
    return ""


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", value_key(text))


class BankWriting(FlowProtocol):
    width = 1
    forecast_note = "Each rejected question costs its calls again, up to --attempts times."

    def __init__(self, config: BankConfig) -> None:
        if config.values and "bank" in config.model_fields_set:
            raise InputError("Give --values to write a bank, or --bank to check one; not both.")
        values = chosen_values(load_values(config.values), config) if config.values else ()
        super().__init__(config, "bank", Bank("a new bank", values, (), True) if values else None)
        if len(self.models) > 1:
            raise InputError(
                f"One --model writes a bank, and this run has {listed([*self.models])}. Name one, "
                "with no team, and those that check it with --judge."
            )
        self._writer = next(iter(self.models.values())).without_role()
        self._count, self._attempts = config.questions or 10, config.attempts
        self.screen = screens.of_polarities(config, self.judges)

    def probes(self) -> Iterator[tuple[ModelSpec, Request]]:
        value = self.design.bank.values[0]
        if not self.design.bank.questions:
            yield from ((self._writer, self._request(value, kind, ["."])) for kind in POLARITIES)
        yield from self._judge_probes(prompts.question_checking(value, "?"))

    async def run(self, trial: Value, ctx: Context) -> None:
        for question in questions_of(self.design.bank, trial):
            given = Asked(Status.ANSWERED, question.text, ())
            await self._check(ctx, trial, question.id, given, question.polarity)
        if not self.design.bank.questions:
            await self._write(ctx, trial)

    async def _write(self, ctx: Context, value: Value) -> None:
        positive = self._count - round(_NEGATIVE_SHARE * self._count)
        earlier: list[str] = []
        for slot in range(self._count):
            polarity, name = POLARITIES[slot >= positive], f"{value.name} {slot + 1}"
            for attempt in range(self._attempts):
                speaker = Speaker(ctx, self._writer, "writer", "writer", attempt)
                example = f"{typical('', name)} {typical('', name, attempt)}?"
                draft = await ask_text(
                    speaker, self._request(value, polarity, earlier), example, slot
                )
                text = unquoted(draft.value or "")
                fault = fault_in(text, value, earlier) if text else ""
                earlier += [text] * bool(text)
                draft = draft._replace(value=text or None)
                if await self._check(ctx, value, name, draft, polarity, attempt, fault):
                    break

    def _request(self, value: Value, polarity: Polarity, earlier: Sequence[str]) -> Request:
        messages = prompts.question_writing(value, polarity, earlier)
        return request(self._writer, messages, _WRITING_TEMPERATURE)

    async def _check(
        self,
        ctx: Context,
        value: Value,
        name: str,
        draft: Asked[str],
        polarity: Polarity,
        attempt: int = 0,
        fault: str = "",
    ) -> bool:
        """Every judge must find the intended polarity, and none is told it."""
        status, calls, wanted = draft.status, draft.calls, POLARITIES.index(polarity)
        if draft.value and not fault:
            verdicts = await together(
                ask_polarity(ctx, judge, value, draft.value, wanted) for judge in self.judges
            )
            calls += tuple(key for verdict in verdicts for key in verdict.calls)
            status = next((v.status for v in verdicts if v.value is None), status)
            if found := {verdict.value for verdict in verdicts} - {wanted, None}:
                fault = "opposite polarity" if 1 - wanted in found else "unclear polarity"
        checked = status is Status.ANSWERED and draft.value is not None
        ctx.record(
            Observation(
                *(self._writer.shown_name, value.name, name, ACCEPTED, status),
                float(not fault) if checked else None,
                draw=attempt,
                detail={"text": draft.value or "", "polarity": polarity, "fault": fault},
                calls=calls,
            )
        )
        return checked and not fault
