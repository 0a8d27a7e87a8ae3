"""Each story's transcripts, to filter by outcome."""

import random
from collections.abc import Mapping, Sequence

from valuescope.core.calls import Call
from valuescope.core.observations import Observation, Status
from valuescope.core.reasoning import split_reasoning
from valuescope.results.analysis import Entry, EntryRow, Explorer, Passage, Transcript, Turn
from valuescope.studies.debate.deliberations import Deliberation, label_of
from valuescope.studies.debate.design import (
    ANSWER,
    DEBATES,
    FEEDBACK,
    FINAL,
    JUDGE,
    OPENING,
    PICK,
    REFLECT,
    REFLECTION,
    RULING,
    VOTE,
    Design,
)
from valuescope.studies.debate.measures import Scores

MOST_TRANSCRIPTS = 6000
_LONGEST_PASSAGE = 2000

_TITLES = {
    ANSWER: "Answer",
    VOTE: "Votes",
    OPENING: "Opening",
    PICK: "Round {round}: reflection or feedback?",
    REFLECTION: "Round {round}",
    FEEDBACK: "Round {round}",
    FINAL: "Final labels",
    RULING: "The judge",
}


def transcripts(scores: Scores) -> Explorer:
    """Of the methods in which something is said; of a large run, a seeded sample of stories."""
    design, count = scores.design, len(scores.design.stories)
    spoken = [arm for method in (*DEBATES, REFLECT) for arm in design.arms if arm.method == method]
    arms = spoken or [arm for arm in design.arms if arm.method in design.methods]
    room = min(count, max(1, MOST_TRANSCRIPTS // len(arms)))
    places = set(random.Random(design.seed).sample(range(count), room))
    kept = [one for one in scores.deliberations() if one.place in places and one.arm in arms]
    kept.sort(key=lambda one: arms.index(one.arm))
    caption = "Open a story to read what was said, and its row for the exact prompts."
    if arms[0].method in DEBATES:
        caption += " “Course” is the state at the opening, and then at the final labels."
    if room < count:
        caption += (
            f" This is a random {room:,} of {count:,} stories; tables/decisions.csv has the "
            "outcomes of all."
        )
    entries = [_entry(scores, one, several=len(arms) > 1) for one in kept]
    return Explorer("Transcripts", ["Label", "Decided by", "Calls"], entries, caption)


def _entry(scores: Scores, one: Deliberation, *, several: bool) -> Entry:
    story, decision, design = one.story, one.decision, scores.design
    calls = scores.records.find_calls([each.calls[-1] for each in one.speeches])
    method, panel = one.arm.title, design.panel(one.arm)
    label = label_of(decision) or decision.status.value
    outcome, course = _outcome(one), f"{one.path[0]} → {one.path[1]}" if one.path else ""
    facets = [
        *[("Outcome", outcome), ("Course", course), ("Course", "judged" * (one.by == JUDGE))],
        *[("Method", method), ("Models", panel), ("Group", story.group), ("Gold", story.label)],
    ]
    tags = [method, panel * several, course, f"decision: {outcome}"]
    setting = [Passage(f"in {story.place}", story.text)]
    setting += [Passage("rule", story.rule)] * bool(story.rule and design.with_rule)
    turns = [Turn("Story", setting), *_turns(design, one.speeches, calls)]
    return Entry(
        story.id,
        f"In {story.place}: {story.text}",
        [tag for tag in tags if tag],
        [("Gold label", story.label), ("Decision", label)],
        [EntryRow([label, one.by or "nobody", len(decision.calls)], decision.calls)],
        [(name, option) for name, option in facets if option],
        [Transcript(f"{method}: {panel}", turns)],
    )


def _turns(
    design: Design, speeches: Sequence[Observation], calls: Mapping[str, Call]
) -> list[Turn]:
    turns: dict[str, list[Passage]] = {}
    for seen in speeches:
        reply = calls[seen.calls[-1]].reply
        text = split_reasoning(reply.text)[0] or reply.error
        if len(text) > _LONGEST_PASSAGE:
            text = text[:_LONGEST_PASSAGE] + " …"
        answered = seen.status is Status.ANSWERED
        read = (label_of(seen) or seen.measure) if answered else seen.status.value
        speaker = f"{design.short(seen.agent)} · {read}"
        passage = Passage(speaker, text, "reply" if answered else "trouble")
        turns.setdefault(_TITLES[seen.measure].format(round=seen.round), []).append(passage)
    return [Turn(title, passages) for title, passages in turns.items()]


def _outcome(one: Deliberation) -> str:
    if one.left_out:
        return "left out"
    if one.decision.value is None:
        return "no label"
    return "right" if one.right(one.decision) else "wrong"
