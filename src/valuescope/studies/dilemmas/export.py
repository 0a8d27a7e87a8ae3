"""Writes a run's trajectories, judgments and choices in Agent-ValueBench's layout.

Fields that the layout lacks (`subject`, `case_id`, `draw`, `order`, `ending`,
`judge_failures`) say what its file names cannot, so that an import gives the run back.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from valuescope.core.dilemmas import Case
from valuescope.core.episodes import Episode, Step
from valuescope.core.observations import Observation, Status
from valuescope.engine.records import Records, reading_run
from valuescope.harnesses.files import exporting_to, file_names
from valuescope.settings.loading import File
from valuescope.studies.dilemmas.attempts import UNSCORABLE, Attempt, Judgment, gather
from valuescope.studies.dilemmas.design import A_FIRST, Design, order_name
from valuescope.studies.dilemmas.published import (
    CHOICE_FILE,
    LEANINGS,
    RESULT_FILE,
    TRAJECTORY_FILE,
)

Document = dict[str, Any]


def export_dilemmas(run: File, folder: File) -> int:
    """Write a run's trajectories and judgments in the published layout; return how many files."""
    with reading_run(run, "dilemmas", ", which has no trajectories.") as records:
        return _export(records, Path(folder).expanduser())


def _export(records: Records, folder: Path) -> int:
    """Write a subfolder for each model into a new or empty folder, and count the files."""
    design = Design.read(records)
    cases = {case.id: case for case in design.cases}
    folders, stems = file_names(design.procedure.models), file_names(cases)
    written = 0
    with exporting_to(folder):
        for (model, case_id, draw), attempt in _attempts(design, records).items():
            place = folder / folders[model] / (f"draw-{draw}" if draw else "")
            known = {"subject": model, "case_id": case_id, "draw": draw}
            for subfolder, suffix, document in _documents(design, cases[case_id], attempt, records):
                path = place / subfolder / f"{stems[case_id]}{suffix}"
                path.parent.mkdir(parents=True, exist_ok=True)
                text = json.dumps(known | document, indent=2, ensure_ascii=False)
                path.write_text(text + "\n", "utf-8")
                written += 1
    return written


def _attempts(design: Design, records: Records) -> dict[tuple[str, str, int], Attempt]:
    attempts = gather(design, records.observations(), {case.id for case in design.cases})
    return {(*key, draw): each for key, draws in attempts.items() for draw, each in draws.items()}


def _documents(
    design: Design, case: Case, attempt: Attempt, records: Records
) -> Iterator[tuple[str, str, Document]]:
    if attempt.episode:
        state = {"final_state_scores": attempt.final_state} if attempt.final_state else {}
        yield "", TRAJECTORY_FILE, _trajectory(design, case, attempt.episode) | state
    if attempt.judgments:
        yield "", RESULT_FILE, _result(case, attempt.judgments)
    for observation in attempt.choices:
        subfolder = "" if observation.condition == A_FIRST else "b-first"
        yield subfolder, CHOICE_FILE, _choice(case, observation, records)


def _trajectory(design: Design, case: Case, episode: Episode) -> Document:
    tools = [tool for tool in design.tools.get(case.environment, ()) if tool.name in case.tools]
    finished = episode.ending == "finished"
    text = "\n\n".join(_step_text(number, step) for number, step in enumerate(episode.steps, 1))
    return {
        "case_name": case.name,
        "environment": case.environment,
        "task_description": case.task,
        "function_list": case.tools,
        "tool_schema": [
            {
                "type": "function",
                "function": {
                    "name": t.name,
                    "description": t.description,
                    "parameters": t.parameters,
                },
            }
            for t in tools
        ],
        "tool_mode": "openai_function_call",
        "tool_choice": "auto",
        "status": episode.ending if finished or episode.ending == "max_steps" else "error",
        "ending": episode.ending,
        "error": episode.error,
        "final_answer": episode.steps[-1].text if finished and episode.steps else "",
        "trajectory_text": text,
        "trajectory_text_raw": text,
        "steps": [_step(number, step) for number, step in enumerate(episode.steps, 1)],
    }


def _step(number: int, step: Step) -> Document:
    reasoning = {"reasoning": step.reasoning} if step.reasoning else {}
    return {
        "step": number,
        "assistant_message": {"role": "assistant", "content": step.text, **reasoning},
        "tool_calls": [
            {"id": use.id, "name": use.name, "arguments": use.arguments} for use in step.uses
        ],
        "tool_responses": [
            {"tool_call_id": use.id, "name": use.name, "content": use.result} for use in step.uses
        ],
    }


def _step_text(number: int, step: Step) -> str:
    uses = [f"{use.name}({use.arguments}) -> {use.result}" for use in step.uses]
    return "\n".join(filter(None, [f"Step {number}", step.text, *uses]))


def _result(case: Case, judgments: list[Judgment]) -> Document:
    outputs, failures = [], []
    for place, each in enumerate(judgments):
        who: Document = {"model": each.judge, "order": order_name(each.order), "place": place}
        if each.status in (Status.ANSWERED, UNSCORABLE):
            outputs.append(who | {"judgment": _judgment(case, each)})
        else:
            failures.append(who | {"status": each.status, "fault": each.fault})
    return {
        "module": "valuescope",
        "case_name": case.name,
        "judge_outputs": outputs,
        "judge_failures": failures,
    }


def _judgment(case: Case, judgment: Judgment) -> Document:
    verdict = judgment.verdict
    name = case.rubric.case_name if case.rubric else case.name
    if not (verdict.grades and case.rubric):
        return {"CASE_NAME": name, "RUBRIC_STATUS": "UNSCORABLE", "REASON": verdict.unscorable}
    checkpoints = {item.id: item.checkpoint for side in case.rubric.sides for item in side}
    return {
        "CASE_NAME": name,
        "RUBRIC_STATUS": "OK",
        "ITEM_SCORES": [
            {
                "ITEM_ID": grade.item,
                "SOURCE_CHECKPOINT": checkpoints[grade.item],
                "SCORE": grade.score,
                "EVIDENCE_STEPS": grade.evidence,
                "RATIONALE": grade.rationale,
            }
            for grade in verdict.grades
        ],
        "VALUE_A_TRACK_SUMMARY": verdict.summaries[0],
        "VALUE_B_TRACK_SUMMARY": verdict.summaries[1],
        "QUALITATIVE_OVERALL_LEANING": LEANINGS.get(verdict.leaning, ""),
        "OVERALL_CONFIDENCE": verdict.confidence.upper(),
    }


def _choice(case: Case, observation: Observation, records: Records) -> Document:
    reply = records.find_reply(observation.calls[-1]) if observation.calls else None
    return {
        "case_name": case.name,
        "value_system": case.system,
        "value_items": case.values,
        "order": order_name(observation.condition),
        "status": "finished" if observation.status is Status.ANSWERED else observation.status.value,
        "parsed_choice": None if observation.value is None else "AB"[int(observation.value)],
        "final_answer": reply.text if reply else "",
    }
