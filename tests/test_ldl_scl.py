from itertools import islice, pairwise

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import softmax
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LinearRegression

from ldl_lit import BFGSLLD, LDLSCL, barrier, datasets, local, paper_methods
from ldl_lit.base import Design
from ldl_lit.ldl_scl import alternate, calibrate, code_step
from ldl_lit.metrics import kl
from ldl_lit.objective import gradient_error
from tests.paper_sums import eq10

DATA = datasets.make_local_correlation(n=150)
X, D, LAMBDAS = DATA.data[:25], DATA.target[:25], (0.1, 0.2, 0.7)
rng = np.random.default_rng(0)
WEIGHTS = rng.uniform(0.5, 2, 25)
STATE = local.State(rng.normal(size=(3, 4)), rng.normal(size=(3, 2)), rng.uniform(0.2, 1, (25, 2)))
CENTRES = local.cluster_labels(D, 2)[0]
OBJECTIVE = local.LocalObjective(
    Design(X, WEIGHTS, intercept=False, standardize=False), D, CENTRES, *LAMBDAS
)


def by_the_paper(state, mu):
    return eq10(*state, X, D, CENTRES, LAMBDAS, mu, WEIGHTS)


def test_centres_are_eq_7_and_never_outnumber_distinct_rows():
    centres, members = local.cluster_labels(D, 3)
    assert centres == pytest.approx(
        np.array([D[members[:, t] == 1].mean(axis=0) for t in range(3)])
    )
    assert len(local.cluster_labels(np.tile(D[:2], (9, 1)), 5)[0]) == 2


def test_gradients_of_eq_10():
    at = OBJECTIVE(STATE)
    assert at.value == pytest.approx(by_the_paper(STATE, 0))
    by_code = local.code_gradient(OBJECTIVE, at) + barrier.barrier_gradient(STATE.C, 0.3)
    gradients = (
        local.theta_gradient(OBJECTIVE, at),
        local.w_gradient(OBJECTIVE, at),
        by_code * WEIGHTS[:, None],
    )
    for block, gradient in zip(STATE._fields, gradients, strict=True):

        def f(x, block=block):
            return by_the_paper(STATE._replace(**{block: x}), 0.3)

        assert gradient_error(f, gradient, getattr(STATE, block)) < 1e-6


@pytest.mark.parametrize("newton", [False, True])
def test_each_update_moves_one_block_and_lowers_eq_10(newton):
    updates = list(islice(alternate(OBJECTIVE, STATE, 1, 0.5, newton), 19))
    assert [u.block for u in updates[1:]] == ["theta", "w", "c"] * 6
    assert [u.mu for u in updates[1::3]] == [0.5**k for k in range(6)]
    for k, (before, after) in enumerate(pairwise(updates)):
        moved = [not np.array_equal(a, b) for a, b in zip(before.state, after.state, strict=True)]
        assert moved == [k % 3 == block for block in range(3)]
        assert after.value == pytest.approx(by_the_paper(after.state, after.mu))
        assert after.value < by_the_paper(before.state, after.mu) and (after.state.C > 0).all()


def test_the_papers_mode_is_one_gradient_step_from_all_ones():
    model = paper_methods()["LDL-SCL"].set_params(max_iter=1, tol=None, m=2).fit(X, D)
    C = np.maximum(local.cluster_labels(D, 2)[1], 0.1)
    ones = np.ones((3, 4))

    def f(theta):
        return eq10(theta, np.ones((3, 2)), C, X, D, model.centres_, [0.001] * 3, 1)

    assert model.objective_path_[0] == pytest.approx(f(ones))
    errors = [gradient_error(f, (ones - model.coef_) * 2**k, ones) for k in range(12)]
    assert min(errors) < 1e-5


def test_code_steps_agree_with_a_bounded_solver():
    at = OBJECTIVE(STATE)
    for _ in range(60):
        at = code_step(OBJECTIVE, at, 0.01, True, np.ones(25))[0]

    def first_row(code):
        return eq10(STATE.theta, STATE.w, [code], X[:1], D[:1], CENTRES, LAMBDAS, 0.01)

    other = minimize(first_row, STATE.C[0], bounds=[(1e-6, None)] * 2, tol=1e-13)
    assert at.state.C[0] == pytest.approx(other.x, abs=1e-3)


def test_without_codes_it_is_the_ridge_model(planted):
    ours = LDLSCL(m=0, lambda1=2.0, tol=1e-12).fit(*planted).predict(planted[0])
    assert ours == pytest.approx(
        BFGSLLD(2.0, standardize=True).fit(*planted).predict(planted[0]), abs=1e-5
    )


@pytest.mark.parametrize("solver", ["newton", "gradient"])
def test_the_recorded_path_is_eq_10_and_never_rises(solver):
    model = LDLSCL(3, lambda1=0.01, solver=solver, fit_intercept=False, standardize=False).fit(X, D)
    last = eq10(*model.state_, X, D, model.centres_, (0.01, 0.001, 0.001), model.mu_)
    assert model.objective_path_[-1] == pytest.approx(last)
    assert len(model.objective_path_) == 1 + 3 * model.n_iter_
    assert np.diff(model.objective_path_).max() < 1e-10 and (model.codes_ > 0).all()


def test_predict_is_eq_1_with_regressed_codes():
    new = DATA.data[25:]
    paper = paper_methods()["LDL-SCL"].fit(X, D)
    codes = LinearRegression().fit(X, paper.codes_).predict(new)
    assert paper.predict(new) == pytest.approx(
        softmax(new @ paper.state_.theta.T + codes @ paper.w_.T, axis=1)
    )
    model = LDLSCL().fit(DATA.data, DATA.target)
    coded = model.predict_codes(new) @ model.w_.T
    assert model.predict(new) == pytest.approx(
        softmax(new @ model.coef_.T + model.intercept_ + coded, axis=1)
    )
    assert coded.std(axis=0).max() > 0.1


@pytest.mark.parametrize("change", [{"lambda1": 100.0}, {"lambda3": 1.0}, {"m": 0}, {"m": 2}])
def test_parameters_change_the_predictions(change):
    default, changed = (LDLSCL(**p).fit(DATA.data, DATA.target).predict(X) for p in ({}, change))
    assert np.abs(default - changed).max() > 1e-3


def test_calibration_recovers_a_planted_factor():
    fixed, coded = np.random.default_rng(1).normal(size=(2, 25, 3))
    truth = softmax(fixed + 0.4 * coded + [1, 0, -1], axis=1)
    s, b = calibrate(fixed, coded, truth, WEIGHTS, True)
    assert (
        s == pytest.approx(0.4, abs=1e-5)
        and kl(truth, softmax(fixed + s * coded + b, axis=1)) < 1e-10
    )


def test_stopping_short_warns_unless_it_was_planned():
    with pytest.warns(ConvergenceWarning):
        LDLSCL(max_iter=2).fit(X, D)
    assert LDLSCL(max_iter=400, tol=None).fit(X, D).n_iter_ == 400


def test_gradient_of_the_calibration_loss(planted, monkeypatch):
    def checking(loss, start, **options):
        x = start + 0.3
        errors.append(gradient_error(lambda v: loss(v)[0], loss(x)[1], x))
        return minimize(loss, start, **options)

    errors = []
    monkeypatch.setattr("ldl_lit.ldl_scl.minimize", checking)
    LDLSCL().fit(*planted, sample_weight=np.arange(1, 121))
    assert len(errors) == 1 and errors[0] < 1e-6
