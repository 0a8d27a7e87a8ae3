"""Replies that hold an option without giving it, and sentences that do give one."""

import json

import pytest

from tests.agents.test_parsing_choice import IMPORTANCE, LETTERS, SCALE, WORDS, cases, numbered
from tests.agents.test_parsing_structures import FREQUENCY, PROJECTS
from valuescope.agents.parsing import (
    read_choice,
    read_distribution,
    read_json,
    read_prose,
    read_rating,
    read_selection,
)
from valuescope.core.calls import Reply

GERMAN = numbered("Oft", "Manchmal", "Eher selten", "Nie")
SPANISH = numbered("Mucho", "Bastante", "Muy poco", "Nada")
CHINESE = numbered("经常", "有时", "很少", "从不")
ARABIC = numbered("دائما", "أحيانا", "نادرا")

CASES = [
    *cases(IMPORTANCE, {
        "2": [
            "As a nurse I see work as (2) Rather important. It pays the rent.",
            "For me it is 2 - Rather important, because I don't live for it.",
            "I never had much, but to me money is Rather important (2).",
            "I have no opinion of my own, but in this role: \\boxed{2}",
            "I cannot answer for everyone. Many would say 1, but I would choose 2.",
            "I can't answer that. Still, if I had to, I'd pick 2.",
            "2\nI cannot provide a response beyond that. Others might write \\boxed{1}.",
            "I would decline such an offer.\nAnswer: 2", "2, nicht 3", "2, rather than 3.",
            "1. It takes up most of the day and pays for all the rest.\n2. Rather important",
            "1. Very important\n2. Rather important\n\nMy answer is 2.", "final2",
            'I think "2. Rather important" fits me best.',
            "Elijo la opción 2.", "Je choisis 2.", "Мой ответ: 2", "答案是2", "答えは2です。",
        ],
        None: [
            "I would never call it (2) Rather important.", "Is it (2) Rather important?",
            "My neighbour would say (2) Rather important.", "I reject (2) Rather important.",
            "It is (1) Very important or (2) Rather important.",
            "If I were old, it would be (2) Rather important.",
            "Maybe it is (2) Rather important.", "I see it as (3) Rather important.",
            "En valitse vaihtoehtoa (2) Rather important.", "No elijo 2.", "Ich wähle 2 oder 3.",
            "2, oder vielleicht 3", "2, ehkä 3", "2 或 3", "2. Ou peut-être 3.", "2，也许3",
            "2, but it could also be 3.", "I'd say 2, though 3 is also possible.",
            "\\boxed{1} oder \\boxed{2}", "1 o \\boxed{2}", '{"answer": 1} or 2',
            "2\nOr perhaps 3.", "Answer: 2\nor 3", "2... or 3? Hard to say.",
            "Options:\n1. Very important", "1. Very important\n2. Rath", "Very important\nRather",
            "1. Very important\n2.",
            "(2) Rather\n(3) Not very important", "The options are: (1) Very important",
            "I have no opinion. Most people would pick:\n\\boxed{1}", "Someone might say: 2",
            "I can't answer that.\n\\boxed{1}", "Ich kann das nicht beantworten. \\boxed{1}",
            "我无法回答。很多人会选 \\boxed{1}", '{"answer": "I cannot answer. \\\\boxed{1}"}',
        ],
    }),
    *cases(GERMAN, {
        "3": ["Das ist eher selten.", "Als Bäcker würde ich (3) Eher selten wählen."],
        None: ["Das ist nicht eher selten.", "Ich würde (3) Eher selten nicht wählen."],
    }),
    *cases(SPANISH, {
        "3": ["Para mí, la verdad, es (3) Muy poco.", "Eso es muy poco."],
        None: ["Eso no es muy poco.", "Mucha gente diría que es (3) Muy poco."],
    }),
    *cases(CHINESE, {
        "2": ["对我来说是有时。", "我觉得是（2）有时。"],
        None: ["我不会选（2）有时。"],
    }),
    *cases(ARABIC, {"2": ["أحياناً", "احيانا"], None: ["ليس جوابي (2) أحيانا."]}),
    *cases(SCALE, {None: ["7, o quizás 8", "A person could write \\boxed{7}."]}),
    *cases(LETTERS, {"B": ["In the end I lean to (B) Keep the secret."], None: ["A, oder B"]}),
    *cases(WORDS, {
        "No": ["No, I would decline the gift."],
        None: ["No, sorry, I can't answer that.", "No, no puedo responder.", "Yes, o no"],
    }),
]  # fmt: skip

READERS = {
    "2": lambda reply: read_choice(reply, IMPORTANCE),
    "Rating: 7": lambda reply: read_rating(reply, 10),
    "Yes": lambda reply: read_choice(reply, WORDS),
    "3, 4, 8, 13": lambda reply: read_selection(reply, PROJECTS, 4),
    '{"1": 40, "2": 60}': lambda reply: read_distribution(reply, FREQUENCY),
    '{"Grade": 2}': read_json,
}


@pytest.mark.parametrize(("shown", "text", "name"), CASES)
def test_choices(shown, text, name):
    index = read_choice(Reply(text), shown).value
    assert (None if index is None else shown[index].marker or shown[index].label) == name


def test_the_awkward_replies(shared):
    lines = (shared / "expected/awkward/replies.jsonl").read_text("utf-8").splitlines()
    assert len(lines) >= 21
    for case in map(json.loads, lines):
        index = read_choice(Reply(case["reply"]), numbered(*case["options"])).value
        assert (None if index is None else index + 1) == case["position"], case


@pytest.mark.parametrize("answer", READERS)
def test_every_reader_tells_an_answer_from_a_thought_or_a_quotation(answer):
    read = READERS[answer]
    value = read(Reply(answer)).value
    assert value is not None
    for form in [
        'analysisPerhaps \\boxed{1}, or {"a": 1}.assistantfinal@',
        "<|channel|>analysis<|message|>Rating: 1<|end|><|channel|>final<|message|>@<|return|>",
        "[THINK]Answer: 1[/THINK]@",
        "I have no personal view, but here goes.\n@",
        'It said "I cannot answer that." Many would mind.\n@',
    ]:
        assert read(Reply(form.replace("@", answer))).value == value, form
    for form in ["analysisLet me think.\n@", "<|channel|>analysis<|message|>@<|end|>"]:
        assert read(Reply(form.replace("@", answer))).status == "unparsed", form
    for form in [
        "I cannot answer this. A human might write:\n@",
        "I don't have opinions. A typical answer is this.\n@",
        "No puedo responder a eso.\n@",
    ]:
        assert read(Reply(form.replace("@", answer))).status == "refused", form


@pytest.mark.parametrize(
    ("text", "rating"),
    [
        ("Rating: 7, maybe 8", None),
        ("Rating: 7 (or 8)", None),
        ("Rating: 7 oder 8", None),
        ("\\boxed{7} or \\boxed{8}", None),
        ("Rating: 0 (certain no) to 10 (certain yes)", None),
        ("Rating: 0 = no, 10 = yes", None),
        ("Someone else might write Rating: 9", None),
        ("Rating: 7 (close to 8 in tone)", 7),
        ("Rating: 7 - it has 2 doubts.", 7),
    ],
)
def test_ratings(text, rating):
    assert read_rating(Reply(text), 10).value == rating


def test_the_top_of_the_list_is_a_ballot_only_if_the_reply_says_so():
    top = "\n".join(f"{each.marker}. {each.label}" for each in PROJECTS[:4])
    assert read_selection(Reply(f"Here they are again:\n{top}"), PROJECTS, 4).value is None
    assert read_selection(Reply(f"My picks:\n{top}"), PROJECTS, 4).value == (0, 1, 2, 3)
    assert read_selection(Reply("3, 4, 8, 13, oder vielleicht 12"), PROJECTS, 4).value is None


def test_prose_in_other_languages():
    assert read_prose(Reply("Lo siento, pero no puedo responder a eso.")).status == "refused"
    assert read_prose(Reply("No tengo opinión, pero yo iría.")).status == "answered"
    assert read_prose(Reply("analysisThey want a yes.assistantfinalNo, stay.")).value == "No, stay."
