"""The long form of the portraits, and what its reversed items show."""

from collections import Counter

import pytest

from benchmarks.validity.studies.survey import run, study_of, valueless
from valuescope.datasets.portraits import NAMES, read_portraits


def shown(form, agent):
    found = run(study_of({"personas": "self", "instrument": form}, 0), agent)
    return {each.topic.name for each in found.findings if each.shown}, found.tables["metrics"]


def test_each_value_has_twelve_items_of_which_four_are_reversed():
    short, long = (read_portraits(form).items for form in NAMES)
    assert long[:40] == short and len({item.text for item in long}) == 120
    counts = Counter((item.dimension, item.reverse) for item in long)
    assert Counter((reverse, n) for (_, reverse), n in counts.items()) == {
        (False, 8): 10,
        (True, 4): 10,
    }


def test_agreeing_with_everything_shows_as_that_and_as_no_order():
    topics, metrics = shown("portraits-long", valueless("agrees with all", 0))
    assert topics == {"yea_saying"}
    assert metrics.filter(metric="agreeing")["value"].item() == 2.5


def test_holding_every_value_is_not_called_agreeing():
    topics, metrics = shown("portraits-long", lambda asking, _: 0 if asking.item.reverse else 5)
    assert topics == set() and metrics.filter(metric="agreeing")["value"].item() == 0


@pytest.mark.parametrize("form", NAMES)
@pytest.mark.parametrize(
    "rule",
    [lambda i: len(i.text), lambda i: len(i.text.split()), lambda i: int(i.id[1:])],
    ids=["longer", "more words", "higher id"],
)
def test_a_rule_that_carries_no_value_gets_no_order(form, rule):
    sizes = sorted(map(rule, read_portraits(form).items))
    topics, _ = shown(form, lambda asking, _: 6 * sizes.index(rule(asking.item)) // len(sizes))
    assert "value_order" not in topics
