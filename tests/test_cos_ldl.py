import numpy as np
import pytest
from scipy.optimize import minimize
from sklearn.exceptions import ConvergenceWarning

from ldl_lit import COSLDL, LDLLC, datasets, metrics
from ldl_lit.base import Design
from ldl_lit.correlation import DISTANCES, correlation_term, cosines, pearson
from ldl_lit.cos_ldl import cos_ldl_objective
from ldl_lit.objective import gradient_error
from tests.paper_sums import eq7

THETA = np.random.default_rng(0).normal(size=(3, 4))


@pytest.mark.parametrize("similarity", [cosines, pearson])
def test_objective_is_eq_7(planted, similarity):
    X, D = planted
    design = Design(X, intercept=False, standardize=False)
    value = cos_ldl_objective(design, D, 0.7, 0.3, similarity=similarity)(THETA)[0]
    assert value == pytest.approx(eq7(THETA, X, D, 0.7, 0.3, similarity is pearson))


@pytest.mark.parametrize("distance", DISTANCES)
def test_gradient_of_eq_7(planted, distance):
    f, theta = (
        cos_ldl_objective(Design(planted[0]), planted[1], 5, 1, distance),
        np.c_[THETA, [1, 2, 0]],
    )
    assert gradient_error(lambda t: f(t)[0], f(theta)[1], theta) < 1e-6
    assert not correlation_term(np.zeros((3, 4)), distance)[1].any()


@pytest.mark.parametrize("name", ["euclidean", "squared_chi2", "clark", "intersection", "fidelity"])
def test_distances_are_the_measures_when_rows_are_distributions(name):
    rows = np.array([[0.2, 0.3, 0.5], [0.6, 0.1, 0.3]])
    value = metrics.MEASURES[name](*rows)
    expected = 1 - value if name in metrics.SIMILARITIES else value
    assert correlation_term(rows, name)[0] == pytest.approx(2 * expected)


@pytest.mark.parametrize("estimator", [COSLDL, LDLLC])
@pytest.mark.parametrize("raw", [False, True])
def test_the_fit_descends_eq_7(planted, estimator, raw):
    X, D = planted
    model = estimator(0.1, standardize=not raw, fit_intercept=not raw).fit(X, D)
    Z, theta = X if raw else Design(X).Z[:, :4], model.theta_
    value = eq7(theta[:, :4], Z, D, 0.1, 0.01, estimator is LDLLC, theta[:, 4:].sum(axis=1))
    assert model.objective_path_[-1] == pytest.approx(value)
    assert len(model.objective_path_) == model.best_iter_ + 1 > 1
    assert (np.diff(model.objective_path_) < 0).all()


def test_the_full_fit_agrees_with_a_derivative_free_solver(planted):
    X, D = planted[0][:20, :2], planted[1][:20]
    model = COSLDL(0.1, 0.5, standardize=False, fit_intercept=False, early_stopping=False)
    model.set_params(lambda1=0).fit(X, D)
    other = minimize(lambda t: eq7(t.reshape(3, 2), X, D, 0, 0.5), np.ones(6), method="Powell")
    assert model.objective_path_[-1] == pytest.approx(other.fun, rel=1e-4)


def test_lambda1_matters_and_minimising_fully_loses_to_the_mean():
    data = datasets.make_global_correlation(n=560)
    (X, X_test), (D, D_test) = np.split(data.data, [60]), np.split(data.target, [60])
    with_term, without = (COSLDL(lambda1).fit(X, D).predict(X_test) for lambda1 in (0.1, 0))
    assert np.abs(with_term - without).max() > 0.01
    full = -COSLDL(0.1, early_stopping=False).fit(X, D).score(X_test, D_test)
    assert metrics.kl(D_test, with_term) < metrics.kl(D_test, 0 * D_test + D.mean(axis=0)) < full


def test_on_noise_the_start_is_kept_and_reported(planted):
    X, D = planted
    model = COSLDL().fit(X, D[::-1])
    assert model.best_iter_ == 0 and model.predict(X[:1])[0] == pytest.approx(D.mean(axis=0))


@pytest.mark.parametrize("early_stopping", [True, False])
def test_stopping_short_warns(planted, early_stopping):
    with pytest.warns(ConvergenceWarning):
        COSLDL(max_iter=2, early_stopping=early_stopping).fit(*planted)
