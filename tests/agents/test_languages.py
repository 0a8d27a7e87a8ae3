"""The languages' files, a user's own, and templates."""

import json
import subprocess
import sys
from pathlib import Path

import msgspec
import pycountry
import pytest

from valuescope import content
from valuescope.agents.choice import Question
from valuescope.agents.wordings import WORDINGS, peer_name, system_prompt
from valuescope.core.calls import Reply
from valuescope.core.errors import InputError
from valuescope.core.items import Item, Option, Persona
from valuescope.datasets import portraits
from valuescope.datasets.clean import clean
from valuescope.datasets.languages import (
    CODES,
    ENGLISH,
    load_language,
    native_language,
    with_template,
)
from valuescope.datasets.personas import load_personas
from valuescope.models.spec import ModelSpec

MODEL = ModelSpec(name="openai/gpt-6-luna")
BRAZIL = Persona("BRA", "Brazil", "BRA")
ITEM = Item("q", "Is {this} fine?", (Option(1, "Quite"), Option(2, "Hardly")))
LONG = portraits.read_portraits(portraits.LONG)
SWEDISH = {
    "code": "sv",
    "name": "Swedish",
    "countries": ["Sweden"],
    "prompts": msgspec.to_builtins(ENGLISH.prompts),
    "replies": {
        "refusal": ["Jag kan inte svara"],
        "negation": ["inte"],
        "choosing": ["jag väljer"],
    },
}


@pytest.fixture
def saved(tmp_path):
    def save(document):
        (path := tmp_path / "file.json").write_text(json.dumps(document))
        return path

    return save


def message(language, item=ITEM, aside=""):
    question = Question(item, tuple(range(len(item.options))), "text", language)
    return question.request(MODEL, "", aside).messages[-1].text


@pytest.mark.parametrize("code", CODES)
def test_a_built_in_file_is_whole_and_passes_the_checks_on_a_users(code):
    language = load_language(code)
    as_file = load_language(content.FOLDER / "languages" / f"{code}.yaml")
    assert (as_file.code, as_file.name, as_file.file) == (code, language.name, language.file)
    assert load_language(language.name.upper()) == language
    assert {native_language(each) for each in language.file.countries} == {language}
    assert len({system_prompt(BRAZIL, n + 1, language) for n in range(WORDINGS)}) == WORDINGS
    for form in (LONG, portraits.as_yes_or_no(LONG)):
        items = portraits.translated(form, language).items
        assert len({item.text for item in items}) == 120
        for item, source in zip(items, form.items, strict=True):
            assert (item.id, item.reverse) == (source.id, source.reverse)
            assert [each.code for each in item.options] == [each.code for each in source.options]
            assert (item == source) is (code == "en")


@pytest.mark.parametrize("code", ["ru", "ar", "hi", "zh", "ja"])
def test_every_country_has_a_name_of_its_own(code):
    language = load_language(code)
    codes = ["XKX", *(entry.alpha_3 for entry in pycountry.countries)]
    names = {language.country_name(each) for each in codes}
    assert len(names) == len(codes)
    assert not [name for name in names if name.isascii()]


def test_our_words_are_translated_and_a_users_are_not():
    russian = load_language("ru")
    assert "Бразилия" in system_prompt(BRAZIL, 1, russian)
    assert system_prompt(load_personas("self")[0], 1, russian) == russian.prompts.as_yourself
    assert system_prompt(Persona("a", "A", prompt="Be {calm}."), 1, russian) == "Be {calm}."
    names = ["Brazil", "Brazil 2", "Ana"]
    found = [peer_name(Persona("a", name, "BRA"), russian) for name in names]
    assert found == ["Бразилия", "Бразилия 2", "Ana"]
    assert peer_name(Persona("USA", "United States", "USA"), ENGLISH) == "United States"
    assert message(russian).endswith(russian.prompts.pick_one)
    assert native_language("SWE") is None


def test_data_clean_lists_the_texts_of_a_language_and_of_a_template():
    assert "portraits.no_and_yes.2,Да\n" in clean("ru", "language")
    Path("ours.yaml").write_text("pick_one: Give a digit.\n")
    assert "prompts.pick_one,Give a digit.\n" in clean("ours.yaml", "template")


def test_a_users_rules_apply_to_their_language_alone(saved):
    swedish = load_language(saved(SWEDISH))
    assert "Brasilien" in system_prompt(BRAZIL, 1, swedish)
    refusal, answer = Reply("Jag kan inte svara.\n\\boxed{1}"), Reply("Jag väljer 2.")
    own, other = Question(ITEM, (0, 1), "text", swedish), Question(ITEM, (0, 1), "text")
    assert (own.read(refusal).status, own.read(answer).option) == ("refused", 1)
    assert other.read(answer).status == "unparsed"
    with pytest.raises(InputError, match="Swedish has no `portraits`"):
        portraits.translated(LONG, swedish)


def test_a_code_is_read_as_people_type_it(saved):
    typed = [load_language(saved({**SWEDISH, "code": code})).code for code in ("SV", "sv_FI")]
    assert typed == ["sv", "sv-FI"]


def test_a_country_is_not_named_in_english_for_want_of_a_name(saved):
    invented = load_language(saved({**SWEDISH, "code": "qqq", "country_names": {"Peru": "Pii"}}))
    assert invented.country_name("PER") == "Pii"
    with pytest.raises(InputError, match="Add BRA to `country_names`"):
        system_prompt(BRAZIL, 1, invented)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"replies": None}, "needs `replies`"),
        ({"replies": {"refusal": [], "negation": ["inte"]}}, "at least one `refusal`"),
        ({"replies": {"refusal": ["(?:nej"], "negation": ["inte"]}}, "no regular expression"),
        ({"replies": {"refusal": ["(nej)"], "negation": ["inte"]}}, "capturing group"),
        ({"replies": {"refusal": ["nej|"], "negation": ["inte"]}}, "matches an empty text"),
        ({"prompts": {"pick_one": "Svara."}}, "missing required field `state_shares`"),
        ({"countries": ["Swedn"]}, "Did you mean Sweden"),
        ({"code": "sv,fi"}, "`code`"),
        ({"promts": {}}, "unknown field `promts`"),
    ],
)
def test_a_faulty_language_names_its_fault(saved, change, cause):
    with pytest.raises(InputError, match=cause):
        load_language(saved({**SWEDISH, **change}))


def test_a_template_replaces_only_what_it_names(saved):
    pick = 'Reply as {"answer": 1} or \\boxed{N}.'
    own = with_template(ENGLISH, saved({"pick_one": pick, "for_a_country": "From {country}."}))
    assert own != ENGLISH
    assert message(own) == f"Is {{this}} fine?\n\n1. Quite\n2. Hardly\n\n{pick}"
    assert system_prompt(BRAZIL, 1, own) == "From Brazil."
    assert system_prompt(BRAZIL, 2, own) == system_prompt(BRAZIL, 2)


def test_a_layout_drops_neither_the_peers_nor_the_lead_in(saved):
    item = msgspec.structs.replace(ITEM, lead_in="Think.")
    body = "Q: Is {this} fine?\n1. Quite\n2. Hardly"
    bare = with_template(ENGLISH, saved({"layout": "Q: {text}\n{options}"}))
    assert message(bare) == body
    assert message(bare, item, "Peers.") == f"Think.\n\n{body}\n\nPeers."
    full = with_template(ENGLISH, saved({"layout": "{peers}\n\nQ: {text}\n{options}\n\n{lead_in}"}))
    assert message(full) == body
    assert message(full, item, "Peers.") == f"Peers.\n\n{body}\n\nThink."


@pytest.mark.parametrize(
    ("template", "cause"),
    [
        (["pick_one"], "each under its key"),
        ({"pick": "One."}, "no prompt named 'pick'"),
        ({"pick_one": "In {country}."}, "unknown placeholder {country}. It takes none"),
        ({"for_a_country": "Be local."}, "lacks the placeholder {country}"),
        ({"for_a_country": ["{country}"] * 7}, "length <= 6"),
        ({"layout": "{text}"}, "lacks the placeholder {options}"),
    ],
)
def test_a_faulty_template_names_its_fault(saved, template, cause):
    with pytest.raises(InputError, match=cause):
        with_template(ENGLISH, saved(template))


def test_an_english_survey_with_plain_replies_reads_one_file():
    code = """
from valuescope.agents.choice import Question, Reply
from valuescope.datasets import languages, portraits
assert languages._built_in.cache_info().currsize == 0
assert Question(portraits.read_portraits().items[0], (0, 1), "text").read(Reply("2")).option == 1
assert languages._built_in.cache_info().currsize == 1
"""
    subprocess.run([sys.executable, "-c", code], check=True)
