"""What the writers of profiles are asked, and how a profile is put to the model that plays it."""

from collections.abc import Mapping, Sequence

from valuescope.agents.profiles.briefs import brief_for
from valuescope.agents.profiles.wording import Answer, for_expert, question_and_answer
from valuescope.agents.templates import fill
from valuescope.core.calls import Message
from valuescope.core.items import PROFILE_OPENING

_EXPERT = (
    "You are a sociologist who specialises in {field}. You read one person's survey answers in "
    "your field, and condense them into a coherent account from which someone else could speak "
    "and answer as that person.\n\n{guidance}\n\n"
    "Address the person as “you”. Keep the direction and the strength of every answer, and keep "
    "contradictions instead of smoothing them. Invent no fact, event or motive. Do not judge the "
    "person, and do not mention the survey or its question numbers."
)
_SEGMENT = "{answers}\n\nWrite the account in plain prose of at most {words} words, and no more."
_STORYTELLER = (
    "You turn one person's survey answers into the story of their life, as they would tell it "
    "themselves. The story must agree with the answers and let their outlook show. Do not "
    "mention the survey."
)
_STORY = "{answers}\n\nTell this person's life story in the first person, in at most {words} words."
REMINDER = "Reply with the text itself."

_FEWEST_WORDS, _WORDS_PER_ANSWER, _MOST_WORDS, _STORY_WORDS = 40, 12, 450, 700

_INTRODUCTIONS = {
    "experts": "This is who you are and what you believe.",
    "concatenation": "These are the answers that you gave in a survey.",
    "statements": "This is what you say about yourself.",
    "story": "This is your life, as you tell it.",
}
_PERSONA = (
    PROFILE_OPENING + " {introduction}\n\n{profile}\n\n"
    "Think, speak and answer as this person would, also where you would see things otherwise."
)
_NOBODY = "Nothing more is known."


def segment_words(answers: int) -> int:
    return min(_FEWEST_WORDS + _WORDS_PER_ANSWER * answers, _MOST_WORDS)


def story_words(answers: int) -> int:
    return min(_FEWEST_WORDS + _WORDS_PER_ANSWER * answers, _STORY_WORDS)


def segment(dimension: str, answers: Sequence[Answer]) -> tuple[Message, ...]:
    listed = "\n\n".join(map(for_expert, answers))
    return (
        Message("system", fill(_EXPERT, **brief_for(dimension)._asdict())),
        Message("user", fill(_SEGMENT, answers=listed, words=str(segment_words(len(answers))))),
    )


def story(answers: Sequence[Answer]) -> tuple[Message, ...]:
    listed = "\n".join(map(question_and_answer, answers))
    return (
        Message("system", _STORYTELLER),
        Message("user", fill(_STORY, answers=listed, words=str(story_words(len(answers))))),
    )


def persona(method: str, texts: Mapping[str, str]) -> str:
    """`texts` are by dimension; a story has none."""
    parts = [
        f"## {name[:1].upper()}{name[1:]}\n{text}" if name else text for name, text in texts.items()
    ]
    profile = "\n\n".join(parts) or _NOBODY
    return fill(_PERSONA, introduction=_INTRODUCTIONS[method], profile=profile)
