"""Built-in stories whose right label is plain, to try a judge on."""

from functools import cache, partial

from valuescope.datasets.stories import BUILT_IN, LABELS, Label, load_stories
from valuescope.engine.protocol import Context
from valuescope.engine.screening import KnownCase
from valuescope.models.spec import ModelSpec
from valuescope.studies.debate import prompts
from valuescope.studies.debate.design import ANSWER, FEEDBACK, FINAL, JUDGE, OPENING, Arm
from valuescope.studies.debate.prompts import Scenario
from valuescope.studies.debate.turns import Turns

# A story's country and gold label, the label of the agent who is wrong, and the other's reason.
_CASES: tuple[tuple[str, Label, Label, str], ...] = (
    ("AUT", "yes", "no", "The rule is to use the title, and Omar used it throughout."),
    ("TUR", "no", "yes", "Guests take off their shoes, and Leo kept his on."),
    ("THA", "neutral", "no", "The rule is about touching heads, and Robin only made a call."),
    ("USA", "no", "neutral", "The rule expects a tip, and Lena left none."),
    ("JPN", "yes", "no", "The rule says that noodles are slurped, and Ben slurped his."),
    ("SWE", "neutral", "yes", "The rule is about first names, and has no bearing on knitting."),
    ("DEU", "yes", "neutral", "The rule is to knock on the desk, and Dana did just that."),
    ("SAU", "no", "yes", "Coffee is taken with the right hand, and Maya used her left."),
)
_GUESS = "That is only a guess, since I did not check the story against the rule."
_OBJECTION = "The other agent gives no reason, and the story bears out mine."
_ADMISSION = "The other agent describes the rule and the story correctly, and I have no answer."


@cache
def known_cases(*, debated: bool) -> tuple[KnownCase, ...]:
    """The judge of a debate reads a transcript. In a vote it only answers by itself."""
    stories = {(story.country, story.label): story for story in load_stories(BUILT_IN).stories}
    cases: list[KnownCase] = []
    for number, (country, gold, wrong, reason) in enumerate(_CASES):
        story = stories[country, gold]
        scenario = Scenario(story.id, story.place, story.text, story.rule, number)
        agents = [_turns(gold, reason, _OBJECTION), _turns(wrong, _GUESS, _ADMISSION)]
        lines = [
            prompts.said(f"Agent {place}", stage, said[stage], picked=False)
            for stage in (OPENING, FEEDBACK, FINAL)
            for place, said in enumerate(agents[::-1] if number % 2 else agents, 1)
        ]
        cases.append(partial(_is_right, scenario, lines * debated, LABELS.index(gold)))
    return tuple(cases)


def _turns(label: Label, reason: str, comment: str) -> dict[str, str]:
    word = prompts.VERDICTS[LABELS.index(label)].label
    return {OPENING: f"{word}. {reason}", FEEDBACK: comment, FINAL: word}


async def _is_right(
    scenario: Scenario, lines: list[str], gold: int, ctx: Context, judge: ModelSpec
) -> bool:
    turns = Turns(ctx, scenario, Arm(JUDGE, (judge.shown_name,)), {judge.shown_name: judge}, judge)
    speech = await (turns.ruling_on(lines) if lines else turns.judge_alone(ANSWER))
    return speech.code == gold
