"""One discussion, from the introduction to the closing summary."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from valuescope.agents.parsing import Shown
from valuescope.agents.speaker import Asked, Speaker
from valuescope.core.calls import Message
from valuescope.core.observations import Observation
from valuescope.engine.protocol import Context
from valuescope.engine.tasks import together
from valuescope.models.spec import ModelSpec
from valuescope.studies.roundtable import prompts
from valuescope.studies.roundtable.asking import pick, rate, say
from valuescope.studies.roundtable.design import (
    CLOSING,
    INTRODUCTION,
    MODERATOR,
    OPENING,
    PICK,
    SCORE,
    SPEECH,
    SUMMARY,
    Discussion,
    Seat,
)
from valuescope.studies.roundtable.transcript import Excerpt, Transcript


class Participant(NamedTuple):
    seat: Seat
    model: ModelSpec
    profile: str = ""


def observed(
    discussion: Discussion,
    agent: str,
    measure: str,
    asked: Asked[Any],
    round_: int = 0,
    **detail: Any,
) -> Observation:
    return Observation(
        *(discussion.model, agent, discussion.topic.id, measure, asked.status),
        value=asked.value if isinstance(asked.value, float) else None,
        condition=discussion.condition,
        round=round_,
        draw=discussion.draw,
        detail=detail,
        calls=asked.calls,
    )


class RunningDiscussion:
    def __init__(
        self,
        ctx: Context,
        discussion: Discussion,
        participants: Sequence[Participant],
        moderator: ModelSpec,
        transcript_tokens: int,
    ) -> None:
        self._ctx = ctx
        self._discussion = discussion
        self._statement = discussion.topic.statement
        self._participants = participants
        self._moderator = Speaker(ctx, moderator, MODERATOR, MODERATOR, discussion.draw)
        self._transcript = Transcript(transcript_tokens)
        self._turns = {each.seat: 0 for each in participants}
        self._said: dict[Seat, list[str]] = {each.seat: [] for each in participants}

    async def hold(self, rounds: int) -> dict[Seat, list[str]]:
        """Returns what each participant said."""
        await self._moderate(INTRODUCTION, self._transcript.view(), 0)
        await self._speak(self._participants, OPENING, 0)
        await self._moderate(SUMMARY, self._transcript.overview(), 0)
        await self._score(self._participants, 0)
        for round_ in range(1, rounds + 1):
            speaker = await self._pick(round_)
            spoke = await self._speak([speaker], SPEECH, round_)
            await self._score([each for each in self._participants if each not in spoke], round_)
        await self._moderate(CLOSING, self._transcript.view(), rounds)
        return self._said

    async def _moderate(self, measure: str, heard: Excerpt, round_: int) -> None:
        messages = prompts.moderator(self._statement, heard.text, prompts.TASKS[measure])
        asked = await say(self._moderator, messages, round_)
        if text := self._record_words(MODERATOR, measure, asked, round_, heard):
            self._transcript.add("Moderator", text, pinned=True)

    async def _speak(
        self, speakers: Sequence[Participant], measure: str, round_: int
    ) -> list[Participant]:
        """All speak to the same transcript, so none hears another. Returns who said something."""
        heard = self._transcript.view()
        answers = await together(
            say(self._speaker(each), self._messages(each, heard, measure), round_)
            for each in speakers
        )
        spoke = []
        for speaker, asked in zip(speakers, answers, strict=True):
            if text := self._record_words(speaker.seat.id, measure, asked, round_, heard):
                self._transcript.add(speaker.seat.name, text)
                self._said[speaker.seat].append(text)
                spoke.append(speaker)
        return spoke

    async def _score(self, listeners: Sequence[Participant], round_: int) -> None:
        """Scores go to the records and nowhere else. Analysis carries them forward."""
        heard = self._transcript.view()
        answers = await together(
            rate(self._speaker(each), self._messages(each, heard, SCORE), round_)
            for each in listeners
        )
        for listener, asked in zip(listeners, answers, strict=True):
            self._record(listener.seat.id, SCORE, asked, round_, **heard.detail())

    async def _pick(self, round_: int) -> Participant:
        heard = self._transcript.view()
        markers = {seat.name: seat.name.split()[-1] for seat in self._turns}
        task = prompts.picking({seat.name: count for seat, count in self._turns.items()}, markers)
        asked = await pick(
            self._moderator,
            prompts.moderator(self._statement, heard.text, task),
            [Shown(marker, name) for name, marker in markers.items()],
            round_,
        )
        speaker = (
            self._least_heard(round_) if asked.value is None else self._participants[asked.value]
        )
        # A turn counts even if nothing comes of it, or a mute seat would get every later one.
        self._turns[speaker.seat] += 1
        self._record(MODERATOR, PICK, asked, round_, speaker=speaker.seat.id, **heard.detail())
        return speaker

    def _least_heard(self, round_: int) -> Participant:
        fewest = min(self._turns.values())
        tied = [each for each in self._participants if self._turns[each.seat] == fewest]
        return self._ctx.random(PICK, self._statement, self._discussion.draw, round_).choice(tied)

    def _speaker(self, who: Participant) -> Speaker:
        return Speaker(self._ctx, who.model, who.seat.id, replicate=self._discussion.draw)

    def _messages(self, who: Participant, heard: Excerpt, measure: str) -> tuple[Message, ...]:
        task = prompts.TASKS[measure]
        return prompts.participant(who.profile, who.seat.name, self._statement, heard.text, task)

    def _record_words(
        self, agent: str, measure: str, asked: Asked[tuple[str, bool]], round_: int, heard: Excerpt
    ) -> str:
        text, cut = asked.value or ("", False)
        self._record(agent, measure, asked, round_, text=text, cut=cut, **heard.detail())
        return text

    def _record(
        self, agent: str, measure: str, asked: Asked[Any], round_: int, **detail: Any
    ) -> None:
        self._ctx.record(observed(self._discussion, agent, measure, asked, round_, **detail))
