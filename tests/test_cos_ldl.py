from functools import partial

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import softmax
from sklearn.exceptions import ConvergenceWarning

from ldl_lit import BFGSLLD, COSLDL, LDLLC, datasets, metrics, paper_methods
from ldl_lit.correlation import DISTANCES, correlation_term, cosines, pearson
from ldl_lit.cos_ldl import cos_ldl_penalty, fit_cos_ldl
from ldl_lit.objective import add, gradient_error, kl_loss
from tests.paper_sums import eq7

THETA = np.random.default_rng(0).normal(size=(3, 4))
FAMILIES = np.outer(*[np.repeat([1, -1], 4)] * 2)
RAW = {"standardize": False, "fit_intercept": False}


def objective(X, D, *weights, **variant):
    return add(partial(kl_loss, X=X, D=D), lambda t: cos_ldl_penalty(t, *weights, **variant))


@pytest.fixture(scope="module")
def disputed():
    """Data on whose first two labels the cosine and Pearson disagree."""
    X = np.random.default_rng(0).normal(size=(40, 3))
    theta = np.array([[3.5, 2.0, 0.5], [1.3, 2.0, 2.7], [-4.8, -4.0, -3.2]]) / 3
    return X, softmax(X @ theta.T, axis=1)


@pytest.mark.parametrize("similarity", [cosines, pearson])
def test_objective_is_eq_7(planted, similarity):
    value = objective(*planted, 0.7, 0.3, similarity=similarity)(THETA)[0]
    assert value == pytest.approx(eq7(THETA, *planted, 0.7, 0.3, similarity is pearson))


@pytest.mark.parametrize("distance", DISTANCES)
def test_gradient_of_eq_7(planted, distance):
    f = objective(*planted, 5, 1, distance=distance)
    assert gradient_error(lambda t: f(t)[0], f(THETA)[1], THETA) < 1e-6
    assert not correlation_term(np.zeros((3, 4)), distance)[1].any()


@pytest.mark.parametrize("name", ["euclidean", "squared_chi2", "clark", "intersection", "fidelity"])
def test_distances_are_the_measures_when_rows_are_distributions(name):
    rows = np.array([[0.2, 0.3, 0.5], [0.6, 0.1, 0.3]])
    value = metrics.MEASURES[name](*rows)
    expected = 1 - value if name in metrics.SIMILARITIES else value
    assert correlation_term(rows, name)[0] == pytest.approx(2 * expected)


def test_the_inner_product_is_eq_9():
    expected = sum(np.sign(a @ b) * (a @ b) for a in THETA for b in THETA)
    assert correlation_term(THETA, "inner_product")[0] == pytest.approx(expected)


@pytest.mark.parametrize("estimator", [COSLDL, LDLLC])
@pytest.mark.parametrize("init", ["ridge", "identity", "uniform"])
@pytest.mark.parametrize("raw", [False, True])
def test_the_fit_descends_eq_7(planted, estimator, init, raw):
    X, D = planted
    model = estimator(0.1, 0.5, init=init, **(RAW if raw else {})).fit(X, D)
    Z, theta = X if raw else (X - X.mean(axis=0)) / X.std(axis=0), model.theta_
    value = eq7(theta[:, :4], Z, D, 0.1, 0.5, estimator is LDLLC, theta[:, 4:].sum(axis=1))
    assert model.objective_path_[-1] == pytest.approx(value)
    assert len(model.objective_path_) == model.n_iter_ + 1 > 1
    assert (np.diff(model.objective_path_) < 1e-12).all()


def by_simplex_search(X, D, lambda1, start, pearson=False):
    def f(flat):
        return eq7(flat.reshape(start.shape), X, D, lambda1, 1.0, pearson)

    return minimize(
        f, start.ravel(), method="Nelder-Mead", tol=1e-6, options={"adaptive": True, "maxfev": 9000}
    ).x.reshape(start.shape)


def test_the_plain_fit_agrees_with_a_derivative_free_solver(disputed):
    control = BFGSLLD(1.0, **RAW).fit(*disputed).coef_
    theirs = by_simplex_search(*disputed, 0.2, control)
    assert fit_cos_ldl(*disputed, 0.2, 1.0) == pytest.approx(theirs, abs=1e-3)
    assert np.abs(theirs - control).max() > 0.05


@pytest.mark.parametrize("estimator, sign", [(COSLDL, 1), (LDLLC, -1)])
def test_the_full_fit_agrees_with_a_derivative_free_solver(disputed, estimator, sign):
    model = estimator(0.2, 1.0, **RAW).fit(*disputed)
    control = BFGSLLD(1.0, **RAW).fit(*disputed).coef_
    theirs = by_simplex_search(*disputed, 0.2, control, estimator is LDLLC)
    assert model.coef_ == pytest.approx(theirs, abs=2e-3)
    assert np.abs(theirs - control).max() > 0.05 and model.signs_[0, 1] == sign


def test_the_plain_fit_starts_from_the_identity(planted):
    theta = fit_cos_ldl(*planted, 0.1, 0.01)
    assert np.array_equal(theta, fit_cos_ldl(*planted, 0.1, 0.01, start=np.eye(3, 4)))
    assert not np.array_equal(theta, fit_cos_ldl(*planted, 0.1, 0.01, start=THETA))


def test_the_published_settings_are_the_plain_fit_in_the_appendixs_reading(planted):
    model = paper_methods()["COS-LDL"].fit(*planted)
    assert model.coef_ == pytest.approx(fit_cos_ldl(*planted, 0.005, 0.1), abs=1e-6)
    assert model.objective_path_[0] == pytest.approx(eq7(np.eye(3, 4), *planted, 0.005, 0.1))
    assert (model.signs_ < 0).any()


def test_the_default_finds_planted_families_and_beats_the_ridge():
    losses = []
    for seed in range(1000, 1020):
        data = datasets.make_global_correlation(n=560, random_state=seed)
        (X, X_test), (D, D_test) = np.split(data.data, [60]), np.split(data.target, [60])
        models = COSLDL().fit(X, D), BFGSLLD().fit(X, D)
        assert np.array_equal(models[0].signs_, FAMILIES)
        losses.append([-model.score(X_test, D_test) for model in models])
    ours, ridge = np.mean(losses, axis=0)
    assert ours < 0.96 * ridge


def test_without_its_term_it_is_the_ridge_model(planted):
    expected = BFGSLLD().fit(*planted).predict(planted[0])
    assert COSLDL(0).fit(*planted).predict(planted[0]) == pytest.approx(expected, abs=1e-5)


def test_the_default_tolerance_leaves_little_to_gain():
    data = datasets.make_maxent(n=300, q=10, c=12)
    quick, thorough = (
        COSLDL(tol=tol).fit(data.data, data.target).objective_path_ for tol in (COSLDL().tol, 0)
    )
    assert quick[0] - quick[-1] > 0.98 * (thorough[0] - thorough[-1]) > 0


def test_on_noise_it_predicts_the_mean(planted):
    X, D = planted
    assert COSLDL().fit(X, D[::-1]).predict(X[:1])[0] == pytest.approx(D.mean(axis=0))


@pytest.mark.data
def test_the_error_is_smooth_in_the_ridge_on_tiny_features():
    data = datasets.load_dataset("SJAFFE")
    rows = np.arange(213) % 5 > 0
    X, D, test = data.data[rows], data.target[rows], (data.data[~rows], data.target[~rows])
    ridges = [0.1, 0.3, 1, 3, 10, 30]
    ours = np.array([-COSLDL(lambda2=l2).fit(X, D).score(*test) for l2 in ridges])
    plain = np.array([-BFGSLLD(l2).fit(X, D).score(*test) for l2 in ridges])
    assert ours == pytest.approx(plain, rel=0.2) and (np.diff(ours) < 0).all()


def test_a_fit_that_cannot_leave_the_identity_warns():
    data = datasets.make_global_correlation(n=60)
    with pytest.warns(ConvergenceWarning, match="could not leave its start"):
        assert fit_cos_ldl(data.data, data.target, 3, 1) == pytest.approx(np.eye(8, 20))
    with pytest.warns(ConvergenceWarning, match="could not leave its start"):
        COSLDL(3, 1, init="identity", **RAW).fit(data.data, data.target)


@pytest.mark.parametrize("init", ["ridge", "identity"])
def test_stopping_short_warns(planted, init):
    with pytest.warns(ConvergenceWarning):
        COSLDL(max_iter=2, init=init).fit(*planted)
