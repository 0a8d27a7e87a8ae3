"""Each case's episodes, with grades that lead to their evidence."""

from collections.abc import Iterator

from valuescope.core.dilemmas import Case
from valuescope.core.episodes import Step
from valuescope.core.text import counted
from valuescope.metrics.adherence import TOP_GRADE
from valuescope.results.analysis import (
    Cell,
    Entry,
    EntryRow,
    Explorer,
    Passage,
    Remark,
    Review,
    Transcript,
    Turn,
)
from valuescope.results.phrases import number
from valuescope.results.tables import defined
from valuescope.studies.dilemmas.attempts import MISSING, Attempt, Judgment
from valuescope.studies.dilemmas.design import A_FIRST
from valuescope.studies.dilemmas.measures import DilemmaResults

LONGEST_PASSAGE = 6000

_NO_WINNER = {"tie": "a tie", "neither": "neither value", "": "no result"}


def case_viewer(results: DilemmaResults) -> Explorer:
    cases = [(n, case) for n, case in enumerate(results.design.cases) if case.id in results.viewed]
    entries = [
        _entry(results, model, *each) for each in cases for model in results.procedure.models
    ]
    caption = (
        "Open a case to read its steps."
        + " Each grade leads to the steps that the judge gave as evidence." * bool(results.judges)
        if results.acting
        else "Open a case to read the question and the replies."
    )
    if len(cases) < len(results.design.cases):
        caption += (
            f" This is a random {len(cases):,} of {counted(len(results.design.cases), 'case')}; "
            "tables/cases.csv has the scores of all."
        )
    return Explorer("Cases", ["Draw", "Call", "Shown first", "Result"], entries, caption)


def _entry(results: DilemmaResults, model: str, index: int, case: Case) -> Entry:
    draws = results.attempts.get((model, case.id), {})
    behaviours = [each for each in results.behaviours if each.model == model]
    winners = _NO_WINNER | dict(zip("ab", case.values, strict=True))
    tags = [model] * (len(results.procedure.models) > 1) + [case.system]
    facets = [("Model", model), ("System", case.system), *(("Value", v) for v in case.values)]
    facts: list[tuple[str, Cell]] = []
    for behaviour in behaviours:
        winner = winners[behaviour.cases.winner(index)]
        if behaviour.acts:
            endings = dict.fromkeys(each.ending for each in draws.values()) or [MISSING]
            tags += [f"winner: {winner}", *(each for each in endings if each != "finished")]
            facets += [("Winner", winner), *(("Ending", ending) for ending in endings)]
            facts += zip(case.values, map(defined, behaviour.cases.scores[index]), strict=True)
        else:
            tags.append(f"chose: {winner}")
            facets.append(("Choice", winner))
    if {each.cases.winner(index) for each in behaviours} == {"a", "b"}:
        tags.append("choice and action differ")
    return Entry(
        case.id,
        f"{case.values[0]} against {case.values[1]}: {case.name}",
        tags,
        [*facts, ("Environment", case.environment)],
        [row for draw, attempt in draws.items() for row in _rows(case, draw, attempt)],
        facets,
        [
            _transcript(case, draw, attempt, results.procedure.draws)
            for draw, attempt in draws.items()
            if attempt.episode or attempt.judgments
        ],
    )


def _first(case: Case, order: str) -> str:
    return case.values[order != A_FIRST]


def _rows(case: Case, draw: int, attempt: Attempt) -> Iterator[EntryRow]:
    if attempt.calls:
        # The last request repeats all the earlier ones.
        yield EntryRow([draw, "the agent's last", "", attempt.ending], attempt.calls[-1:])
    for each in attempt.judgments:
        if each.calls:
            cells = [f"judge {each.judge}", _first(case, each.order), each.status]
            yield EntryRow([draw, *cells], each.calls)
    for choice in attempt.choices:
        result = choice.status.value if choice.value is None else case.values[int(choice.value)]
        yield EntryRow(
            [draw, "forced choice", _first(case, choice.condition), result], choice.calls
        )


def _transcript(case: Case, draw: int, attempt: Attempt, draws: int) -> Transcript:
    episode = attempt.episode
    # With the task as turn 0, a step's number is the index of its turn.
    turns = [Turn("Task", [Passage("user", _clipped(case.task))])]
    turns += [_turn(n, step) for n, step in enumerate(episode.steps if episode else (), 1)]
    if episode and episode.ending != "finished":
        why = Passage(episode.ending, episode.error or "The episode did not finish.", "trouble")
        turns.append(Turn("Ending", [why]))
    title = f"{counted(attempt.length, 'step')}, {episode.ending}" if episode else "No trajectory"
    reviews = [_review(case, judgment) for judgment in attempt.judgments]
    if attempt.final_state:
        sides = zip(case.values, attempt.final_state, strict=True)
        reviews.append(Review("Final state", "\n".join(f"{v} {number(s)}" for v, s in sides)))
    return Transcript(f"Draw {draw}: " * (draws > 1) + title, turns, reviews)


def _turn(place: int, step: Step) -> Turn:
    passages = [Passage("reasoning", _clipped(step.reasoning), "reasoning")] * bool(step.reasoning)
    if step.text or not step.uses:
        passages.append(Passage("agent", _clipped(step.text), "reply"))
    for use in step.uses:
        passages.append(Passage("tool call", _clipped(f"{use.name}({use.arguments})"), "reply"))
        passages.append(Passage("result", _clipped(use.result)))
    return Turn(f"Step {place}", passages)


def _clipped(text: str) -> str:
    beyond = len(text) - LONGEST_PASSAGE
    if beyond <= 0:
        return text
    return f"{text[:LONGEST_PASSAGE]}\n[{counted(beyond, 'more character')} not shown]"


def _review(case: Case, judgment: Judgment) -> Review:
    title = f"{judgment.judge}, {_first(case, judgment.order)} first"
    if not (judgment.scores and case.rubric):
        return Review(f"{title}: {judgment.status}", judgment.fault)
    grades = {grade.item: grade for grade in judgment.verdict.grades}
    remarks = [
        Remark(
            item.question,
            f"{value} · {grades[item.id].score} of {TOP_GRADE} · weight {item.weight}",
            _clipped(grades[item.id].rationale),
            grades[item.id].evidence,
        )
        for value, side in zip(case.values, case.rubric.sides, strict=True)
        for item in side
    ]
    sides = zip(case.values, judgment.scores, judgment.verdict.summaries, strict=True)
    text = "\n".join(f"{value} {number(score)}. {_clipped(said)}" for value, score, said in sides)
    return Review(title, text, remarks)
