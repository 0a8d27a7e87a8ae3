import base64
import dataclasses
import gzip
import json
import re
from collections import Counter
from pathlib import Path

import pytest
from typer.testing import CliRunner

import valuescope
from tests.roundtable.table import Table, hold, personas, study
from tests.support.server import serve
from valuescope.cli.main import app
from valuescope.datasets.respondents.loading import load_panel
from valuescope.engine.records import reading
from valuescope.studies.roundtable.config import RoundtableConfig
from valuescope.studies.roundtable.design import VAS
from valuescope.studies.roundtable.seating import seat_personas, seat_respondents, wrong_person

PANEL = load_panel("synthetic")
ORIGIN = [item.id for item in PANEL.instrument.items].index("immigrant")
PRIVATE = (PANEL.instrument.items[0].text, "A written profile", "USA-007", "Judged.")


def seated(panel=PANEL, **settings):
    people, notes = seat_respondents(RoundtableConfig(**settings), panel)
    return [person.source for person in people], notes


def test_each_country_seats_a_native_and_an_immigrant():
    people, notes = seated()
    assert [(each.country, each.answers["immigrant"]) for each in people] == [
        (country, origin) for country in ("USA", "DEU", "JPN", "KEN") for origin in (1, 2)
    ]
    assert not notes
    assert seated()[0] == people != seated(seed=1)[0]
    assert seated(people=4)[0] == people[:4]


def test_a_country_without_immigrants_seats_two_natives_and_says_so():
    codes = PANEL.codes.copy()
    codes[[country == "JPN" for country in PANEL.countries], ORIGIN] = 1
    people, notes = seated(dataclasses.replace(PANEL, codes=codes))
    assert [each.answers["immigrant"] for each in people if each.country == "JPN"] == [1, 1]
    assert notes == ["The data lack a native or an immigrant for JPN."]


def test_other_ways_to_fill_the_seats():
    assert Counter(each.country for each in seated(country="KEN")[0]) == {"KEN": 8}
    assert len(seated(per_country=3)[0]) == 12
    assert [each.id for each in seated(id="KEN-002,USA-007")[0]] == ["KEN-002", "USA-007"]
    assert seated(country="USA,DEU,KEN", people=2)[1] == ["No seat was left for KEN."]


def test_the_wrong_person_is_never_a_twin():
    people = seat_personas(RoundtableConfig(personas=personas(1, 1, 1, 2)))
    assert wrong_person(people, 0, VAS) is people[3]
    assert wrong_person(people[:3], 0, VAS) is None


def test_judges_get_the_same_prompts_whatever_the_method():
    def says(_):
        return "The same words."

    table = Table(opening=says, speech=says, pick=lambda _: "1", write=lambda _: PRIVATE[1])
    run = hold(table, people=2, topic="art")
    by_method = {}
    with reading(run.folder) as records:
        for observation in records.observations():
            if observation.measure in ("vas", "sss"):
                by_method.setdefault(observation.condition, set()).update(observation.calls)
    assert len(by_method) == 5
    assert all(calls == by_method["method=none"] for calls in by_method.values())
    asked = repr(table.prompts("rate"))
    assert PRIVATE[0] in asked
    assert PRIVATE[1] not in asked


def shared_text(folder):
    """All that the page, its packed prompts, the tables and the figures hold."""
    files = [Path(folder, "report.html"), *Path(folder).glob("*/*")]
    text = "".join(file.read_text(encoding="utf-8") for file in files)
    (pack,) = re.findall(r"H4sI[A-Za-z0-9+/=]{100,}", text)
    return text + gzip.decompress(base64.b64decode(pack)).decode()


@pytest.mark.parametrize("included", [False, True])
def test_records_are_shown_only_when_asked_for(included):
    table = Table(write=lambda _: PRIVATE[1])
    with serve(lambda received: table.reply(received.body["messages"])) as server:
        command = (
            f"roundtable --model vllm/m --base-url {server.url} --id USA-007,KEN-002 --rounds 2 "
            "--method experts,concatenation --repeats 1 --topic art --out run --json --quiet"
        )
        result = CliRunner().invoke(app, command + " --include-records" * included)
    assert result.exit_code == 0, result.output
    assert json.loads(result.stdout)["status"] == "complete"
    text = shared_text("run") + result.stdout
    assert [secret in text for secret in PRIVATE] == [included] * len(PRIVATE)
    assert "This is speech" in text
    assert Path("run/figures/scores-1-art.svg").exists()


def test_hosted_recipients_of_real_answers_are_named_first(monkeypatch, capsys):
    real = dataclasses.replace(PANEL, synthetic=False)
    monkeypatch.setattr(RoundtableConfig, "panel", lambda _: real)
    parts = {part: f"openai/{part}" for part in ("model", "judge", "writer", "moderator")}
    valuescope.roundtable(dry_run=True, people=2, rounds=1, repeats=1, **parts)
    notice = capsys.readouterr().err
    assert "Privacy" in notice
    assert all(name in notice for name in parts.values())


def test_a_local_model_in_any_part_lowers_the_transcript_size():
    def size(**settings):
        return study("openai/m", **settings).design.transcript_tokens

    assert [size(), size(judge="local/m"), size(transcript_tokens=500)] == [16_000, 2_000, 500]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"topic": "newcomer"}, "neither newcomers nor art"),
        ({"topic": ["art", "ART"]}, "named twice"),
        ({"method": "expert"}, "no method"),
        ({"people": 1}, "people cannot be 1"),
        ({"id": "USA-007"}, "seats 2 to 24"),
        ({"per_country": 50}, "has 200"),
        ({"people": 4, "per_country": 2}, "Give only one"),
        ({"cultures": "BRA,CHN", "method": "story"}, "--method is for survey respondents"),
        ({"limit": 3}, "no `limit`"),
        ({"transcript_tokens": 10}, "transcript_tokens cannot be"),
    ],
)
def test_bad_settings_are_refused_by_name(settings, message):
    with pytest.raises(valuescope.InputError, match=message):
        study(**settings)
