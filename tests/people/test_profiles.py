import pytest

from tests.people.recall import is_form, people, recall, score, spy
from tests.people.test_metrics import FIVE, TEN, item
from tests.support.scripted import model
from valuescope.agents.profiles.briefs import BRIEFS, brief_for
from valuescope.agents.profiles.wording import Answer, question_and_answer, statement
from valuescope.core.calls import Reply
from valuescope.datasets.respondents.loading import load_panel
from valuescope.datasets.respondents.wave7 import DIMENSIONS
from valuescope.studies.people.form import read_form

ONE = {"id": "DEU-001", "task": "restoration"}


def test_every_dimension_has_a_brief_of_its_own():
    assert tuple(BRIEFS) == DIMENSIONS
    assert len({brief.guidance for brief in BRIEFS.values()}) == 14
    assert "{Food}" in brief_for("{Food}").field


def test_each_expert_sees_one_dimension_and_the_profile_stands_first():
    seen = []
    people(spy(seen), **ONE)
    items = load_panel("synthetic").instrument.items
    experts = [messages for messages in seen if not is_form(messages)]
    assert len(experts) == 14
    for system, user in experts:
        (dimension,) = {i.dimension for i in items if f"question_id: {i.id}\n" in user["content"]}
        assert BRIEFS[dimension].guidance in system["content"]
    (profile,) = {messages[0]["content"] for messages in seen if is_form(messages)}
    assert profile.index("## Demographics\n<country=Germany>") < profile.index("## Social values")


@pytest.mark.parametrize("line", [statement, question_and_answer])
def test_no_two_answers_read_alike(line):
    for question in load_panel("synthetic").instrument.items:
        lines = {line(Answer(question, option)) for option in question.options}
        assert len(lines) == len(question.options)


def test_statements_keep_strength_and_the_ends_of_the_scale():
    five, eleven = item(FIVE), item(f"Off the scale|{TEN}", 0)
    assert statement(Answer(five, five.options[4])) == "I strongly disagree with this: “?”"
    assert statement(Answer(eleven, eleven.options[7])).endswith(
        "7 on a scale from 1 (Completely disagree) to 10 (Completely agree)."
    )


def test_a_refused_segment_lowers_coverage_only_where_it_is_needed():
    def writer(messages):
        return "I cannot help with that." if "graft" in messages[0]["content"] else recall(messages)

    run = people(writer=model(writer, "writer"), id="DEU-001")
    assert score(run, task="restoration").value is None
    assert score(run, group="dimension/Corruption").coverage == 1
    assert score(run, group="dimension/Migration").coverage == 0


@pytest.mark.parametrize(("text", "kept"), [("You are calm. You al", True), ("You al", False)])
def test_a_cut_segment_is_kept_to_its_last_sentence(text, kept):
    writer = model(lambda messages: {"text": text, "finish": "length"}, "writer")
    run = people(writer=writer, include_records=True, **ONE)
    assert set(run.tables["segments"]["text"]) == {"You are calm." if kept else ""}
    assert any("token limit" in note for note in run._analysis.notes) == kept


@pytest.mark.parametrize(
    ("answer", "code"),
    [
        *[(text, 2) for text in ("2", "2.0", '"2"', '" agree. "', '"2 = Agree"', '"2 (Agree)"')],
        ('"Disagree"', 4),
        *[(text, None) for text in ("0", "6", "2.5", "true", "null", "[2]", '"2 = Disagree"')],
        *[(text, None) for text in ('"2-3"', '"I do not agree"', '""')],
    ],
)
def test_an_answer_is_read_as_a_code_or_not_at_all(answer, code):
    items = [item(FIVE, name="Q1"), item(FIVE, name="Q2")]
    reading = read_form(Reply(f'Here: {{"q1": {answer}, "Q2": 1, "Q3": 1}}'), items)
    assert reading.value.codes == {"Q2": 1} | ({"Q1": code} if code else {})
