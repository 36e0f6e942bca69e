from functools import partial
from itertools import islice

import numpy as np
import pytest
from scipy import special
from scipy.optimize import approx_fprime, brentq, rosen, rosen_der
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from ldl_lit import BFGSLLD, IISLLD, datasets, optimize
from ldl_lit.baselines import iis, iis_rule
from ldl_lit.cos_ldl import fit_cos_ldl
from ldl_lit.ldl_scl import fit_ldl_scl
from ldl_lit.maxent import maxent_predict, softmax
from ldl_lit.objective import add, cross_entropy, gradient_error, kl_hessian, kl_loss, ridge
from tests.paper_sums import eq7

rng = np.random.default_rng(0)
THETA, WEIGHTS = rng.normal(size=(3, 4)), rng.uniform(0.2, 3, 120)


def logistic(X, D, **settings):
    n, c = D.shape
    model = LogisticRegression(tol=1e-10, max_iter=5000, **settings)
    return model.fit(np.repeat(X, c, axis=0), np.tile(np.arange(c), n), sample_weight=D.ravel())


def test_softmax_is_stable_and_shift_invariant(planted):
    assert softmax([[1e4, 1e4 + 1]]) == pytest.approx(special.softmax([[0, 1]], axis=1))
    assert softmax([0, -1e6]).min() > 0
    X, theta = planted[0], THETA
    assert maxent_predict(theta + [1, -2, 3, 0], X) == pytest.approx(maxent_predict(theta, X))


def test_kl_loss_is_eq_2_and_its_derivatives_are_right(planted):
    X, D = planted
    value, gradient = kl_loss(THETA, X, D)
    assert value == pytest.approx(eq7(THETA, X, D, 0, 0))
    assert gradient_error(lambda t: eq7(t, X, D, 0, 0), gradient, THETA) < 1e-7
    numerical = approx_fprime(THETA.ravel(), lambda t: kl_loss(t.reshape(3, 4), X, D)[1].ravel())
    assert kl_hessian(THETA, X) == pytest.approx(numerical, abs=1e-4)
    full = add(partial(cross_entropy, X=X, D=D, v=WEIGHTS), partial(ridge, l2=np.arange(4)))
    assert gradient_error(lambda t: full(t)[0], full(THETA)[1], THETA) < 1e-7


def test_kl_loss_is_exact_at_zeros_and_huge_scores():
    value, gradient = kl_loss(np.array([[1e4], [0]]), np.ones((2, 1)), np.eye(2))
    assert value == 1e4 and gradient.ravel().tolist() == [1, -1]


@pytest.mark.parametrize("l2", [0, 3.0])
def test_the_plain_fit_agrees_with_logistic_regression(planted, l2):
    theirs = logistic(*planted, C=1 / (2 * l2) if l2 else np.inf, fit_intercept=False)
    assert optimize.fit_maxent(*planted, l2) == pytest.approx(theirs.coef_, abs=1e-5)


@pytest.mark.parametrize(
    "fit",
    [optimize.fit_maxent, partial(fit_cos_ldl, lambda1=0.1, lambda2=1), partial(fit_ldl_scl, m=2)],
)
def test_the_plain_fits_check_their_input(planted, fit):
    X, D = planted
    for features, target, message in [
        (X, 30 * D, "normalize"),
        (X[1:], D, "119 rows"),
        (np.where(X > 2, np.nan, X), D, "NaN at row"),
    ]:
        with pytest.raises(ValueError, match=message):
            fit(features, target)


def test_the_plain_fits_check_their_settings(planted):
    X, D = planted
    model = fit_ldl_scl(X, D, 2)
    for call, message in [
        (lambda: optimize.fit_maxent(X, D, -1), "l2 of fit_maxent"),
        (lambda: fit_cos_ldl(X, D, 0.1, lambda2=np.nan), "lambda2 of fit_cos_ldl"),
        (lambda: fit_cos_ldl(X, D, 0.1, 1, THETA.T), "start has shape"),
        (lambda: fit_ldl_scl(X, D, 2.0), "m of fit_ldl_scl"),
        (lambda: fit_ldl_scl(X, D, 2, beta=10), "beta of"),
        (lambda: fit_ldl_scl(X, D, 2, directions="newton"), "NEWTON"),
        (lambda: model.predict(X[:, :3]), "3 features"),
        (lambda: model.predict(X * np.nan), "NaN at row 0"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()


@pytest.mark.parametrize("estimator, atol", [(BFGSLLD, 1e-6), (IISLLD, 5e-4)])
@pytest.mark.parametrize("l2, intercept", [(0, False), (0, True), (3.0, False), (3.0, True)])
def test_fit_agrees_with_logistic_regression(planted, estimator, atol, l2, intercept):
    X, D = planted[0] * [1, 2, 0.5, 1] + 1, planted[1]
    theirs = logistic(X, D, C=1 / (2 * l2) if l2 else np.inf, fit_intercept=intercept)
    ours = estimator(l2, fit_intercept=intercept, standardize=False).fit(X, D)
    assert ours.predict(X) == pytest.approx(theirs.predict_proba(X), abs=atol)


def test_many_blocks_of_rows_give_the_same_optimum():
    data = datasets.make_maxent(n=9000, q=3, c=3)
    X, D = data.data, data.target
    expected = logistic(X, D, C=np.inf).predict_proba(X)
    assert np.abs(BFGSLLD(l2=0).fit(X, D).predict(X) - expected).max() < 1e-6


def test_optimisers_from_scratch_reach_the_same_optimum(planted):
    X, D = planted
    f, start = partial(kl_loss, X=X, D=D), np.zeros((3, 4))
    expected = logistic(X, D, C=np.inf, fit_intercept=False).predict_proba(X)
    for steps in [
        optimize.gradient_descent(f, start),
        optimize.newton(f, lambda theta: kl_hessian(theta, X), start),
        optimize.lbfgs(f, start),
        (theta for theta, _ in iis(iis_rule(X, D), start)),
    ]:
        path = list(islice(steps, 200))
        assert (np.diff([f(theta)[0] for theta in path]) < 1e-10).all()
        assert maxent_predict(path[-1], X) == pytest.approx(expected, abs=1e-5)


def test_wolfe_steps_and_lbfgs_on_rosenbrock():
    def f(x):
        return rosen(x), rosen_der(x)

    x = np.array([-1.2, 1.0])
    value, g = f(x)
    step = optimize.wolfe_step(f, x, -g)
    assert rosen(x - step * g) <= value - 1e-4 * step * g @ g
    assert abs(rosen_der(x - step * g) @ g) <= 0.9 * g @ g
    assert list(islice(optimize.lbfgs(f, x), 200))[-1] == pytest.approx([1, 1])


def test_an_iis_step_never_overshoots_the_root_of_its_equation(planted):
    (X, D), theta = planted, THETA
    step, P = iis_rule(X, D)(theta)[0], maxent_predict(theta, X)
    sizes = np.sign(X) * np.abs(X).sum(axis=1, keepdims=True)

    def miss(delta, j, r):
        return X[:, r] @ (P[:, j] * np.exp(delta * sizes[:, r]) - D[:, j])

    for j, r in np.ndindex(3, 4):
        assert 0 < step[j, r] / brentq(miss, -5, 5, args=(j, r)) <= 1


@pytest.mark.parametrize("estimator", [BFGSLLD, IISLLD])
def test_stopping_short_warns(planted, estimator):
    with pytest.warns(ConvergenceWarning, match="after 1 iterations"):
        estimator(max_iter=1).fit(*planted)
