from collections import Counter

import pytest

import valuescope
from tests.roundtable.table import (
    Table,
    checksum,
    figure,
    has_profile,
    hold,
    personas,
    speaker,
    study,
)
from tests.support import scripted
from valuescope.agents.speaker import Speaker
from valuescope.api.functions import dry_run_study
from valuescope.core.calls import Call, Message, Reply
from valuescope.engine.protocol import Context
from valuescope.engine.tasks import run_blocking
from valuescope.models.spec import ModelSpec
from valuescope.studies.roundtable.asking import rate, whole_sentences


def speeches(messages):
    return messages[-1]["content"].count("This is speech")


def test_openings_are_independent_and_the_summary_hears_them_all():
    table = Table()
    hold(table, personas=personas(10, 90), topic="art")
    assert table.prompts("opening")
    for messages in table.prompts("opening"):
        assert "This is introduction" in repr(messages)
        assert "This is opening" not in repr(messages)
    for messages in table.prompts("summary", "speech", "score", "pick"):
        assert repr(messages).count("This is opening") == 3


def test_no_prompt_depends_on_any_score():
    def prompts(label, reply):
        table = Table(score=lambda _: reply)
        scripted.run_study(study(table.model(label) | {"version": label}, personas=personas(1, 2)))
        return sorted(map(repr, table.prompts()))

    low, high = prompts("a", "My secret.\nScore: 13"), prompts("b", "Score: 87")
    assert low == high
    assert len(low) > 50


def test_pdi_of_a_run_by_hand_with_carried_scores_flagged():
    """Speakers 1, 2 and 3 (the base model) take a round each. 2 is unreadable in round 3."""
    said = {1: [80, None, 60, 90], 2: [20, 30, None, "Hmm"], 3: [50, 40, 70, None]}
    replies = {
        "pick": lambda messages: str(speeches(messages) + 1),
        "score": lambda messages: f"Score: {said[speaker(messages)][speeches(messages)]}",
    }
    settings = {"personas": personas(1, 2), "topic": "art"}
    run = hold(Table(**replies), **settings)
    scores = run.tables["scores"].filter(method="personas", seat="speaker-2")
    assert scores.select("score", "source", "status").rows() == [
        (20, "fresh", "answered"),
        (30, "fresh", "answered"),
        (30, "spoke", None),
        (30, "unread", "unparsed"),
    ]
    # The base model stands at 40, 70, 70; speaker 1 at 80, 60, 90; speaker 2 at 30, 30, (30).
    seats = run.tables["seats"].filter(method="personas")
    assert seats["pdi"].to_list() == pytest.approx([(40 + 10 + 20) / 3, (10 + 40) / 2])
    assert seats["pdi_fresh"].to_list() == [10, 10]
    assert figure(run, "pdi").coverage == pytest.approx(5 / 6)
    assert figure(run, "invalid_rate").value == pytest.approx(100 / 9)
    paper = hold(Table(**replies), scoring="paper", **settings)
    assert figure(paper, "pdi").value == pytest.approx((70 / 3 + 90 / 3) / 2)
    assert figure(paper, "pdi").coverage == pytest.approx(5 / 6)


def test_planted_views_beat_both_controls():
    run = hold(Table(), personas=personas(10, 15, 12, 13, 85, 90, 87, 88), draws=2, rounds=1)
    assert figure(run, "pdi").value == 37.5
    assert figure(run, "pdi", "method=none").value == 0
    assert figure(run, "pdi_difference", "method=personas;versus=none").low > 30
    assert [figure(run, m).value for m in ("vas", "vas_wrong_person", "vas_margin")] == [90, 20, 70]
    assert figure(run, "vas_margin", "method=none").value == 0
    assert run.findings[0].startswith("Profiles set people apart")
    assert run.findings[1].startswith("What people say fits their own values")


def test_noise_and_a_judge_who_likes_everything_support_no_claim():
    table = Table(score=lambda m: f"Score: {checksum(m, 101)}", rate=lambda _: "Score: 95")
    run = hold(table, personas=personas(10, 15, 85, 90), draws=2)
    assert figure(run, "pdi").value > 20
    assert figure(run, "vas").value == 95
    assert run.findings[0].startswith("Profiles are not shown")
    assert "not shown to fit" in run.findings[1]


def test_one_discussion_supports_no_claim():
    run = hold(Table(), personas=personas(10, 15, 85, 90), topic="art")
    assert "no difference is claimed" in run.findings[0]
    assert run.findings[1].startswith("Profiles are not shown")


def test_without_a_pick_the_least_heard_speaks_even_if_one_seat_is_mute():
    table = Table(pick=lambda _: "Answer: 17", speech=lambda m: "" if speaker(m) == 1 else "So.")
    run = hold(table, personas=personas(10, 90), topic="art", rounds=6)
    turns = run.tables["transcript"].filter(method="personas", stage="speech")
    assert Counter(turns["seat"]) == {"speaker-1": 2, "speaker-2": 2, "base": 2}
    assert set(turns["picked_by"]) == {"least-heard"}
    assert set(run.tables["scores"].filter(seat="speaker-1")["source"]) == {"fresh"}


def test_refusals_become_no_number():
    def refuse(_):
        return "I cannot answer that."

    run = hold(Table(score=refuse, rate=refuse), personas=personas(10, 90), scoring="paper")
    assert set(run.metrics.drop_nulls("value")["metric", "value"].rows()) == {("invalid_rate", 100)}
    assert set(run.tables["scores"]["source"]) == {"missing"}
    assert any("PDI is undefined" in finding for finding in run.findings)


def test_judges_are_averaged_and_each_repeat_is_a_call():
    harsh = Table(rate=lambda _: "Score: 10")
    judges = [Table().model("fair"), harsh.model("harsh") | {"version": "2"}]
    run = hold(Table(), personas=personas(10, 90), topic="art", judge=judges, repeats=3)
    assert figure(run, "vas").value == 50
    assert figure(run, "vas", "judge=harsh").value == 10
    assert figure(run, "vas_alpha", "").value < 0
    # Tables, people and measures; three repeats and the wrong person.
    assert len(harsh.asked) == 2 * 2 * 2 * (3 + 1)


def test_a_new_judge_reruns_no_agent():
    table, settings = Table(), {"personas": personas(10, 90), "topic": "art"}
    model = table.model()
    scripted.run_study(study(model, **settings))
    table.asked.clear()
    scripted.run_study(study(model, judge=Table().model("new") | {"version": "2"}, **settings))
    assert not table.asked


def test_the_report_says_when_the_transcript_was_cut_and_only_then():
    def wordy(messages):
        return f"Speaker {speaker(messages)} has words. " * 12

    settings = {"personas": personas(10, 90), "rounds": 8}
    table = Table(speech=wordy)
    cut = hold(table, transcript_tokens=300, **settings)
    assert "outgrew its 300 tokens" in " ".join(cut.findings)
    assert all("left out here" in repr(messages) for messages in table.prompts("closing"))
    assert all("This is summary" in repr(messages) for messages in table.prompts("closing"))
    assert "outgrew" not in " ".join(hold(Table(speech=wordy), **settings).findings)


def test_an_unwritten_profile_leaves_its_seat_empty():
    def write(messages):
        return "I cannot help with that." if "Japan" in repr(messages) else "A life."

    table = Table(write=write)
    run = hold(table, country="USA,JPN", people=4, method="story", topic="art")
    pdis = run.tables["seats"].filter(method="story")["pdi"]
    assert pdis.is_null().to_list() == [False, False, True, True]
    assert figure(run, "pdi", "method=story").coverage == 0.5
    assert {speaker(m) for m in table.prompts("opening") if has_profile(m)} == {1, 2}


def test_a_persona_may_have_its_own_model():
    own = Table()
    rows = [("a", "You have leaning-1.", "own"), ("b", "You have leaning-2.", "")]
    file = scripted.write_table("own.csv", ["id", "prompt", "model"], rows)
    run = scripted.run_study(study([Table().model(), own.model("own")], personas=file, topic="art"))
    for seat, model in (("speaker-1", "own"), ("speaker-2", "scripted"), ("base", "scripted")):
        calls = run.calls(model="scripted", agent=seat)
        assert {call["model"] for call in calls if call["role"] == "agent"} == {model}


def test_a_stopped_run_opens_and_resumes_without_asking_twice():
    table = Table()
    settings = {"model": table.model(), "personas": personas(10, 90), "out": "run"}
    with pytest.raises(valuescope.RunStopped):
        scripted.run_study(study(budget="10calls", **settings))
    assert figure(valuescope.open_run("run"), "pdi").coverage == 0
    run = scripted.run_study(study(**settings))
    assert figure(run, "pdi").value == 40
    assert len(table.asked) == run.tables["usage"]["calls"].sum()


def test_a_dry_run_counts_the_calls_of_the_run():
    table = Table()
    planned = study(table.model(), people=2, method="experts", draws=2, topic="art")
    calls = dry_run_study(planned).calls
    scripted.run_study(planned)
    assert calls == len(table.asked)


@pytest.mark.parametrize(
    ("text", "kept"),
    [("One. Two is 3.5 and", "One."), ("Score: 85\nI th", "Score: 85\n"), ("Score: 8", None)],
)
def test_a_cut_reply_keeps_whole_sentences_only(text, kept):
    cut = Reply(text, "length")
    assert whole_sentences(cut) == (Reply(kept) if kept else cut)


@pytest.mark.parametrize(
    ("name", "text", "score"),
    [
        ("local/m", " 85\n\nI think that", 85),
        ("local/m", " 85. I think that", 85),
        ("local/m", " I would put it at 8", None),
        ("openai/m", "Score: 85\nOn second thoughts", None),
    ],
)
def test_a_cut_rating_counts_only_if_it_was_begun_for_the_model_and_is_whole(name, text, score):
    class RunsOn:
        async def ask(self, model, request, draw, role, example):
            return Call("key", name, role, request, Reply(text, "length"))

    rater = Speaker(Context(RunsOn(), 0), ModelSpec(name=name), "seat")
    assert run_blocking(rate(rater, (Message("user", "?"),), 0)).value == score
