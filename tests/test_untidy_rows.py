"""Mishaps of the training rows cost little, judged on fresh rows."""

from functools import cache

import numpy as np
import pytest
from scipy import sparse
from scipy.special import softmax

import ldl_lit as L
from ldl_lit.fitting.folds import Units
from tests.estimators import ALL, BASELINES, LEARNERS, MAXENT, POOLED
from tests.hard_data import CASES, MISHAPS, draw, single_votes, subjects


def skill(cls, train, test, **options):
    mean = L.MeanDistribution().fit(*train).score(*test)
    return 1 - cls().fit(*train, **options).score(*test) / mean


def halves(X, D, n):
    return (X[:n], D[:n]), (X[n:], D[n:])


WEAK = halves(*draw(np.random.default_rng(0), 1060, 50, strength=0.3, concentration=10), 60)
STRONG = halves(*draw(np.random.default_rng(0), 1150, 12), 150)


@cache
def skill_without_mishap(cls):
    return skill(cls, *STRONG)


@pytest.mark.parametrize("mishap", MISHAPS)
@pytest.mark.parametrize("cls", MAXENT + POOLED + BASELINES)
def test_no_mishap_fools_the_tuning_or_costs_much_skill(cls, mishap):
    weak, strong = (
        skill(cls, MISHAPS[mishap](np.random.default_rng(0), *train), test)
        for train, test in (WEAK, STRONG)
    )
    loses_rows = mishap == "bootstrap" and cls in BASELINES
    assert weak > -0.03
    assert strong > (0.7 if loses_rows else 0.9) * skill_without_mishap(cls)


@pytest.mark.data
@pytest.mark.parametrize("mishap", ["each row twice", "a row times 255"])
@pytest.mark.parametrize("cls", MAXENT)
def test_nor_on_the_faces(cls, mishap):
    data, rng = L.datasets.load_dataset("SJAFFE"), np.random.default_rng(0)
    rows = rng.permutation(213)
    train, test = halves(data.data[rows], data.target[rows], 150)
    assert skill(cls, MISHAPS[mishap](rng, *train), test) > 0.9 * skill(cls, train, test) > 0.2


@pytest.mark.parametrize("cls", [L.MeanDistribution, *MAXENT, *POOLED, *BASELINES])
@pytest.mark.parametrize("unit", [2.0**-20, 2.0**30])
def test_the_unit_of_the_weights_does_not_matter(planted, cls, unit):
    weights = 1.0 + np.arange(120) % 4
    ours, scaled = (cls().fit(*planted, w).predict(planted[0]) for w in (weights, unit * weights))
    assert scaled == pytest.approx(ours, abs=1e-3)


@pytest.mark.parametrize("unit", [0.1, 1000])
def test_nor_does_it_break_the_forests_ties(unit):
    data = L.datasets.make_maxent(120, c=4)
    X, D, weights = data.data, data.target, np.random.default_rng(0).uniform(1, 3, 120)
    ours, scaled = (L.ForestLDL().fit(X, D, w).predict(X) for w in (weights, unit * weights))
    assert scaled == pytest.approx(ours, abs=1e-6)


@pytest.mark.parametrize("cls", [L.BFGSLLD, L.LDLSCL, L.AAkNN])
def test_alternating_rows_are_as_good_as_shuffled_ones(cls):
    rng = np.random.default_rng(0)
    X = np.c_[np.arange(21_000) % 2, rng.normal(size=(21_000, 2))]
    D = rng.multinomial(20, softmax(np.outer(X[:, 0], [1, 0, -1]), axis=1)) / 20
    shuffled = rng.permutation(20_000)
    train, test = halves(X, D, 20_000)
    expected = skill(cls, (X[shuffled], D[shuffled]), test)
    assert skill(cls, train, test) == pytest.approx(expected, abs=0.02) and expected > 0.4


def test_folds_and_samples_follow_the_rows_when_they_are_reordered():
    X, D, _ = CASES["one-hot"](np.random.default_rng(0))
    order = np.random.default_rng(0).permutation(300)
    units, shuffled = Units.of(X, D), Units.of(X[order], D[order])
    assert np.array_equal(np.array(units.folds(5))[:, order], shuffled.folds(5))
    assert set(order[shuffled.sample(50)]) == set(units.sample(50))


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_copies_are_told_from_honest_repeats(form):
    def count(X, D, times=1):
        return len(set(Units.of(form(X.repeat(times, axis=0)), D.repeat(times, axis=0)).numbers))

    rng = np.random.default_rng(0)
    for case in ["plain", "one-hot", "words and categories", "single votes, 25 categories"]:
        X, D, _ = CASES[case](rng)
        assert count(X, D) == count(X, D, times=3) == len(D), case
    X, D, _ = single_votes(60, n=120)(rng)
    assert count(X, D) == count(X, D, times=2) == 120
    assert count(X, draw(rng, n=120)[1], times=2) == 120
    tags = 1.0 * (rng.random((120, 300)) < 0.005)
    assert count(tags, draw(rng, n=120)[1], times=4) == 120
    assert count(*CASES["labels by category"](rng)[:2]) == 400


@pytest.mark.parametrize("cls", LEARNERS)
def test_groups_keep_new_subjects_safe(cls):
    def gain(grouped):
        X, D, groups = subjects(np.random.default_rng(0), 230, strength=0.1)
        names = [f"subject {k}" for k in groups[:240]] if grouped else None
        return skill(cls, *halves(X, D, 240), groups=names)

    assert gain(grouped=True) > -0.03
    assert cls is not L.BFGSLLD or gain(grouped=False) < -0.1


@pytest.mark.parametrize("cls", LEARNERS)
@pytest.mark.parametrize("n_groups", [1, 2, 30])
def test_groups_leave_a_shared_signal_alone(cls, n_groups):
    assert skill(cls, *STRONG, groups=np.arange(150) % n_groups) > 0.6 * skill_without_mishap(cls)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_wild_rows_are_named_and_the_input_is_left_alone(form):
    X, D, _ = CASES["words and categories"](np.random.default_rng(0))
    X = np.hstack([X, np.zeros((400, 2200))])
    assert not len(L.BFGSLLD().fit(form(X), D).wild_rows_)
    X[9] *= 255
    given = form(X.copy())
    assert list(L.BFGSLLD().fit(given, D, np.arange(400) > 2).wild_rows_) == [9]
    assert abs(given - form(X)).max() == 0
    assert not len(L.BFGSLLD(1.0, standardize=False).fit(given, D).wild_rows_)


@pytest.mark.parametrize("sigma", [0.1, 1.5])
@pytest.mark.parametrize("n", [20, 100])
def test_long_tails_in_many_columns_are_not_wild(n, sigma):
    rng = np.random.default_rng(0)
    model = L.BFGSLLD(1.0).fit(rng.lognormal(0, sigma, (n, 1000)), draw(rng, n)[1])
    assert len(model.wild_rows_) <= 1


@pytest.mark.parametrize("words, categories", [(0.2, 0.7), (0.7, 0.1)])
def test_words_beside_categories_need_no_choice_of_scaling(words, categories):
    X, D, _ = CASES["words and categories"](np.random.default_rng(1), 1000, words, categories)
    train, test = halves(X, D, 400)
    as_given = L.BFGSLLD(standardize=False).fit(*train).score(*test)
    assert L.BFGSLLD().fit(*train).score(*test) > 1.05 * as_given
    in_other_units = L.BFGSLLD().fit(1e-6 * train[0], train[1]).score(1e-6 * test[0], test[1])
    assert in_other_units > 1.05 * as_given


@pytest.mark.parametrize("cls", ALL)
def test_a_label_that_never_occurs_keeps_some_room(planted, cls):
    X, D = planted[0], np.c_[planted[1], np.zeros(120)]
    unseen = cls().fit(X, D).predict(-X)[:, -1]
    assert unseen.min() > 0 and np.median(unseen) == pytest.approx(1 / (4 * 121), rel=0.5)


@pytest.mark.parametrize("cls", [L.BFGSLLD, L.LDLSCL, L.EDL, L.AABP])
def test_a_code_that_was_tamed_in_training_is_tamed_in_new_rows(cls):
    X, D = draw(np.random.default_rng(0), 1150, 12)
    X[::100, 0] = 999
    assert skill(cls, *halves(X, D, 150)) > 0.9 * skill_without_mishap(cls)


@pytest.mark.parametrize("n, copies", [(150, 5), (15, 1)])
def test_a_wild_row_is_found_among_its_copies_and_among_few_rows(n, copies):
    X, D = draw(np.random.default_rng(0), n)
    X[0] *= 255
    rows = np.r_[[0] * copies, 1:n]
    assert list(L.BFGSLLD().fit(X[rows], D[rows]).wild_rows_) == list(range(copies))


@pytest.mark.parametrize("seed", range(4))
def test_one_larger_column_or_row_does_not_spoil_many_rare_columns(seed):
    rng = np.random.default_rng(seed)
    X = (rng.random((2300, 200)) < 0.012) * rng.random((2300, 200))
    D = rng.multinomial(50, softmax(X @ rng.normal(size=(200, 4)), axis=1)) / 50
    counts = (rng.random(2300) < 0.2) * rng.integers(1, 6, 2300)
    one_larger = X * np.r_[5, np.ones(2299)][:, None]
    clean, *others = (
        skill(L.BFGSLLD, *halves(table, D, 300)) for table in (X, np.c_[X, counts], one_larger)
    )
    assert min(others) > 0.9 * clean > 0.3
    assert not len(L.BFGSLLD().fit(X[:300], D[:300]).wild_rows_)


def test_one_odd_row_does_not_change_what_the_repeats_are():
    rng = np.random.default_rng(0)
    X, D, _ = CASES["labels by category"](rng)
    D[0] = 0.25
    assert len(set(Units.of(X, D).numbers)) == 400
    X, D, _ = single_votes(100, n=200)(rng)
    pasted = np.r_[:199, :200]
    assert len(set(Units.of(X[pasted], D[pasted]).numbers)) == 200


def test_neighbours_that_tie_are_not_taken_from_the_top_of_a_sorted_table():
    X, D, _ = single_votes(3, n=600)(np.random.default_rng(0))
    order = np.argsort(D.argmax(axis=1))
    as_sorted = skill(L.AAkNN, (X[order], D[order]), (X, D))
    assert as_sorted == pytest.approx(skill(L.AAkNN, (X, D), (X, D))) and as_sorted > 0.03


@pytest.mark.parametrize("cls", [L.BFGSLLD, L.EDL, L.PTBayes])
def test_a_code_in_a_rare_category_is_judged_by_the_other_categories(cls):
    rng = np.random.default_rng(0)
    X = np.eye(40)[rng.integers(40, size=1150)]
    D = rng.multinomial(50, softmax(X @ rng.normal(size=(40, 4)), axis=1)) / 50
    clean = skill(cls, *halves(X, D, 150))
    X[0, 0] = 9999
    assert skill(cls, *halves(X, D, 150)) > 0.9 * clean > 0.3
