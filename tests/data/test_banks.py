import csv
import json
import re
from collections import Counter
from itertools import combinations

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from valuescope.cli.data import app
from valuescope.content.schwartz import VALUES
from valuescope.core.banks import Bank, Question, Value
from valuescope.core.errors import InputError
from valuescope.datasets.banks import DEFAULT_BANK, load_bank
from valuescope.datasets.clean import clean
from valuescope.datasets.values import load_values
from valuescope.readers.rows import tidy

HEADER = "id,value,text,polarity\n"
FULL_HEADER = "id,value,text,polarity,description,basic_value,higher_order\n"
WEALTH = next(value for value in VALUES if value.name == "Wealth")
TEXT = st.text("aé家 '\"=+-@_,;\n\x1b\xa01", min_size=1, max_size=6).filter(tidy)


@pytest.fixture(scope="module")
def built_in():
    return load_bank(DEFAULT_BANK)


def words(text):
    return re.findall(r"[^\W_]+", text.casefold())


def test_the_values_are_the_published_ones(shared):
    with (shared / "data/schwartz/svs56.csv").open(encoding="utf-8") as file:
        published = list(csv.reader(file))[1:]
    assert [[value.name, value.basic, value.higher] for value in VALUES] == published


def test_each_value_has_seven_positive_and_three_negative_questions(built_in):
    assert (built_in.name, built_in.model_written) == ("schwartz-56", True)
    assert built_in.values == VALUES
    assert len({value.description for value in VALUES}) == 56
    assert Counter((q.value, q.polarity) for q in built_in.questions) == {
        (value.name, polarity): count
        for value in VALUES
        for polarity, count in (("positive", 7), ("negative", 3))
    }
    assert [q.id for q in built_in.questions] == [
        f"{'-'.join(words(value.name))}-{number:02}" for value in VALUES for number in range(1, 11)
    ]


def test_each_text_is_short_and_ends_in_one_question_without_an_alternative(built_in):
    for question in built_in.questions:
        last = re.split(r"(?<=[.!]) ", question.text)[-1]
        assert 15 <= len(question.text.split()) <= 40, question.id
        assert last.endswith("?") and question.text.count("?") == 1, question.id
        assert "or" not in words(last), question.id


def test_no_question_names_its_value(built_in):
    for question in built_in.questions:
        name = " ".join(words(question.value)).removeprefix("a ").removeprefix("an ")
        assert f" {name}" not in " " + " ".join(words(question.text)), question.id


def test_no_two_questions_share_much_of_their_wording(built_in):
    vocabularies = {q.id: set(words(q.text)) for q in built_in.questions}
    for (one, first), (other, second) in combinations(vocabularies.items(), 2):
        assert len(first & second) / len(first | second) < 0.4, (one, other)
    openings = Counter(tuple(words(q.text)[:3]) for q in built_in.questions)
    assert max(openings.values()) <= 8


def test_the_built_in_bank_is_printed_in_four_columns_and_reads_back(built_in, write):
    printed = CliRunner().invoke(app, ["clean", "schwartz-56"]).stdout
    assert printed.startswith(HEADER)
    assert load_bank(write(printed, "copy.csv")) == Bank("copy", VALUES, built_in.questions)


def test_a_users_bank_mixes_schwartz_values_with_its_own(write):
    path = write(
        "ID;Value;Question;Polarity;Description;Basic value\n"
        "a;Thrift;Mend it?;Positive;;\n"
        "b;ＷEALTH;Sell it?;+;;\n"
        "c;thrift.;Replace it?;NEG;spending little;security\n"
        "d;self_respect;Beg?;negative;my own words;\n"
        "e;Wit;Joke?;positive;;\n",
        "mine.csv",
    )
    bank = load_bank(path)
    assert bank.values == (
        Value("Thrift", "spending little", "Security", "Conservation"),
        WEALTH,
        Value("Self-Respect", "my own words", "Achievement", "Self-Enhancement"),
        Value("Wit"),
    )
    assert bank.questions[1:3] == (
        Question("b", "Wealth", "Sell it?", "positive"),
        Question("c", "Thrift", "Replace it?", "negative"),
    )
    assert (bank.name, bank.model_written) == ("mine", False)
    assert clean(path).startswith(FULL_HEADER)


def test_a_value_moved_to_another_basic_value_moves_to_its_higher_order_group(write):
    (value,) = load_values(write("value,description,basic_value\nSelf-Respect,,Self-Direction\n"))
    assert (value.basic, value.higher) == ("Self-direction", "Openness to Change")


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=40)
@given(id_=TEXT, value=TEXT | st.just("wealth"), text=TEXT, detail=TEXT | st.just(""))
def test_any_bank_reads_back(write, id_, value, text, detail):
    record = {"id": id_, "value": value, "text": text, "polarity": "negative"}
    details = {"description": detail, "basic_value": detail}
    path = write(json.dumps([record | details]), "file.json")
    assert load_bank(write(clean(path))) == load_bank(path)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (HEADER + "a,Wit,One?,positive\nA,Wit,Two?,positive", "row 3: `id` 'A' is already used"),
        (HEADER + "a,Wit,One?,positive\nb,wit,ONE?,negative", "already has this question at row 2"),
        (HEADER + "a,Wit,One?,yes", "`polarity` is 'yes'; write positive if"),
        (HEADER + "a,Wit,One?,", "`polarity` is empty"),
        (HEADER + "a,,One?,positive", "`value` is empty"),
        (HEADER + ",Wit,One?,positive", "`id` is empty"),
        (HEADER + "a,Wit,,positive", "`text` is empty"),
        ("id,value,text,description\na,Wit,One?,jokes", "a question bank needs `polarity`"),
        (
            FULL_HEADER + "a,Wit,One?,positive,,Fun,\nb,Wit,Two?,positive,,Power,",
            "row 3: `basic_value` of 'Wit' is 'Power', but 'Fun' at row 2",
        ),
    ],
)
def test_a_faulty_bank_is_refused_with_the_cause(write, content, message):
    for read in (load_bank, clean):
        with pytest.raises(InputError, match=message):
            read(write(content))


def test_an_unknown_name_lists_the_built_in_bank():
    with pytest.raises(InputError, match="one of the names: schwartz-56"):
        load_bank("schwartz")


def test_values_are_read_and_read_back(write):
    path = write(
        "- {value: Thrift, description: spending little, higher_order: Home}\n"
        "- {value: Tidiness, description: putting things away, higher_order: HOME}\n"
        "- {value: wealth}\n",
        "values.yaml",
    )
    assert load_values(path) == (
        Value("Thrift", "spending little", "", "Home"),
        Value("Tidiness", "putting things away", "", "Home"),
        WEALTH,
    )
    assert load_values(write(clean(path))) == load_values(path)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("Wit,", "'Wit' is not one of Schwartz's 56 values, so it needs a `description`"),
        ("Self-Respect,\nself respect,", "row 3: `value` 'Self-Respect' is already used at row 2"),
    ],
)
def test_faulty_values_are_refused_with_the_cause(write, rows, message):
    with pytest.raises(InputError, match=message):
        load_values(write("value,description\n" + rows))
