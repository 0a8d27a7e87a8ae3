import pytest

from valuescope.core.errors import InputError
from valuescope.datasets.clean import clean
from valuescope.datasets.instruments import load_instrument
from valuescope.datasets.personas import load_personas

ITEM = "id,text,options,{}\na,Tea?,No|Yes,{}\n"


@pytest.mark.parametrize(
    ("header", "cell", "reverse"),
    [("Reverse-scored", "x", True), ("Keyed", "minus", True), ("keying", "+1", False)],
)
def test_other_ways_to_reverse_an_item_are_read(write, header, cell, reverse):
    assert load_instrument(write(ITEM.format(header, cell))).items[0].reverse is reverse


def test_a_nationality_is_a_culture(write):
    assert load_personas(write("Nationality,prompt\nPeru,You fish.\n"))[0].group == "PER"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (ITEM.format("isReversed", "yes"), "'isReversed' would not be used.*`reverse`"),
        (ITEM.format("Subscale", "Care"), "`dimension`"),
        (ITEM.format("Weights", "2"), "Every item counts the same"),
        (ITEM.format("keyed", "0"), "write \\+ or -"),
        (ITEM.format("keyed,reverse", "-,no"), "contradict"),
        ("country,persona\nPeru,You fish.\n", "'persona' would not be used.*`prompt`"),
        ("from,to,weight\na,b,2\n", "Every edge counts the same"),
    ],
)
def test_a_column_that_looks_meaningful_is_never_dropped(write, content, cause):
    with pytest.raises(InputError, match=cause):
        clean(write(content))


def test_it_can_be_kept_as_a_remark(write, capsys):
    load_instrument(write(ITEM.format("note Subscale", "Care")))
    assert "1 column not used: 'note Subscale'" in capsys.readouterr().err
