"""The two ways to add a method: a penalty, or a subclass."""

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import rel_entr, softmax
from sklearn.base import clone

import ldl_lit as L
from ldl_lit.correlation import correlation_term
from tests.estimators import neighbours_alike


def nothing(theta):
    return 0, np.zeros(theta.shape)


def lasso(theta):
    return 2 * np.abs(theta).sum(), 2 * np.sign(theta)


@pytest.mark.parametrize("penalty, atol", [(neighbours_alike, 1e-4), (lasso, 0.01)])
def test_it_minimises_the_penalty_on_standardised_features(planted, penalty, atol):
    X, D = planted[0] * [1, 1e3, 1e-3, 1] + 5, planted[1]
    Z = (X - X.mean(axis=0)) / X.std(axis=0)

    def unpack(flat):
        theta = flat[3:].reshape(3, 4)
        return theta, softmax(Z @ theta.T + flat[:3], axis=1)

    def objective(flat):
        theta, P = unpack(flat)
        return rel_entr(D, P).sum() + 0.5 * np.sum(theta**2) + penalty(theta)[0]

    theta, P = unpack(minimize(objective, np.zeros(15), method="SLSQP", tol=1e-13).x)
    model = L.PenalizedMaxEnt(penalty, l2=0.5).fit(X, D)
    assert model.predict(X) == pytest.approx(P, abs=atol)
    assert model.theta_ == pytest.approx(theta, abs=10 * atol)
    assert np.abs(P - L.BFGSLLD(0.5).fit(X, D).predict(X)).max() > 0.02


def test_with_no_penalty_it_is_bfgs_lld(planted):
    ours, plain = L.PenalizedMaxEnt(nothing).fit(*planted), L.BFGSLLD().fit(*planted)
    assert ours.l2_ == plain.l2_ and ours.coef_ == pytest.approx(plain.coef_, abs=1e-5)


@pytest.mark.parametrize("weight", [1e-3, 1e3, 1e7, 1e10])
def test_a_ridge_as_the_penalty_is_a_stronger_ridge(planted, weight):
    model = L.PenalizedMaxEnt(lambda t: (weight * np.sum(t**2), 2 * weight * t), l2=1.0)
    expected = L.BFGSLLD(1.0 + weight).fit(*planted).predict(planted[0])
    assert model.fit(*planted).predict(planted[0]) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("weight", [100, 1000])
def test_a_crushing_kinked_penalty_leaves_the_mean(weight):
    data = L.datasets.make_maxent(n=200, q=8, c=5)
    model = L.PenalizedMaxEnt(lambda t: (weight * np.abs(t).sum(), weight * np.sign(t)))
    predicted = model.fit(data.data, data.target).predict(data.data[:3])
    assert predicted == pytest.approx(np.tile(data.target.mean(axis=0), (3, 1)), abs=1e-5)


def test_cos_ldl_is_one_such_penalty(planted):
    model = L.PenalizedMaxEnt(correlation_term, l2=3.0).fit(*planted)
    assert model.coef_ == pytest.approx(L.COSLDL(1.0, 3.0, tol=1e-7).fit(*planted).coef_, abs=1e-4)


def test_a_penalty_may_overwrite_its_argument(planted):
    def careless(theta):
        result = neighbours_alike(theta)
        theta *= 0
        return result

    ours, tidy = (L.PenalizedMaxEnt(f).fit(*planted).coef_ for f in (careless, neighbours_alike))
    assert np.array_equal(ours, tidy)


@pytest.mark.parametrize(
    "penalty, message",
    [
        (0.1, "must be a function"),
        (lambda P, D: (D, P), "is a loss="),
        (lambda t: np.sum(t**2), "two things"),
        (lambda t: (2 * t, np.sum(t**2)), "two things"),
        (lambda t: (np.sum(t**2), 2 * t.T), r"shape \(4, 3\), but theta has \(3, 4\)"),
        (lambda t: (np.sum(t**2), 2 * t[0]), "shape"),
        (lambda t: (np.nan, t), "NaN"),
    ],
)
def test_a_malformed_penalty_is_refused(planted, penalty, message):
    with pytest.raises(ValueError, match=message):
        L.PenalizedMaxEnt(penalty).fit(*planted)


@pytest.mark.parametrize("factor", [-2, 0, 1])
def test_a_wrong_gradient_is_reported(planted, factor):
    with pytest.warns(UserWarning, match="finite differences"):
        L.PenalizedMaxEnt(lambda t: (np.sum(t**2), factor * t)).fit(*planted)


class Median(L.LDLEstimator):
    def __init__(self, floor=1e-3):
        self.floor = floor

    def _fit(self, X, D, weights):
        self.row_ = L.normalize(np.median(D, axis=0) + self.floor)

    def _predict(self, X):
        return np.tile(self.row_, (X.shape[0], 1))


def test_a_subclass_gets_the_checks_and_works_in_compare(planted):
    X, D = planted
    model = clone(Median(0.1)).fit(X, D)
    assert model.score(X, D) == -L.metrics.kl(D, model.predict(X))
    assert not L.compare([model], planted, cv=2, progress=False)["error"].any()
    with pytest.raises(ValueError, match="normalize"):
        model.fit(X, 30 * D)
    with pytest.raises(NotImplementedError, match="_fit"):
        L.LDLEstimator().fit(X, D)
