"""Known answers, and simulations in which the truth is known."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from scipy import stats
from sklearn.linear_model import PoissonRegressor
from sklearn.metrics import cohen_kappa_score

from metaphor_allennlp.study.coding.sampling import allocation
from metaphor_allennlp.study.statistics import intervals, permutation, trends
from metaphor_allennlp.study.statistics.agreement import cohens_kappa, krippendorffs_alpha
from metaphor_allennlp.study.statistics.correction import Stratum, corrected
from metaphor_allennlp.study.statistics.keyness import log_likelihood
from metaphor_allennlp.study.statistics.permutation import RateComparison


def rate(metaphors, words):
    return intervals.rates(metaphors[None], words)[0]


def test_texts_that_agree_get_the_interval_of_independent_words():
    found = rate(np.full(2000, 1), np.full(2000, 10))
    wilson = stats.binomtest(2000, 20_000).proportion_ci(method="wilson")
    assert found == pytest.approx((0.1, *wilson), abs=1e-5)


def test_texts_that_differ_get_about_students_interval():
    metaphors = np.array([1000, 1100, 900, 1050, 950])
    found = rate(metaphors, np.full(5, 10_000))
    student = stats.ttest_1samp(metaphors / 10_000, 0).confidence_interval()
    assert found == pytest.approx((0.1, *student), abs=5e-4)


def test_the_interval_holds_where_a_few_long_texts_decide_the_rate():
    generator, words = np.random.default_rng(0), np.array([30_000, 20_000, *[1_000] * 6])
    metaphors = generator.binomial(words, generator.normal(0.2, 0.02, (4000, len(words))))
    covered = [each.low <= 0.2 <= each.high for each in intervals.rates(metaphors, words)]
    assert np.mean(covered) > 0.94


def test_too_few_texts_or_no_words_give_no_interval():
    assert rate(np.array([1, 3, 0]), np.array([10, 10, 0])) == (0.2, None, None)
    assert rate(np.zeros(3), np.zeros(3)) == (None, None, None)
    assert rate(np.zeros(3), np.full(3, 100)).high > 0.01


def test_a_difference_is_newcombes():
    a, b = intervals.Estimate(0.8, 0.6918, 0.8770), intervals.Estimate(0.6, 0.4905, 0.7004)
    assert intervals.difference(a, b) == pytest.approx((0.2, 0.0524, 0.3339), abs=1e-4)


def compared(counts, sizes, inside, shuffles=2000):
    return RateComparison(counts * 1.0, np.array(sizes)).test(np.array(inside, bool), shuffles, 0)


def test_with_texts_of_one_length_p_is_the_exact_tests():
    counts = np.array([[6, 2, 8, 4, 1, 3, 0, 1]])
    z, p = compared(counts, [1000] * 8, [1] * 4 + [0] * 4, 5000)
    exact = np.mean([abs(sum(half) - 12.5) >= 7.5 for half in combinations(counts[0], 4)])
    assert z[0] > 0 and p[0] == pytest.approx(exact, abs=0.012)


@pytest.mark.parametrize("chosen", [3, 20])
def test_a_study_too_large_for_dense_arrays_gets_the_same_z(monkeypatch, chosen):
    generator = np.random.default_rng(0)
    counts, words = generator.poisson(0.5, (6, 40)) * 1.0, generator.integers(50, 500, 40)
    members = np.array([generator.choice(40, chosen, False) for _ in range(4)])
    dense = RateComparison(counts, words).z(members)
    monkeypatch.setattr(permutation, "_MOST_DENSE_CELLS", 0)
    assert RateComparison(counts, words).z(members) == pytest.approx(dense)


def test_where_the_small_group_is_the_more_varied_z_is_welchs_t():
    counts = np.array([[10, 90, 50, 30, 31, 29, 30, 32, 28, 30, 31, 29]])
    z, _ = compared(counts, [1000] * 12, [1] * 3 + [0] * 9)
    welch = stats.ttest_ind(counts[0, :3], counts[0, 3:], equal_var=False)
    assert z[0] == pytest.approx(welch.statistic)


def test_one_text_cannot_make_a_finding():
    counts = np.array([[500] + [1, 0] * 9 + [1], [3, 4] * 5 + [0] * 10])
    _, p = compared(counts, [2000] * 20, [1] * 10 + [0] * 10)
    assert p[0] > 0.5 and p[1] < 0.01


def test_bursty_words_in_whole_texts_and_excerpts_give_few_findings_but_a_planted_one():
    generator, sizes = np.random.default_rng(0), np.array([6000] * 10 + [500] * 55)
    false, found = 0, 0
    for _ in range(40):
        rates = generator.gamma(1, 0.0005, (60, 65))
        rates[0, :10] += 0.002
        _, p = compared(generator.poisson(rates * sizes), sizes, sizes > 500, 200)
        false, found = false + (p[1:] < 0.05).any(), found + (p[0] < 0.05)
    assert false <= 4 and found >= 32


def test_log_likelihood_is_the_g_test_for_a_rare_word():
    expected = stats.chi2_contingency([[30, 10**6], [20, 2 * 10**6]], False, "log-likelihood")
    assert log_likelihood(30, 10**6, 20, 2 * 10**6) == pytest.approx(expected.statistic, 1e-3)


def test_a_trend_is_a_poisson_regression():
    generator, x = np.random.default_rng(0), np.linspace(-0.5, 0.5, 30)
    words = generator.integers(1000, 5000, 30).astype(float)
    counts = generator.poisson(words * 0.01 * np.exp(x)).astype(float)
    fit = trends.fitted(counts, words, x, np.arange(30))
    other = PoissonRegressor(alpha=0, tol=1e-10).fit(x[:, None], counts / words, words)
    assert (fit.level, fit.slope) == pytest.approx((other.intercept_, other.coef_[0]), abs=1e-4)


def test_a_speakers_habit_is_no_trend():
    generator, x = np.random.default_rng(0), np.linspace(-0.5, 0.5, 60)
    speakers, words = np.arange(60) // 6, np.full(60, 5000.0)
    by_speaker, by_text = 0, 0
    for _ in range(200):
        counts = generator.poisson(words * generator.gamma(8, 0.001, 10)[speakers]).astype(float)
        by_speaker += trends.fitted(counts, words, x, speakers).p < 0.05
        by_text += trends.fitted(counts, words, x, np.arange(60)).p < 0.05
    assert by_speaker <= 14 and by_text > 50


def test_agreement_has_the_published_values():
    pairs = [(1, 1)] * 20 + [(1, 0)] * 5 + [(0, 1)] * 10 + [(0, 0)] * 15
    assert cohens_kappa(pairs) == pytest.approx(cohen_kappa_score(*zip(*pairs, strict=True)))
    # Krippendorff's example, with four coders and some answers missing.
    answers = ["111", "2232", "3333", "3333", "2222", "1234", "4444", "1121", "2222", "555", "11"]
    assert krippendorffs_alpha(answers) == 0.743


def test_a_corrected_rate_by_hand():
    whole, precision, recall = corrected(Stratum(9000, 150, 5), Stratum(1000, 50, 40), 10_000)
    assert [whole.value, precision.value, recall.value] == pytest.approx([0.11, 0.8, 8 / 11])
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
        found = corrected(Stratum(unmarked, sizes[0], a), Stratum(marked, sizes[1], b), 10_000).rate
        covered += times * (found.low <= (right + missed) / 10_000 <= found.high)
    assert 0.93 <= covered / 2000 <= 0.98


def test_a_small_stratum_leaves_its_share_to_the_other():
    assert allocation(9000, 1000, 200) == (150, 50)
    assert allocation(9000, 7, 200) == (193, 7)
    assert allocation(7, 9000, 200) == (7, 193)
    assert allocation(30, 0, 200) == (30, 0)


def test_the_interval_of_a_bursty_item_allows_for_bursts_that_it_missed():
    generator = np.random.default_rng(0)
    words = generator.integers(1000, 5000, (4000, 10))
    marks = generator.poisson(words * generator.gamma(0.2, 0.003 / 0.2, words.shape))
    assert np.mean([r.low <= 0.003 <= r.high for r in intervals.rates(marks, words)]) > 0.885
