"""The forest and the pool."""

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import rel_entr, softmax
from sklearn.ensemble import ExtraTreesRegressor

import ldl_lit as L
from ldl_lit.estimators import stacked
from ldl_lit.fitting import pooling
from ldl_lit.fitting.examples import Examples
from ldl_lit.kernel import pool_loss
from ldl_lit.metrics import kl
from ldl_lit.objective import gradient_error
from tests.hard_data import CASES, draw, subjects


def extra_trees():
    return ExtraTreesRegressor(min_samples_leaf=5, max_features=1 / 3, random_state=0)


def test_the_pools_gradient(planted):
    rng, D = np.random.default_rng(0), planted[1]
    fixed, omega = (rng.normal(size=(4, 120, 3)), D.mean(axis=0), D, rng.random(120)), rng.random(4)
    slope = pool_loss(omega, *fixed)[1]
    assert gradient_error(lambda omega: pool_loss(omega, *fixed)[0], slope, omega) < 1e-6


def test_the_weights_agree_with_an_independent_solver(planted):
    (X, D), rng = planted, np.random.default_rng(0)
    members = [softmax(k * np.log(D + 0.01) + rng.normal(size=D.shape), axis=1) for k in (2, 1, -3)]
    mean = D.mean(axis=0)

    def divergence(omega):
        powers = [(0.9999 * P / mean + 0.0001) ** w for P, w in zip(members, omega, strict=True)]
        return rel_entr(D, L.normalize(mean * np.prod(powers, axis=0))).sum()

    def objective(omega):
        row_kl = min(map(divergence, np.eye(3))) / 120
        return divergence(omega) / row_kl + pooling.DOUBT * np.sum((omega - 1 / 3) ** 2)

    expected = minimize(objective, np.ones(3), method="SLSQP", bounds=[(0, 9)] * 3, tol=1e-12).x
    pool = pooling.fit_pool(members, Examples(X, D, np.ones(120)), slice(None), 0)
    assert pool.omega == pytest.approx(expected, abs=1e-4) and pool.omega[2] == 0


def test_the_forests_kl_is_finite_where_plain_trees_predict_zero():
    X, D, _ = CASES["separable"](np.random.default_rng(0))
    others = np.roll(D, 1, axis=1)
    plain = ExtraTreesRegressor(min_samples_leaf=2, random_state=0).fit(X, D)
    assert kl(others, plain.predict(X)) == np.inf
    assert kl(others, L.ForestLDL().fit(X, D).predict(X)) < 30


def test_out_of_bag_predictions_are_about_as_good_as_fresh_ones():
    X, D = draw(np.random.default_rng(0), 2400)
    model = L.ForestLDL().fit(X[:400], D[:400])
    fresh = -model.score(X[400:], D[400:])
    assert kl(D[:400], model.oob_prediction_) == pytest.approx(fresh, rel=0.15)
    assert -model.score(X[:400], D[:400]) < 0.6 * fresh
    assert fresh < kl(D[400:], extra_trees().fit(X[:400], D[:400]).predict(X[400:]))


def test_no_tree_sees_a_relative_of_the_rows_that_judge_it():
    X, D, groups = subjects(np.random.default_rng(0), strength=0)
    mean = kl(D, np.tile(D.mean(axis=0), (len(D), 1)))
    alone, together = (L.ForestLDL().fit(X, D, groups=g).oob_prediction_ for g in (None, groups))
    assert kl(D, alone) < mean / 2 and kl(D, together) > 0.95 * mean


def test_the_forests_settings_reach_its_trees(planted):
    model = L.ForestLDL(4, min_samples_leaf=7, max_features=1, max_samples=50).fit(*planted)
    sizes = [tree.tree_.n_node_samples for tree in model.trees_]
    assert [(size.max(), size.min() >= 7) for size in sizes] == [(50, True)] * 4
    assert model.trees_[0].max_features_ == 4


@pytest.mark.parametrize("concentration, leaf", [(1e4, 1), (3, 2)])
def test_the_forests_choices_follow_the_noise_and_give_the_same_model(concentration, leaf):
    X, D = draw(np.random.default_rng(0), q=2, concentration=concentration)
    model = L.ForestLDL().fit(X, D)
    assert model._choices() == {"min_samples_leaf": leaf, "max_features": 1.0}
    assert np.array_equal(L.ForestLDL(**model._choices()).fit(X, D).predict(X), model.predict(X))


@pytest.mark.parametrize("cls", [L.ForestLDL, L.StackedLDL])
def test_too_few_rows_give_the_mean(planted, cls):
    X, D = planted[0][:4], planted[1][:4]
    assert cls().fit(X, D).predict(X)[0] == pytest.approx(D.mean(axis=0))


def test_the_prediction_is_the_documented_product(planted):
    X, D = planted
    model, mean = L.StackedLDL().fit(X, D), D.mean(axis=0)
    factors = [(m.predict(X) / mean) ** model.weights_[name] for name, m in model.members_.items()]
    assert model.predict(X) == pytest.approx(L.normalize(mean * np.prod(factors, 0)), abs=0.005)
    assert np.array_equal(model.members_["linear"].coef_, L.BFGSLLD().fit(X, D).coef_)


@pytest.mark.parametrize(
    "lopsided", [{"sample_weight": np.r_[100, np.ones(59)]}, {"groups": np.r_[np.zeros(58), 1, 2]}]
)
def test_rows_that_cannot_prove_the_weights_do_not_silence_the_members(lopsided):
    data = L.datasets.make_maxent(n=360, q=4, c=3)
    model = L.StackedLDL().fit(data.data[:60], data.target[:60], **lopsided)
    ours, *members = (
        -m.score(data.data[60:], data.target[60:]) for m in [model, *model.members_.values()]
    )
    assert ours <= np.mean(members) < 0.15


def test_on_many_rows_a_few_folds_find_about_the_same_weights(monkeypatch):
    data = L.datasets.make_local_correlation(600)
    by_all = L.StackedLDL().fit(data.data, data.target).weights_
    monkeypatch.setattr(stacked, "ENOUGH", 200)
    by_few = L.StackedLDL().fit(data.data, data.target).weights_
    assert by_few != by_all and by_few == pytest.approx(by_all, abs=0.2)


def cluttered_bands(n):
    data = L.datasets.make_local_correlation(n)
    data.data = np.c_[data.data, np.random.default_rng(0).normal(size=(n, 40))]
    return data


@pytest.mark.parametrize(
    "make",
    [L.datasets.make_maxent, L.datasets.make_geng, cluttered_bands],
    ids=lambda f: f.__name__,
)
def test_the_pool_keeps_up_with_the_best_of_its_rivals(make):
    data = make(2400)
    (X, X_new), (D, D_new) = np.split(data.data, [400]), np.split(data.target, [400])
    ours, *rivals = (
        kl(D_new, model.fit(X, D).predict(X_new))
        for model in (L.StackedLDL(), L.BFGSLLD(), L.KernelMaxEnt(), extra_trees())
    )
    assert ours < 1.02 * min(rivals)
