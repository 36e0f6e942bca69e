import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import stats
from scipy.spatial import distance
from sklearn.metrics import check_scoring
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from ldl_lit import BFGSLLD, metrics, normalize

REFERENCES = {
    "euclidean": distance.euclidean,
    "sorensen": distance.braycurtis,
    "chebyshev": distance.chebyshev,
    "canberra": distance.canberra,
    "kl": stats.entropy,
    "cosine": lambda d, p: 1 - distance.cosine(d, p),
    "squared_chi2": lambda d, p: sum((a - b) ** 2 / (a + b) for a, b in np.c_[d, p] if a + b),
    "clark": lambda d, p: sum(((a - b) / (a + b)) ** 2 for a, b in np.c_[d, p] if a + b) ** 0.5,
    "intersection": lambda d, p: sum(map(min, d, p)),
    "fidelity": lambda d, p: sum((a * b) ** 0.5 for a, b in np.c_[d, p]),
    "kendall": lambda d, p: stats.kendalltau(d, p).statistic,
    "spearman": lambda d, p: stats.spearmanr(d, p).statistic,
    "top1": lambda d, p: np.mean([a == max(d) for a, b in np.c_[d, p] if b == max(p)]),
    "earth_movers": lambda d, p: stats.wasserstein_distance(*2 * [range(len(d))], d, p),
}
amounts = arrays(float, (3, 4), elements=st.floats(0, 1e300)).filter(lambda a: a.any(axis=1).all())


@pytest.mark.parametrize("name", metrics.MEASURES)
def test_measures_match_references_at_exact_zeros(name):
    D = np.array([[0.2, 0.3, 0.5], [0, 0.4, 0.6], [1, 0, 0]])
    P = np.array([[0.1, 0.6, 0.3], [0, 0.5, 0.5], [0.5, 0.25, 0.25]])
    expected, f = list(map(REFERENCES[name], D, P)), getattr(metrics, name)
    assert f(D, P, per_row=True) == pytest.approx(expected, abs=1e-15)
    assert f(D, P) == pytest.approx(np.mean(expected))
    assert f(D, P, sample_weight=[0, 2, 0]) == pytest.approx(expected[1])


@pytest.mark.parametrize("name", ["kendall", "spearman", "top1", "earth_movers"])
@pytest.mark.parametrize("c", [2, 4, 9])
def test_measures_of_order_match_references_under_many_ties(name, c):
    D, P = np.random.default_rng(0).multinomial(5, np.ones(c) / c, (2, 60)) / 5
    expected = list(map(REFERENCES[name], D, P))
    assert metrics.MEASURES[name](D, P, per_row=True) == pytest.approx(expected, abs=1e-12)


def test_a_uniform_row_has_no_order_and_picks_its_top_at_random():
    ordered, uniform = [0.4, 0.3, 0.2, 0.1], [0.25] * 4
    for f in (metrics.kendall, metrics.spearman):
        assert f(ordered, uniform) == f(uniform, ordered) == f(uniform, uniform) == 0
    assert metrics.top1(ordered, uniform) == metrics.top1(ordered[::-1], uniform) == 0.25


def test_a_predicted_zero_is_infinitely_wrong_unless_its_row_has_no_weight():
    D, P = [[0.5, 0.5], [1, 0]], [[1, 0], [1, 0]]
    assert metrics.kl(D, P) == np.inf
    assert metrics.kl(D, P, sample_weight=[0, 1]) == 0


@given(amounts, amounts)
def test_no_nan_and_the_identities_hold(a, b):
    D, P = normalize(a), normalize(b)
    assert not any(np.isnan(f(D, P, per_row=True)).any() for f in metrics.MEASURES.values())
    assert metrics.sorensen(D, P) + metrics.intersection(D, P) == pytest.approx(1)
    assert metrics.kl(D, P) >= 2 * metrics.sorensen(D, P) ** 2 - 1e-12


@pytest.mark.parametrize("f", metrics.MEASURES.values())
def test_measures_refuse_what_is_not_a_pair_of_distributions(f):
    good = pd.DataFrame([[0.3, 0.7]], columns=["a", "b"])
    for other, message in [
        ([[30, 70]], "row 0.*ldl_lit.normalize"),
        ([[np.nan, 1]], "NaN at row 0, column 0"),
        ([[0.2, 0.3, 0.5]], "Mismatched shapes"),
        (good[["b", "a"]], "different orders"),
    ]:
        with pytest.raises(ValueError, match=message):
            f(good, other)


def test_normalize_keeps_names_and_leaves_its_input_alone():
    votes = pd.DataFrame({"a": [1, 0], "b": [3, 2]}, index=["x", "y"])
    assert normalize(votes).loc["x"].to_dict() == {"a": 0.25, "b": 0.75}
    assert votes.loc["x", "b"] == 3


def test_labelled_inputs_that_contradict_each_other_are_refused():
    P = pd.DataFrame(np.random.default_rng(0).dirichlet([1, 1, 1], 9), columns=list("abc"))
    for first, second in [
        (P, P[::-1]),
        (P[1:5], P[5:]),
        (P, P[list("cab")]),
        (P, P.rename(columns={"c": "d"})),
        (P.iloc[0], P.iloc[0][::-1]),
    ]:
        with pytest.raises(ValueError, match="different (indexes|orders)"):
            metrics.kl(first, second)
    with pytest.raises(ValueError, match="sample_weight"):
        metrics.kl(P, P, sample_weight=P["a"][::-1])
    assert metrics.kl(P[5:], pd.DataFrame(P[5:].to_numpy())) == 0


@pytest.mark.parametrize("several", [False, True])
def test_a_scorer_checks_the_labels_of_a_nested_estimator(planted, several):
    X, D = planted[0], pd.DataFrame(planted[1], columns=list("abc"))
    model = GridSearchCV(make_pipeline(BFGSLLD()), {}, cv=2).fit(X, D)
    scorer = metrics.get_scorer("kl")
    scorer = check_scoring(model, {"kl": scorer} if several else scorer)
    score = scorer(model, X, D)
    assert (score["kl"] if several else score) == model.score(X, D)
    with pytest.raises(ValueError, match="different orders"):
        scorer(model, X, D[list("cba")])
