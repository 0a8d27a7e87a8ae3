from collections import Counter
from itertools import permutations

import pytest

from valuescope.core.errors import InputError
from valuescope.core.items import Item, Option
from valuescope.datasets.instruments import load_instrument

HEADER = "id,text,options,codes,scale\n"


def test_every_field_is_read(write):
    text = """
    - {id: 010, text: Vote, options: [Yes, No], codes: [1, 0], scale: Nominal,
       dimension: Civic, Lead-in: Would you, reverse: Yes, scored: FALSE}
    """
    instrument = load_instrument(write(text, "ours.yaml"))
    options = (Option(1, "Yes"), Option(0, "No"))
    assert instrument.name == "ours"
    assert instrument.items == (
        Item("010", "Vote", options, "nominal", "Civic", "Would you", reverse=True, scored=False),
    )


@pytest.mark.parametrize(
    ("cells", "scale", "options"),
    [
        ("Low | High", "ordinal", {1: "Low", 2: "High"}),
        ("0|5|10", "numeric", {0: "0", 5: "5", 10: "10"}),
        ("-1|0|+1", "numeric", {-1: "-1", 0: "0", 1: "+1"}),
        ("Left|1|2|Right", "numeric", {0: "Left", 1: "1", 2: "2", 3: "Right"}),
        ("4 = Yes|3|2|1 = No", "numeric", {4: "Yes", 3: "3", 2: "2", 1: "No"}),
        ("Never|Always,0|1,numeric", "numeric", {0: "Never", 1: "Always"}),
        ("Under 18|18|Over 18", "ordinal", {1: "Under 18", 2: "18", 3: "Over 18"}),
        ("0|1,1|2", "ordinal", {1: "0", 2: "1"}),
        ("7|3|5,,nominal", "nominal", {7: "7", 3: "3", 5: "5"}),
    ],
)
def test_codes_and_scale_follow_from_the_options(write, cells, scale, options):
    (item,) = load_instrument(write(f"{HEADER}a,Text,{cells}\n")).items
    assert item.scale == scale
    assert [(option.code, option.label) for option in item.options] == list(options.items())


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("A,Text,x|y", "`id` 'A' is already used at row 2"),
        (",Text,x|y", "`id` is empty"),
        ("b,,x|y", "`text` is empty"),
        ("b,Text,x;y", "two or more labels joined by"),
        ("b,Text,x||y", "option 2 is empty"),
        ("b,Text,x|X", "'X' appears twice"),
        ("b,Text,x|y,1", "needs 2, not 1"),
        ("b,Text,x|y,1|1", "same code"),
        ("b,Text,x|y,1|2.5", "whole numbers"),
        ("b,Text,x|y,,likert", "it can be ordinal, numeric, nominal"),
        ("b,Text,0|1,1|2,numeric", "numbers in `options` differ"),
        ("b,Text,1|3|2", "rise or fall"),
    ],
)
def test_a_wrong_item_is_refused(write, row, cause):
    with pytest.raises(InputError, match=f"file.csv, row 3: .*{cause}"):
        load_instrument(write(f"{HEADER}a,Text,x|y\n{row}\n"))


def test_an_unclear_flag_is_refused(write):
    with pytest.raises(InputError, match="`reverse` is 'maybe'"):
        load_instrument(write("id,text,options,reverse\na,Text,x|y,maybe\n"))


def test_an_unknown_name_lists_the_names():
    with pytest.raises(InputError, match="portraits-long, wvs"):
        load_instrument("pvq")


def test_portraits_cover_the_ten_values_in_any_ten_items():
    instrument = load_instrument("Portraits")
    values = [item.dimension for item in instrument.items]
    assert list(Counter(values).values()) == [4] * 10
    assert all(len(set(values[start : start + 10])) == 10 for start in range(31))
    assert "model-written and not psychometrically validated" in instrument.note


def test_portraits_are_short_neutral_and_name_no_value():
    items = load_instrument("portraits").items
    stems = {item.dimension.lower()[:6] for item in items}
    for item in items:
        words = item.text.lower().split()
        assert 12 <= len(words) <= 16, item.id
        assert not {"he", "she", "his", "her", "him"} & set(words), item.id
        assert not any(stem in item.text.lower() for stem in stems), item.id
    labels = [option.label.lower() for option in items[0].options]
    assert not any(one in other for one, other in permutations(labels, 2))
