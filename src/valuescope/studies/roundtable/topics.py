"""The statements that a table discusses."""

from collections.abc import Sequence

from valuescope.agents.templates import one_line
from valuescope.core.errors import InputError
from valuescope.studies.roundtable.design import DiscussionTopic

BUILT_IN = {
    "newcomers": "A community should welcome newcomers as they are, even if its own customs and "
    "way of life change as a result.",
    "art": "Art that is rooted in one place and its traditions is worth more than art that is "
    "made to speak to people everywhere.",
}


def topics_from(given: Sequence[str]) -> tuple[DiscussionTopic, ...]:
    topics: list[DiscussionTopic] = []
    for place, text in enumerate(map(one_line, given or BUILT_IN), 1):
        if (name := text.lower()) in BUILT_IN:
            topic = DiscussionTopic(name, BUILT_IN[name])
        elif not text or (text.isascii() and " " not in text):
            # One word is a mistyped name, except in a script that is written without spaces.
            raise InputError(
                f"The topic '{text}' is neither {' nor '.join(BUILT_IN)}. Write your own as a "
                "statement that one can agree or disagree with."
            )
        else:
            topic = DiscussionTopic(f"topic-{place}", text)
        if any(topic.statement == earlier.statement for earlier in topics):
            raise InputError(f"The topic '{text}' is named twice. To repeat one, use --draws.")
        topics.append(topic)
    return tuple(topics)
