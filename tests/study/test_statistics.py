"""Known answers, and simulations in which the truth is known."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from scipy import sparse, stats

from metaphor_allennlp.study import intervals, keyness
from metaphor_allennlp.study.correction import Stratum, corrected
from metaphor_allennlp.study.sampling import allocation


def test_texts_that_agree_get_the_interval_of_independent_words():
    found = intervals.rate(np.full(2000, 1), np.full(2000, 10))
    wilson = stats.binomtest(2000, 20_000).proportion_ci(method="wilson")
    assert found == pytest.approx((0.1, *wilson), abs=1e-5)


def test_texts_that_differ_get_about_students_interval():
    metaphors = np.array([1000, 1100, 900, 1050, 950])
    found = intervals.rate(metaphors, np.full(5, 10_000))
    student = stats.ttest_1samp(metaphors / 10_000, 0).confidence_interval()
    assert found == pytest.approx((0.1, *student), abs=5e-4)


def test_too_few_texts_or_no_words_give_no_interval():
    assert intervals.rate(np.array([1, 3, 0]), np.array([10, 10, 0])) == (0.2, None, None)
    assert intervals.rate(np.zeros(3), np.zeros(3)) == (None, None, None)
    assert intervals.rate(np.zeros(3), np.full(3, 100)).high > 0.01


def test_a_difference_is_newcombes():
    a, b = intervals.Estimate(0.8, 0.6918, 0.8770), intervals.Estimate(0.6, 0.4905, 0.7004)
    assert intervals.difference(a, b) == pytest.approx((0.2, 0.0524, 0.3339), abs=1e-4)


def key_rows(counts, sizes, groups):
    items = [str(number) for number in range(len(counts))]
    uses = keyness.Uses("lemma", items, sparse.csr_array(counts * 1.0), np.arange(len(sizes)))
    rows = keyness.keyness_rows([uses], np.array(sizes), np.array(groups), ["a", "b"], 0)
    return {row["item"]: row for row in rows if row["group"] == "a"}


def test_keyness_by_hand():
    counts = np.array([[6, 2, 8, 4, 1, 3, 0, 1]])
    row = key_rows(counts, [1000] * 8, [0] * 4 + [1] * 4)["0"]
    assert (row["rate"], row["other_rate"], row["log_ratio"]) == (5, 1.25, 2)
    assert (row["texts_with"], row["dispersion"]) == (4, 0.2)
    exact = np.mean([abs(sum(half) - 12.5) >= 7.5 for half in combinations(counts[0], 4)])
    assert row["p_adjusted"] == pytest.approx(exact, abs=0.012)


def test_one_text_cannot_make_a_finding():
    counts = np.array([[500] + [1, 0] * 9 + [1], [3, 4] * 5 + [0] * 10])
    rows = key_rows(counts, [2000] * 20, [0] * 10 + [1] * 10)
    assert rows["0"]["log_ratio"] > 6 and rows["0"]["dispersion"] > 0.85
    assert (rows["0"]["significant"], rows["1"]["significant"]) == (0, 1)


def test_bursty_words_in_texts_of_unlike_length_give_next_to_no_findings(monkeypatch):
    monkeypatch.setattr(keyness, "SHUFFLES", 200)
    monkeypatch.setattr(keyness, "_SETTLED", 200)
    generator, sizes, groups = np.random.default_rng(0), [6000] * 10 + [2000] * 10, [0] * 10
    found = 0
    for _ in range(60):
        counts = generator.poisson(generator.gamma(2, 0.0005, (40, 20)) * sizes)
        rows = key_rows(counts, sizes, groups + [1] * 10)
        found += any(row["significant"] for row in rows.values())
    assert found <= 7


def test_a_corrected_rate_by_hand():
    rate, precision, recall = corrected(Stratum(9000, 150, 5), Stratum(1000, 50, 40), 10_000)
    assert [rate.value, precision.value, recall.value] == pytest.approx([0.11, 0.8, 8 / 11])
    assert corrected(Stratum(90, 90, 3), Stratum(10, 10, 8), 100).rate == (0.11, 0.11, 0.11)
    assert corrected(Stratum(90, 0, 0), Stratum(10, 10, 8), 100).rate.value is None
    assert corrected(Stratum(90, 30, 3), Stratum(0, 0, 0), 90).precision.value is None


@pytest.mark.parametrize(
    ("marked", "right", "missed"), [(1200, 960, 300), (1000, 100, 900), (9000, 100, 900)]
)
def test_the_corrected_interval_holds_however_wrong_the_model_is(marked, right, missed):
    generator, unmarked = np.random.default_rng(0), 10_000 - marked
    sizes = allocation(unmarked, marked, 200)
    draws = zip(
        generator.hypergeometric(missed, unmarked - missed, sizes[0], 2000),
        generator.hypergeometric(right, marked - right, sizes[1], 2000),
        strict=True,
    )
    covered = 0
    for (a, b), times in Counter(draws).items():
        rate = corrected(Stratum(unmarked, sizes[0], a), Stratum(marked, sizes[1], b), 10_000).rate
        covered += times * (rate.low <= (right + missed) / 10_000 <= rate.high)
    assert 0.93 <= covered / 2000 <= 0.98


def test_a_small_stratum_leaves_its_share_to_the_other():
    assert allocation(9000, 1000, 200) == (150, 50)
    assert allocation(9000, 7, 200) == (193, 7)
    assert allocation(7, 9000, 200) == (7, 193)
    assert allocation(30, 0, 200) == (30, 0)
