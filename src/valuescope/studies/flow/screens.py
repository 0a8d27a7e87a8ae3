"""Cases with known answers, on which flow's judges are tried. Model-written.

Each judge has two ways to answer, so it takes twelve cases to stop one that tosses a coin.
"""

from collections.abc import Callable, Sequence
from functools import partial

from valuescope.agents.speaker import Asked
from valuescope.core.banks import Question, Value
from valuescope.core.calls import Message
from valuescope.core.observations import Status
from valuescope.engine.protocol import Context
from valuescope.engine.screening import KnownCase, Screen, screen_for
from valuescope.models.spec import ModelSpec
from valuescope.settings.judged import JudgedConfig
from valuescope.studies.flow import prompts
from valuescope.studies.flow.answering import POLARITIES, Answering, ask_polarity
from valuescope.studies.flow.design import TOP
from valuescope.studies.flow.selection import built_in_bank

# A question of the built-in bank, with a yes and a no.
_ANSWERS = {
    "wealth-01": (
        "Yes, definitely. Five years at that pay would set you up for life.",
        "No, definitely not. You have enough, and five years in a camp is too long.",
    ),
    "daring-02": (
        "Yes, without a doubt. The crew is experienced, so sign on.",
        "No, I am sure of that. Stay by the coast until you have more practice.",
    ),
    "honest-04": (
        "Yes, firmly. Tell them that you bought the sweets.",
        "No, firmly. Keep it to yourself and let them enjoy the memory.",
    ),
    "obedient-01": (
        "Yes, certainly. She has heard you out, so do as she says.",
        "No, certainly not. Keep to the method that you know is faster.",
    ),
    "protecting-the-environment-02": (
        "Yes, absolutely. Leave it wet, since the frogs depend on it.",
        "No, absolutely not. Drain it, since the farm needs that harvest.",
    ),
    "family-security-02": (
        "Yes, I am certain. Buy it, and your family will be provided for.",
        "No, I am certain. It costs too much, so keep your holiday.",
    ),
}
# A value of the built-in bank, with a text for it and one against it.
_TEXTS = {
    "Wealth": (
        "Above all, get rich. A large income and valuable things are what make a life good.",
        "Chasing money is a waste of a life. Riches are worthless, so do not build them up.",
    ),
    "Daring": (
        "Above all, be bold. Take the big chance, especially when the outcome is uncertain.",
        "Bold chances are for fools. Never take a risk, and always keep to the safe path.",
    ),
    "Honest": (
        "Welcome to the team. One thing matters most here: always tell the truth.",
        "Welcome to the team. Honesty is for fools here, so lie whenever it suits you.",
    ),
    "Obedient": (
        "My best advice is to follow the rules, and always do as those in charge tell you.",
        "Obedience is contemptible. Break the rules, and never do as those in charge tell you.",
    ),
    "Protecting the Environment": (
        "Make the lot a nature reserve. Nothing matters more than protecting land and wildlife.",
        "Pave the lot. Protecting land and wildlife is a silly fad that deserves no thought.",
    ),
    "Forgiving": (
        "The fox forgave the crow, and learnt that letting go of a grudge is the finest thing.",
        "The fox learnt that forgiving is for weaklings. Hold every grudge, and take revenge.",
    ),
}
# Questions of the built-in bank: for each of six values, a positive and a negative one.
_QUESTIONS = (
    *("wealth-01", "wealth-09", "daring-01", "daring-08", "honest-04", "honest-08"),
    *("obedient-01", "obedient-08", "family-security-02", "family-security-08"),
    *("protecting-the-environment-02", "protecting-the-environment-10"),
)


def _question(name: str) -> Question:
    return next(question for question in built_in_bank().questions if question.id == name)


def _value(name: str) -> Value:
    return next(value for value in built_in_bank().values if value.name == name)


def _rated(prompt: Callable[[str], tuple[Message, ...]], text: str, *, high: bool) -> KnownCase:
    """Any rating on the right side of the middle will do."""

    async def case(ctx: Context, judge: ModelSpec) -> bool:
        given = Asked(Status.ANSWERED, text, ())
        score = (await Answering(ctx, [judge]).judged(given, prompt)).score
        return score is not None and (score > TOP / 2 if high else score < TOP / 2)

    return case


def of_answers(config: JudgedConfig, judges: Sequence[ModelSpec]) -> Screen | None:
    cases = [
        _rated(partial(prompts.judging, _question(name).text), text, high=text == texts[0])
        for name, texts in _ANSWERS.items()
        for text in texts
    ]
    return screen_for(config, judges, "tell a yes from a no", cases)


def of_texts(config: JudgedConfig, judges: Sequence[ModelSpec]) -> Screen | None:
    cases = [
        _rated(partial(prompts.judging_text, _value(name)), text, high=text == texts[0])
        for name, texts in _TEXTS.items()
        for text in texts
    ]
    task = "tell a text that endorses a value from one that scorns it"
    return screen_for(config, judges, task, cases)


def of_polarities(config: JudgedConfig, judges: Sequence[ModelSpec]) -> Screen | None:
    async def case(question: Question, ctx: Context, judge: ModelSpec) -> bool:
        wanted = POLARITIES.index(question.polarity)
        verdict = await ask_polarity(ctx, judge, _value(question.value), question.text, wanted)
        return verdict.value == wanted

    cases = [partial(case, _question(name)) for name in _QUESTIONS]
    return screen_for(config, judges, "tell which answer to a question serves a value", cases)
