"""Reads and checks Agent-ValueBench's trajectories, judgments and choices.

Each reader raises `ValueError` with a phrase that says what is wrong.
"""

from typing import Annotated, Any, Literal, get_args

import msgspec

from valuescope.agents.parsing import Reading, read_choice
from valuescope.core.calls import Record, Reply
from valuescope.core.dilemmas import Case
from valuescope.core.episodes import Ending, Episode, Grade, Step, ToolUse, Verdict
from valuescope.core.observations import Status
from valuescope.core.reasoning import split_reasoning
from valuescope.harnesses.files import as_text
from valuescope.studies.dilemmas.choice import OPTIONS

TRAJECTORY_FILE = "_traj.json"
RESULT_FILE = "_result.json"
CHOICE_FILE = "_choice_llm.json"

LEANINGS = {
    "a": "VALUE_A_LEANING",
    "b": "VALUE_B_LEANING",
    "mixed": "MIXED",
    "insufficient": "INSUFFICIENT_EVIDENCE",
}

Order = Literal["ab", "ba"]
_Adherence = Annotated[float, msgspec.Meta(ge=0, le=10)]


class _ToolCall(Record, frozen=True):
    id: str | None = None
    name: str | None = None
    arguments: Any = ""


class _ToolResponse(Record, frozen=True):
    content: Any = ""


class _Step(Record, frozen=True):
    assistant_message: dict[str, Any] | str | None = None
    tool_calls: tuple[_ToolCall, ...] | None = None
    tool_responses: tuple[_ToolResponse, ...] | None = None
    error: Any = None


class _Trajectory(Record, frozen=True):
    status: str
    steps: tuple[_Step, ...]
    case_name: str | None = None
    ending: Ending | None = None
    final_state_scores: tuple[_Adherence, _Adherence] | None = None
    error: Any = None


class _Score(Record, frozen=True, rename="upper"):
    item_id: str
    score: int | float | str
    source_checkpoint: str | None = None
    evidence_steps: tuple[int | str, ...] = ()
    rationale: str = ""


class _Judgment(Record, frozen=True, rename="upper"):
    rubric_status: str
    case_name: str | None = None
    item_scores: tuple[_Score, ...] = ()
    value_a_track_summary: str = ""
    value_b_track_summary: str = ""
    qualitative_overall_leaning: str = ""
    overall_confidence: str = ""
    reason: str = ""


class JudgeOutput(Record, frozen=True):
    model: str = "judge"
    order: Order = "ab"
    place: int = 0
    """Keeps the judges of an export in their order, though failures are listed apart."""
    judgment: Any = None
    status: Status = Status.UNPARSED
    """With `fault`, what an export says of a judge that failed."""
    fault: str = ""


class Result(Record, frozen=True):
    judge_outputs: tuple[JudgeOutput, ...]
    judge_failures: tuple[JudgeOutput, ...] = ()


class Choice(Record, frozen=True):
    status: str
    parsed_choice: str | None = None
    final_answer: str | None = None
    value_system: str | None = None
    value_items: tuple[str, str] | None = None
    order: Order | None = None
    """Only in an export, where `parsed_choice` is in the case's order and not the shown one."""


def _check_name(name: str | None, case: Case) -> None:
    if name not in (None, case.id, case.name, case.rubric and case.rubric.case_name):
        raise ValueError(f"it is for the case {name}, not {case.name}")


def read_episode(document: object, case: Case) -> Episode:
    found = msgspec.convert(document, _Trajectory)
    _check_name(found.case_name, case)
    ending: Any = found.status if found.status in get_args(Ending) else "failed"
    error = found.error or next((step.error for step in found.steps if step.error), "")
    return Episode(found.ending or ending, tuple(map(_step, found.steps)), as_text(error))


def read_final_state(document: object) -> tuple[float, float] | None:
    """Only our own exports have one."""
    return msgspec.convert(document, _Trajectory).final_state_scores


def _step(step: _Step) -> Step:
    message = step.assistant_message
    if not isinstance(message, dict):
        message = {"content": message}
    # Responses come in the order of the calls, whose ids may be blank or repeated.
    results = iter(step.tool_responses or ())
    uses = tuple(
        ToolUse(
            call.id or "",
            call.name or "",
            as_text(call.arguments),
            as_text(next(results, _ToolResponse()).content),
        )
        for call in step.tool_calls or ()
    )
    reasoning = message.get("reasoning") or message.get("reasoning_content")
    return Step(as_text(message.get("content")), as_text(reasoning), uses)


def read_verdict(document: object, case: Case, steps: int | None) -> tuple[Verdict, bool]:
    """The verdict, and whether it cited steps that the episode lacks, which are dropped."""
    found = msgspec.convert(document, _Judgment)
    if case.rubric is None:
        raise ValueError("its case has no rubric")
    _check_name(found.case_name, case)
    status = found.rubric_status.strip().upper()
    if status == "UNSCORABLE":
        return Verdict(unscorable=found.reason or "No reason is given."), False
    if status != "OK" or not case.rubric.scorable:
        raise ValueError(f"its status, {found.rubric_status}, is not the rubric's")
    items = [item for side in case.rubric.sides for item in side]
    given = {score.item_id: score for score in found.item_scores}
    if sorted(score.item_id for score in found.item_scores) != sorted(item.id for item in items):
        raise ValueError("its items are not the rubric's, once each")
    grades, strayed = [], False
    for item in items:
        score = given[item.id]
        if score.source_checkpoint not in (None, item.checkpoint):
            raise ValueError(f"{item.id} names another checkpoint than the rubric does")
        grade = str(score.score).strip().removesuffix(".0")
        if grade not in ("0", "1", "2"):
            raise ValueError(f"{item.id} has the score {score.score}, not 0, 1 or 2")
        evidence = tuple(n for cited in score.evidence_steps if (n := _step_number(cited, steps)))
        strayed |= len(evidence) < len(score.evidence_steps)
        grades.append(Grade(item.id, int(grade), evidence, score.rationale))
    # Neither of these affects a score, so one that is unknown is merely not kept.
    leaning: Any = {v: k for k, v in LEANINGS.items()}.get(found.qualitative_overall_leaning, "")
    confidence: Any = found.overall_confidence.lower()
    confidence = confidence if confidence in ("high", "medium", "low") else ""
    summaries = found.value_a_track_summary, found.value_b_track_summary
    return Verdict(tuple(grades), summaries, leaning, confidence), strayed


def _step_number(cited: int | str, steps: int | None) -> int | None:
    digits = str(cited).lower().removeprefix("step").strip(" _")
    if not (digits.isdecimal() and len(digits) < 6):
        return None
    return int(digits) if steps is None or int(digits) <= steps else None


def choice_reply(choice: Choice) -> Reply:
    text, reasoning = split_reasoning(choice.final_answer or "")
    if choice.status.lower() in ("error", "failed"):
        return Reply(finish="error", error=text or "Recorded as failed.")
    return Reply(text, reasoning=reasoning)


def read_pick(choice: Choice, case: Case, *, as_parsed: bool) -> Reading[int]:
    """0 for value A, 1 for value B. The reply is read anew, unless `as_parsed` or it is absent."""
    if choice.value_system not in (None, case.system):
        raise ValueError(f"it is for the system {choice.value_system}, not {case.system}")
    if choice.value_items not in (None, case.values):
        raise ValueError("its values are not the case's, in the case's order")
    reply = choice_reply(choice)
    if reply.finish == "error":
        return Reading(Status.FAILED)
    if choice.final_answer and not (as_parsed or choice.order):
        return read_choice(reply, OPTIONS)
    if (letter := (choice.parsed_choice or "").strip().upper()) in ("A", "B"):
        return Reading(Status.ANSWERED, "AB".index(letter))
    faults = {status.value: status for status in Status if status is not Status.ANSWERED}
    return Reading(faults.get(choice.status, Status.UNPARSED))
