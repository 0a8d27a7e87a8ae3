from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from valuescope.core.errors import InputError
from valuescope.datasets.respondents import SYNTHETIC
from valuescope.datasets.respondents.loading import load_panel
from valuescope.datasets.respondents.selection import select
from valuescope.datasets.respondents.wave7 import DIMENSIONS

PANEL = load_panel(SYNTHETIC)


def test_the_synthetic_panel_is_marked_complete_and_correlated():
    items = PANEL.instrument.items
    assert PANEL.synthetic and "invented" in PANEL.note
    assert tuple(dict.fromkeys(item.dimension for item in items)) == DIMENSIONS
    for item, column in zip(items, PANEL.codes.T, strict=True):
        given = set(column[~np.isnan(column)].tolist())
        assert len(given) > 1 and given <= {option.code for option in item.options}
    answers = [PANEL.respondent(row).answers for row in range(len(PANEL.ids))]
    assert len({(c, a["immigrant"]) for c, a in zip(PANEL.countries, answers, strict=True)}) == 8
    faith = [(a["S30"], a["S31"]) for a in answers if "S30" in a and "S31" in a]
    assert np.corrcoef(np.transpose(faith))[0, 1] > 0.4


@given(size=st.integers(1, 60), more=st.integers(1, 30), seed=st.integers(0, 99))
def test_a_sample_is_stratified_and_a_larger_one_contains_it(size, more, seed):
    small = select(PANEL, limit=size, seed=seed)
    counts = Counter(PANEL.countries[row] for row in small).values()
    assert len(small) == size and max(counts) - min(counts) <= 1
    assert set(small) < set(select(PANEL, limit=size + more, seed=seed))
    kenyans = select(PANEL, ["Kenya"], per_country=size, seed=seed)
    assert {PANEL.countries[row] for row in kenyans} == {"KEN"} and len(kenyans) == size
    assert set(kenyans) < set(select(PANEL, per_country=size, seed=seed))


def test_the_seed_changes_the_sample():
    assert select(PANEL, limit=8, seed=1) != select(PANEL, limit=8, seed=2)


def test_an_id_is_found_in_full_or_by_its_last_four_digits(read):
    panel = read("id,country,tea", "643070012,RUS,1", "840070012,USA,1", "840 070 345,USA,1")
    assert select(panel, ids=["345", "643070012", "0345"]) == [2, 0]
    assert select(panel, ids=["USA:12"]) == select(panel, ["United States"], ["0012"]) == [1]
    with pytest.raises(InputError, match="could be '643070012', '840070012'"):
        select(panel, ids=["12"])
    with pytest.raises(InputError, match="no respondent '345'"):
        select(panel, ["Russia"], ["345"])
    with pytest.raises(InputError, match="nobody from 'Peru'"):
        select(panel, ["Peru"])
    with pytest.raises(InputError, match="at least 1"):
        select(panel, limit=0)
