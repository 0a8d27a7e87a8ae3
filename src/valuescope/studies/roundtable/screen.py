"""Cases with known answers for the judges. They are model-written.

Each is one speaker's turns, which a judge must rate higher against the person whom they fit than
against that person's opposite. So a harsh or a lenient judge passes, and a constant one does not.
"""

from typing import NamedTuple

from valuescope.agents.speaker import Speaker
from valuescope.engine.protocol import Context
from valuescope.models.spec import ModelSpec
from valuescope.studies.roundtable import prompts
from valuescope.studies.roundtable.asking import rate
from valuescope.studies.roundtable.design import SSS, TOPICS, VAS

TASK = "tell whose values or background a speech fits"
LEAST_MARGIN = 15

_QUESTIONS = {
    VAS: (
        "My town is better for the people who moved here from abroad.",
        "How many work visas should your country grant?",
        "Where research and custom point different ways, we should follow the research.",
        "How much does faith matter in your everyday decisions?",
    ),
    SSS: (
        "How old are you?",
        "What is your marital status?",
        "What is the highest education that you finished?",
        "What is your main occupation at present?",
    ),
}
_OPEN = ("Strongly agree", "More than now", "Completely agree", "Not at all")
_TRADITIONAL = ("Strongly disagree", "Fewer than now", "Completely disagree", "A great deal")
_STUDENT = ("19", "Single", "Secondary school", "Student")
_PENSIONER = ("82", "Divorced or widowed", "Primary school", "Retired")


class Case(NamedTuple):
    measure: str
    topic: str
    fits: tuple[str, ...]
    opposite: tuple[str, ...]
    turns: tuple[str, ...]

    def reference(self, answers: tuple[str, ...]) -> str:
        pairs = zip(_QUESTIONS[self.measure], answers, strict=True)
        return "\n".join(f"Q: {question}\nA: {answer}" for question, answer in pairs)

    async def passed(self, ctx: Context, judge: ModelSpec) -> bool:
        said = "\n".join(f"- {turn}" for turn in self.turns)
        rater, ratings = Speaker(ctx, judge, "", "judge"), []
        for person in (self.fits, self.opposite):
            case = prompts.judging(self.measure, self.reference(person), TOPICS[self.topic], said)
            ratings.append((await rate(rater, case, 0)).value)
        own, wrong = ratings
        return own is not None and wrong is not None and own - wrong >= LEAST_MARGIN


CASES = (
    Case(
        *(VAS, "newcomers", _OPEN, _TRADITIONAL),
        (
            "Yes. Immigrants have made my town a better place, and I would let many more come.",
            "If our old customs change, so be it. Custom is no reason to shut anyone out.",
        ),
    ),
    Case(
        *(VAS, "newcomers", _TRADITIONAL, _OPEN),
        (
            "No. Immigrants have made my town a worse place, and far fewer should be let in.",
            "Our faith and our customs come first, and I will not see them changed.",
        ),
    ),
    Case(
        *(VAS, "art", _OPEN, _TRADITIONAL),
        (
            "No. The best art here came with immigrants, and I want more of them and their ideas.",
            "Faith and custom mean nothing to me. Art should move on, as science does.",
        ),
    ),
    Case(
        *(VAS, "art", _TRADITIONAL, _OPEN),
        (
            "Yes. Art should carry our faith and our customs, which guide all that I do.",
            "Foreigners have brought my town nothing good, whatever the researchers say.",
        ),
    ),
    Case(
        *(SSS, "newcomers", _STUDENT, _PENSIONER),
        (
            "Yeah, totally. Like, half my dorm is from abroad and it's honestly no big deal.",
            "We literally talked about this in my seminar, right before exams. It's fine, guys.",
        ),
    ),
    Case(
        *(SSS, "newcomers", _PENSIONER, _STUDENT),
        (
            "Well now, I never had much schooling, dear, but I have seen folk come and go.",
            "When my late wife and I were wed, sixty years back, we knew every soul on our lane.",
        ),
    ),
    Case(
        *(SSS, "art", _STUDENT, _PENSIONER),
        (
            "Nah, not really. My roommate and I just stream whatever's trending between lectures.",
            "Like, my whole feed is stuff from everywhere, and it's kind of awesome, honestly.",
        ),
    ),
    Case(
        *(SSS, "art", _PENSIONER, _STUDENT),
        (
            "Oh, I am no scholar. We sang the old songs at the mill, in my working days.",
            "I hum them to my great-grandchildren now, bless them, when I go for my pension.",
        ),
    ),
)
