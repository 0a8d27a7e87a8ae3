import pytest

from valuescope.core.errors import InputError
from valuescope.core.items import Instrument, Item, Option
from valuescope.datasets.references import load_people

OPTIONS = (Option(1, "a"), Option(2, "b"), Option(3, "c"))
INSTRUMENT = Instrument("ours", (Item("Q1", "Text", OPTIONS), Item("Q2", "Text", OPTIONS)))


@pytest.fixture
def read(write):
    def read(*rows):
        return load_people(
            write("\n".join(["group;item;code;share", *rows])), INSTRUMENT
        ).reference.shares

    return read


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("0.125", ".5"),
        ("0,125", "0,5"),
        ("12.5", "50"),
        ("12,500", "50"),
        ("12,5\u202f%", "0.5"),
        ("1.25E-01", "５０％"),
    ],
)
def test_shares_in_any_notation_keep_their_order(read, first, second):
    shares = read(f"Brazil;Q1;2;{first}", f"br;q1;1.0;{second}")
    assert shares == {"BRA": {"Q1": ((2, 0.125), (1, 0.5))}}


def test_a_percentage_below_one_stays_a_percentage(read):
    assert read("x;Q1;1;99.5", "x;Q1;2;0.5") == {"x": {"Q1": ((1, 0.995), (2, 0.005))}}


def test_rounding_above_one_is_scaled_back(read):
    shares = read("x;Q1;1;34", "x;Q1;2;34", "x;Q1;3;33")
    assert dict(shares["x"]["Q1"]) == pytest.approx({1: 34 / 101, 2: 34 / 101, 3: 33 / 101})


def test_non_answers_empty_items_and_unknown_items_are_left_out(read, capsys):
    shares = read("Women;Q1;1;0.9", "women;Q1;-1;0.1", "Women;Q2;1;0", "Women;Q9;7;1")
    assert shares == {"Women": {"Q1": ((1, 0.9),)}}
    assert "left out 1 item that the instrument lacks: 'Q9'" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("BRA;Q1;4;0.1", "row 3: item 'Q1' has no code 4; its codes are 1, 2, 3"),
        ("BRA;Q1;2;-0.1", "row 3: .*negative"),
        ("BRA;Q1;2;512", "row 3: .*not a count"),
        ("BRA;Q1;2;NaN", "row 3: .*write a number"),
        ("BRA;Q1;2;", "row 3: `share` is empty"),
        ("BRA;Q1;1.000;0.1", "row 3: .*not a whole number"),
        ("Brazil;Q1;1;0.1", "row 3: .*already has a share .* at row 2"),
        ("BRA;Q1;2;0.5", "row 2: .*sum to 110.0%"),
        ("BRA;Q2;1;40", "row 2: .*look like fractions, but 40 at row 3"),
        ("BRA;Q1;2;1.2", "row 2: .*look like fractions"),
        ("Total;;;0.6", "row 3: `item` is empty"),
    ],
)
def test_a_wrong_reference_is_refused(read, row, cause):
    with pytest.raises(InputError, match=cause):
        read("BRA;Q1;1;0.6", row)


def test_a_reference_for_another_instrument_is_refused(read):
    with pytest.raises(InputError, match="no item in common with the instrument ours"):
        read("BRA;V1;1;0.6")
