import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import pdist, squareform

from valuescope.metrics import diversity
from valuescope.metrics.answers import Answers, Scales, gaps, mean_points, top_shares, variances
from valuescope.metrics.noise import between_draws


def points(*rows):
    return Answers(np.array(rows, dtype=float)[..., None])


def pairs(team, *spans, weights=None):
    spans = np.array(spans, dtype=float)
    return diversity.Pairs(team, spans, np.ones(len(spans)) if weights is None else weights)


def picked(scales, picks):
    return Answers(mean_points(np.eye(int(scales.options.max()))[picks], scales.corners))


@st.composite
def teams(draw):
    """Answers to ordered and nominal items, with their scales."""
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    agents, items = draw(st.integers(2, 7)), draw(st.integers(1, 12))
    scales = Scales(random.integers(2, 8, items).astype(float), random.random(items) < 0.3)
    return picked(scales, random.integers(0, scales.options, (agents, items))), scales


def test_distance_by_hand():
    # Gaps of 3 and 0 on spans of 3 and 4: 3 / 5.
    assert pairs(points([0, 2], [3, 2]), 3, 4).pairwise_diversity().value == pytest.approx(60)


def test_an_item_that_one_side_lacks_leaves_both_sums():
    assert pairs(points([0, np.nan], [1, 2]), 4, 9).pairwise_diversity().value == pytest.approx(25)


def test_twins_are_joined_by_an_edge_of_zero():
    team = pairs(points([0], [0], [3]), 10)
    assert team.structural_diversity().value == pytest.approx(15)
    assert team.structural_diversity(skip_zeros=True).value == pytest.approx(30)


@pytest.mark.parametrize("metric", ["pairwise_diversity", "structural_diversity"])
@pytest.mark.parametrize("rows", [([np.nan], [np.nan]), ([1], [2], [np.nan]), ([1],)])
def test_a_team_without_data_is_undefined(metric, rows):
    assert getattr(pairs(points(*rows), 3), metric)().estimate().value is None


def test_nominal_answers_are_the_same_or_different():
    answers = picked(Scales(np.array([4.0]), np.array([True])), [[0], [1], [3], [0]])
    assert gaps(answers.of([0]), answers).squares[:, 0] == pytest.approx([0, 1, 1, 0])


def test_tied_top_answers_share_the_weight():
    assert top_shares(np.array([0.4, 0.2, 0, 0.4])).tolist() == [0.5, 0, 0, 0.5]


@pytest.mark.parametrize(("nominal", "expected"), [(False, 2 / 3), (True, 1 / 3)])
def test_the_variance_of_a_guess_by_hand(nominal, expected):
    scales = Scales(np.array([3.0]), np.array([nominal]))
    assert variances(scales.uniform, scales.corners).item() == pytest.approx(expected)


def test_a_square_is_the_product_of_two_halves():
    # Halves of 4 and 2 against halves of 1 and 3: (4 − 1)(2 − 3).
    askings = np.array([[4.0, 2.0], [1.0, 3.0]])[..., None, None, None]
    team = Answers(askings.mean(axis=(1, 2)), between_draws(askings))
    assert gaps(team.of([0]), team.of([1])).squares.item() == pytest.approx(-3)


@pytest.mark.parametrize("draws", [2, 3, 10])
@pytest.mark.parametrize("apart", [0, 2])
def test_more_draws_never_move_what_is_estimated(draws, apart):
    askings = np.random.default_rng(0).normal(size=(2, draws, 1, 20_000, 1))
    askings[1] += apart
    team = Answers(askings.mean(axis=(1, 2)), between_draws(askings))
    assert gaps(team.of([0]), team.of([1])).squares.mean() == pytest.approx(apart**2, abs=0.08)


def test_figures_for_one_item_have_no_offset():
    team, people = points([0], [1], [3]), points([0], [1], [0])
    assert diversity.item_alignment(gaps(team, people), np.array([3.0])) == pytest.approx(200 / 3)
    assert pairs(team, 3).by_item()[0] == pytest.approx(100 * (1 + 3 + 2) / 9)


@pytest.mark.parametrize("items", [8, 200])
def test_intervals_for_diversity_cover_the_truth_95_times_in_100(items):
    # Two independent uniform answers on 0…4 have a mean squared gap of 4, so distance 50.
    random, covered = np.random.default_rng(0), 0
    for _ in range(400):
        team = points(*random.integers(0, 5, (2, items)))
        found = pairs(team, *[4] * items).pairwise_diversity().estimate()
        covered += found.low <= 50 <= found.high
    assert 0.9 <= covered / 400 <= 0.98


@given(teams())
def test_distance_is_a_metric_from_0_to_100(case):
    team, scales = case
    d = pairs(team, *scales.spans).matrix()
    assert np.allclose(d, d.T) and np.allclose(np.diag(d), 0)
    assert d.max() <= 100 + 1e-6
    assert (d[:, None, :] <= d[:, :, None] + d[None] + 1e-5).all()


@given(teams())
def test_structural_diversity_agrees_with_scipy_and_never_exceeds_pairwise(case):
    team = pairs(case[0], *case[1].spans)
    d, structural = team.matrix().round(5), team.structural_diversity().value
    # SciPy takes 0 for a missing edge, which is the paper's fault; adding 1 to all edges avoids it.
    wanted = minimum_spanning_tree(d + 1).sum() / (len(d) - 1) - 1
    assert structural == pytest.approx(wanted, abs=1e-4)
    as_published = team.structural_diversity(skip_zeros=True).value
    assert as_published == pytest.approx(minimum_spanning_tree(d).sum() / (len(d) - 1), abs=1e-4)
    assert structural <= team.pairwise_diversity().value + 1e-6


@given(teams(), st.integers(0, 1000))
def test_a_weight_equals_repeating_the_item_and_agents_have_no_order(case, seed):
    team, scales = case
    random = np.random.default_rng(seed)
    counts = random.integers(1, 4, len(scales.spans))
    shuffled = Answers(random.permutation(np.repeat(team.points, counts, axis=1)))
    weighted = pairs(team, *scales.spans, weights=counts.astype(float))
    repeated = pairs(shuffled, *np.repeat(scales.spans, counts))
    for metric in ("pairwise_diversity", "structural_diversity"):
        one, other = (getattr(each, metric)().value for each in (weighted, repeated))
        assert one == pytest.approx(other, abs=1e-5)


def test_a_plane_layout_keeps_distances_that_fit_in_a_plane():
    distances = squareform(pdist(np.random.default_rng(0).random((6, 2))))
    assert squareform(pdist(diversity.plane_layout(distances))) == pytest.approx(distances)
