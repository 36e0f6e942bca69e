from itertools import islice

import numpy as np
import pytest
from scipy import sparse, special
from scipy.optimize import approx_fprime, brentq, rosen, rosen_der
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, Ridge

from ldl_lit import BFGSLLD, IISLLD, datasets, optimize
from ldl_lit.base import Design
from ldl_lit.maxent import maxent_predict, softmax
from ldl_lit.objective import KLObjective, gradient_error, kl_hessian, leave_fold_out, leave_one_out
from tests.paper_sums import eq7

rng = np.random.default_rng(0)
THETA, WEIGHTS = rng.normal(size=(3, 5)), rng.uniform(0.2, 3, 120)


def logistic(X, D, **settings):
    n, c = D.shape
    model = LogisticRegression(tol=1e-10, max_iter=5000, **settings)
    return model.fit(np.repeat(X, c, axis=0), np.tile(np.arange(c), n), sample_weight=D.ravel())


def test_softmax_is_stable_and_shift_invariant(planted):
    assert softmax([[1e4, 1e4 + 1]]) == pytest.approx(special.softmax([[0, 1]], axis=1))
    assert softmax([0, -1e6]).min() > 0
    X, theta = planted[0], THETA[:, :4]
    assert maxent_predict(theta + [1, -2, 3, 0], X) == pytest.approx(maxent_predict(theta, X))


def test_kl_objective_is_eq_2_and_its_derivatives_are_right(planted):
    X, D = planted
    plain = KLObjective(Design(X, intercept=False, standardize=False), D)
    theta = THETA[:, :4]
    assert plain(theta)[0] == pytest.approx(eq7(theta, X, D, 0, 0))
    numerical = approx_fprime(theta.ravel(), lambda t: plain(t.reshape(3, 4))[1].ravel())
    assert kl_hessian(theta, X) == pytest.approx(numerical, abs=1e-4)
    full = KLObjective(Design(X, WEIGHTS), D, l2=0.7)
    assert gradient_error(lambda t: full(t)[0], full(THETA)[1], THETA) < 1e-7


@pytest.mark.parametrize("intercept", [False, True])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_leave_one_out_equals_refitting(planted, intercept, form):
    X, D = planted[0] * (planted[0] > 0.3), planted[1]
    design = Design(form(X), WEIGHTS, intercept=intercept, standardize=False)
    fit = next(leave_one_out(design, D, np.array([2.0])))
    refit = Ridge(2.0, fit_intercept=intercept).fit(X[1:], D[1:], WEIGHTS[1:])
    assert fit.held_out[0] == pytest.approx(refit.predict(X[:1])[0])
    held = np.arange(120) % 3 == 0
    refit.fit(X[~held], D[~held], WEIGHTS[~held])
    folded = next(leave_fold_out(design, D, np.array([2.0])))
    assert folded.held_out[held] == pytest.approx(refit.predict(X[held]), abs=1e-3)


@pytest.mark.parametrize("estimator, atol", [(BFGSLLD, 1e-6), (IISLLD, 5e-4)])
@pytest.mark.parametrize("l2, intercept", [(0, False), (0, True), (3.0, False), (3.0, True)])
def test_fit_agrees_with_logistic_regression(planted, estimator, atol, l2, intercept):
    X, D = planted[0] * [1, 2, 0.5, 1] + 1, planted[1]
    theirs = logistic(X, D, C=1 / (2 * l2) if l2 else np.inf, fit_intercept=intercept)
    ours = estimator(l2, fit_intercept=intercept).fit(X, D)
    assert ours.predict(X) == pytest.approx(theirs.predict_proba(X), abs=atol)


def test_many_blocks_of_rows_give_the_same_optimum():
    data = datasets.make_maxent(n=9000, q=3, c=3)
    X, D = data.data, data.target
    expected = logistic(X, D, C=np.inf).predict_proba(X)
    assert np.abs(BFGSLLD(l2=0).fit(X, D).predict(X) - expected).max() < 1e-6


def test_optimisers_from_scratch_reach_the_same_optimum(planted):
    X, D = planted
    f, start = KLObjective(Design(X, intercept=False, standardize=False), D), np.zeros((3, 4))
    expected = logistic(X, D, C=np.inf, fit_intercept=False).predict_proba(X)
    for steps in [
        optimize.gradient_descent(f, start),
        optimize.newton(f, lambda theta: kl_hessian(theta, X), start),
        optimize.lbfgs(f, start),
        (theta for theta, _ in optimize.iis(f, start, momentum=False)),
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
    (X, D), theta = planted, THETA[:, :4]
    f = KLObjective(Design(X, intercept=False, standardize=False), D)
    step, P = next(optimize.iis(f, theta))[0] - theta, maxent_predict(theta, X)
    sizes = np.sign(X) * np.abs(X).sum(axis=1, keepdims=True)

    def miss(delta, j, r):
        return X[:, r] @ (P[:, j] * np.exp(delta * sizes[:, r]) - D[:, j])

    for j, r in np.ndindex(3, 4):
        assert 0 < step[j, r] / brentq(miss, -5, 5, args=(j, r)) <= 1


@pytest.mark.parametrize("estimator", [BFGSLLD, IISLLD])
def test_stopping_short_warns(planted, estimator):
    with pytest.warns(ConvergenceWarning, match="after 1 iterations"):
        estimator(max_iter=1).fit(*planted)
