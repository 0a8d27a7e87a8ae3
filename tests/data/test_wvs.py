import csv
import json

import pytest

from valuescope.datasets.clean import clean
from valuescope.datasets.instruments import load_instrument
from valuescope.datasets.references import load_people
from valuescope.datasets.wvs import AMBIGUOUS_IN_RECORDINGS, read_wvs


@pytest.fixture(scope="module")
def release(shared):
    return shared / "data/value-diversity"


@pytest.fixture(scope="module")
def wvs(release):
    return read_wvs(release)


def test_items_have_bare_stems_and_the_right_scales(wvs):
    items = {item.id: item for item in wvs[0].items}
    assert len(items) == 223
    assert not any("Choose only one" in item.text for item in items.values())
    assert sum(item.scale == "numeric" for item in items.values()) == 48
    assert {id_ for id_, item in items.items() if not item.scored} == {"Q91", "Q92", "Q93", "Q223"}
    nominal = {int(id_[1:]) for id_, item in items.items() if item.scale == "nominal"}
    assert nominal == {91, 92, 93, 111, 119, *range(152, 158), 173, 221, 222, 223, 254}
    assert {
        id_ for id_, item in items.items() if len(item.options) == 11
    } == AMBIGUOUS_IN_RECORDINGS


def test_codes_are_those_that_people_answered_with(wvs):
    instrument, reference = wvs
    for item in instrument.items:
        used = {code for group in reference.shares.values() for code, _ in group.get(item.id, ())}
        assert [option.code for option in item.options] == sorted(used) or item.id == "Q223"


def test_dimensions_are_the_survey_sections(wvs, shared):
    sections = list(csv.DictReader((shared / "data/wvs7/sections.csv").read_text().splitlines()))
    for item in wvs[0].items:
        number = int(item.id.strip("QA"))
        names = [s["name"] for s in sections if int(s["first_q"]) <= number <= int(s["last_q"])]
        assert [item.dimension] == names


def test_shares_keep_their_published_values_and_order(wvs, release):
    published = json.loads((release / "data/proportions_group_by_country.json").read_text())
    shares = wvs[1].shares
    assert (len(shares), len(shares["CHN"])) == (19, 195)
    for group, items in shares.items():
        for item, pairs in items.items():
            assert [(str(code), share) for code, share in pairs] == [
                *published[group][item].items()
            ]


def test_the_name_and_the_published_files_give_the_same(wvs, release, capsys):
    instrument, reference = wvs
    assert load_instrument("wvs", release.parent) == instrument
    assert load_instrument(str(release / "data/wvs.json")) == instrument
    assert load_people("wvs", instrument, release.parent).reference == reference
    assert (
        load_people(release / "data/proportions_group_by_country.json", instrument).reference
        == reference
    )
    assert capsys.readouterr().err == ""


def test_cleaned_wvs_reads_back_the_same(wvs, release, write):
    instrument, reference = wvs
    assert load_instrument(write(clean("wvs", data=release.parent))).items == instrument.items
    path = write(clean("wvs", "reference", release.parent))
    assert load_people(path, instrument).reference.shares == reference.shares
